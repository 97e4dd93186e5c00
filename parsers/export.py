"""What a format's reader is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from parsers.cut_names import without_stumps
from parsers.errors import ParseError
from parsers.rules.model import Match, ResultRow
from parsers.seeds.schemes import Seed
from parsers.text import DEFAULT_ENCODING, Decoded, decoded


@dataclass(frozen=True)
class Export:
    """A file. It is decoded only if a format asks for its text."""

    name: str
    data: bytes
    encoding: str = DEFAULT_ENCODING
    """For text that is not in Unicode."""

    @cached_property
    def _decoded(self) -> Decoded:
        return decoded(without_stumps(self.data), self.encoding)

    @property
    def text(self) -> str:
        return self._decoded.text

    @property
    def assumed_encoding(self) -> str | None:
        """None for text in Unicode, which leaves no doubt."""
        return None if self._decoded.is_unicode else self.encoding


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
    assumed_encoding: str | None = None
    """Of a text match that is not in Unicode, and does not say what it is in."""
