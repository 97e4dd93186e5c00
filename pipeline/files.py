"""Write a file whole or not at all, lock a folder, and keep files with their owner.

A command that root runs once must not lock out cron's user.
"""

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

DRAFT_PREFIX = ".pipeline-draft-"


def give_to_owner_of(model: Path, *paths: Path) -> None:
    """Give the paths the group and owner of `model`, as far as they exist and this user may."""
    for path in paths:
        with suppress(OSError):
            wanted = model.stat()
            os.chown(path, -1, wanted.st_gid, follow_symlinks=False)
            os.chown(path, wanted.st_uid, -1, follow_symlinks=False)


@contextmanager
def replacement(path: Path, owned_like: Path, draft: Path | None = None) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` in one step unless that fails."""
    draft = draft or path.with_name(f"{DRAFT_PREFIX}{os.getpid()}-{path.name}")
    draft.unlink(missing_ok=True)
    try:
        yield draft
        give_to_owner_of(owned_like, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(files: Mapping[Path, bytes], owned_like: Path, *, durable: bool = False) -> None:
    """Write all as drafts, and only then move them into place, in order.

    `durable` waits for the disk, so that they outlast a power cut too.
    """
    with ExitStack() as drafts:
        for path, data in reversed(list(files.items())):
            with drafts.enter_context(replacement(path, owned_like)).open("xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Wait until no other run of ours is writing to the folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems cannot lock a folder.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
