"""Store tables of per-match results. Rows have no identity, so a table is known by all of them."""

import os
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from pipeline.store.outline import digest
from pipeline.store.rows import Row
from pipeline.store.tables import insert


def store_results(connection: DuckDBPyConnection, path_key: str, rows: Sequence[Row]) -> int:
    """Put a file's rows in the place of those that it held before. Returns how many are new."""
    table = digest(sorted(tuple(row.values()) for row in rows))
    earlier = connection.execute(
        "delete from file_results where path_key = ? returning digest", [path_key]
    ).fetchall()
    for (old,) in earlier:
        if old != table:
            _drop_unless_held(connection, old)
    is_known = connection.execute(
        "select 1 from result_rows where digest = ? limit 1", [table]
    ).fetchall()
    connection.execute("insert into file_results values (?, ?)", [path_key, table])
    if is_known:
        return 0
    numbered = [{"digest": table, "row_number": n, **row} for n, row in enumerate(rows, 1)]
    insert(connection, "result_rows", numbered)
    return len(rows)


def _drop_unless_held(connection: DuckDBPyConnection, table: str) -> None:
    """Keep the old rows only for a copy that is still there, not for the file's own former name."""
    copies = connection.execute(
        "select path from file_results join stored_files using (path_key) where digest = ?", [table]
    ).fetchall()
    if not any(os.path.exists(path) for (path,) in copies):
        connection.execute("delete from result_rows where digest = ?", [table])
        connection.execute("delete from file_results where digest = ?", [table])
