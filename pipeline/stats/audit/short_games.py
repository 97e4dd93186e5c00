"""Tell a log of the matches that have finished so far from loaded dice.

On a turn-based site those matches are the quick ones, and quick games are rich in doubles and poor
in hits. Such selection shows more in the pips that a game takes than in any test of its dice, while
loaded dice leave those pips as they are. So an alarm must stand after their shortfall is taken off.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.stats.audit.evidence import Fault
from pipeline.stats.audit.incidents import shares_rolls
from pipeline.stats.audit.sums import UNDATED, Columns

USUAL_PIPS = 440, 510
"""The least and the most that a site's games, played to the last checker, take on average.
Real archives have 446 to 466, and bots up to 501."""
_DEVIATION = 120
"""Of one game's pips."""
_SHORT, _ALARM = 2, 5
"""In standard errors: the least shortfall that counts, and what an alarm takes."""
_FEWEST_DAYS, _MOST_DAYS = 7, 365
_FEWEST_GAMES = 30


class Games(NamedTuple):
    """Some games that were played to the last checker, and the pips rolled in them."""

    number: float
    pips: float

    @classmethod
    def of(cls, days: Columns, wanted: NDArray[np.bool_]) -> Self:
        return cls(float(days["games"][wanted].sum()), float(days["pips"][wanted].sum()))

    @property
    def mean(self) -> float:
        return self.pips / self.number


def may_be_unsettled(days: Columns) -> bool:
    """Whether the games thin out towards the newest day, or the days are too few to tell.

    That is how a new turn-based site looks. Its other days are selected too, so nothing shows how
    long its games really are.
    """
    games = days["games"][days["day"] != UNDATED][-_MOST_DAYS:]
    if len(games) < _FEWEST_DAYS:
        return len(games) > 0
    tenth = max(len(games) // 10, 3)
    return bool(games[-tenth:].mean() < games[:-tenth].mean() / 2)


def shortfall(span: Games, others: Games, usual: float) -> float:
    """The standard errors by which a span's games are under the usual length or the others'."""
    errors = [(usual - span.mean) * math.sqrt(span.number)]
    if others.number:
        errors.append((others.mean - span.mean) / math.sqrt(1 / span.number + 1 / others.number))
    return max(errors) / _DEVIATION


def short_length(fault: Fault, days: Columns) -> float | None:
    """The pips in a game of the fault's days, if they are few enough to explain the fault."""
    first, last = (day.toordinal() if day else UNDATED for day in (fault.began, fault.last_day))
    within = (days["day"] >= first) & (days["day"] <= last)
    is_unsettled = may_be_unsettled(days)
    if is_unsettled and Games.of(days, within).number < _FEWEST_GAMES:
        within[:] = True  # Such a log's other days are selected alike.
    span = Games.of(days, within)
    if not span.number:
        return None
    short = shortfall(span, Games.of(days, ~within), USUAL_PIPS[is_unsettled])
    share = min(fault.figure.chances / span.number, 1)  # The most of the games that the test saw.
    left = math.sqrt(2 * max(fault.log_gain, 0)) - short * math.sqrt(share)
    return span.mean if short >= _SHORT and left < _ALARM else None


def held_alarms(alarms: Mapping[str, Sequence[Fault]], days: Columns) -> dict[str, float]:
    """The alarms whose faults short games explain, each with the pips in such a game.

    What explains a fault also explains a weaker one in the same rolls, whose days are less sure.
    `days` has the rows of `games`.
    """
    every = (fault for faults in alarms.values() for fault in faults)
    short = [(fault, pips) for fault in every if (pips := short_length(fault, days))]

    def length(fault: Fault) -> float:
        causes = (
            pips
            for cause, pips in short
            if cause is fault or (cause.log_gain >= fault.log_gain and shares_rolls(cause, fault))
        )
        return next(causes, 0)

    return {name: length(faults[0]) for name, faults in alarms.items() if all(map(length, faults))}
