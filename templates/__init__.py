"""Jinja templates of the report and the forum replies, as package data."""
