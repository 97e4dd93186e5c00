"""From the engine's equities to who is right, and what the prop is worth to them."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

from pydantic import Field

from parsers.rules.position import value
from pipeline.props.disputes import Dispute, Kind
from pipeline.props.rollouts import Rollout, Sample
from pipeline.result import Result

TOO_CLOSE = 0.02
"""A smaller margin, in EMG, is within the engine's own error."""

_DECISIVE_ERRORS = 2
"""A rollout decides when its margin is this many standard errors."""
DEAD_HEAT = 0.0005
"""The engine's bear-off tables are rounded, so even a rollout without error leaves this open."""
_NINE_IN_TEN = NormalDist().inv_cdf(0.9)


@dataclass(frozen=True)
class Choice:
    """One side's choice and its equity in EMG for the player on roll."""

    name: str
    equity: float
    standard_error: float | None = None
    """None without a rollout."""


class Opinion(Result):
    """The engine's view. `favours` is 0 for the first side, 1 for the second."""

    engine: str
    plies: int
    choices: tuple[Choice, Choice]
    favours: int
    margin: float
    too_close: bool
    right: str | None
    """The choice of the side that is right; None when it is too close to call."""
    worth_per_game: float
    """To the favoured side, after the fee, with the stake."""
    margin_needed: float = Field(exclude=True)
    is_unlike_a_real_game: bool = Field(exclude=True)
    """Whether the terms make White take where a real White would pass, or the reverse."""
    rollout: Rollout | None = None
    """Its standard error is the margin's."""
    swing: float | None = None
    """The standard deviation of one game's payment, with the stake."""
    swing_games: int = Field(default=0, exclude=True)
    """How many games the swing rests on."""
    games_needed: int | None = None
    """For the favoured side to be ahead nine times in ten. None if there is no margin."""


def judge_plays(
    dispute: Dispute,
    first: float,
    second: float,
    *,
    engine: str,
    plies: int,
    rolled: Sample | None = None,
) -> Opinion:
    """The view of a `play` dispute, from the equities after the two plays."""
    names = [side.choice.removeprefix("play ") for side in dispute.sides]
    errors = rolled.standard_errors if rolled else (None, None)
    choices = (Choice(names[0], first, errors[0]), Choice(names[1], second, errors[1]))
    return _opinion(dispute, choices, first - second, engine, plies, rolled)


def judge_cube(
    dispute: Dispute,
    no_double: float,
    double_take: float,
    *,
    engine: str,
    plies: int,
    rolled: Sample | None = None,
) -> Opinion:
    """The view of a cube dispute. `no_double` is for `dispute.undoubled`."""
    errors = rolled.standard_errors if rolled else (None, None)
    roll, take = (
        Choice("no double", no_double, errors[0]),
        Choice("double, take", double_take, errors[1]),
    )
    cash = Choice("double, pass", 1.0, 0.0 if rolled else None)
    if dispute.kind == "double":
        choices, lead = (take, roll), double_take - no_double
    elif dispute.kind == "too-good":
        choices = replace(roll, name="playing on"), replace(cash, name="cashing")
        lead = no_double - 1
    elif dispute.kind == "take":
        choices, lead = (take, cash), 1 - double_take
    else:
        beaver = Choice("double, beaver", 2 * double_take, errors[1] and 2 * errors[1])
        choices, lead = (beaver, take), -double_take
    is_unlike = {"double": double_take > 1, "too-good": double_take < 1}.get(dispute.kind, False)
    return _opinion(dispute, choices, lead, engine, plies, rolled, is_unlike)


def with_swing(opinion: Opinion, dispute: Dispute, played: Sample) -> Opinion:
    """Add whether the prop is worth playing, from games that were played with their luck in."""
    first, second = (estimate.spread(played.games) for estimate in played.estimates)
    paired = math.sqrt((first**2 + second**2) / 2)
    spreads: dict[Kind, float] = {"too-good": first, "take": second, "beaver": 2 * second}
    swing = spreads.get(dispute.kind, paired) * _paid_per_emg(dispute)
    games = None
    if opinion.worth_per_game:
        step = 2 if dispute.is_paired else 1
        games = step * max(
            1, math.ceil((_NINE_IN_TEN * swing / opinion.worth_per_game) ** 2 / step)
        )

    played_games = played.games * (2 if dispute.is_paired else 1)
    found = {"swing": swing, "swing_games": played_games, "games_needed": games}
    return opinion.model_copy(update=found)


def _paid_per_emg(dispute: Dispute) -> float:
    position, met = dispute.position, dispute.met
    won, lost = value(position, met, position.cube), value(position, met, -position.cube)
    return (won - lost) / 2 * dispute.stake


def _opinion(
    dispute: Dispute,
    choices: tuple[Choice, Choice],
    lead: float,
    engine: str,
    plies: int,
    rolled: Sample | None,
    is_unlike_a_real_game: bool = False,
) -> Opinion:
    """`lead` is how much better the first side's choice is for whoever makes it, in EMG."""
    margin, favours = abs(lead), int(lead < 0)
    # Of a pair of games, the better choice is made in one. A beaver prop has no fee, so it is worth
    # the whole game at four times the cube, which is twice what the beaver gains over the take.
    share = 0.5 if dispute.is_paired else 2.0 if dispute.kind == "beaver" else 1.0
    worth = margin * share * _paid_per_emg(dispute)

    rollout, needed = None, TOO_CLOSE
    if rolled:
        errors = [choice.standard_error or 0.0 for choice in choices]
        # A beaver and a take are the same games, at two values of the cube.
        rollout = rolled.result(errors[1] if dispute.kind == "beaver" else math.hypot(*errors))
        needed = max(_DECISIVE_ERRORS * rollout.standard_error, DEAD_HEAT)
    too_close = margin < needed
    return Opinion(
        engine=engine,
        plies=plies,
        choices=choices,
        favours=favours,
        margin=margin,
        too_close=too_close,
        right=None if too_close else dispute.sides[favours].choice,
        worth_per_game=worth,
        margin_needed=needed,
        is_unlike_a_real_game=is_unlike_a_real_game,
        rollout=rollout,
    )
