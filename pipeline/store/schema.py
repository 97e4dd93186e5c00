"""Bring a database's tables, views and sums up to this release."""

from pathlib import Path

from duckdb import BinderException, CatalogException, DuckDBPyConnection

from pipeline.errors import StoreError
from pipeline.store import past_prospects, queries, sums
from pipeline.store.definitions import definitions, digests
from pipeline.store.queries import script, scripts_in
from pipeline.store.tables import fill_standings


def schema_version() -> int:
    """The number of the last migration."""
    return len(scripts_in("migrations"))


def _stored(connection: DuckDBPyConnection, path: Path) -> tuple[int, str, str]:
    """The version, and the digests of the views and of the sums."""
    foreign = StoreError(f"{path} is another program's database. Name a new file with --db.")
    try:
        row = next(iter(queries.records(connection, "status/schema")), {})
    except (BinderException, CatalogException):
        if not connection.execute("from duckdb_tables()").fetchall():
            return 0, "", ""
        row = {}
    if not isinstance(version := row.get("version"), int):
        raise foreign
    if version > schema_version():
        raise StoreError(
            f"{path} has schema version {version}, from a newer release; this one knows up to "
            f"{schema_version()}. It was left untouched: upgrade pipeline to open it."
        )
    if "views_digest" not in row:
        raise foreign
    return version, row["views_digest"], row.get("sums_digest", "")


def is_current(connection: DuckDBPyConnection, path: Path) -> bool:
    """Whether nothing needs upgrading. Raises StoreError for a database we must not open."""
    if _stored(connection, path) != (schema_version(), *digests()):
        return False
    return not connection.execute("from stale_sums limit 1").fetchall()


def upgrade(connection: DuckDBPyConnection, path: Path) -> None:
    """Run the missing migrations and replace the views, all or nothing. Then fill the sums."""
    version, views_digest, sums_digest = _stored(connection, path)
    if (version, views_digest, sums_digest) != (schema_version(), *digests()):
        connection.begin()
        for migration in list(scripts_in("migrations").values())[version:]:
            connection.execute(migration)
        fill_standings(connection)
        _define(connection, with_sums=sums_digest != digests()[1])
        connection.execute(
            "create or replace table schema_version as "
            "select ? as version, ? as views_digest, ? as sums_digest",
            [schema_version(), *digests()],
        )
        connection.commit()
    past_prospects.catch_up(connection)
    sums.catch_up(connection)


def _define(connection: DuckDBPyConnection, *, with_sums: bool) -> None:
    connection.execute(script("macros"))
    for each in definitions():
        if not each.is_sum:
            connection.execute(each.sql)
        elif with_sums:
            scan = each.sql.strip().removesuffix(";")
            connection.execute(f"create or replace table {each.name} as from (\n{scan}) limit 0")
    if with_sums:
        connection.execute("insert into stale_sums select match_key from stored_matches")
