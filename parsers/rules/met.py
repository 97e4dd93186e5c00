"""Match equity tables: the chance to win a match from each score.

>>> load_met("snowie").mwc(2, 4)
0.664
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from statistics import NormalDist
from xml.etree import ElementTree

from parsers.errors import ParseError, quote
from parsers.limits import MAX_MATCH_LENGTH
from parsers.text import decode

DEFAULT_MET = "Kazaross-XG2"
_MAX_XML_BYTES = 2**20

# Beyond a table's length GNU Backgammon models the final score as normal, with these standard
# deviations of a game's points at 1-away to 11-away and more, and one win in four as a gammon.
_DEVIATIONS = (1.24, 1.27, 1.47, 1.50, 1.60, 1.61, 1.66, 1.68, 1.70, 1.72, 1.77)
_GAMMON_RATE = 0.25


@dataclass(frozen=True)
class MatchEquityTable:
    """A table with `length` listed rows, extended past them as GNU Backgammon extends it."""

    name: str
    length: int
    xml: bytes
    """The table as we write it for the engine, which reads only some files as we do."""
    _before: tuple[tuple[float, ...], ...]
    _after: tuple[float, ...]

    def mwc(self, away: int, opponent_away: int, *, post_crawford: bool = False) -> float:
        """The match winning chance before a game, for the player who needs `away` points."""
        if away <= 0:
            return 1.0
        if opponent_away <= 0:
            return 0.0
        if post_crawford and opponent_away == 1:
            return self._after[away - 1]
        if post_crawford and away == 1:
            return 1 - self._after[opponent_away - 1]
        if away > self.length or opponent_away > self.length:
            return _extrapolate(away, opponent_away)
        return self._before[away - 1][opponent_away - 1]

    def mwc_after(self, away: int, opponent_away: int, points: int) -> float:
        """The chance after winning `points` in the game now played; negative points are lost."""
        return self.mwc(
            away - max(points, 0),
            opponent_away + min(points, 0),
            post_crawford=1 in (away, opponent_away),
        )

    def scale(self, away: int, opponent_away: int, cube: int) -> tuple[float, float]:
        """The middle and half-width that convert EMG to MWC: mwc = middle + emg × half."""
        win = self.mwc_after(away, opponent_away, cube)
        loss = self.mwc_after(away, opponent_away, -cube)
        return (win + loss) / 2, (win - loss) / 2


def built_in_tables() -> list[str]:
    """The names of the tables that come with the package."""
    folder = files("parsers.rules") / "tables"
    return sorted((item.name.removesuffix(".xml") for item in folder.iterdir()), key=str.lower)


@cache
def load_met(name: str = DEFAULT_MET) -> MatchEquityTable:
    """Load a built-in table by name, in any letter case, or a GNU Backgammon XML file by path."""
    for known in built_in_tables():
        if known.lower() == name.lower():
            return parse_met(
                (files("parsers.rules") / "tables" / f"{known}.xml").read_bytes(), known
            )
    path = Path(name)
    try:
        if not path.is_file():
            raise ParseError(
                f"it is neither a file nor a built-in table ({', '.join(built_in_tables())})"
            )
        with path.open("rb") as file:
            return parse_met(file.read(_MAX_XML_BYTES + 1), path.stem)
    except (OSError, ParseError) as error:
        raise ParseError(f"match equity table {quote(name, 200)}: {error}") from error


def parse_met(xml: bytes, name: str) -> MatchEquityTable:
    """Read a table in GNU Backgammon's XML format, with listed values."""
    if len(xml) > _MAX_XML_BYTES or b"<!ENTITY" in xml.replace(b"\0", b""):
        raise ParseError("the file is too large, or defines XML entities")
    try:
        root = ElementTree.fromstring(decode(xml).lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise ParseError(f"the XML cannot be read ({error})") from error
    before = _rows(root, "pre-crawford-table")
    after = _rows(root, "post-crawford-table")[0]
    stated = (root.findtext("info/length") or "").strip()
    length = min(int(stated) if stated.isdecimal() else len(before), MAX_MATCH_LENGTH)
    if length < 2 or min(len(before), *map(len, before[:length]), len(after) + 1) < length:
        raise ParseError(f"the table does not list every score up to {length}-away")

    del after[length - 1 :]
    while len(after) < MAX_MATCH_LENGTH:
        single, gammon = (after[-back] if len(after) >= back else 1.0 for back in (2, 4))
        after.append((_GAMMON_RATE * gammon + (1 - _GAMMON_RATE) * single) / 2)
    listed = tuple(tuple(row[:length]) for row in before[:length])
    return MatchEquityTable(name, length, _write(listed, after), listed, tuple(after))


def _write(before: Sequence[Sequence[float]], after: Sequence[float]) -> bytes:
    length = len(before)

    def row(values: Sequence[float]) -> str:
        return f"<row>{''.join(f'<me>{value!r}</me>' for value in values[:length])}</row>\n"

    return (
        '<?xml version="1.0"?>\n<met>\n'
        f"<info><name>table</name><description>table</description><length>{length}</length></info>\n"
        f'<pre-crawford-table type="explicit">\n{"".join(map(row, before))}</pre-crawford-table>\n'
        f'<post-crawford-table player="both" type="explicit">\n{row(after)}</post-crawford-table>\n'
        "</met>\n"
    ).encode("ascii")


def _rows(root: ElementTree.Element, tag: str) -> list[list[float]]:
    tables = root.findall(tag)
    if len(tables) > 1:
        raise ParseError("the table differs by player; use one for equal players")
    if not tables or tables[0].get("type") != "explicit" or tables[0].find("row") is None:
        raise ParseError(f"it has no {tag} with listed values; formulas are not read")
    try:
        rows = [[float(me.text or "") for me in row.iter("me")] for row in tables[0].iter("row")]
    except ValueError as error:
        raise ParseError(f"a value in the {tag} is not a number") from error
    if not all(0 <= value <= 1 for row in rows for value in row):
        raise ParseError(f"a value in the {tag} is not between 0 and 1")
    return rows


@cache
def _extrapolate(away: int, opponent_away: int) -> float:
    if away < opponent_away:
        return 1 - _extrapolate(opponent_away, away)
    per_game = math.hypot(*(_DEVIATIONS[min(n, 11) - 1] for n in (away, opponent_away)))
    z = (away - opponent_away) / (per_game * math.sqrt((away + opponent_away) / 2))
    return max(NormalDist().cdf(-z) - NormalDist().cdf(-6), 0.0)
