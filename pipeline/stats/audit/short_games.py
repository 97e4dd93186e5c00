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

SHORT_PIPS = 425
"""Games played to the last checker take 455 to 466 pips in real archives, and more among bots."""
_STANDARD_ERRORS = 4
_ENOUGH_GAMES = 250
"""With fewer games, four standard errors are more than lies between 425 and the usual length."""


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


def are_short(span: Games, others: Games) -> bool:
    """Whether a span's games are short, beside those of the archive's other days."""
    if not span.number:
        return False
    if others.number < _ENOUGH_GAMES:
        return span.mean < SHORT_PIPS
    error = math.sqrt(others.variance * (1 / span.number + 1 / others.number))
    return span.mean < others.mean - _STANDARD_ERRORS * error


def short_length(fault: Fault, days: Columns) -> float | None:
    """The pips in a game of the fault's days, if that is short. `days` has the rows of `games`."""
    first, last = (day.toordinal() if day else UNDATED for day in (fault.began, fault.last_day))
    within = (days["day"] >= first) & (days["day"] <= last)
    span = Games.of(days, within)
    return span.mean if are_short(span, Games.of(days, ~within)) else None
