"""The public dice log: its files, and what can be checked with them alone, without a database."""
