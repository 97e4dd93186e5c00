"""Tell a file's format from its content, and read it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from parsers import foreign
from parsers.errors import ParseError
from parsers.limits import MAX_FILE_BYTES
from parsers.met import MatchEquityTable
from parsers.model import Match, ResultRow
from parsers.sgf import looks_like_sgf, read_sgf_matches
from parsers.text import decode

PARSER_VERSION = 1
"""Raised whenever a file that was already seen would now be read differently."""

_HUB_NAME = re.compile(r"(?:.*/)?(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d)[^/]*", re.ASCII | re.DOTALL)
_PART_NAME = re.compile(r"(.*?)(?:_\d{3})?(\.[^./]*)?", re.ASCII | re.DOTALL)


class Part:
    """One file of a text export."""


@dataclass
class Contents:
    """What one file holds: checked matches, rows of results, or one part of a text export."""

    format: str
    matches: list[Match] = field(default_factory=list)
    results: list[ResultRow] = field(default_factory=list)
    part: Part | None = None


def read_contents(data: bytes, name: str, met: MatchEquityTable) -> Contents:
    """Read a file. Its name only decides how an unreadable one is refused, and a Hub match's time.

    Raises NotAMatchError for a file to pass over, and another ParseError for one to reject.
    """
    if len(data) > MAX_FILE_BYTES:
        raise foreign.too_large(data[:512])
    if error := foreign.by_signature(data[:512]):
        raise error
    text = decode(data)
    if looks_like_sgf(text):
        matches = read_sgf_matches(text, met)
        _add_time_from_name(matches[0], name)
        return Contents("sgf", matches)
    raise foreign.refusal(text, name)


def family(name: str) -> str:
    """The name that the files of one text export share.

    >>> family("club/m_002.txt.gz")
    'club/m.txt'
    """
    found = _PART_NAME.fullmatch(name.removesuffix(".gz"))
    assert found is not None
    return found[1] + (found[2] or "")


def join_parts(
    parts: Sequence[tuple[str, Part]], met: MatchEquityTable
) -> list[tuple[list[str], Match | ParseError]]:
    """Join the parts of one family."""
    return []


def _add_time_from_name(match: Match, name: str) -> None:
    """Backgammon Hub writes the day in the file and the time in its name."""
    header = match.header
    found = _HUB_NAME.fullmatch(name.replace("\\", "/"))
    if found is None or header.started_at is None or header.has_time:
        return
    try:
        time = datetime.strptime(found[1], "%Y-%m-%dT%H-%M-%S")
    except ValueError:
        return
    if time.date() == header.started_at.date():
        match.header = header.model_copy(update={"started_at": time, "has_time": True})
