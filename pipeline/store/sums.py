"""Keep the stored sums equal to the turns, at the cost of the matches that changed.

Each file in `sql/sums` selects the rows of one table for the matches in `chosen_matches`. Whoever
changes a match marks it stale, and its rows are rewritten before that transaction ends.
"""

from collections.abc import Iterable, Iterator

from duckdb import DuckDBPyConnection

from pipeline.store.definitions import definitions
from pipeline.store.variables import set_variables

_MATCHES_AT_ONCE = 2000  # Some sums sort their rolls, in memory.


def mark_stale(connection: DuckDBPyConnection, keys: Iterable[int]) -> None:
    """Say that these matches were added, changed or deleted."""
    listed = str(list(map(int, keys)))
    connection.execute(f"insert into stale_sums select unnest('{listed}'::integer[])")


def refresh(connection: DuckDBPyConnection) -> None:
    """Rewrite the sums of all stale matches, within the caller's transaction."""
    for keys in _stale_parts(connection):
        _rewrite(connection, keys)


def catch_up(connection: DuckDBPyConnection) -> None:
    """The same in a transaction for each part, so that a kill loses little."""
    for keys in _stale_parts(connection):
        connection.begin()
        _rewrite(connection, keys)
        connection.commit()


def _stale_parts(connection: DuckDBPyConnection) -> Iterator[list[int]]:
    stale = connection.sql("select distinct match_key from stale_sums order by match_key")
    keys = [key for (key,) in stale.fetchall()]
    for start in range(0, len(keys), _MATCHES_AT_ONCE):
        yield keys[start : start + _MATCHES_AT_ONCE]


def _rewrite(connection: DuckDBPyConnection, keys: list[int]) -> None:
    set_variables(connection, chosen_matches=keys)
    chosen = f"match_key between {keys[0]} and {keys[-1]} and match_key in (from chosen_matches)"
    for each in definitions():
        if each.is_sum:
            connection.execute(f"delete from {each.name} where {chosen}")
            connection.execute(f"insert into {each.name}\n{each.sql}")
    connection.execute(f"delete from stale_sums where {chosen}")
    set_variables(connection, chosen_matches=None)
