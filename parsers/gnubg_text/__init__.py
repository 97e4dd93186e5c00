"""GNU Backgammon's text export, which has a file for each game."""
