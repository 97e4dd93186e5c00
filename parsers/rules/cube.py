"""Cube decisions: what each costs, which count towards PR, and what kind of mistake each is.

Equities are in EMG for the player on roll, and a pass is worth 1.

>>> round(cube_error("no double", no_double=0.6, double_take=0.75), 2)
0.15
"""

from typing import TYPE_CHECKING, Literal, NamedTuple

from parsers.rules.position import Position, why_no_double

if TYPE_CHECKING:
    from parsers.rules.model import Game

Action = Literal["no double", "double", "take", "pass"]
Mistake = Literal["missed double", "wrong double", "too good to double", "wrong take", "wrong pass"]
Question = Literal["double", "too-good", "take"]

ACTIONS: dict[str, Action] = {
    "roll": "no double",
    "double": "double",
    "take": "take",
    "drop": "pass",
}
"""What a turn of each kind does with the cube."""

CLOSE = 0.16
"""Not doubling counts as a decision unless it is right by this much."""

_MISTAKES: dict[Action, Mistake] = {
    "no double": "missed double",
    "double": "wrong double",
    "take": "wrong take",
    "pass": "wrong pass",
}


class Classified(NamedTuple):
    """A cube error. It has no question to play out if the cube was not there to be turned."""

    mistake: Mistake
    question: Question | None


def doubling_gain(no_double: float, double_take: float) -> float:
    """What a double gains if it is answered correctly."""
    return min(double_take, 1.0) - no_double


def cube_error(action: Action, no_double: float, double_take: float) -> float:
    """What the action gives up against the best one."""
    if action in ("take", "pass"):
        return max(double_take - 1 if action == "take" else 1 - double_take, 0.0)
    gain = doubling_gain(no_double, double_take)
    return max(gain if action == "no double" else -gain, 0.0)


def classify(
    action: Action, no_double: float, double_take: float, position: Position | None
) -> Classified:
    """Name a wrong action. Where a double is a pass, the question is whether to play on or cash."""
    is_too_good = action == "double" and min(no_double, double_take) > 1
    mistake: Mistake = "too good to double" if is_too_good else _MISTAKES[action]
    if position is None or why_no_double(position):
        return Classified(mistake, None)
    if action in ("take", "pass"):
        return Classified(mistake, "take")
    return Classified(mistake, "too-good" if double_take > 1 and position.gammons else "double")


def judge_cube(game: "Game") -> None:
    """Set the `cube_error` of each turn that counts towards PR, as GNU Backgammon counts them."""
    offered = False
    # GNU Backgammon's statistics give the cube to whoever said "take". After a beaver that is the
    # wrong player, so the true owner is charged no missed doubles. PR is defined by its totals.
    last_taker = None
    for turn in game.turns:
        no_double, take = turn.no_double, turn.double_take
        turn.cube_error = None
        if no_double is not None and take is not None:
            if turn.kind != "roll":
                if not (offered and turn.kind == "double"):
                    turn.cube_error = cube_error(ACTIONS[turn.kind], no_double, take)
            elif doubling_gain(no_double, take) > -CLOSE and turn.play != "unplayed":
                is_charged = last_taker != 1 - turn.seat
                turn.cube_error = cube_error("no double", no_double, take) if is_charged else 0.0
        offered = turn.kind == "double"
        if turn.kind == "take":
            last_taker = turn.seat
