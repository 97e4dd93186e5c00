"""Audit a backgammon site's dice, and report on luck and skill, from its match archive.

The public names are those in docs/reference/architecture.md. All others are private.
"""

__version__ = "0.3.0"
