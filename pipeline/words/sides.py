"""A player's or a match's figures in words, the same in the terminal and in a reply."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pipeline.words.formats import counted, number, one_in, signed

if TYPE_CHECKING:
    from pipeline.stats.ledger import LedgerLine
    from pipeline.stats.match import CubeError, MatchReview, Swing
    from pipeline.stats.player import PlayerReview
    from pipeline.stats.sides import Dice, Figure
    from pipeline.stats.streaks import LongestRun


class Line(NamedTuple):
    """One figure of one side, as text."""

    label: str
    observed: str
    expected: str
    usual: str
    is_usual: bool
    rarity: str
    """How often chance strays that far."""


def lines(dice: Dice) -> dict[str, Line]:
    """The figures that had a chance to happen, by their names in `Dice`."""
    found = {}
    for name, label in (
        ("doubles", "Doubles"),
        ("entries", "Entries from the bar"),
        ("shots", "Direct shots rolled"),
        ("race_doubles", "Doubles in races"),
        ("cube_luck", "Good rolls after a take"),
        ("cube_doubles", "Doubles after a take"),
        ("pips", "Pips a roll"),
        ("luck", "Luck"),
        ("openings_won", "Opening rolls won"),
    ):
        figure: Figure | None = getattr(dice, name)
        if figure is None or not figure.chances:
            continue
        values = (figure.observed, figure.expected, figure.usual_low, figure.usual_high)
        if name == "luck":
            observed, expected, low, high = map(signed, values)
            expected = "0"
        elif name == "pips":
            observed, expected, low, high = (f"{value / figure.chances:.2f}" for value in values)
        else:
            observed, expected, low, high = map(number, values)
            observed, expected = f"{observed} of {figure.chances:,}", f"{figure.expected:,.1f}"
        usual, rarity = f"{low} to {high}", one_in(figure.chance, "time")
        found[name] = Line(label, observed, expected, usual, figure.is_usual, rarity)
    return found


def figures(review: PlayerReview) -> tuple[dict[str, Line], dict[str, Line]]:
    """A player's lines and the opponents', with the longest runs."""
    own, theirs = lines(review.own), lines(review.opponents)
    for name, label, tries in (
        ("longest_doubles", "Most doubles in a row", "doubles"),
        ("longest_dances", "Most dances in a row", "entries"),
    ):
        for side, field in ((own, name), (theirs, f"opponents_{name}")):
            found: LongestRun = getattr(review, field)
            if tries in side:
                usual = f"{found.usual_low} to {found.usual_high}"
                rarity = one_in(found.chance, "time")
                side[name] = Line(
                    label, str(found.longest), str(found.usual), usual, found.is_usual, rarity
                )
    return own, theirs


def unusual(side: dict[str, Line]) -> list[Line]:
    return [line for line in side.values() if not line.is_usual]


def depth(plies: Sequence[int], engines: Sequence[str]) -> str:
    """As in "at 0-ply and 2-ply", with the versions if there are several."""
    text = "at " + " and ".join(f"{each}-ply" for each in plies)
    if len(engines) > 1:
        text += f", by a mix of versions whose PRs do not quite compare ({', '.join(engines)})"
    return text


def run(found: LongestRun) -> str:
    """A longest run against the usual one."""
    return (
        f"{found.longest}, where that many rolls usually give {found.usual} "
        f"({found.usual_low} to {found.usual_high})"
    )


def ledger(review: PlayerReview) -> list[str]:
    """Net luck against its typical error. Empty without a ledger."""
    line = review.ledger
    if line is None:
        return []
    net = (
        f"Over {counted(line.matches, 'analysed match')}, luck minus the opponents' luck is "
        f"{signed(line.net_luck)}, where ±{line.typical_error:.2f} is typical: {line.rarity}."
    )
    if review.scale.is_rough:
        net += f" That is rough: what is typical rests on {counted(review.scale.matches, 'match')}."
    return [net]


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
        return f"{signed(100 * found.luck_mwc, 1)} points of match-winning chance"
    return f"{signed(found.luck_mwc)} points"


def player_rarity(line: LedgerLine) -> str:
    return f"{one_in(line.chance, 'player')} runs this {'badly' if line.net_luck < 0 else 'well'}"


def match_rarity(chance: float, length: int) -> str:
    if chance > 0.6:
        return f"most {'matches' if length else 'sessions'} are more one-sided than this"
    return f"{one_in(chance, 'match' if length else 'session')} is at least this one-sided"


def match_notes(review: MatchReview) -> Iterator[str]:
    """What a match's luck lacks."""
    valued = sum(side.luck.chances for side in review.players if side.luck)
    rolls = sum(side.doubles.chances for side in review.players)
    if rolls and not valued:
        yield "The match has no luck values yet; they come from analysis by GNU Backgammon."
    elif valued < rolls:
        yield f"Luck covers only {valued} of the {rolls} rolls after the openings."
    if valued and review.match_length and review.uses_bots_scale:
        yield "The usual range of luck is from bot matches, as too few of the site's are analysed."
    if review.engine_problem:
        yield review.engine_problem
