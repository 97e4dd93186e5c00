"""The database: connections, the run lock, migrations, and matches in and out of the tables."""
