"""Write rows to the tables, a column batch at a time."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from pipeline.store.rows import ANALYSIS_COLUMNS, KINDS, PLAYS, Rows, analysis_row, turn_columns
from pipeline.store.sums import mark_stale

_MATCH_TABLES = (
    "stored_matches",
    "match_clues",
    "seats",
    "stored_games",
    "turns",
    "stored_warnings",
)


@contextmanager
def incoming(
    connection: DuckDBPyConnection, rows: Sequence[Mapping[str, object]] | pd.DataFrame
) -> Iterator[None]:
    """Let SQL see rows, of which there is at least one, as the table `incoming`."""
    frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows, dtype=object)
    # DuckDB would guess each column's type from a sample, in which every value may be missing.
    connection.execute(f"set pandas_analyze_sample = {len(frame) + 1}")
    connection.register("incoming", frame)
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
    # One text is parsed far faster than a long list.
    return f"{within} and match_key in (select unnest('{numbers}'::integer[]))"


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
    for table, small in rows.small.items():
        shifted = [
            {**row, "match_key": row["match_key"] + offset}
            for row in small
            if row["match_key"] not in unwanted
        ]
        insert(connection, table, shifted)
    plays = rows.turns["play"].astype(np.int8)
    columns = {
        **rows.turns,
        "kind": pd.Categorical.from_codes(rows.turns["kind"].astype(np.int8), pd.Index(KINDS)),
        "play": pd.Categorical.from_codes(plays - 1, pd.Index(PLAYS[1:])),
        "steps": pd.Categorical(rows.turns["steps"]),
        "setup": pd.Series(rows.turns["setup"], dtype="string[python]"),
    }
    with incoming(connection, pd.DataFrame(columns, copy=False)):
        connection.execute(
            f"""insert into turns by name
                select * replace (match_key + {offset} as match_key)
                from incoming where not ({key_list(unwanted)})"""
        )
    mark_stale(connection, (offset + key for key in range(rows.count) if key not in unwanted))
    return int(offset)


def delete_matches(connection: DuckDBPyConnection, keys: Collection[int]) -> None:
    """Remove matches, leaving the record of their files and of the engine's failures."""
    mark_stale(connection, keys)
    condition = key_list(keys)
    for table in _MATCH_TABLES:
        connection.execute(f"delete from {table} where {condition}")


def _update(
    connection: DuckDBPyConnection, table: str, keys: Sequence[str], frame: pd.DataFrame
) -> None:
    changes = ", ".join(f"{name} = incoming.{name}" for name in frame.columns if name not in keys)
    same = " and ".join(f"{table}.{key} = incoming.{key}" for key in keys)
    with incoming(connection, frame):
        connection.execute(f"update {table} set {changes} from incoming where {same}")


def update_analysis(
    connection: DuckDBPyConnection, matches: Mapping[int, Match], met: MatchEquityTable
) -> None:
    """Store the errors and luck of matches that were loaded under these keys, in place."""
    if not matches:
        return
    games = [
        {"match_key": key, "game": number, **analysis_row(game)}
        for key, match in matches.items()
        for number, game in enumerate(match.games, 1)
    ]
    _update(connection, "stored_games", ("match_key", "game"), pd.DataFrame(games, dtype=object))
    place = ("match_key", "game", "turn")
    columns = turn_columns(list(matches.values()), met)
    changed = (*place, *ANALYSIS_COLUMNS, "luck_min", "luck_max", "lucky_rolls", "mwc_per_emg")
    turns = pd.DataFrame({name: columns[name] for name in changed})
    turns["match_key"] = np.array(list(matches), np.int32)[turns["match_key"]]
    _update(connection, "turns", place, turns)
    mark_stale(connection, matches)
    connection.execute(f"update stored_matches set met = ? where {key_list(matches)}", [met.name])
