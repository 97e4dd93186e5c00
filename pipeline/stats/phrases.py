"""A player's or a match's figures in words, the same in the terminal and in a reply."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline.plurals import counted
from pipeline.stats.dice import Dice, Figure
from pipeline.stats.ledger import FEW_MATCHES
from pipeline.stats.match import CubeError, Swing
from pipeline.stats.player import PlayerReview
from pipeline.stats.streaks import LongestRun


class Line(NamedTuple):
    """One figure of one side, as text."""

    label: str
    observed: str
    expected: str
    usual: str
    is_usual: bool


def lines(dice: Dice) -> dict[str, Line]:
    """The figures that had a chance to happen, by their names in `Dice`."""
    found = {}
    for name, label in (
        ("doubles", "Doubles"),
        ("entries", "Entries from the bar"),
        ("shots", "Direct shots rolled"),
        ("pips", "Pips a roll"),
        ("luck", "Luck"),
        ("openings_won", "Opening rolls won"),
    ):
        figure: Figure | None = getattr(dice, name)
        if figure is None or not figure.chances:
            continue
        values = (figure.observed, figure.expected, figure.usual_low, figure.usual_high)
        if name == "luck":
            observed, expected, low, high = (f"{value:+z.2f}" for value in values)
            expected = "0"
        elif name == "pips":
            observed, expected, low, high = (f"{value / figure.chances:.2f}" for value in values)
        else:
            observed, expected, low, high = (f"{value:,.0f}" for value in values)
            observed, expected = f"{observed} of {figure.chances:,}", f"{figure.expected:,.1f}"
        found[name] = Line(label, observed, expected, f"{low} to {high}", figure.is_usual)
    return found


def run(found: LongestRun) -> str:
    """A longest run against the usual one."""
    return (
        f"{found.longest}, where that many rolls usually give {found.usual} "
        f"({found.usual_low} to {found.usual_high})"
    )


def ledger(review: PlayerReview) -> list[str]:
    """Net luck first, then the added bands. Empty without a ledger."""
    line = review.ledger
    if line is None:
        return []
    net = (
        f"Over {counted(line.matches, 'analysed match')}, luck minus the opponents' luck is "
        f"{line.net_luck:+z.2f}, where ±{line.typical_error:.2f} is typical: {line.rarity}."
    )
    if review.scale.matches < FEW_MATCHES:
        net += f" That is rough: what is typical rests on {counted(review.scale.matches, 'match')}."
    side = "covers" if line.call == "no call" else "does not cover"
    band = (
        f"Adding each match's band gives own luck of {line.luck:+z.2f} ± {line.half_width:.2f}, "
        f"which {side} zero: {line.call}."
    )
    return [net, band]


def largest_errors(errors: Sequence[CubeError], limit: int) -> list[CubeError]:
    """Largest first. A double is often missed turn after turn, so each kind of mistake stands once
    for a player in a game."""
    largest: dict[tuple[int, int, str], CubeError] = {}
    for error in sorted(errors, key=lambda error: -error.error):
        largest.setdefault((error.game, error.seat, error.mistake), error)
    return list(largest.values())[:limit]


def swing(found: Swing, match_length: int) -> str:
    """What a roll was worth to its roller."""
    if match_length:
        return f"{100 * found.luck_mwc:+z.1f} points of match-winning chance"
    return f"{found.luck_mwc:+z.2f} points"
