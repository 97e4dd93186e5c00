"""The rows of a Jellyfish-style text match, cut into cells."""

import re
from typing import NamedTuple

from parsers.errors import ParseError, quote
from parsers.rules.board import BAR, CHECKERS, OFF, Board, Steps, make_board
from parsers.rules.notation import read_steps
from parsers.text import clean_name

_MAX_ROW_CHARS = 4000
_POINTS_WON = r"(?P<points>-?\d{1,9}) *(?:points?|pts?)\b(?:\(s\))?"
_TOKEN = re.compile(
    "|".join(
        (
            r"(?P<roll>\d\d|(?<= )\d) ?:",
            r"(?<![^ ])(?P<row>\d{1,5})\)",
            r"(?P<illegal>\billegal (?:play|move)\b(?: *\((?P<dump>.{0,700}?;[-\d; ]{60,200})\))?)",
            r"(?P<double>\b(?:(?:re)?double|(?P<beaver>beaver|rac?coon|otter))s?"
            r"(?: *(?:=+>|->|to\b))?(?: *(?P<cube>\d{1,9})(?![\d:)]))?)",
            r"(?P<take>\b(?:take|accept)s?\b)",
            r"(?P<drop>\b(?:drops?|pass(?:es)?|rejects?)\b)",
            rf"(?P<wins>\bwins? +{_POINTS_WON}"
            r"(?P<match>,? +and +(?:wins +)?(?:the +)?match)?[.!]?)",
            r"(?P<loses>\b(?:losses|loses) +\d{1,9} *points?(?: +and +(?:the +)?match)?)",
            r"(?P<resigns>\bresign(?:s|ed)?\b(?: (?:the )?(?:game|match)"
            r"| \(?(?:normal|single|gammon|backgammon)\)?| \d{1,4} points?)?\.?)",
            r"(?P<comment>(?<= )[;#] (?!.*\d(?:: |:$|/\d)).*)",
        )
    ),
    re.ASCII | re.IGNORECASE,
)


_TWO_ROLLS = re.compile(
    r" *([0-9]{1,5})\) +([1-6]{2}):([^:]{0,99}) ([1-6]{2}):([^:]{0,99})",
)


class Cell(NamedTuple):
    """A row number, or one thing that a player did. `kind` is a group's name in the grammar."""

    kind: str
    column: int
    found: re.Match[str]
    play: str
    """What follows a roll."""


def read_cells(line: str) -> list[Cell]:
    """Split a line into cells. Raises ParseError, without a line number, if anything is left."""
    if len(line) > _MAX_ROW_CHARS:
        raise ParseError(f"{quote(line.strip())} is too long for a row of moves")
    tokens = list(_TOKEN.finditer(line))
    starts = [token.start() for token in tokens] + [len(line)]
    stray = line[: starts[0]].strip()
    cells = []
    for token, end in zip(tokens, starts[1:], strict=True):
        kind, rest = token.lastgroup or "", line[token.end() : end].strip()
        stray = stray or (rest if kind != "roll" else "")
        if kind != "comment":
            cells.append(Cell(kind, token.start(), token, rest))
    if stray:
        raise ParseError(f"{quote(stray)} is not a roll, a play or a cube action")
    return cells


def read_two_rolls(line: str) -> tuple[int, str, Steps | None, str, Steps | None] | None:
    """The usual row, quickly: its number, then each roll and play. None for any other line."""
    found = _TWO_ROLLS.fullmatch(line)
    if found is None:
        return None
    number, left, left_play, right, right_play = found.groups()
    try:
        first, second = read_steps(left_play.strip()), read_steps(right_play.strip())
    except ParseError:
        return None
    if (first is None and left_play.strip()) or (second is None and right_play.strip()):
        return None
    return int(number), left, first, right, second


def read_dump(dump: str) -> tuple[str, Board] | None:
    """The position after an illegal play, in Snowie's notation: whose view it is, and the board."""
    fields = dump.strip().rstrip(";").split(";")
    if len(fields) < 40:
        return None
    try:
        counts = [int(field) for field in fields[-28:-2]]
        mover = {point: count for point, count in enumerate(counts[1:BAR], 1) if count > 0}
        other = {BAR - point: -count for point, count in enumerate(counts[1:BAR], 1) if count < 0}
        board = make_board(mover | {BAR: abs(counts[BAR])}, other | {BAR: abs(counts[0])})
    except ValueError:
        return None
    return None if CHECKERS in (board[OFF], board[BAR + 1]) else (clean_name(fields[5]), board)
