"""What a format's reader is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property

from parsers.errors import ParseError
from parsers.rules.model import Match, ResultRow
from parsers.text import decode


@dataclass(frozen=True)
class Export:
    """A file. It is decoded only if a format asks for its text."""

    name: str
    data: bytes

    @cached_property
    def text(self) -> str:
        return decode(self.data)


@dataclass
class Contents:
    """What one file holds: checked matches, rows of results, or a part of a match."""

    matches: list[Match] = field(default_factory=list)
    results: list[ResultRow] = field(default_factory=list)
    left_out: list[ParseError] = field(default_factory=list)
    """Why other matches of the file could not be read."""
    part: object = None
    """For the format's `join`, once the match's other files are read."""
    format: str = ""
