"""How often new matches usually come, and whether they have stopped."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from duckdb import DuckDBPyConnection

from pipeline.result import Result
from pipeline.settings import Settings
from pipeline.store import queries

_DAYS_SEEN = 60
_FEWEST_PAUSES = 5
_PATIENCE_WITHOUT_A_PACE = 30
_MOST_PATIENCE = 120


class Pace(Result):
    newest: date | None
    """The day of the newest match."""
    days_since: int | None
    usual_pause: int | None
    """Nine in ten of the latest pauses between days with a match were no longer, in days."""
    has_stopped: bool


def pace_of(days: Sequence[date], today: date, settle_days: int = 0) -> Pace:
    """`days` are those with a match, newest first. They have stopped after three usual pauses.

    A match is dated by its start, so one that takes `settle_days` to finish comes that much later.
    """
    if not days:
        return Pace(newest=None, days_since=None, usual_pause=None, has_stopped=False)
    pauses = sorted((later - earlier).days for later, earlier in pairwise(days))
    usual = pauses[len(pauses) * 9 // 10] if len(pauses) >= _FEWEST_PAUSES else None
    patience = min(3 * usual, _MOST_PATIENCE) if usual else _PATIENCE_WITHOUT_A_PACE
    since = max((today - days[0]).days, 0)
    has_stopped = since > patience + settle_days
    return Pace(newest=days[0], days_since=since, usual_pause=usual, has_stopped=has_stopped)


def read_pace(connection: DuckDBPyConnection, settings: Settings, today: date) -> Pace:
    days = queries.column(connection, "matches/active_days", today=today, most=_DAYS_SEEN)
    return pace_of(days, today, settings.audit.settle_days)
