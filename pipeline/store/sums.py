"""Keep the stored sums equal to the turns, at the cost of the matches that changed.

Each file in `sql/sums` selects the rows of one table for the matches in `chosen_matches`. Whoever
changes a match marks it stale, and its rows are rewritten before that transaction ends. A table
whose name begins with `day_` has its rows by day and block instead, and those that hold a stale
match are rewritten. Its rows add up, so many new matches at once only get rows of their own.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from pipeline.progress import upgrade_progress
from pipeline.store import queries
from pipeline.store.definitions import Definition, definitions
from pipeline.store.variables import integer_list, set_variables

_MATCHES_AT_ONCE = 2048  # Some sums sort their rolls, in memory.
_FEWEST_TO_ADD = 100  # Fewer would give a day nearly as many rows as it has rolls.
_NEW_MARK = "update archive_state set mark = uuid()"


def mark_stale(connection: DuckDBPyConnection, keys: Iterable[int]) -> None:
    """Say that these matches were added, changed or deleted."""
    connection.execute(f"insert into stale_sums select unnest({integer_list(keys)})")


def refresh(connection: DuckDBPyConnection) -> None:
    """Rewrite the sums of all stale matches, within the caller's transaction."""
    for keys in _stale_parts(connection):
        _rewrite(connection, keys)
    connection.execute(_NEW_MARK)


def catch_up(connection: DuckDBPyConnection) -> None:
    """The same in a transaction for each part, so that a kill loses little."""
    parts = _stale_parts(connection)
    total, done, progress = sum(map(len, parts)), 0, upgrade_progress.get()
    for keys in parts:
        progress("Upgrading the database", done, total)
        connection.begin()
        _rewrite(connection, keys)
        connection.execute(_NEW_MARK)
        connection.commit()
        done += len(keys)
    if parts:
        progress("Upgrading the database", total, total)


@contextmanager
def rescanned(
    connection: DuckDBPyConnection, tables: Sequence[str], keys: Sequence[int]
) -> Iterator[None]:
    """For this connection alone, replace those tables by a scan of these matches' turns."""
    scans = {each.name: each.sql for each in definitions() if each.name in tables}
    for name in scans:
        connection.execute(f"create temp table {name} as from {name} limit 0")
    try:
        for part in _parts(keys):
            set_variables(connection, chosen_matches=part)
            for name, sql in scans.items():
                connection.execute(f"insert into temp.{name}\n{sql}")
        set_variables(connection, chosen_matches=None)
        yield
    finally:
        for name in scans:
            connection.execute(f"drop table temp.{name}")


def _stale_parts(connection: DuckDBPyConnection) -> list[list[int]]:
    queries.run(connection, "sums/note_failures")
    stale = connection.sql("select distinct match_key from stale_sums order by match_key")
    return _parts([key for (key,) in stale.fetchall()])


def _parts(keys: Sequence[int]) -> list[list[int]]:
    starts = range(0, len(keys), _MATCHES_AT_ONCE)
    return [list(keys[start : start + _MATCHES_AT_ONCE]) for start in starts]


def _rewrite(connection: DuckDBPyConnection, keys: list[int]) -> None:
    by_day = [each for each in definitions() if each.is_by_day]
    by_match = [each for each in definitions() if each.is_sum and not each.is_by_day]
    set_variables(connection, chosen_matches=keys)
    chosen = f"match_key between {keys[0]} and {keys[-1]} and match_key in (from chosen_matches)"
    adds = len(keys) >= _FEWEST_TO_ADD
    queries.run(connection, "sums/chosen_days", adds=adds)
    if connection.sql("from chosen_days limit 1").fetchall():
        for name in (*(each.name for each in by_match), "replay_suspects"):
            connection.execute(f"delete from {name} where {chosen}")
        for each in by_day:
            connection.execute(f"delete from {each.name} where (day, block) in (from chosen_days)")

    connection.execute("create temp table so_far as from so_far")  # Slow, and read twice.
    _fill(connection, [*by_match, *by_day])
    connection.execute("drop table temp.so_far")
    queries.run(connection, "sums/note_suspects")
    connection.execute(f"delete from stale_sums where {chosen}")
    for others in _parts(queries.column(connection, "sums/others_of_days")):
        set_variables(connection, chosen_matches=others)
        _fill(connection, by_day)
    set_variables(connection, chosen_matches=None)


def _fill(connection: DuckDBPyConnection, tables: Iterable[Definition]) -> None:
    for each in tables:
        connection.execute(f"insert into {each.name}\n{each.sql}")
