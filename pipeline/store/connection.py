"""The one way into the database.

DuckDB lets in either one writing process or any number of readers. So connections are short, and
both sides retry.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from pipeline.errors import BusyError, PipelineError, StoreError
from pipeline.files import give_to_owner_of
from pipeline.progress import on_stop
from pipeline.settings import Settings
from pipeline.store import damage, schema, sums
from pipeline.store.files import beside, make_our_own, new_database_at, spill_folder
from pipeline.store.identity import add_state
from pipeline.store.lock import describe_holder
from pipeline.store.variables import set_variables

MEMORY_LIMIT = "600MB"
_READER_PATIENCE_SECONDS = 30.0
_WRITER_PATIENCE_SECONDS = 900.0
_RETRY_SECONDS = 0.02


@contextmanager
def reading(settings: Settings, *, sandboxed: bool = False) -> Iterator[DuckDBPyConnection]:
    """A read-only connection, whose views follow the settings. Raises StoreError.

    `sandboxed` is for SQL that we did not write: no files, extensions or configuration.
    """
    require_database(settings.db)
    with _up_to_date(settings.db, _READER_PATIENCE_SECONDS, is_suspect=False) as connection:
        yield _prepare(connection, settings, sandboxed)


@contextmanager
def reading_to_write(settings: Settings) -> Iterator[DuckDBPyConnection]:
    """The same for a job under the run lock, before `writing`.

    It creates a missing database, and looks for damage in one that is there.
    """
    with _ready_to_write(settings.db) as connection:
        yield _prepare(connection, settings, sandboxed=False)


def _ready_to_write(path: Path) -> AbstractContextManager[DuckDBPyConnection]:
    is_suspect = path.exists() and damage.is_suspect(path)
    if not path.exists():
        _create(path)
    return _up_to_date(path, _WRITER_PATIENCE_SECONDS, is_suspect=is_suspect)


@contextmanager
def _up_to_date(path: Path, patience: float, *, is_suspect: bool) -> Iterator[DuckDBPyConnection]:
    # Read-only first: merely opening it to write could alter a newer release's file.
    with connect(path, read_only=True, patience=patience) as connection:
        is_current = schema.is_current(connection, path)
        if is_suspect or not is_current:
            damage.read_in_full(connection)
        if is_current:
            yield connection
            return
    with connect(path, read_only=False, patience=patience) as connection:
        schema.upgrade(connection, path)
    with connect(path, read_only=True, patience=patience) as connection:
        yield connection


def require_database(path: Path) -> None:
    """Refuse a database that is not there, rather than create it."""
    if not path.exists():
        raise StoreError(
            f"there is no database at {path}. Run `pipeline ingest PATH` or give --db."
        )


@contextmanager
def in_memory(settings: Settings) -> Iterator[DuckDBPyConnection]:
    """An empty archive with all the views, which is gone on leaving."""
    with duckdb.connect(":memory:") as connection:
        schema.upgrade(connection, Path(":memory:"))
        yield _prepare(connection, settings, sandboxed=False)


def ensure_database(settings: Settings) -> None:
    """What `reading_to_write` does, for a job that has nothing to read yet."""
    with _ready_to_write(settings.db):
        pass


def _create(path: Path) -> None:
    with new_database_at(path) as draft, connect(draft, read_only=False, patience=0) as connection:
        schema.upgrade(connection, draft)
        connection.execute("checkpoint")


def rewrite(settings: Settings) -> None:
    """Copy the database to a new file, which holds nothing deleted. Call it under the run lock."""
    path = settings.db
    with connect(path, read_only=False) as connection:
        connection.execute("checkpoint")
        ((name,),) = connection.sql("select current_database()").fetchall()
        with new_database_at(path) as draft:
            source, target = name.replace('"', '""'), str(draft).replace("'", "''")
            connection.execute(
                f"""attach '{target}' as "the rewritten copy";
                    copy from database "{source}" to "the rewritten copy";
                    checkpoint "the rewritten copy";
                    detach "the rewritten copy" """
            )


@contextmanager
def writing(settings: Settings) -> Iterator[DuckDBPyConnection]:
    """One transaction: all of it is stored, or none. Call it under the run lock."""
    with connect(settings.db, read_only=False) as connection:
        connection.begin()
        yield _prepare(connection, settings, sandboxed=False)
        sums.refresh(connection)
        add_state(connection)
        connection.commit()


@contextmanager
def connect(
    path: Path, *, read_only: bool, patience: float = _WRITER_PATIENCE_SECONDS
) -> Iterator[DuckDBPyConnection]:
    """The file as it is: not upgraded, and without the settings. Raises StoreError."""
    if not read_only:
        _take_over_wal(path, patience)
    connection = _open(path, read_only, patience)
    try:
        on_stop.add(connection.interrupt)
        damage.check_length(connection, path)
        yield connection
    except PipelineError as error:
        if not isinstance(error, StoreError):
            damage.raise_if_damage(path, error.__cause__)
        raise
    except duckdb.Error as error:
        damage.raise_if_damage(path, error)
        if not isinstance(error, duckdb.OperationalError | duckdb.FatalException):
            raise
        cause = str(error).splitlines()[0].rstrip(".")
        raise StoreError(f"{path}: {cause}. What was stored before is safe.") from error
    finally:
        on_stop.discard(connection.interrupt)
        connection.close()
        if not read_only:
            give_to_owner_of(path, beside(path, ".wal"))


def _take_over_wal(path: Path, patience: float) -> None:
    """A killed command of root's leaves a `.wal` that the database's owner cannot write."""
    wal = beside(path, ".wal")
    if os.access(path, os.W_OK) and wal.exists() and not os.access(wal, os.W_OK):
        with connect(path, read_only=True, patience=patience):  # It keeps all writers out.
            make_our_own(wal)


def _open(path: Path, read_only: bool, patience: float) -> DuckDBPyConnection:
    if path.exists():
        damage.check_header(path)
    deadline = time.monotonic() + patience
    while True:
        try:
            connection = duckdb.connect(
                str(path.absolute()),
                read_only=read_only,
                config={
                    "memory_limit": MEMORY_LIMIT,
                    "temp_directory": str(spill_folder(path)),
                    "autoinstall_known_extensions": False,
                    "autoload_known_extensions": False,
                    # Each thread needs its share of the memory limit.
                    "threads": min(os.cpu_count() or 1, 4),
                },
            )
        except duckdb.Error as error:
            if "lock on file" not in str(error):
                damage.raise_if_damage(path, error)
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
