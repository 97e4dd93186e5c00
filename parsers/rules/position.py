"""A board with its score and cube, and what the score and the cube allow."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from parsers.errors import ParseError
from parsers.rules.board import Board, flip
from parsers.rules.met import MatchEquityTable

if TYPE_CHECKING:  # Building the pydantic models would slow the start of `settle`.
    from parsers.rules.model import Game, Match, Turn

Owner = Literal["centre", "roller", "opponent"]


class PositionError(ParseError):
    """An ID is malformed, or names no position."""


@dataclass(frozen=True)
class Position:
    """A board with its score and cube, all seen by the player on roll, before any double."""

    board: Board
    length: int = 0
    """0 is money play."""
    score: tuple[int, int] = (0, 0)
    cube: int = 1
    owner: Owner = "centre"
    crawford: bool = False
    jacoby: bool = False
    dice: tuple[int, int] | None = None
    """Higher die first; None before the roll."""
    seat: int = 1
    """The seat on roll. It changes the IDs and nothing else."""

    @property
    def gammons(self) -> bool:
        """Whether they count, as they do but for the Jacoby rule with a centred cube."""
        return not self.jacoby or self.owner != "centre"


def turn_position(match: "Match", game_number: int, turn_number: int) -> Position:
    """The decision at a turn of a checked match, counting both from 1. Raises PositionError.

    A take, a drop or a beaver gives the doubler's position before the double.
    """
    if not 1 <= game_number <= len(match.games):
        raise PositionError(f"there is no game {game_number}: the last is {len(match.games)}")
    game = match.games[game_number - 1]
    if not 1 <= turn_number <= len(game.turns):
        raise PositionError(
            f"game {game_number} has no turn {turn_number}: the last is {len(game.turns)}"
        )
    index = turn_number - 1
    if game.turns[index].kind != "roll":
        while index and game.turns[index - 1].kind == "double":
            index -= 1
    position = position_before(match, game, game.turns[index])
    if position is None:
        raise PositionError(
            f"the position at game {game_number}, turn {turn_number} is unknown: "
            "an earlier play is missing or illegal"
        )
    return position


def position_before(match: "Match", game: "Game", turn: "Turn") -> Position | None:
    """With the turn's player on roll. None where the board is lost."""
    if turn.board is None:
        return None
    seat, length = turn.seat, match.header.length
    return Position(
        turn.board,
        length,
        (game.score[seat], game.score[1 - seat]),
        turn.cube,
        owner_side(turn.owner, seat, centred=-1),
        crawford=bool(game.crawford),
        jacoby=match.header.jacoby and not length,
        dice=(turn.high, turn.low) if turn.high else None,
        seat=seat,
    )


def owner_side(owner: int, roller: int, centred: int) -> Owner:
    """The cube's owner as the player on roll sees it, from numbered seats."""
    if owner == centred:
        return "centre"
    return "roller" if owner == roller else "opponent"


def away(position: Position) -> tuple[int, int]:
    """The points that Blue and White still need."""
    return position.length - position.score[0], position.length - position.score[1]


def is_post_crawford(position: Position) -> bool:
    """Whether a player is at match point and the Crawford game is over."""
    return position.length > 1 and 1 in away(position) and not position.crawford


def turn_round(position: Position) -> Position:
    """The same position with the other player on roll, before the roll."""
    owners: dict[Owner, Owner] = {"roller": "opponent", "opponent": "roller", "centre": "centre"}
    return replace(
        position,
        board=flip(position.board),
        score=(position.score[1], position.score[0]),
        owner=owners[position.owner],
        dice=None,
        seat=1 - position.seat,
    )


def why_no_double(position: Position) -> str | None:
    """Why the player on roll has no double to consider, or None."""
    if position.crawford:
        return "nobody may double in the Crawford game"
    if position.length == 1:
        return "a 1-point match has no cube"
    if position.owner == "opponent":
        return "the opponent owns the cube, so the player on roll cannot double"
    if position.length and position.cube >= away(position)[0]:
        return (
            f"the cube is dead for the player on roll, who is {away(position)[0]}-away "
            f"with the cube at {position.cube}"
        )
    return None


def value(position: Position, met: MatchEquityTable, points: int) -> float:
    """What winning `points` pays at a stake of 1; negative points are lost."""
    if not position.length:
        return float(points)
    return 2 * met.mwc_after(*away(position), points) - 1
