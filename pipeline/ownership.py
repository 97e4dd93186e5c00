"""Keep files with their owner, so that a command run once by root does not lock out cron's user."""

import os
from contextlib import suppress
from pathlib import Path


def give_to_owner_of(model: Path, *paths: Path) -> None:
    """Give the paths the group and owner of `model`, as far as they exist and this user may."""
    for path in paths:
        with suppress(OSError):
            wanted = model.stat()
            os.chown(path, -1, wanted.st_gid, follow_symlinks=False)
            os.chown(path, wanted.st_uid, -1, follow_symlinks=False)
