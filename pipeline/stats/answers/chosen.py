"""Say which matches and players the queries on `chosen_matches` and `chosen_seats` cover."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from pipeline.period import ALL_TIME, Period
from pipeline.store import queries
from pipeline.store.variables import set_variables


def choose(
    connection: DuckDBPyConnection,
    matches: Period | Collection[int] = ALL_TIME,
    players: Collection[str] | None = None,
) -> None:
    """`matches` is a period or keys. It holds until the next choice."""
    keys: Collection[int] | None = None
    if not isinstance(matches, Period):
        keys = matches
    elif matches.since or matches.until:
        keys = queries.column(connection, "matches/keys_in_period", **matches.days)
    set_variables(connection, chosen_matches=keys, chosen_players=players)
