"""SGF, as Backgammon Hub and GNU Backgammon write it."""
