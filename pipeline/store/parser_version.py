"""Which parsers read a file."""

PARSER_VERSION = 1256210872
"""Raise it by one when the same file would be stored differently, or no longer be refused.

Files that another version read count as outdated, and those that it refused are read again.
"""
