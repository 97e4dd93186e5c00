"""What one side rolled in some matches, beside what fair dice would usually give.

These figures describe. The usual range holds 19 times in 20, so among a dozen of them one often
falls outside it by chance.
"""

import math
from collections import Counter
from collections.abc import Sequence

from duckdb import DuckDBPyConnection
from scipy.stats import binom

from pipeline.stats import Result
from pipeline.stats.audit.evalues import MEAN_PIPS, ROLL_CHANCES, ROLL_PIPS
from pipeline.store import queries

_USUAL = 1.96
_PIPS_VARIANCE = float(ROLL_CHANCES @ (ROLL_PIPS - MEAN_PIPS) ** 2)


class Figure(Result):
    """A total over `chances`, its exact expectation, and the range that is usual."""

    chances: int
    observed: float
    expected: float
    usual_low: float
    usual_high: float

    @property
    def is_usual(self) -> bool:
        return self.usual_low <= self.observed <= self.usual_high

    @property
    def spread(self) -> float:
        """The standard deviation that the usual range stands for."""
        return (self.usual_high - self.usual_low) / (2 * _USUAL)

    @classmethod
    def of_count(cls, observed: float, chances: float, expected: float) -> "Figure":
        """Binomial, which is a little too wide where the chances differ."""
        share = expected / chances if chances else 0
        low, high = (float(binom.ppf(q, chances, share)) for q in (0.025, 0.975))
        return cls(
            chances=int(chances),
            observed=observed,
            expected=expected,
            usual_low=low,
            usual_high=high,
        )

    @classmethod
    def of_sum(cls, observed: float, chances: float, expected: float, spread: float) -> "Figure":
        """Normal, with the standard deviation `spread`."""
        return cls(
            chances=int(chances),
            observed=observed,
            expected=expected,
            usual_low=expected - _USUAL * spread,
            usual_high=expected + _USUAL * spread,
        )


class Dice(Result):
    """One side's dice. Only `rolls` and `openings_won` count opening rolls."""

    rolls: int
    doubles: Figure
    entries: Figure
    shots: Figure
    pips: Figure
    luck: Figure | None
    """In EMG, over the rolls that have a value; None if none has."""
    openings_won: Figure


def both_sides(
    connection: DuckDBPyConnection, seats: Sequence[tuple[int, int]], *, repeats: bool = False
) -> tuple[Dice, Dice]:
    """The dice of these (match key, seat) pairs, and of the seats opposite them.

    `repeats` counts games that also stand in another match.
    """
    keys, own_seats = (str([pair[part] for pair in seats]) for part in (0, 1))
    sums: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for row in queries.records(
        connection, "players/sides", keys=keys, seats=own_seats, repeats=repeats
    ):
        sums[row.pop("is_own")].update({name: value or 0 for name, value in row.items()})
    games = sums[True]["openings"] + sums[False]["openings"]
    return _dice(sums[True], games), _dice(sums[False], games)


def _dice(sums: Counter[str], games: int) -> Dice:
    rolls = sums["rolls"]
    luck = Figure.of_sum(sums["luck"], sums["luck_rolls"], 0, math.sqrt(sums["luck_squared"]))
    return Dice(
        rolls=rolls + sums["openings"],
        doubles=Figure.of_count(sums["doubles"], rolls, rolls / 6),
        entries=Figure.of_count(sums["entered"], sums["entries"], sums["entry_ways"] / 36),
        shots=Figure.of_count(sums["hits"], sums["shots"], sums["shot_ways"] / 36),
        pips=Figure.of_sum(
            sums["pips"], rolls, rolls * MEAN_PIPS, math.sqrt(rolls * _PIPS_VARIANCE)
        ),
        luck=luck if luck.chances else None,
        openings_won=Figure.of_count(sums["openings"], games, games / 2),
    )
