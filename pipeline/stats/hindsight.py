"""Doubles among rolls that are picked by how the game ended, which no dice test may do."""

from datetime import date

from duckdb import DuckDBPyConnection
from pydantic import BaseModel


class Doubles(BaseModel):
    rolls: int
    doubles: int

    @property
    def share(self) -> float | None:
        return self.doubles / self.rolls if self.rolls else None


class Hindsight(BaseModel):
    """Opening rolls are left out. `last_rolls` are those that bore off the last checker."""

    winners: Doubles
    losers: Doubles
    last_rolls: Doubles


def count_in_hindsight(
    connection: DuckDBPyConnection, since: date | None = None, until: date | None = None
) -> Hindsight:
    """For the decided games of matches begun from `since` to `until`, both included."""
    counts = connection.execute(
        """
        with decided as materialized (
            select match_key, game, g.winner, g.ending, dice
            from stored_games as g join stored_matches using (match_key)
            where g.winner is not null and not is_repeat
              and ($since::date is null or started_at::date >= $since::date)
              and ($until::date is null or started_at::date <= $until::date)
        ),
        by_result as (
            select count(*) filter (seat = winner),
                   count(*) filter (seat = winner and high_die = low_die),
                   count(*) filter (seat <> winner),
                   count(*) filter (seat <> winner and high_die = low_die)
            from turns join decided using (match_key, game)
            where kind = 'roll' and not is_opening
        ),
        last_rolls as (
            -- These are the letters of the six doubles.
            select count(*), count(*) filter (right(dice, 1) in ('a', 'c', 'f', 'j', 'o', 'u'))
            from decided
            where ending = 'borne off' and dice <> ''
        )
        from by_result, last_rolls
        """,
        {"since": since, "until": until},
    ).fetchall()[0]
    winners, losers, last = (Doubles(rolls=counts[i], doubles=counts[i + 1]) for i in (0, 2, 4))
    return Hindsight(winners=winners, losers=losers, last_rolls=last)
