"""The study's input: a row per match."""

import pandas as pd
from duckdb import DuckDBPyConnection

from pipeline.period import ALL_TIME, Period
from pipeline.store import queries


def read_candidates(connection: DuckDBPyConnection, period: Period = ALL_TIME) -> pd.DataFrame:
    """The view `study_candidates`, for the period."""
    return queries.run(connection, "study/candidates", **period.days).df()
