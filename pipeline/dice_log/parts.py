"""One part of the log, as the bytes of its file and as its line of the index."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from parsers.rules.dice import ROLLS
from pipeline.dice_log.entries import UNDATED, written_day

FOLDER, INDEX, CHECK_PAGE = "log", "index.txt", "check.html"
NAME = re.compile(r"[0-9]{6}\.txt")
NO_PREVIOUS = "-"
CODE_DIGITS = 20
SPAN_CHARACTERS = len("2026-12-28 31 66")

_HEAD = re.compile(rb"dice log 1\nprevious (-|[0-9a-f]{64})\nwritten (\d{4}-\d\d-\d\d)\n")
_ROLL = "|".join(str(roll.code) for roll in ROLLS)
_LINE = re.compile(rf"[+-] (-|\d{{4}}-\d\d-\d\d)(?: (?:{_ROLL}|/))*+\n".encode())


@dataclass(frozen=True)
class Part:
    name: str
    sha256: str
    previous: str
    written: date
    added: list[str]
    withdrawn: list[str]

    @property
    def code(self) -> str:
        """The log code while this is the newest part."""
        return self.sha256[:CODE_DIGITS]

    @cached_property
    def days(self) -> list[str]:
        """Those of its entries, in order."""
        return sorted(set(map(written_day, (*self.added, *self.withdrawn))))

    @property
    def span(self) -> list[str]:
        """How its lowest and its highest entry begin. A reader needs no more to pass it over."""
        entries = [*self.added, *self.withdrawn]
        return [end(entries, default="")[:SPAN_CHARACTERS] for end in (min, max)]

    @property
    def index_line(self) -> str:
        dated = [day for day in self.days if day != UNDATED] or [UNDATED]
        mark = " undated" if UNDATED in self.days else ""
        return f"{self.name} {self.sha256} {dated[0]} {dated[-1]}{mark}"


def part_name(number: int) -> str:
    return f"{number:06}.txt"


def part_bytes(
    previous: str, written: date, added: Iterable[str], withdrawn: Iterable[str]
) -> bytes:
    """The lines are sorted, so that they tell nothing of the order or the time of play."""
    lines = sorted([*(f"+ {each}\n" for each in added), *(f"- {each}\n" for each in withdrawn)])
    return f"dice log 1\nprevious {previous}\nwritten {written}\n{''.join(lines)}".encode("ascii")


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_part(name: str, data: bytes, *, is_ours: bool = False) -> Part:
    """Raises ValueError. The entries of a part that we wrote need no second look."""
    head = _HEAD.match(data)
    if head is None:
        raise ValueError("it does not begin as a part of a dice log does")
    lines = data[head.end() :].splitlines(keepends=True)
    for number, line in enumerate([] if is_ours else lines, 4):
        if not (found := _LINE.fullmatch(line)) or not _is_a_day(found[1].decode()):
            raise ValueError(f"line {number} is not an entry")
    return Part(
        name,
        sha256(data),
        previous=head[1].decode(),
        written=date.fromisoformat(head[2].decode()),
        added=[line[2:-1].decode() for line in lines if line.startswith(b"+")],
        withdrawn=[line[2:-1].decode() for line in lines if line.startswith(b"-")],
    )


def _is_a_day(text: str) -> bool:
    try:
        return text == UNDATED or bool(date.fromisoformat(text))
    except ValueError:
        return False
