"""From the engine's equities to who is right, and what the prop is worth to them."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

from parsers.rules.position import value
from pipeline.props.disputes import Dispute, Kind
from pipeline.props.payouts import format_amount
from pipeline.props.rollouts import Rollout, Sample, describe_method
from pipeline.words.formats import counted

TOO_CLOSE = 0.02
"""A smaller margin, in EMG, is within the engine's own error."""

_DECISIVE_ERRORS = 2
"""A rollout decides when its margin is this many standard errors."""
_DEAD_HEAT = 0.0005
"""The engine's bear-off tables are rounded, so even a rollout without error leaves this open."""
_NINE_IN_TEN = NormalDist().inv_cdf(0.9)
_HOPELESS_GAMES = 10**6


@dataclass(frozen=True)
class Choice:
    """One side's choice and its equity in EMG for the player on roll."""

    name: str
    equity: float
    standard_error: float | None = None
    """None without a rollout."""


@dataclass(frozen=True)
class Opinion:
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
    summary: tuple[str, ...]
    rollout: Rollout | None = None
    """Its standard error is the margin's."""
    swing: float | None = None
    """The standard deviation of one game's payment, with the stake."""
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
    return _opinion(dispute, choices, first - second, engine, plies, rolled, None)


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
    cash, aside = Choice("double, pass", 1.0, 0.0 if rolled else None), None
    if dispute.kind == "double":
        choices, lead = (take, roll), double_take - no_double
        if double_take > 1:
            proper = "is too good to double" if no_double > 1 else "should double"
            aside = f"The prop makes White take. In a real game White passes, and Blue {proper}."
    elif dispute.kind == "too-good":
        choices = replace(roll, name="playing on"), replace(cash, name="cashing")
        lead = no_double - 1
        if double_take < 1:
            aside = "The prop assumes a pass. In a real game White takes, so Blue cannot cash."
    elif dispute.kind == "take":
        choices, lead = (take, cash), 1 - double_take
    else:
        beaver = Choice("double, beaver", 2 * double_take, errors[1] and 2 * errors[1])
        choices, lead = (beaver, take), -double_take
    return _opinion(dispute, choices, lead, engine, plies, rolled, aside)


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

    side = "the side that is right" if opinion.right else "the side that these figures favour"
    if games is None:
        outlook = "Neither side can expect to get ahead."
    elif games > _HOPELESS_GAMES:
        outlook = f"Not even a million games would put {side} ahead nine times in ten."
    else:
        count = games if games < 100 else float(f"{games:.2g}")
        outlook = (
            f"It takes about {counted(count, 'game')} before {side} is ahead nine times in ten."
        )
    amount = format_amount(float(f"{swing:.3g}"), dispute.stake, trim=True)
    sample = counted(played.games * (2 if dispute.is_paired else 1), "game")
    sentence = (
        f"One game swings by about {amount} either way (the standard deviation of {sample} "
        f"by the engine). {outlook}"
    )
    return replace(opinion, swing=swing, games_needed=games, summary=(*opinion.summary, sentence))


def margin_places(margin: float, threshold: float = TOO_CLOSE) -> int:
    """Enough decimals for two figures of the margin, and to tell it from the threshold.

    >>> margin_places(0.278), margin_places(0.0032), margin_places(0.01996), margin_places(0)
    (3, 4, 5, 6)
    """
    for places in range(3, 6):
        is_told_apart = margin >= threshold or round(margin, places) < round(threshold, places)
        if margin >= 10 ** (1 - places) and is_told_apart:
            return places
    return 6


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
    aside: str | None,
) -> Opinion:
    """`lead` is how much better the first side's choice is for whoever makes it, in EMG."""
    margin, favours, stake = abs(lead), int(lead < 0), dispute.stake
    # Of a pair of games, the better choice is made in one. A beaver prop has no fee, so it is worth
    # the whole game at four times the cube, which is twice what the beaver gains over the take.
    share = 0.5 if dispute.is_paired else 2.0 if dispute.kind == "beaver" else 1.0
    worth = margin * share * _paid_per_emg(dispute)

    rollout, needed = None, TOO_CLOSE
    if rolled:
        errors = [choice.standard_error or 0.0 for choice in choices]
        # A beaver and a take are the same games, at two values of the cube.
        rollout = rolled.result(errors[1] if dispute.kind == "beaver" else math.hypot(*errors))
        needed = max(_DECISIVE_ERRORS * rollout.standard_error, _DEAD_HEAT)
    places = margin_places(margin, needed)
    stated = f"{margin:.{places}f}"
    if rollout:
        stated += f" (standard error {rollout.standard_error:.{places}f})"

    side = dispute.sides[favours]
    amount = f"{format_amount(worth, stake)} a game"
    if dispute.is_paired:
        amount += f" ({format_amount(2 * worth, stake)} a pair)"
    if too_close := margin < needed:
        limit = f"{needed:g}" if needed in (TOO_CLOSE, _DEAD_HEAT) else "two standard errors"
        verdict = f"It is too close to call: the margin, {stated}, is under {limit}."
        if format_amount(worth, stake) != "0":
            verdict += f" On these figures the prop is worth {amount} to {side}."
    else:
        right = "is right on these terms" if aside else "is right"
        verdict = f"{side.subject} {right}, by {stated}. The prop is worth {amount} to {side}."
    figures = (
        f"{describe_method(engine, plies, rollout)}"
        f"{', under the same table' if dispute.position.length else ''}: "
        f"{choices[0].name} is worth {choices[0].equity:+.{places}f} to Blue and {choices[1].name} "
        f"{choices[1].equity:+.{places}f}, where +1 is a single win at the present cube."
    )
    return Opinion(
        engine=engine,
        plies=plies,
        choices=choices,
        favours=favours,
        margin=margin,
        too_close=too_close,
        right=None if too_close else side.choice,
        worth_per_game=worth,
        summary=(verdict, figures, aside) if aside else (verdict, figures),
        rollout=rollout,
    )
