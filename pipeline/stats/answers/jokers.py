"""Very lucky and very unlucky rolls, against the site's own rate.

Some positions hold far more of them than others, so they have no exact expectation.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from pipeline.result import Result
from pipeline.stats.answers.figure import USUAL, Figure, tail_chance
from pipeline.stats.answers.sides import Dice
from pipeline.store import queries


class JokerRate(NamedTuple):
    """The share of the site's rolls, and how many times the binomial variance a match has."""

    share: float
    dispersion: float

    def spread(self, rolls: int) -> float:
        return math.sqrt(rolls * self.share * (1 - self.share) * self.dispersion)

    def figure(self, count: int, rolls: int) -> Figure:
        """Normal, with half a roll allowed for the count's being whole."""
        expected, spread = rolls * self.share, self.spread(rolls)
        reach = USUAL * spread + 0.5
        return Figure(
            chances=rolls,
            observed=count,
            expected=expected,
            usual_low=max(math.ceil(expected - reach), 0),
            usual_high=min(math.floor(expected + reach), rolls),
            chance=2 * tail_chance(max(abs(count - expected) - 0.5, 0), spread),
        )


class SideJokers(Result):
    """None without luck values, and while too few of the site's matches are analysed."""

    jokers: Figure | None = None
    anti_jokers: Figure | None = None


class Jokers(Result):
    own: SideJokers
    opponents: SideJokers


def joker_rates(connection: DuckDBPyConnection) -> dict[str, JokerRate]:
    """By their names in `SideJokers`."""
    rows = queries.rows(connection, "players/site_jokers")
    return {kind: JokerRate(*rate) for kind, *rate in rows}


def compare_jokers(own: Dice, opponents: Dice, rates: Mapping[str, JokerRate]) -> Jokers:
    def side(dice: Dice) -> SideJokers:
        if dice.luck is None:
            return SideJokers()
        rolls = dice.luck.chances
        return SideJokers(
            **{kind: rate.figure(getattr(dice, kind), rolls) for kind, rate in rates.items()}
        )

    return Jokers(own=side(own), opponents=side(opponents))
