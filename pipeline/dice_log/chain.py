"""Read a log's parts in order, and hold each to the index and to the one before it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pipeline.dice_log.entries import UNDATED
from pipeline.dice_log.growth import count_withdrawals
from pipeline.dice_log.parts import (
    CODE_DIGITS,
    FOLDER,
    INDEX,
    NAME,
    NO_PREVIOUS,
    Part,
    part_name,
    read_part,
    sha256,
)
from pipeline.errors import PipelineError


class BrokenLogError(PipelineError):
    """The log's files do not agree with one another."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{FOLDER}/{name} {cause}")


@dataclass(frozen=True)
class Log:
    parts: list[Part]

    @cached_property
    def standing(self) -> dict[str, list[str]]:
        """The entries that were added and not withdrawn, each with the part of each of its copies.

        Raises BrokenLogError.
        """
        standing: dict[str, list[str]] = {}
        for part in self.parts:
            for entry in part.withdrawn:
                if entry not in standing:
                    raise BrokenLogError(part.name, "withdraws an entry that the log does not hold")
                standing[entry].pop()
                if not standing[entry]:
                    del standing[entry]
            for entry in part.added:
                standing.setdefault(entry, []).append(part.name)
        return standing

    @property
    def matches(self) -> int:
        return sum(map(len, self.standing.values()))

    @property
    def withdrawals(self) -> int:
        """Apart from matches that only grew."""
        return sum(map(count_withdrawals, self.parts))

    @property
    def last_day(self) -> str:
        """That of the newest match that it has ever held."""
        return max((part.days[-1] for part in self.parts if part.days), default=UNDATED)

    def up_to(self, code: str) -> "Log | None":
        """The log as it was when that was its code. None if it never was."""
        for count, part in enumerate(self.parts, 1):
            if part.sha256.startswith(code):
                return self if count == len(self.parts) else Log(self.parts[:count])
        return None


def read_log(folder: Path, *, is_ours: bool = False) -> Log:
    """The log in that folder, which has no parts if there is none. Raises BrokenLogError.

    The index is written last, so after a kill there can be parts that it does not list yet. They
    may have been published already, and belong to the log.
    """
    listed = index_lines(folder)
    names = filter(NAME.fullmatch, os.listdir(folder)) if folder.is_dir() else ()
    count = max([len(listed), *(int(name[:6]) for name in names)])
    parts: list[Part] = []
    for number in range(1, count + 1):
        line = listed[number - 1] if number <= len(listed) else None
        part = _read_listed(folder / part_name(number), line, is_ours)
        if part.previous != (parts[-1].sha256 if parts else NO_PREVIOUS):
            before = f"follow from {parts[-1].name}" if parts else "begin the log"
            raise BrokenLogError(part.name, f"does not {before}: parts were changed or moved")
        parts.append(part)
    log = Log(parts)
    _ = log.standing
    return log


def _read_listed(path: Path, line: str | None, is_ours: bool) -> Part:
    if not path.is_file():
        raise BrokenLogError(path.name, "is missing")
    data = path.read_bytes()
    if line is not None and not line.startswith(f"{path.name} {sha256(data)} "):
        cause = "; its line ends were changed, as by a transfer in text mode" * (b"\r" in data)
        raise BrokenLogError(path.name, f"does not have the hash that {INDEX} lists for it{cause}")
    try:
        part = read_part(path.name, data, is_ours=is_ours and line is not None)
    except ValueError as error:
        raise BrokenLogError(path.name, f"cannot be read: {error}") from None
    if line not in (None, part.index_line):
        raise BrokenLogError(INDEX, f"gives the wrong days for {path.name}")
    return part


def index_lines(folder: Path) -> list[str]:
    index = folder / INDEX
    text = index.read_text(encoding="utf-8-sig", errors="replace") if index.is_file() else ""
    return text.strip().splitlines()


def published_code(report_folder: Path) -> str | None:
    """The log code, from the index alone. None if no report there has a log."""
    with suppress(OSError, IndexError):
        return index_lines(report_folder / FOLDER)[-1].split()[1][:CODE_DIGITS]
    return None
