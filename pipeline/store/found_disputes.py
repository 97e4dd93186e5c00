"""Remember the disputes file that a run found among the exports, for the reports between runs."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes

from duckdb import DuckDBPyConnection

from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import reading, writing


def remember_disputes(settings: Settings, path: Path) -> None:
    """Call it under the run lock."""
    path = path.absolute()
    with reading(settings) as connection:
        if found_disputes(connection) == path:
            return
    with writing(settings) as connection:
        connection.execute("delete from found_disputes")
        connection.execute("insert into found_disputes values (?)", [path.as_uri()])


def found_disputes(connection: DuckDBPyConnection) -> Path | None:
    """The remembered file, while it is there."""
    for uri in queries.column(connection, "props/found_disputes"):
        path = Path(os.fsdecode(unquote_to_bytes(uri.removeprefix("file://"))))
        if os.path.isfile(path):
            return path
    return None
