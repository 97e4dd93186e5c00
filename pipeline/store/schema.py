"""Bring a database's tables and views up to this release."""

import hashlib
import re
from graphlib import TopologicalSorter
from pathlib import Path

from duckdb import DuckDBPyConnection

from pipeline.errors import StoreError
from pipeline.store.queries import script, scripts_in


def _views() -> dict[str, str]:
    return scripts_in("views/internal") | scripts_in("views/public")


def schema_version() -> int:
    """The number of the last migration."""
    return len(scripts_in("migrations"))


def _views_digest() -> str:
    return hashlib.sha256("".join([script("macros"), *_views().values()]).encode()).hexdigest()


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
    for migration in list(scripts_in("migrations").values())[version:]:
        connection.execute(migration)
    connection.execute(script("macros"))
    views = _views()
    uses = {
        name: set(re.findall(r"\b(?:from|join)\s+(\w+)", re.sub("--.*", "", text)))
        & (views.keys() - {name})
        for name, text in views.items()
    }
    for name in TopologicalSorter(uses).static_order():
        connection.execute(views[name])
    connection.execute(
        "create or replace table schema_version as select ? as version, ? as views_digest",
        [schema_version(), _views_digest()],
    )
    connection.commit()
