"""A database's files on disk, and replacing them in one step."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.files import replacement

_SPILL_NAME = f"pipeline-{os.urandom(8).hex()}"
_SPILL_BYTES = 2**30


def beside(db: Path, suffix: str) -> Path:
    """The file that goes with a database, such as its `.wal`."""
    real = db.resolve()
    return real.with_name(real.name + suffix)


def spill_folder(db: Path) -> Path:
    """Where a large query may spill: the temporary folder, or beside `db` if that lacks room.

    By default all readers would spill into one folder, under the same names.
    """
    temporary = Path(os.environ.get("TMPDIR") or "/var/tmp")
    own = db.resolve().parent
    if _room(temporary) < min(_SPILL_BYTES, _room(own)):
        return own / _SPILL_NAME
    return temporary / _SPILL_NAME


def _room(folder: Path) -> int:
    with suppress(OSError):
        return shutil.disk_usage(folder).free if os.access(folder, os.W_OK) else 0
    return 0


@contextmanager
def new_database_at(path: Path, suffix: str = ".new") -> Iterator[Path]:
    """A path to build a database at, which then takes the place, owner and mode of `path`."""
    path, draft = path.resolve(), beside(path, suffix)
    beside(draft, ".wal").unlink(missing_ok=True)
    try:
        with replacement(path, path, draft):
            yield draft
            if path.exists():
                shutil.copymode(path, draft)
            beside(path, ".wal").unlink(missing_ok=True)  # It would be replayed into the new file.
    finally:
        beside(draft, ".wal").unlink(missing_ok=True)
    with suppress(OSError):  # Not every file system can flush a folder.
        flush(path.parent)


def make_our_own(path: Path) -> None:
    """Replace another user's file, if it is still there, by a copy."""
    with suppress(FileNotFoundError), replacement(path, path) as draft:
        shutil.copyfile(path, draft)
        flush(draft)


def flush(path: Path) -> None:
    """Have it on the disk, and out of the cache, so that the next read comes from there."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
        if hasattr(os, "posix_fadvise"):
            os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
    finally:
        os.close(descriptor)
