"""Who is right, by how much, and whether the prop is worth playing."""

from pipeline.formats import counted
from pipeline.props.disputes import Dispute
from pipeline.props.opinion import DEAD_HEAT, TOO_CLOSE, Opinion
from pipeline.props.rollouts import Rollout
from pipeline.props.words.amounts import fixed, format_amount
from pipeline.props.words.sides import called, subject

_HOPELESS_GAMES = 10**6


class WordedOpinion(Opinion):
    summary: tuple[str, ...]
    """Who is right, then the reasons."""

    @property
    def way_to_decide(self) -> str:
        """For the terminal. Empty unless it is too close to call."""
        if self.rollout:
            return (
                "A longer rollout may decide it: four times the games halve the error."
                * self.too_close
            )
        return "A rollout may decide it: add --rollout 1296." * self.too_close


def worded_opinion(opinion: Opinion, dispute: Dispute) -> WordedOpinion:
    places = margin_places(opinion.margin, opinion.margin_needed)
    sentences = (
        _who_is_right(opinion, dispute, places),
        _figures(opinion, dispute, places),
        _in_a_real_game(opinion, dispute),
        _swing(opinion, dispute),
    )
    return WordedOpinion(**vars(opinion), summary=tuple(filter(None, sentences)))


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


def describe_method(engine: str, plies: int, rollout: Rollout | None) -> str:
    """As in "GNU Backgammon 1.07.001 at 2-ply"."""
    method = f"{engine} at {plies}-ply"
    if rollout:
        method += f", rolling out {rollout.games:,} games with seed {rollout.seed}"
    return method


def _who_is_right(opinion: Opinion, dispute: Dispute, places: int) -> str:
    stated = fixed(opinion.margin, places)
    if opinion.rollout:
        stated += f" (standard error {fixed(opinion.rollout.standard_error, places)})"
    side, worth = (
        dispute.sides[opinion.favours],
        format_amount(opinion.worth_per_game, dispute.stake),
    )
    amount = f"{worth} a game"
    if dispute.is_paired:
        amount += f" ({format_amount(2 * opinion.worth_per_game, dispute.stake)} a pair)"
    if not opinion.too_close:
        right = "is right on these terms" if opinion.is_unlike_a_real_game else "is right"
        return (
            f"{subject(side)} {right}, by {stated}. The prop is worth {amount} to {called(side)}."
        )
    needed = opinion.margin_needed
    limit = f"{needed:g}" if needed in (TOO_CLOSE, DEAD_HEAT) else "two standard errors"
    text = f"It is too close to call: the margin, {stated}, is under {limit}."
    if worth != "0":
        text += f" On these figures the prop is worth {amount} to {called(side)}."
    return text


def _figures(opinion: Opinion, dispute: Dispute, places: int) -> str:
    first, second = opinion.choices
    return (
        f"{describe_method(opinion.engine, opinion.plies, opinion.rollout)}"
        f"{', under the same table' if dispute.position.length else ''}: "
        f"{first.name} is worth {fixed(first.equity, places, '+')} to Blue and {second.name} "
        f"{fixed(second.equity, places, '+')}, where +1 is a single win at the present cube."
    )


def _in_a_real_game(opinion: Opinion, dispute: Dispute) -> str:
    if not opinion.is_unlike_a_real_game:
        return ""
    if dispute.kind == "too-good":
        return "The prop assumes a pass. In a real game White takes, so Blue cannot cash."
    _, no_double = opinion.choices
    proper = "is too good to double" if no_double.equity > 1 else "should double"
    return f"The prop makes White take. In a real game White passes, and Blue {proper}."


def _swing(opinion: Opinion, dispute: Dispute) -> str:
    if opinion.swing is None:
        return ""
    games = opinion.games_needed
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
    amount = format_amount(float(f"{opinion.swing:.3g}"), dispute.stake, trim=True)
    return (
        f"One game swings by about {amount} either way (the standard deviation of "
        f"{counted(opinion.swing_games, 'game')} by the engine). {outlook}"
    )
