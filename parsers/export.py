"""What a format's reader is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from parsers.errors import ParseError
from parsers.rules.model import Match, ResultRow
from parsers.seeds.schemes import Seed
from parsers.text import decode


@dataclass(frozen=True)
class Export:
    """A file. It is decoded only if a format asks for its text."""

    name: str
    data: bytes

    @cached_property
    def text(self) -> str:
        return decode(self.data)


class SeedRow(NamedTuple):
    """A seed, and its match's number at the site, id or file name."""

    match: str
    seed: Seed


@dataclass
class Contents:
    """What one file holds: checked matches, rows of results or of seeds, or a part of a match."""

    matches: list[Match] = field(default_factory=list)
    results: list[ResultRow] = field(default_factory=list)
    seeds: list[SeedRow] = field(default_factory=list)
    left_out: list[ParseError] = field(default_factory=list)
    """Why other matches or rows of the file could not be read."""
    part: object = None
    """For the format's `join`, once the match's other files are read."""
    format: str = ""
