"""Audit a backgammon site's dice, and report on luck and skill, from its match archive."""

__version__ = "0.1.0"
