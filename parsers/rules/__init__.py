"""The game, as every format and the rest of the program see it."""
