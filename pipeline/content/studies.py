"""The studies that a report shows."""

import pandas as pd
from duckdb import DuckDBPyConnection

from pipeline.period import Period
from pipeline.settings import Settings
from pipeline.stats.audit import Audit
from pipeline.stats.study import Study, read_candidates, run_studies


def read_studies(
    connection: DuckDBPyConnection, settings: Settings, period: Period, audit: Audit
) -> tuple[list[Study], pd.DataFrame]:
    """The studies, and the matches that were candidates for them."""
    candidates = read_candidates(connection, period)
    return run_studies(candidates), candidates
