"""Doubles among rolls that are picked by how the game ended, which no dice test may do."""

from duckdb import DuckDBPyConnection

from pipeline.period import Period
from pipeline.result import Result
from pipeline.store import queries


class Doubles(Result):
    rolls: int
    doubles: int

    @property
    def share(self) -> float | None:
        return self.doubles / self.rolls if self.rolls else None


class Hindsight(Result):
    """Opening rolls are left out. `last_rolls` are those that bore off the last checker."""

    winners: Doubles
    losers: Doubles
    last_rolls: Doubles


def count_in_hindsight(connection: DuckDBPyConnection, period: Period) -> Hindsight:
    """For the decided games of the period's matches."""
    (counts,) = queries.rows(connection, "dice/hindsight", **period.days)
    winners, losers, last = (Doubles(rolls=counts[i], doubles=counts[i + 1]) for i in (0, 2, 4))
    return Hindsight(winners=winners, losers=losers, last_rolls=last)
