"""The table of formats. A file's content tells which it is in, never its name."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from parsers import refusals, results_table
from parsers.bgf import reader as bgf
from parsers.errors import ParseError
from parsers.export import Contents, Export
from parsers.gnubg_text import match as gnubg_text
from parsers.limits import MAX_FILE_BYTES
from parsers.mat import reader as mat
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from parsers.seeds import table as seeds_table
from parsers.sgf import reader as sgf
from parsers.text import DEFAULT_ENCODING
from parsers.xg import reader as xg

Joined = list[tuple[list[str], Match | ParseError]]
"""Each match, or why it cannot be read, with the names of the files that it came from."""


class Parts(NamedTuple):
    """For a format that spreads a match over several files."""

    family: Callable[[str], str]
    """From a file's name to the name that it shares with the others."""
    join: Callable[[Sequence[tuple[str, Any]], MatchEquityTable], Joined]


class Format(NamedTuple):
    recognises: Callable[[Export], bool]
    read: Callable[[Export, MatchEquityTable], Contents]
    rank: int
    """Of two equally full copies of a game, the one in the higher-ranked format is kept."""
    parts: Parts | None = None


FORMATS = {
    "xg": Format(xg.recognises, xg.read, 16),
    "bgf": Format(bgf.recognises, bgf.read, 14),
    "sgf": Format(sgf.recognises, sgf.read, 30),
    "gnubg-text": Format(
        gnubg_text.recognises, gnubg_text.read, 10, Parts(gnubg_text.family, gnubg_text.join)
    ),
    "mat": Format(mat.recognises, mat.read, 20),
    "results": Format(results_table.recognises, results_table.read, 0),
    "seeds": Format(seeds_table.recognises, seeds_table.read, 0),
}
"""In the order in which they are tried."""

IN_PARTS = {name: each.parts for name, each in FORMATS.items() if each.parts}


def read_contents(
    data: bytes, name: str, met: MatchEquityTable, encoding: str = DEFAULT_ENCODING
) -> Contents:
    """Read a file. `encoding` is for text that is not in Unicode.

    Raises NotAMatchError for a file to pass over, and another ParseError for one to reject.
    """
    if len(data) > MAX_FILE_BYTES:
        raise refusals.too_large(data[:512])
    if error := refusals.by_signature(data[:512]):
        raise error
    export = Export(name, data, encoding)
    for format_name, candidate in FORMATS.items():
        if candidate.recognises(export):
            contents = candidate.read(export, met)
            contents.format = format_name
            return contents
    raise refusals.refusal(export.text, name)


def family(name: str) -> str:
    """The name that a file would share with the other parts of its match."""
    for parts in IN_PARTS.values():
        name = parts.family(name)
    return name
