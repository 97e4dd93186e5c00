"""The run lock, which lets one job at a time change the archive.

It is on a file beside the database, because the database itself is opened only batch by batch so
that readers get in between. The kernel drops the lock when its holder dies.
"""

import fcntl
import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from threading import local

from pipeline.errors import BusyError, StoreError

_RECORD_BYTES = 512  # Written in place, which a full disk still allows.
_held = local()


def _lock_path(db: Path) -> Path:
    real = db.resolve()
    return real.with_name(real.name + ".lock")


def describe_holder(db: Path) -> str | None:
    """Who holds the run lock and since when, or None if nobody does."""
    try:
        with _lock_path(db).open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                try:
                    return "`pipeline {job}` (process {pid} on {host}) since {since}".format_map(
                        json.load(file)
                    )
                except (ValueError, KeyError):
                    return "another process"
    except OSError:
        pass
    return None


@contextmanager
def run_lock(db: Path, job: str, *, wait: bool = False) -> Iterator[None]:
    """Hold the lock for `job`; a stage within that job may take it again. Raises BusyError."""
    path = _lock_path(db)
    held: set[Path] = vars(_held).setdefault("paths", set())
    if path in held:
        yield
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        raise StoreError(f"cannot write beside {db}: {error.strerror}") from error
    try:
        _acquire(descriptor, db, wait)
        since = datetime.now().isoformat(" ", "seconds")
        holder = {"job": job, "pid": os.getpid(), "host": socket.gethostname(), "since": since}
        os.pwrite(descriptor, json.dumps(holder).encode().ljust(_RECORD_BYTES), 0)
        held.add(path)
        yield
    finally:
        if path in held:
            held.remove(path)
            with suppress(OSError):  # Whoever locks it next may not be one of our runs.
                os.pwrite(descriptor, b" " * _RECORD_BYTES, 0)
        os.close(descriptor)


def _acquire(descriptor: int, db: Path, wait: bool) -> None:
    while True:
        try:
            return fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            # With no holder to describe, it was a reader asking, or the run has just ended.
            if holder := describe_holder(db):
                raise BusyError(f"{db} is held by {holder}. Add --wait to queue.") from None
