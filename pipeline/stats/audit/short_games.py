"""Tell a log of the matches that have finished so far from loaded dice.

On a turn-based site those matches are the quick ones, and quick games are rich in doubles. Such
selection shortens the games, while loaded dice leave the pips that a game needs as they are.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.stats.audit.evidence import Fault
from pipeline.stats.audit.sums import UNDATED, Columns

USUAL_PIPS = 455
"""Games played to the last checker take 455 to 466 pips in real archives, and more among bots."""
_SHORT_BY = 30
_STANDARD_ERRORS = 4
_ENOUGH_GAMES = 250
"""With fewer games, four standard errors are more than `_SHORT_BY`."""


class Games(NamedTuple):
    """Some games that were played to the last checker, and the pips rolled in them."""

    number: float
    pips: float
    squares: float

    @classmethod
    def of(cls, days: Columns, wanted: NDArray[np.bool_]) -> Self:
        return cls(*(float(days[name][wanted].sum()) for name in ("games", "pips", "pips_squared")))

    @property
    def mean(self) -> float:
        return self.pips / self.number

    @property
    def variance(self) -> float:
        return self.squares / self.number - self.mean**2


def are_short(span: Games, others: Games, log_gain: float) -> bool:
    """Whether a span's games are short. `log_gain` is what the fault's best bet won in it.

    On a new site the other days are selected too. So unless they have most of the games, it is
    also enough that the length is more standard errors from usual than the dice are from fair.
    """
    if not span.number:
        return False
    if others.number < 2 * span.number and span.number >= _ENOUGH_GAMES:
        dice = max(math.sqrt(2 * max(log_gain, 0)), _STANDARD_ERRORS)
        if span.mean < USUAL_PIPS - dice * math.sqrt(span.variance / span.number):
            return True
    if others.number < _ENOUGH_GAMES:
        return span.mean < USUAL_PIPS - _SHORT_BY
    error = math.sqrt(others.variance * (1 / span.number + 1 / others.number))
    return span.mean < others.mean - _STANDARD_ERRORS * error


def short_length(fault: Fault, days: Columns) -> float | None:
    """The pips in a game of the fault's days, if that is short. `days` has the rows of `games`."""
    first, last = (day.toordinal() if day else UNDATED for day in (fault.began, fault.last_day))
    within = (days["day"] >= first) & (days["day"] <= last)
    span = Games.of(days, within)
    return span.mean if are_short(span, Games.of(days, ~within), fault.log_gain) else None
