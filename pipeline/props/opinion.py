"""From the engine's equities to who is right, and what the prop is worth to them."""

from dataclasses import dataclass

from parsers.rules.position import value
from pipeline.props.disputes import Dispute
from pipeline.props.payouts import format_amount

TOO_CLOSE = 0.02
"""A smaller margin, in EMG, is within the engine's own error."""


@dataclass(frozen=True)
class Choice:
    """One side's choice and its equity in EMG for the player on roll."""

    name: str
    equity: float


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


def judge_plays(
    dispute: Dispute, first: float, second: float, *, engine: str, plies: int
) -> Opinion:
    """The view of a `play` dispute, from the equities after the two plays."""
    names = [side.choice.removeprefix("play ") for side in dispute.sides]
    choices = (Choice(names[0], first), Choice(names[1], second))
    return _opinion(dispute, choices, first - second, engine, plies, None)


def judge_cube(
    dispute: Dispute, no_double: float, double_take: float, *, engine: str, plies: int
) -> Opinion:
    """The view of a cube dispute. `no_double` is for `dispute.undoubled`."""
    take, aside = Choice("double, take", double_take), None
    if dispute.kind == "double":
        choices, lead = (take, Choice("no double", no_double)), double_take - no_double
        if double_take > 1:
            proper = "is too good to double" if no_double > 1 else "should double"
            aside = f"The prop makes White take. In a real game White passes, and Blue {proper}."
    elif dispute.kind == "too-good":
        choices, lead = (Choice("playing on", no_double), Choice("cashing", 1.0)), no_double - 1
        if double_take < 1:
            aside = "The prop assumes a pass. In a real game White takes, so Blue cannot cash."
    elif dispute.kind == "take":
        choices, lead = (take, Choice("double, pass", 1.0)), 1 - double_take
    else:
        choices, lead = (Choice("double, beaver", 2 * double_take), take), -double_take
    return _opinion(dispute, choices, lead, engine, plies, aside)


def _opinion(
    dispute: Dispute,
    choices: tuple[Choice, Choice],
    lead: float,
    engine: str,
    plies: int,
    aside: str | None,
) -> Opinion:
    """`lead` is how much better the first side's choice is for whoever makes it, in EMG."""
    position, met, stake = dispute.position, dispute.met, dispute.stake
    per_emg = (value(position, met, position.cube) - value(position, met, -position.cube)) / 2
    margin, favours = abs(lead), int(lead < 0)
    is_paired = dispute.kind in ("play", "double")
    # Of a pair of games, the better choice is made in one. A beaver prop has no fee, so it is worth
    # the whole game at four times the cube, which is twice what the beaver gains over the take.
    share = 0.5 if is_paired else 2.0 if dispute.kind == "beaver" else 1.0
    worth = margin * share * per_emg * stake

    side = dispute.sides[favours]
    amount = f"{format_amount(worth, stake)} a game"
    if is_paired:
        amount += f" ({format_amount(2 * worth, stake)} a pair)"
    if too_close := margin < TOO_CLOSE:
        verdict = f"It is too close to call: the margin, {margin:.3f}, is under {TOO_CLOSE}."
        if format_amount(worth, stake) != "0":
            verdict += f" On these figures the prop is worth {amount} to {side}."
    else:
        right = "is right on these terms" if aside else "is right"
        verdict = f"{side.subject} {right}, by {margin:.3f}. The prop is worth {amount} to {side}."
    figures = (
        f"{engine} at {plies}-ply{', under the same table' if position.length else ''}: "
        f"{choices[0].name} is worth {choices[0].equity:+.3f} to Blue and {choices[1].name} "
        f"{choices[1].equity:+.3f}, where +1 is a single win at the present cube."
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
    )
