"""Recompute a match's dice from its seed: for one match on request, and for all each night."""
