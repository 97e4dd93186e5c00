"""Migrations (tables) and views, as package data."""
