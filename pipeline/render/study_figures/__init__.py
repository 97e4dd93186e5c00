"""The study's figures, drawn by Matplotlib. None holds any text that came from a file."""
