"""The one way into the database.

DuckDB lets in either one writing process or any number of readers. So connections are short, and
both sides retry.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from pipeline.errors import BusyError, StoreError
from pipeline.progress import on_stop
from pipeline.settings import Settings
from pipeline.store import schema, sums
from pipeline.store.lock import describe_holder
from pipeline.store.variables import set_variables

MEMORY_LIMIT = "600MB"
_READER_PATIENCE_SECONDS = 30.0
_WRITER_PATIENCE_SECONDS = 900.0
_RETRY_SECONDS = 0.02
# By default all readers would spill into one folder beside the database, under the same names.
_SPILL = os.path.join(os.environ.get("TMPDIR") or "/var/tmp", f"pipeline-{os.urandom(8).hex()}")


@contextmanager
def reading(settings: Settings, *, sandboxed: bool = False) -> Iterator[DuckDBPyConnection]:
    """A read-only connection, whose views follow the settings. Raises StoreError.

    `sandboxed` is for SQL that we did not write: no files, extensions or configuration.
    """
    path = settings.db
    if not path.exists():
        raise StoreError(
            f"there is no database at {path}. Run `pipeline ingest PATH` or give --db."
        )
    with _connect(path, read_only=True, patience=_READER_PATIENCE_SECONDS) as connection:
        if schema.is_current(connection, path):
            yield _prepare(connection, settings, sandboxed)
            return
    with _connect(path, read_only=False, patience=_READER_PATIENCE_SECONDS) as connection:
        schema.upgrade(connection, path)
    with _connect(path, read_only=True, patience=_READER_PATIENCE_SECONDS) as connection:
        yield _prepare(connection, settings, sandboxed)


@contextmanager
def in_memory(settings: Settings) -> Iterator[DuckDBPyConnection]:
    """An empty archive with all the views, which is gone on leaving."""
    with duckdb.connect(":memory:") as connection:
        schema.upgrade(connection, Path(":memory:"))
        yield _prepare(connection, settings, sandboxed=False)


def ensure_database(settings: Settings) -> None:
    """Create the database or bring it up to date. Call it under the run lock, before `writing`."""
    path = settings.db
    if path.exists() and path.stat().st_size:
        # Read-only first: merely opening it to write could alter a newer release's file.
        with _connect(path, read_only=True, patience=_WRITER_PATIENCE_SECONDS) as connection:
            if schema.is_current(connection, path):
                return
        with _connect(path, read_only=False, patience=_WRITER_PATIENCE_SECONDS) as connection:
            schema.upgrade(connection, path)
        return
    with _replacement(path) as draft, _connect(draft, read_only=False, patience=0) as connection:
        schema.upgrade(connection, draft)
        connection.execute("checkpoint")


def rewrite(settings: Settings) -> None:
    """Copy the database to a new file, which holds nothing deleted. Call it under the run lock."""
    path = settings.db
    with _connect(path, read_only=False, patience=_WRITER_PATIENCE_SECONDS) as connection:
        connection.execute("checkpoint")
        ((name,),) = connection.sql("select current_database()").fetchall()
        with _replacement(path) as draft:
            source, target = name.replace('"', '""'), str(draft).replace("'", "''")
            connection.execute(
                f"""attach '{target}' as "the rewritten copy";
                    copy from database "{source}" to "the rewritten copy";
                    checkpoint "the rewritten copy";
                    detach "the rewritten copy" """
            )


@contextmanager
def _replacement(path: Path) -> Iterator[Path]:
    """A path to build a database at, which then takes the place of `path` in one step."""
    path = path.resolve()
    draft = path.with_name(path.name + ".new")

    def discard() -> None:
        draft.unlink(missing_ok=True)
        draft.with_name(draft.name + ".wal").unlink(missing_ok=True)

    discard()
    try:
        yield draft
        if path.exists():
            draft.chmod(path.stat().st_mode)
        path.with_name(path.name + ".wal").unlink(missing_ok=True)
        os.replace(draft, path)
    finally:
        discard()


@contextmanager
def writing(settings: Settings) -> Iterator[DuckDBPyConnection]:
    """One transaction: all of it is stored, or none. Call it under the run lock."""
    with _connect(settings.db, read_only=False, patience=_WRITER_PATIENCE_SECONDS) as connection:
        connection.begin()
        yield _prepare(connection, settings, sandboxed=False)
        sums.refresh(connection)
        connection.commit()


@contextmanager
def _connect(path: Path, *, read_only: bool, patience: float) -> Iterator[DuckDBPyConnection]:
    connection = _open(path, read_only, patience)
    try:
        on_stop.add(connection.interrupt)
        yield connection
    except (duckdb.OperationalError, duckdb.FatalException) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise StoreError(f"{path}: {cause}. What was stored before is safe.") from error
    finally:
        on_stop.discard(connection.interrupt)
        connection.close()


def _open(path: Path, read_only: bool, patience: float) -> DuckDBPyConnection:
    if path.exists() and not _is_duckdb(path):
        raise StoreError(f"{path} is not a DuckDB database. Name another file with --db.")
    deadline = time.monotonic() + patience
    while True:
        try:
            connection = duckdb.connect(
                str(path.absolute()),
                read_only=read_only,
                config={
                    "memory_limit": MEMORY_LIMIT,
                    "temp_directory": _SPILL,
                    "autoinstall_known_extensions": False,
                    "autoload_known_extensions": False,
                    # Each thread needs its share of the memory limit.
                    "threads": min(os.cpu_count() or 1, 4),
                },
            )
        except duckdb.Error as error:
            if "lock on file" not in str(error):
                raise StoreError(f"cannot open {path}: {str(error).splitlines()[0]}") from error
            if time.monotonic() > deadline:
                pid = re.search(r"PID (\d+)", str(error))
                other = f"process {pid[1]}" if pid else "another program"
                holder = (describe_holder(path) if read_only else None) or other
                raise BusyError(f"{path} is held by {holder}. Try again shortly.") from error
            time.sleep(_RETRY_SECONDS)
        else:
            connection.execute("set enable_progress_bar = false")
            return connection


def _is_duckdb(path: Path) -> bool:
    """DuckDB would open a CSV or SQLite file too, as a database that is gone on closing."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(12)[8:] == b"DUCK"
    except OSError as error:
        raise StoreError(f"cannot open {path}: {error.strerror}") from error


def _prepare(
    connection: DuckDBPyConnection, settings: Settings, sandboxed: bool
) -> DuckDBPyConnection:
    """Hand the settings to the views, which read them with getvariable()."""
    aliases = settings.players.by_spelling
    set_variables(
        connection,
        alias_spellings=aliases.keys(),
        alias_players=aliases.values(),
        shared_names=settings.players.shared,
        resign_chance=settings.study.resign_chance,
    )
    if sandboxed:
        connection.execute("set enable_external_access = false; set lock_configuration = true")
    return connection
