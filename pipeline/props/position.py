"""The score and cube of a disputed position: overriding them and checking them."""

import re
from dataclasses import dataclass, replace

from parsers.errors import quote
from parsers.limits import MAX_CUBE, MAX_MATCH_LENGTH, MAX_NAME_CHARS
from parsers.rules.board import CHECKERS, OFF, SIDE, flip, is_shut_out
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Owner, Position, away
from pipeline.errors import PipelineError
from pipeline.formats import printable

_MAX_STAKE = 1e9
_MIN_STAKE = 1e-6
_OWNERS: dict[str, Owner] = {
    **dict.fromkeys(("centre", "centred", "center", "centered"), "centre"),
    **dict.fromkeys(("roller", "player", "blue"), "roller"),
    **dict.fromkeys(("opponent", "white"), "opponent"),
}


class PropError(PipelineError):
    """A position, score or dispute cannot be. Text from the user stands in double quotes."""


@dataclass(frozen=True)
class Overrides:
    """What the user says of a position, as typed. None leaves that part as the ID has it."""

    length: int | None = None
    score: str | None = None
    cube: int | None = None
    owner: str | None = None
    crawford: bool | None = None
    jacoby: bool | None = None
    dice: str | None = None


def adjust(position: Position, given: Overrides) -> Position:
    """Apply the overrides and check the whole. Raises PropError."""
    length = position.length if given.length is None else given.length
    score = position.score if bool(length) == bool(position.length) else (0, 0)
    if given.score is not None:
        score = _read_score(given.score)
        if not length and any(score):
            raise PropError("a score needs a match length")

    crawford = given.crawford
    if crawford is None:
        # An ID's flag lapses with its score, and programs differ over it at double match point.
        at_match_point = score.count(length - 1)
        is_moved = (length, score) != (position.length, position.score)
        crawford = position.crawford and (at_match_point == 1 or not (at_match_point or is_moved))

    cube = position.cube if given.cube is None else given.cube
    owner = position.owner
    if given.owner is not None:
        owner = _read_owner(given.owner)
    elif cube != position.cube and (cube == 1 or owner == "centre"):
        owner = "centre" if cube == 1 else "roller"

    adjusted = replace(
        position,
        length=length,
        score=score,
        cube=cube,
        owner=owner,
        crawford=crawford and length != 1,
        jacoby=(position.jacoby and not length) if given.jacoby is None else given.jacoby,
        dice=position.dice if given.dice is None else _read_dice(given.dice),
    )
    _check_board(adjusted)
    _check_score_and_cube(adjusted)
    return adjusted


def check_table(position: Position, met: MatchEquityTable) -> None:
    """Refuse a score that the table does not list: nobody has agreed to an extrapolation."""
    if position.length and max(away(position)) > met.length:
        raise PropError(
            f"the score is beyond the table: {quote(met.name)} ends at {met.length}-away, "
            f"and a player is {max(away(position))}-away"
        )


def check_stake(stake: float) -> None:
    """Raises PropError unless the stake is a sensible positive number."""
    if not _MIN_STAKE <= stake <= _MAX_STAKE:
        raise PropError(f"the stake must be a positive number, up to a billion, not {stake:g}")


def read_names(names: tuple[str, str]) -> tuple[str, str]:
    """The two parties' names, each on one line. Raises PropError."""
    first, second = (printable(" ".join(name.split())) for name in names)
    if not first or not second or first == second:
        raise PropError("the two sides need two different names")
    if max(map(len, names)) > MAX_NAME_CHARS:
        raise PropError(f"a side's name may have {MAX_NAME_CHARS} characters at most")
    return first, second


def _read_score(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,4})\s*[-–−:,]\s*(\d{1,4})\s*", text, re.ASCII)
    if not found:
        raise PropError(f"{quote(text)} is not a score: write the points won so far, as in 2-1")
    return int(found[1]), int(found[2])


def _read_dice(text: str) -> tuple[int, int] | None:
    if text.strip().lower() == "none":
        return None
    found = re.fullmatch(r"\s*([1-6])[-–, ]?([1-6])\s*", text)
    if not found:
        raise PropError(f"{quote(text)} is not a roll: write two dice, as in 6-3")
    return int(max(found.groups())), int(min(found.groups()))


def _read_owner(text: str) -> Owner:
    if (owner := _OWNERS.get(text.strip().lower())) is None:
        raise PropError(f"{quote(text)} cannot own the cube: give roller, opponent or centre")
    return owner


def _check_board(position: Position) -> None:
    board = position.board
    if CHECKERS in (board[OFF], board[SIDE + OFF]):
        raise PropError("impossible position: one side has no checkers left, so the game is over")
    if is_shut_out(board) and is_shut_out(flip(board)):
        raise PropError("impossible position: both sides are on the bar against a closed board")


def _check_score_and_cube(position: Position) -> None:
    length, cube = position.length, position.cube
    if not 1 <= cube <= MAX_CUBE or cube.bit_count() != 1:
        raise PropError(f"impossible cube: {cube} is not a power of two from 1 to {MAX_CUBE}")
    if not 0 <= length <= MAX_MATCH_LENGTH:
        raise PropError(f"the match length must be 0 (money) to {MAX_MATCH_LENGTH}, not {length}")
    if not length:
        if position.crawford:
            raise PropError("money play has no Crawford game: give a match length and a score")
        return
    score = "{}-{} in a match to {}".format(*position.score, length)
    if max(position.score) >= length:
        raise PropError(f"impossible score: at {score} the match is over")
    if position.jacoby:
        raise PropError("the Jacoby rule is for money play, not for a match")
    if position.crawford and away(position).count(1) != 1:
        raise PropError(
            f"impossible score: {score} is no Crawford game, where exactly one player is 1-away"
        )
    if position.crawford and (cube > 1 or position.owner != "centre"):
        raise PropError("impossible cube: it is never turned in the Crawford game")
    if cube > 1 and position.owner == "centre":
        raise PropError(f"impossible cube: in a match, a cube at {cube} has an owner")
