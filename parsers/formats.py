"""Tell a file's format from its content, and read it."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from parsers import foreign
from parsers.gnubg_text import Part, looks_like_gnubg_text, read_part
from parsers.gnubg_text_match import family, join_parts
from parsers.limits import MAX_FILE_BYTES
from parsers.mat import looks_like_mat, read_mat
from parsers.met import MatchEquityTable
from parsers.model import Match, ResultRow
from parsers.results import looks_like_results, read_results
from parsers.sgf import looks_like_sgf, read_sgf_matches
from parsers.text import decode

__all__ = ["Contents", "Part", "family", "join_parts", "read_contents"]

_HUB_NAME = re.compile(r"(?:.*/)?(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d)[^/]*", re.ASCII | re.DOTALL)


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
    if looks_like_gnubg_text(text):
        return Contents("gnubg-text", part=read_part(text))
    if looks_like_mat(text) and not foreign.is_readme(name):
        return Contents("mat", read_mat(text))
    if looks_like_results(text):
        return Contents("results", results=read_results(text))
    raise foreign.refusal(text, name)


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
