"""Files to rows, in worker processes.

This is ingest's reading. It stands apart so that a worker starts without DuckDB.
"""
