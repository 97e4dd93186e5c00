"""Migrations (tables), macros, views and named queries, as package data."""
