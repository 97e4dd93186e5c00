"""Bytes to checked backgammon matches."""
