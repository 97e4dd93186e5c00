"""The rows of a Jellyfish-style text match, cut into cells."""

import re
from typing import NamedTuple

from parsers.errors import LimitError, ParseError
from parsers.names import clean_name
from parsers.rules.board import BAR, CHECKERS, OFF, Board, Steps, make_board
from parsers.rules.notation import read_steps

_MAX_ROW_CHARS = 4000
_POINTS_WON = r"(?P<points>-?\d{1,9}) *(?:points?|pts?)\b(?:\(s\))?"
_HOW_WON = (
    r"(?:,? (?:\([^()\d]{1,80}\)|(?:by|on|after|with)(?: (?!and\b)[a-z-]+\b){1,4}"
    r"|(?:resignation|resign(?:ed)?|forfeit|time(?:out)?|(?:back)?gammon)\b))?"
)
WINS = r"(?:wins?|won) +(?:(?:the|a) (?:single )?(?:game|(?:back)?gammon) and (?:gets )?)?"
"""What stands before the points won."""
_TOKEN = re.compile(
    "|".join(
        (
            r"(?P<roll>\d\d|(?<= )\d) ?:",
            r"(?<![^ ])(?P<row>\d{1,5})\)",
            r"(?P<illegal>\billegal (?:play|move)\b(?: *\((?P<dump>.{0,700}?;[-\d; ]{60,200})\))?)",
            r"(?P<double>\b(?:(?:re)?double|(?P<beaver>beaver|rac?coon|otter))s?"
            r"(?: *(?:=+>|->|to\b))?(?: *(?P<cube>\d{1,9})(?![\d:)]))?)",
            r"(?P<reply>\b(?:accept|reject|decline|refuse)s? (?:the )?resignation\.?)",
            r"(?P<take>\b(?:take|accept)s?\b)",
            r"(?P<drop>\b(?:drops?|pass(?:es)?|rejects?)\b)",
            rf"(?P<wins>\b{WINS}{_POINTS_WON}"
            rf"{_HOW_WON}(?P<match>,? +and +(?:wins +)?(?:the +)?match)?{_HOW_WON}[.!]?)",
            r"(?P<loses>\b(?:losses|loses) +\d{1,9} *points?(?: +and +(?:the +)?match)?)",
            r"(?P<resigns>\b(?:(?:wants|offers) to )?resign(?:s|ed)?\b(?: (?:the )?(?:game|match)"
            r"| (?:a |\()?(?:normal|single|gammon|backgammon)(?: game)?\)?"
            r"| \d{1,4} points?)?[.,?]?)",
            r"(?P<comment>(?<= )[;#] (?!.*\d(?:: |:$|/\d)).*)",
        )
    ),
    re.ASCII | re.IGNORECASE,
)
_TWO_ROLLS = re.compile(
    r" *([0-9]{1,5})\) +([1-6]{2}):([^:]{0,99}) ([1-6]{2}):([^:]{0,99})",
)
_PIECE = re.compile(r"\S+(?: \S+)*")
_WORD = re.compile(r"\S+")
_MOST_STEPS = 4
_LIKE_A_TURN = re.compile(
    r"[0-9] ?/ ?[0-9]|[0-9]-[0-9]|bar/|/off|^\S{0,3}:(?! *[0-9]+$)|^[0-9]{2}$|can.{1,4}t move", re.I
)
_BEFORE_PLAY = re.compile(r"^(?:[^/]{0,5}:|[^ /]{1,3} (?=\S+/))? *")
_DAMAGED_DICE = re.compile(r"(?<= )(?:[0-9] )?[^ /]{1,3}:")
_CELL_SLACK = 8
"""How much further in than that text must stand to be a cell, and not the rest of a play."""
RIGHT_COLUMN = 16
"""A cell that stands alone, and at least this far into its row, is the right-hand player's."""


class Cell(NamedTuple):
    """A row number, or one thing that a player did.

    `kind` is a group's name in the grammar, `unread` for a cell outside it, or `remark` for words
    that follow a cube action or a result.
    """

    kind: str
    column: int
    found: re.Match[str]
    play: str
    """What follows a roll, or all of a cell that cannot be read."""


def read_cells(line: str) -> list[Cell]:
    """Split a line into cells. Nothing is left over but a comment."""
    if len(line) > _MAX_ROW_CHARS:
        raise LimitError(f"the row is over the limit of {_MAX_ROW_CHARS:,} characters")
    tokens = [token for token in _TOKEN.finditer(line) if not _is_within_a_word(token)]
    starts = [token.start() for token in tokens] + [len(line)]
    cells = _unread(line, 0, starts[0], 0)
    margin = 0
    last_roll = next((token for token in reversed(tokens) if token.lastgroup == "roll"), None)
    for token, end in zip(tokens, starts[1:], strict=True):
        kind, start = token.lastgroup or "", token.end()
        margin = start if kind == "row" else margin
        play = ""
        if kind == "roll":
            own_end = _end_of_play(line, token, end, margin, is_last=token is last_roll)
            play, start = line[start:own_end].strip(), own_end
        elif kind != "row":
            words = _PIECE.search(line, start, end)
            if words and words.start() <= start + 1 and not shows_a_turn(words[0]):
                cells.append(Cell("remark", words.start(), words, words[0]))
                start = words.end()
        if kind != "comment":
            cells.append(Cell(kind, token.start(), token, play))
        cells += _unread(line, start, end, margin)
    return cells


def _is_within_a_word(token: re.Match[str]) -> bool:
    """Whether dice are the end of something else, as in "611:" or "6 1:". A play may touch them."""
    if token.lastgroup != "roll":
        return False
    before = token.string[max(token.start() - 12, 0) : token.start()]
    if len(token["roll"]) == 1:
        return re.search(r"(?:^| )[0-9] $", before) is not None
    return re.search(r"(?:^|[ )])[0-9]+$", before) is not None


def _end_of_play(line: str, roll: re.Match[str], end: int, margin: int, *, is_last: bool) -> int:
    """Where a roll's cell ends: before the next cell, even if that has lost its dice."""
    if roll.start() - margin < RIGHT_COLUMN and is_last:
        right = margin + RIGHT_COLUMN + _CELL_SLACK
        pieces = list(_PIECE.finditer(line, roll.end(), end))[:2]
        steps = [word for word in _WORD.finditer(line, roll.end(), end) if "/" in word[0]]
        for found in (*pieces, *steps[_MOST_STEPS:][:1]):
            if found.start() >= right:
                return found.start()
    damaged = _DAMAGED_DICE.search(line, roll.end(), end)
    return damaged.start() if damaged else end


def _unread(line: str, start: int, end: int, margin: int) -> list[Cell]:
    """What stands between the cells that were understood: at most a cell in each column."""
    columns: dict[bool, list[re.Match[str]]] = {}
    for piece in _PIECE.finditer(line, start, end):
        columns.setdefault(piece.start() - margin >= RIGHT_COLUMN + _CELL_SLACK, []).append(piece)
    return [
        Cell("unread", pieces[0].start(), pieces[0], " ".join(piece[0] for piece in pieces))
        for pieces in columns.values()
    ]


def shows_a_turn(text: str) -> bool:
    """Whether a cell that cannot be read has a piece of a roll or of a play."""
    return _LIKE_A_TURN.search(text) is not None


def salvage_play(text: str) -> Steps | None:
    """The play in a cell whose dice cannot be read."""
    try:
        return read_steps(_BEFORE_PLAY.sub("", text, count=1))
    except ParseError:
        return None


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
