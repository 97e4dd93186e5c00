"""Positions as text: GNU Backgammon's position and match IDs, and eXtreme Gammon's XGID.

>>> position = read_id("4NvBADHMbuApAA:cAmgABAAEAAE")
>>> position.length, position.score
(5, (2, 1))
>>> xgid(position)
'XGID=-b-BaBCB----bD-AAcbe------:0:0:1:00:2:1:0:5:10'
"""

import base64
import re
from typing import TYPE_CHECKING

from parsers.errors import quote
from parsers.limits import MAX_CUBE
from parsers.rules.board import BAR, SIDE, Board, flip, make_board
from parsers.rules.position import Position, PositionError, owner_side, turn_position

if TYPE_CHECKING:  # Building the pydantic models would slow the start of `settle`.
    from parsers.rules.model import Match


_POSITION_ID_CHARS = 14
_MATCH_ID_CHARS = 12
_MATCH_ID_BITS = {
    "cube": 4,
    "owner": 2,
    "roller": 1,
    "crawford": 1,
    "state": 3,
    "to_act": 1,
    "doubled": 1,
    "resigned": 2,
    "first_die": 3,
    "second_die": 3,
    "length": 15,
    "score_0": 15,
    "score_1": 15,
    "no_jacoby": 1,
}
_CENTRED = 3
_PLAYING = 1
_LABEL = re.compile(r"(?:position|match|gnubg|gnu)[\s_-]*id(?:\s*[:=]|\s)|gnu backgammon", re.I)
_OGID = re.compile(r"(?i:ogid\s*[=:])|[0-9a-p]{0,15}:[0-9a-p]{0,15}:[WBND?]\d[A-Z](?::|$)")
_XGID_FIELDS = (
    ("board", r"[-A-Pa-p]{26}", "26 letters and dashes"),
    ("cube", r"\d{1,2}", "the cube's power of two"),
    ("cube owner", r"-1|0|1", "-1, 0 or 1"),
    ("turn", r"-1|1", "-1 or 1"),
    ("dice", r"00|[1-6]{2}|D", "00, two dice or D; for a beaver, the position before the double"),
    ("first score", r"\d{1,4}", "a number"),
    ("second score", r"\d{1,4}", "a number"),
    ("rules", r"[0-3]", "0 to 3"),
    ("match length", r"\d{1,4}", "a number"),
    ("cube limit", r"\d{1,2}", "a number"),
)


def read_id(text: str) -> Position:
    """Read an XGID, or a position ID with or without its match ID. Raises PositionError.

    A position ID alone is money play with a centred cube.
    """
    text = text.strip()
    bare = _LABEL.sub(" ", text)
    if re.match(r"xgid\s*[=:]", text, re.I):
        return _read_xgid(text[4:].lstrip()[1:].strip())
    if _OGID.match(text):
        raise PositionError(
            f"{quote(text, 80)} is an OGID, which is not read; copy the position as an XGID or "
            "as GNU Backgammon's ID"
        )
    if bare.count(":") > 2:
        return _read_xgid(text)
    parts = [part for part in re.split(r"[\s:,;]+", bare) if part]
    if [len(part) for part in parts] == [_MATCH_ID_CHARS, _POSITION_ID_CHARS]:
        parts.reverse()
    if not 1 <= len(parts) <= 2:
        raise PositionError(
            f"{quote(text, 80)} is neither a position ID, with or without a match ID, nor an XGID"
        )
    board = _read_position_id(parts[0])
    return _read_match_id(parts[1], board) if parts[1:] else Position(board)


def position_id(board: Board) -> str:
    """The 14-character position ID."""
    counts = board[SIDE + 1 :] + board[1:SIDE]
    bits = "".join("1" * count + "0" for count in counts)
    return _encode(int(bits[::-1], 2), 10)


def match_id(position: Position) -> str:
    """The 12-character match ID."""
    seat = position.seat
    high, low = position.dice or (0, 0)
    fields = {
        "cube": position.cube.bit_length() - 1,
        "owner": {"centre": _CENTRED, "roller": seat, "opponent": 1 - seat}[position.owner],
        "roller": seat,
        "crawford": position.crawford,
        "state": _PLAYING,
        "to_act": seat,
        "first_die": high,
        "second_die": low,
        "length": position.length,
        "score_0": position.score[seat],
        "score_1": position.score[1 - seat],
        "no_jacoby": not position.jacoby,
    }
    number = 0
    for name, width in reversed(_MATCH_ID_BITS.items()):
        number = number << width | min(fields.get(name, 0), 2**width - 1)
    return _encode(number, 9)


def gnubg_id(position: Position) -> str:
    """Both IDs, as "position ID:match ID"."""
    return f"{position_id(position.board)}:{match_id(position)}"


def xgid(position: Position) -> str:
    """The XGID. Seat 1 is its bottom player."""
    turn = 1 if position.seat else -1
    board = position.board if position.seat else flip(position.board)
    letters = ["-"] * (BAR + 1)
    for point in range(1, BAR + 1):
        if board[point]:
            letters[point] = chr(ord("A") - 1 + board[point])
        if board[SIDE + point]:
            letters[BAR - point] = chr(ord("a") - 1 + board[SIDE + point])
    fields = (
        "".join(letters),
        position.cube.bit_length() - 1,
        {"centre": 0, "roller": turn, "opponent": -turn}[position.owner],
        turn,
        "{}{}".format(*position.dice or (0, 0)),
        *position.score[::turn],
        int(position.crawford if position.length else position.jacoby),
        position.length,
        10,
    )
    return "XGID=" + ":".join(map(str, fields))


def turn_ids(match: "Match", game_number: int, turn_number: int) -> str:
    """The "position ID:match ID" of `turn_position`."""
    return gnubg_id(turn_position(match, game_number, turn_number))


def _encode(number: int, size: int) -> str:
    return base64.b64encode(number.to_bytes(size, "little")).decode().rstrip("=")


def _decode(text: str, what: str, chars: int) -> int:
    problem = None
    if stray := re.search(r"[^A-Za-z0-9+/]", text):
        problem = f"it cannot hold {quote(stray[0])}"
    elif len(text) != chars:
        problem = f"it has {len(text)} characters, not {chars}"
    if problem:
        raise PositionError(f"malformed {what} {quote(text)}: {problem}")
    return int.from_bytes(base64.b64decode(text.ljust(16, "A")), "little")


def _board(mover: dict[int, int], opponent: dict[int, int], name: str) -> Board:
    try:
        return make_board(mover, opponent)
    except ValueError as error:
        raise PositionError(f"{name} is an impossible position: {error}") from error


def _cube(power: int, name: str) -> int:
    if 1 << power > MAX_CUBE:
        raise PositionError(f"malformed {name}: its cube is over {MAX_CUBE}")
    return 1 << power


def _read_position_id(text: str) -> Board:
    number = _decode(text, "position ID", _POSITION_ID_CHARS)
    runs = f"{number:0140b}"[::-1].split("0")
    opponent, mover = (dict(enumerate(map(len, runs[at : at + BAR]), 1)) for at in (0, BAR))
    board = _board(mover, opponent, quote(text))
    if any(runs[2 * BAR :]):
        raise PositionError(f"malformed position ID {quote(text)}: it goes on past the last point")
    return board


def _read_match_id(text: str, board: Board) -> Position:
    number = _decode(text, "match ID", _MATCH_ID_CHARS)
    fields = {}
    for key, width in _MATCH_ID_BITS.items():
        number, fields[key] = divmod(number, 2**width)
    name = f"match ID {quote(text)}"
    low, high = sorted((fields["first_die"], fields["second_die"]))
    if high > 6 or (high and not low):
        raise PositionError(f"malformed {name}: its dice are {high} and {low}")
    if fields["owner"] == 2 or fields["state"] > 4:
        raise PositionError(f"malformed {name}: it has no valid cube owner or game state")
    seat, length = fields["roller"], fields["length"]
    return Position(
        board,
        length,
        (fields[f"score_{seat}"], fields[f"score_{1 - seat}"]),
        _cube(fields["cube"], name),
        owner_side(fields["owner"], seat, _CENTRED),
        crawford=bool(length and fields["crawford"]),
        jacoby=not length and not fields["no_jacoby"],
        dice=(high, low) if high else None,
        seat=seat,
    )


def _read_xgid(text: str) -> Position:
    name = f"XGID {quote(text, 80)}"
    fields = text.split(":")
    if len(fields) not in (len(_XGID_FIELDS) - 1, len(_XGID_FIELDS)):
        raise PositionError(f"malformed {name}: it has {len(fields)} fields, not 10")
    for field, (what, pattern, wanted) in zip(fields, _XGID_FIELDS, strict=False):
        if not re.fullmatch(pattern, field, re.ASCII):
            raise PositionError(f"malformed {name}: the {what} is {quote(field)}; give {wanted}")
    letters, dice = fields[0], fields[4]
    power, owner, turn, bottom_score, top_score, rules, length = map(int, fields[1:4] + fields[5:9])
    if letters[0].isupper() or letters[BAR].islower():
        raise PositionError(f"{name} is an impossible position: a checker is on the wrong bar")
    bottom = {at: ord(c) - ord("A") + 1 for at, c in enumerate(letters) if c.isupper()}
    top = {BAR - at: ord(c) - ord("a") + 1 for at, c in enumerate(letters) if c.islower()}
    return Position(
        _board(bottom, top, name) if turn == 1 else _board(top, bottom, name),
        length,
        (bottom_score, top_score) if turn == 1 else (top_score, bottom_score),
        _cube(power, name),
        owner_side(owner, turn, centred=0),
        crawford=bool(length and rules & 1),
        jacoby=not length and bool(rules & 1),
        dice=None if dice in ("00", "D") else (int(max(dice)), int(min(dice))),
        seat=int(turn == 1),
    )
