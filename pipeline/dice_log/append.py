"""Bring a log up to date with the archive, by new parts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from pipeline.dice_log.chain import Log, index_lines, read_log
from pipeline.dice_log.entries import written_day
from pipeline.dice_log.growth import successors
from pipeline.dice_log.parts import INDEX, NO_PREVIOUS, part_bytes, part_name, read_part
from pipeline.files import DRAFT_PREFIX, give_to_owner_of, write_whole

_SMALL_BYTES = 32_000
"""A larger difference is split by month, so that a reader can leave most of it unfetched."""
PART_BYTES = 64_000
"""Fifty matches of a busy site lie in fifty parts, which a phone has to fetch."""


class _Change(NamedTuple):
    """What stays in one part: an added entry with those that grew into it, or a withdrawal."""

    added: list[str]
    withdrawn: list[str]

    @property
    def entry(self) -> str:
        return (self.added or self.withdrawn)[0]

    @property
    def day(self) -> str:
        return written_day(self.entry)

    @property
    def size(self) -> int:
        return sum(len(entry) + len("+ \n") for entry in (*self.added, *self.withdrawn))


def append_to_log(folder: Path, entries: Iterable[str], today: date) -> Log:
    """Make the log in `folder` hold just these entries. Call it under the report folder's lock.

    Raises BrokenLogError, before anything is written.
    """
    log = read_log(folder, is_ours=True)
    for draft in folder.glob(f"{DRAFT_PREFIX}*"):
        draft.unlink()
    if not folder.exists():
        folder.mkdir()
        give_to_owner_of(folder.parent, folder)
    parts = list(log.parts)
    # An empty archive gets an empty part, so that there is a code.
    for changes in list(_split(_difference(log, entries))) or ([] if parts else [[]]):
        data = part_bytes(
            parts[-1].sha256 if parts else NO_PREVIOUS,
            today,
            (entry for change in changes for entry in change.added),
            (entry for change in changes for entry in change.withdrawn),
        )
        parts.append(read_part(part_name(len(parts) + 1), data, is_ours=True))
        write_whole({folder / parts[-1].name: data}, folder, durable=True)
    lines = [part.index_line for part in parts]
    if lines != index_lines(folder):
        text = "".join(f"{line}\n" for line in lines)
        write_whole({folder / INDEX: text.encode()}, folder, durable=True)
    return log if len(parts) == len(log.parts) else Log(parts)


def _difference(log: Log, entries: Iterable[str]) -> list[_Change]:
    """In the order of the entries, and so of the days."""
    surplus = Counter(entries)
    surplus.subtract({entry: len(copies) for entry, copies in log.standing.items()})
    added, withdrawn = sorted(surplus.elements()), sorted((-surplus).elements())
    changes = [_Change([entry], []) for entry in added]
    for entry, successor in zip(withdrawn, successors(added, withdrawn), strict=True):
        if successor is None:
            changes.append(_Change([], [entry]))
        else:
            changes[successor].withdrawn.append(entry)
    return sorted(changes, key=lambda change: change.entry)


def _split(changes: list[_Change]) -> Iterator[list[_Change]]:
    is_large = sum(change.size for change in changes) > _SMALL_BYTES
    part: list[_Change] = []
    size = 0
    for change in changes:
        is_new_month = bool(part) and change.day[:7] != part[-1].day[:7]
        if part and is_large and (is_new_month or size + change.size > PART_BYTES):
            yield part
            part, size = [], 0
        part.append(change)
        size += change.size
    if part:
        yield part
