"""Our own notes, in `<database>.notes`: what must outlive a restore, and never be published.

To note something else, add a field with a default to `Notes`. Read it with `read_notes(db)`, and
change it within `with changing_notes(db) as notes:`. The file may be lost, so every default must
be safe to act on.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, ValidationError

from pipeline.errors import StoreError
from pipeline.files import give_to_owner_of, replacement
from pipeline.store.files import beside, flush

_SUFFIX = ".notes"


class _Noted(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)  # A later release's notes are kept.


class NotedRemoval(_Noted):
    """A match or a file that `remove` took out."""

    reason: str
    removed_at: datetime
    fingerprint: str | None = None
    started_at: datetime | None = None
    """With the fingerprint, it finds the match again under another id."""
    is_undone: bool = False


class NotedFolder(_Noted):
    """A published folder, as our last report left it."""

    made_at: datetime
    """Of its front page. With any other, the folder has been replaced since."""
    withheld: str
    """A digest of what its files have been cleared of."""
    linked: set[str]
    """The addresses of the matches' pages to which a front page links."""


class Notes(_Noted):
    """They hold no name."""

    last_backup: datetime | None = None
    """When a backup last read back in full."""
    given_out: set[str] = set()
    """The ids of the matches whose pages reports must keep."""
    erased: dict[str, tuple[str, int]] = {}
    """The table `forgotten_names`: an alias and a length, by hash."""
    erased_ids: set[str] = set()
    """The table of that name."""
    removed_matches: dict[str, NotedRemoval] = {}
    """By id."""
    removed_files: dict[str, NotedRemoval] = {}
    """By the key of the path."""
    folders: dict[str, NotedFolder] = {}
    """By path."""

    @property
    def has_decisions(self) -> bool:
        return bool(self.erased or self.removed_matches or self.removed_files)


def read_notes(db: Path) -> Notes:
    """Empty ones, if the file is missing or damaged. Raises StoreError."""
    path = beside(db, _SUFFIX)
    try:
        return Notes.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return Notes()
    except OSError as error:
        raise StoreError(f"cannot read {path}: {error.strerror}") from error


@contextmanager
def changing_notes(db: Path) -> Iterator[Notes]:
    """Save what the block changes, whole or not at all. Do not nest it. Raises StoreError."""
    path, lock = beside(db, _SUFFIX), beside(db, f"{_SUFFIX}.lock")
    try:
        with FileLock(lock, preserve_lock_file=True):
            give_to_owner_of(db, lock)
            notes = read_notes(db)
            before = notes.model_copy(deep=True)
            yield notes
            if notes != before:
                with replacement(path, db, beside(path, ".new")) as draft:
                    draft.touch(db.stat().st_mode & 0o666 if db.exists() else 0o600)
                    draft.write_text(notes.model_dump_json(indent=1), encoding="utf-8")
                    flush(draft)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from error
