"""Write rows to the tables, a column batch at a time."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from duckdb import DuckDBPyConnection

from parsers.rules.met import DEFAULT_MET, MatchEquityTable, built_in_tables, load_met
from parsers.rules.model import Match
from pipeline.store.context import Column
from pipeline.store.prospects import PROSPECT_COLUMNS
from pipeline.store.rows import ANALYSIS_COLUMNS, KINDS, PLAYS, Rows, analysis_row, turn_columns
from pipeline.store.standings import GameResult, standings
from pipeline.store.sums import mark_stale
from pipeline.store.variables import integer_list

_MATCH_TABLES = (
    "stored_matches",
    "match_clues",
    "seats",
    "stored_games",
    "turns",
    "prospects",
    "stored_warnings",
)


@contextmanager
def incoming(
    connection: DuckDBPyConnection, rows: Sequence[Mapping[str, object]]
) -> Iterator[None]:
    """Let SQL see rows as the table `incoming`. There is at least one, and all have its keys."""
    columns = {name: np.fromiter([row[name] for row in rows], object) for name in rows[0]}
    # DuckDB would guess each column's type from a sample, in which every value may be missing.
    with _incoming_columns(connection, columns, sample=len(rows) + 1):
        yield


@contextmanager
def _incoming_columns(
    connection: DuckDBPyConnection, columns: Mapping[str, Column], sample: int = 0
) -> Iterator[None]:
    """Without a sample, a column of objects is text."""
    connection.execute(f"set pandas_analyze_sample = {sample}")
    connection.register("incoming", columns)
    yield
    connection.unregister("incoming")


def insert(
    connection: DuckDBPyConnection, table: str, rows: Sequence[Mapping[str, object]]
) -> None:
    """Add rows to one of our tables."""
    if rows:
        with incoming(connection, rows):
            connection.execute(f"insert into {table} by name from incoming")


def key_list(keys: Iterable[int]) -> str:
    """A condition on `match_key`, with a range that lets DuckDB skip most of a large table."""
    numbers = sorted(map(int, keys)) or [-1]
    within = f"match_key between {numbers[0]} and {numbers[-1]}"
    if numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        return within
    return f"{within} and match_key in (select unnest({integer_list(numbers)}))"


def insert_matches(
    connection: DuckDBPyConnection, rows: Rows, leave_out: Iterable[int] = ()
) -> int:
    """Add matches, and return the number that was added to each one's key."""
    ((offset,),) = connection.sql(
        "select coalesce(max(match_key) + 1, 0) from stored_matches"
    ).fetchall()
    unwanted = set(leave_out)
    if rows.count == len(unwanted):
        return int(offset)
    shifted, wanted = f"match_key + {offset} as match_key", f"not ({key_list(unwanted)})"
    for table, small in rows.small.items():
        if small:
            with incoming(connection, small):
                connection.execute(
                    f"""insert into {table} by name
                        select * replace ({shifted}) from incoming where {wanted}"""
                )
    of_prospects = (*PROSPECT_COLUMNS, "is_ordinary")
    turns = {name: values for name, values in rows.turns.items() if name not in of_prospects}
    with _incoming_columns(connection, turns):
        connection.execute(
            f"""insert into turns by name
                select * replace ({shifted}, $kinds[kind + 1] as kind, $plays[play + 1] as play)
                from incoming where {wanted}""",
            {"kinds": KINDS, "plays": PLAYS},
        )
    insert_prospects(connection, rows.turns, shifted, wanted)
    mark_stale(connection, (offset + key for key in range(rows.count) if key not in unwanted))
    return int(offset)


def insert_prospects(
    connection: DuckDBPyConnection,
    turns: Mapping[str, Column],
    key: str = "match_key",
    wanted: str = "true",
) -> None:
    """Add those of the rolls after an opening. `key` and `wanted` are SQL."""
    names = ("game", "turn", *PROSPECT_COLUMNS)
    columns = {name: turns[name] for name in ("match_key", "is_ordinary", *names)}
    with _incoming_columns(connection, columns):
        connection.execute(
            f"""insert into prospects by name
                select {key}, {", ".join(names)} from incoming where is_ordinary and {wanted}"""
        )


def delete_matches(connection: DuckDBPyConnection, keys: Collection[int]) -> None:
    """Remove matches, leaving the record of their files and of the engine's failures."""
    mark_stale(connection, keys)
    condition = key_list(keys)
    for table in _MATCH_TABLES:
        connection.execute(f"delete from {table} where {condition}")


def _update(
    connection: DuckDBPyConnection, table: str, keys: Sequence[str], names: Iterable[str]
) -> None:
    """Set the named columns of the rows that `incoming` has."""
    changes = ", ".join(f"{name} = incoming.{name}" for name in names if name not in keys)
    same = " and ".join(f"{table}.{key} = incoming.{key}" for key in keys)
    connection.execute(f"update {table} set {changes} from incoming where {same}")


def update_analysis(
    connection: DuckDBPyConnection, matches: Mapping[int, Match], met: MatchEquityTable
) -> None:
    """Store the errors and luck of matches that were loaded under these keys, in place."""
    if not matches:
        return
    games = [
        {"match_key": key, "game": number, **analysis_row(game, match.header.length, met)}
        for key, match in matches.items()
        for number, game in enumerate(match.games, 1)
    ]
    with incoming(connection, games):
        _update(connection, "stored_games", ("match_key", "game"), games[0])
    place = ("match_key", "game", "turn")
    columns = turn_columns(list(matches.values()), met)
    changed = (*place, *ANALYSIS_COLUMNS, "luck_min", "luck_max", "lucky_rolls", "mwc_per_emg")
    turns = {name: columns[name] for name in changed}
    turns["match_key"] = np.array(list(matches), np.int32).take(np.asarray(turns["match_key"], int))
    with _incoming_columns(connection, turns):
        _update(connection, "turns", place, changed)
    mark_stale(connection, matches)
    connection.execute(f"update stored_matches set met = ? where {key_list(matches)}", [met.name])


def fill_standings(connection: DuckDBPyConnection) -> None:
    """For games stored before there were any. A table from a file is known only by its name, so
    the default stands in for it."""
    found = connection.sql(
        f"""select match_key, game, met, {", ".join(GameResult._fields)}
            from stored_games
            join (select match_key, match_length, met from stored_matches) using (match_key)
            where standing_before is null"""
    ).fetchall()
    tables = built_in_tables()
    games = [
        {"match_key": key, "game": game}
        | standings(GameResult(*result), load_met(name if name in tables else DEFAULT_MET))
        for key, game, name, *result in found
    ]
    if games:
        with incoming(connection, games):
            _update(connection, "stored_games", ("match_key", "game"), games[0])
