"""The study's input: a row per match."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from pipeline.period import ALL_TIME, Period
from pipeline.store import queries

_AT_ONCE = 100_000  # Matches. Joining a million outgrows the database's memory limit.


def read_candidates(
    connection: DuckDBPyConnection,
    period: Period = ALL_TIME,
    players: Sequence[str] = (),
    without: Sequence[str] = (),
) -> pd.DataFrame:
    """The period's matches: those of any of `players` if given, and of none in `without`."""
    scope = period.days | {"players": list(players), "without": list(without)}
    parts = (
        queries.run(
            connection, "study/candidates", first=first, last=first + _AT_ONCE - 1, **scope
        ).df()
        for first in range(-1, queries.value(connection, "study/last_key") + 1, _AT_ONCE)
    )
    table = pd.concat(map(_sharing_texts, parts), ignore_index=True)
    # The length puts row 2 of a results table before row 10.
    ids, is_listed = table["match_id"].to_numpy(bytes), table["source"] == "results"
    order = np.lexsort((ids, np.strings.str_len(ids), table["started_at"], is_listed))
    return table.take(order).reset_index(drop=True)


def _sharing_texts(table: pd.DataFrame) -> pd.DataFrame:
    """DuckDB gives each cell a string of its own, which is half of the table's memory."""
    for name in ("source", "engine", "exclusion", "player_0", "player_1"):
        table[name] = table[name].astype("category").astype(table[name].dtype)
    return table
