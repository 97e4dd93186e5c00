"""Copy the database to one file that is known to open and read."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pipeline.errors import DamageError, StoreError
from pipeline.files import folder_lock, give_to_owner_of
from pipeline.settings import Settings
from pipeline.store import schema
from pipeline.store.connection import connect, require_database
from pipeline.store.damage import read_in_full
from pipeline.store.earlier_backup import check_replaceable
from pipeline.store.files import beside, flush, new_database_at
from pipeline.store.notes import changing_notes

_DRAFT = ".partial"
_KEPT = "Any earlier backup there is untouched."


@dataclass(frozen=True)
class Backup:
    file: Path
    matches: int
    bytes: int


def back_up(settings: Settings, target: Path, *, start_afresh: bool = False) -> Backup:
    """Replace `target` with a copy of the database as it is, not upgraded. Raises StoreError.

    Only with `start_afresh` does it replace a file that has what the database lacks.
    """
    db = settings.db
    require_database(db)
    _check_target(db, target)
    try:
        with folder_lock(target.resolve().parent), new_database_at(target, _DRAFT) as draft:
            _copy(db, draft)
            matches = _read_back(db, draft)
            if target.exists() and not start_afresh:
                check_replaceable(target, draft, db)
    except OSError as error:
        raise StoreError(f"cannot write the backup {target}: {error.strerror}. {_KEPT}") from error
    with suppress(StoreError), changing_notes(db) as notes:  # It may only be allowed to read.
        notes.last_backup = datetime.now()
    return Backup(target, matches, target.stat().st_size)


def _check_target(db: Path, target: Path) -> None:
    if target.exists() and not target.is_file():
        raise StoreError(f"{target} is not a file. Name one, such as {target / db.name}.")
    ours = {beside(db, suffix) for suffix in ("", ".wal", ".lock", ".new", ".notes")}
    if ours & {beside(target, suffix) for suffix in ("", ".wal", _DRAFT)}:
        raise StoreError(f"{target} would overwrite the database's own files. Name another file.")


def _copy(db: Path, draft: Path) -> None:
    """Copy the bytes as a reader, which keeps a run waiting between two of its batches."""
    draft.touch(0o600)
    with connect(db, read_only=True) as connection:
        schema.is_current(connection, db)  # Refuse what is not an archive of ours.
        if beside(db, ".wal").exists():
            shutil.copyfile(beside(db, ".wal"), beside(draft, ".wal"))
        shutil.copyfile(db, draft)  # Last: closing the file ends this process's lock on it.


def _read_back(db: Path, draft: Path) -> int:
    """Fold in the `.wal` of a killed run, read everything from the disk, and count the matches."""
    try:
        with connect(draft, read_only=False) as connection:
            connection.execute("checkpoint")
        flush(draft)
        with connect(draft, read_only=True) as connection:
            read_in_full(connection)
            matches: int = connection.sql("select count(*) from stored_matches").fetchall()[0][0]
    except DamageError as error:
        with connect(db, read_only=True) as connection:
            read_in_full(connection)  # If the original is at fault, this says so.
        raise StoreError(
            f"the copy in {draft.parent} does not read back, though the database does. "
            f"Check that disk. {_KEPT}"
        ) from error
    shutil.copymode(db, draft)
    give_to_owner_of(db, draft)
    return matches
