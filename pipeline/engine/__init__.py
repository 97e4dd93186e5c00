"""The only code that knows how to run GNU Backgammon."""
