"""The run lock, which lets one job at a time change the archive.

It is on a file beside the database, because the database itself is opened only batch by batch so
that readers get in between. It is the kernel's `flock`, which dies with its holder.
"""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline.errors import BusyError, StoreError
from pipeline.files import give_to_owner_of
from pipeline.store.files import beside

_PATIENCE_SECONDS = 0.5  # `describe_holder` takes the lock for a moment.


def describe_holder(db: Path) -> str | None:
    """Who holds the run lock and since when, or None if nobody does."""
    path = beside(db, ".lock")
    with suppress(OSError):
        holder = path.read_text(errors="replace")
        try:
            with FileLock(path, timeout=0, preserve_lock_file=True):
                return None
        except Timeout:
            return holder or "another process"
    return None


@contextmanager
def run_lock(db: Path, job: str, *, wait: bool = False) -> Iterator[None]:
    """Hold the lock for `job`; a stage within that job may take it again. Raises BusyError."""
    path = beside(db, ".lock")
    lock = FileLock(path, is_singleton=True, preserve_lock_file=True)
    if lock.is_locked:
        yield
        return
    try:
        held = lock.acquire(timeout=-1 if wait else _PATIENCE_SECONDS)
    except Timeout:
        holder = describe_holder(db) or "another process"
        raise BusyError(f"{db} is held by {holder}. Add --wait to queue.") from None
    except OSError as error:
        raise StoreError(f"cannot write beside {db}: {error.strerror}") from error
    since = datetime.now().isoformat(" ", "seconds")
    with held:
        give_to_owner_of(db, path)
        _sign(
            path,
            f"`pipeline {job}` (process {os.getpid()} on {socket.gethostname()}) since {since}",
        )
        try:
            yield
        finally:
            _sign(path, "")  # Whoever locks it next may not be one of our runs.


def _sign(path: Path, holder: str) -> None:
    with suppress(OSError):  # The lock holds on a full disk too.
        path.write_text(holder)
