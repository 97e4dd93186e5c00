"""Run the named queries in `sql/queries`. Values fill their `$placeholders`."""

from functools import cache
from importlib.resources import files
from typing import Any

from duckdb import DuckDBPyConnection


@cache
def script(name: str) -> str:
    """The text of a file under `sql/`, named without its suffix."""
    return (files("pipeline.sql") / f"{name}.sql").read_text(encoding="utf-8")


@cache
def scripts_in(folder: str) -> dict[str, str]:
    """The scripts of one folder under `sql/`, in the order of their names."""
    found = (item.name for item in (files("pipeline.sql") / folder).iterdir())
    names = sorted(name.removesuffix(".sql") for name in found if name.endswith(".sql"))
    return {name: script(f"{folder}/{name}") for name in names}


def run(connection: DuckDBPyConnection, query: str, /, **values: object) -> DuckDBPyConnection:
    """The cursor, for a caller who wants a data frame or a stream."""
    return connection.execute(script(f"queries/{query}"), values)


def rows(connection: DuckDBPyConnection, query: str, /, **values: object) -> list[tuple[Any, ...]]:
    return run(connection, query, **values).fetchall()


def records(
    connection: DuckDBPyConnection, query: str, /, **values: object
) -> list[dict[str, Any]]:
    """The rows, by column name."""
    cursor = run(connection, query, **values)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def column(connection: DuckDBPyConnection, query: str, /, **values: object) -> list[Any]:
    """The first cell of each row."""
    return [row[0] for row in rows(connection, query, **values)]


def value(connection: DuckDBPyConnection, query: str, /, **values: object) -> Any:
    """The first cell of the first row."""
    return column(connection, query, **values)[0]
