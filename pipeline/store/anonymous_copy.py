"""Copy the matches into a new database, with numbers for names and nothing that is not listed.

The file is built from nothing, so no free block of it ever held a name. Its sums are worked out
again from the turns.
"""

from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from parsers.rules.met import built_in_tables
from pipeline.store import queries, schema
from pipeline.store.connection import connect
from pipeline.store.tables import incoming

_COPY = '"the export"'
_OUR_TABLES = ", ".join(f"'{name.lower()}'" for name in built_in_tables())
_AS_IT_IS = None

TABLES: dict[str, dict[str, str | None]] = {
    "stored_matches": {
        # In the audit's order of matches, which the old ids can decide.
        "match_id": "printf('%012x', row_number() over "
        "(order by started_at nulls first, fingerprint, match_id))",
        "site_match_id": "null",
        "met": f"if(lower(met) in ({_OUR_TABLES}), met, 'other')",
        **dict.fromkeys(("fingerprint", "ending", "format"), _AS_IT_IS),
    },
    "seats": {"name": "(select new_name from incoming where old_name = name)"},
    "stored_games": {
        "engine": r"if(engine is null or engine ~ 'GNU Backgammon [0-9.]+', engine, 'other')",
        **dict.fromkeys(("ending", "dice", "trail"), _AS_IT_IS),
    },
    "turns": dict.fromkeys(("kind", "play", "steps", "setup"), _AS_IT_IS),
    "prospects": {},
    "stored_warnings": {"code": _AS_IT_IS, "message": "replace(code, '_', ' ')"},
    "analysis_failures": {"message": "'the engine failed'"},
}
"""The tables that are copied, each with what becomes of every column that can hold text."""


def copy_anonymously(connection: DuckDBPyConnection, names: Mapping[str, str], new: Path) -> None:
    """`names` gives every name the one that takes its place. Call `fill_sums` afterwards."""
    with connect(new, read_only=False) as copy:
        schema.upgrade(copy, new)
    quoted = str(new).replace("'", "''")
    connection.execute(f"attach '{quoted}' as {_COPY} (read_write)")
    with incoming(connection, [{"old_name": old, "new_name": names[old]} for old in names]):
        for table in TABLES:
            connection.execute(f"insert into {_COPY}.{table} by name {_select(connection, table)}")
    connection.execute(
        f"insert into {_COPY}.stale_sums select match_key from stored_matches; detach {_COPY}"
    )


def fill_sums(new: Path) -> None:
    """The slow part, for which the archive need not be held."""
    with connect(new, read_only=False) as copy:
        schema.upgrade(copy, new)
        copy.execute("checkpoint")


def _select(connection: DuckDBPyConnection, table: str) -> str:
    """Raises KeyError for a column of text that nobody has decided about."""
    columns = [
        f"{(not is_plain and TABLES[table][name]) or name} as {name}"
        for name, is_plain in queries.rows(connection, "export/columns", table=table)
    ]
    return f"select {', '.join(columns)} from {table}"
