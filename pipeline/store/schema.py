"""Bring a database's tables and views up to this release."""

import hashlib
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path

from duckdb import DuckDBPyConnection

from pipeline.errors import StoreError


@cache
def _scripts(folder: str) -> dict[str, str]:
    found = (item for item in (files("pipeline.sql") / folder).iterdir())
    return {
        item.name.removesuffix(".sql"): item.read_text(encoding="utf-8")
        for item in sorted(found, key=lambda item: item.name)
        if item.name.endswith(".sql")
    }


def schema_version() -> int:
    """The number of the last migration."""
    return len(_scripts("migrations"))


def _views_digest() -> str:
    return hashlib.sha256("".join(_scripts("views").values()).encode()).hexdigest()


def _stored(connection: DuckDBPyConnection, path: Path) -> tuple[int, str]:
    tables = {row[0] for row in connection.sql("select table_name from duckdb_tables()").fetchall()}
    if not tables:
        return 0, ""
    if "schema_version" not in tables:
        raise StoreError(f"{path} is another program's database. Name a new file with --db.")
    version: int = connection.sql("select max(version) from schema_version").fetchall()[0][0] or 0
    if version > schema_version():
        raise StoreError(
            f"{path} has schema version {version}, from a newer release; this one knows up to "
            f"{schema_version()}. It was left untouched: upgrade pipeline to open it."
        )
    digest = connection.sql("select max(views_digest) from schema_version").fetchall()[0][0]
    return version, digest


def is_current(connection: DuckDBPyConnection, path: Path) -> bool:
    """Whether nothing needs upgrading. Raises StoreError for a database we must not open."""
    return _stored(connection, path) == (schema_version(), _views_digest())


def upgrade(connection: DuckDBPyConnection, path: Path) -> None:
    """Run the missing migrations and replace the views, all or nothing."""
    version, digest = _stored(connection, path)
    if (version, digest) == (schema_version(), _views_digest()):
        return
    connection.begin()
    for script in list(_scripts("migrations").values())[version:]:
        connection.execute(script)
    views = _scripts("views")
    uses = {
        name: set(re.findall(r"\b(?:from|join)\s+(\w+)", re.sub("--.*", "", script)))
        & (views.keys() - {name})
        for name, script in views.items()
    }
    for name in TopologicalSorter(uses).static_order():
        connection.execute(views[name])
    connection.execute(
        "create or replace table schema_version as select ? as version, ? as views_digest",
        [schema_version(), _views_digest()],
    )
    connection.commit()
