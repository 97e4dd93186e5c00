"""Settlements and prop tables."""
