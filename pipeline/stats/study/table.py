"""The study's input: a row per match."""

from datetime import date

import pandas as pd
from duckdb import DuckDBPyConnection

EXCLUSIONS = {
    "money": "money play",
    "unfinished": "unfinished",
    "forfeit": "forfeited (more than a backgammon conceded)",
    "incomplete_log": "part of the play is missing from the log",
    "not_analysed": "no PR or no luck for a player",
    "early_resignation": "a game was resigned while still open",
    "pr_tie": "both players had the same PR",
}


def read_candidates(
    connection: DuckDBPyConnection, since: date | None = None, until: date | None = None
) -> pd.DataFrame:
    """The view `study_candidates`, for matches begun from `since` to `until`, both included.

    The rows of a results table have no dates, and are all kept.
    """
    return connection.execute(
        """
        select * from study_candidates
        where source = 'results'
           or (($since::date is null or started_at::date >= $since::date)
               and ($until::date is null or started_at::date <= $until::date))
        order by source, started_at, length(match_id), match_id
        """,
        {"since": since, "until": until},
    ).df()
