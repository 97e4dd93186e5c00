"""Store tables of per-match results. Rows have no identity, so tables are compared whole."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from pipeline.ingest.missing import is_gone
from pipeline.store import queries
from pipeline.store.outline import digest
from pipeline.store.rows import Row
from pipeline.store.tables import insert


def store_results(connection: DuckDBPyConnection, path_key: str, rows: Sequence[Row]) -> bool:
    """Put a file's rows in the place of those that it held before. Says if the table is new."""
    table = digest(sorted(tuple(row.values()) for row in rows))
    earlier = connection.execute(
        "delete from file_results where path_key = ? returning digest", [path_key]
    ).fetchall()
    for (old,) in earlier:
        if old != table:
            _drop_unless_held(connection, old)
    is_known = connection.execute(
        "select 1 from table_rows where digest = ? limit 1", [table]
    ).fetchall()
    connection.execute("insert into file_results values (?, ?)", [path_key, table])
    if not is_known:
        numbered = [{"digest": table, "row_number": n, **row} for n, row in enumerate(rows, 1)]
        insert(connection, "table_rows", numbered)
    return not is_known


def count_results(connection: DuckDBPyConnection) -> int:
    """Choose the rows that count, after tables have changed. Returns how many more there are."""
    size = "select count(*) from result_rows"
    before: int = connection.sql(size).fetchall()[0][0]
    connection.execute(queries.script("queries/ingest/count_results"))
    after: int = connection.sql(size).fetchall()[0][0]
    return max(after - before, 0)


def _drop_unless_held(connection: DuckDBPyConnection, table: str) -> None:
    """Keep the old rows only for a copy that is still there, not for the file's own former name."""
    copies = connection.execute(
        """select path, path_key from file_results left join stored_files using (path_key)
           where digest = ?""",
        [table],
    ).fetchall()
    if all(path and is_gone(path, key) for path, key in copies):
        connection.execute("delete from table_rows where digest = ?", [table])
        connection.execute("delete from file_results where digest = ?", [table])
