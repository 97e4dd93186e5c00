"""What is stored, analysed, waiting and rejected."""

from collections import defaultdict
from datetime import datetime

from duckdb import DuckDBPyConnection
from pydantic import BaseModel

from pipeline.store import queries
from pipeline.store.schema import schema_version

MAX_LISTED = 200
_FILE_STATUSES = ("ingested", "duplicate", "rejected", "skipped")


class Rejection(BaseModel):
    path: str
    line: int | None
    message: str


class Failure(BaseModel):
    match_id: str
    plies: int
    message: str


class Status(BaseModel):
    """Counts cover the whole archive, even where the two lists are cut short."""

    schema_version: int
    files: dict[str, int]
    """By status: ingested, duplicate, rejected and skipped."""
    matches: int
    unfinished: int
    undated: int
    games: int
    rolls: int
    rolls_without_board: int
    players: int
    result_rows: int
    first_match: datetime | None
    last_match: datetime | None
    analysed: int
    waiting: int
    failed: int
    plies: dict[int, int]
    """Matches by the depth of their errors."""
    engines: list[str]
    tables: list[str]
    """The match equity tables that were configured when the matches were stored or analysed."""
    warnings: dict[str, int]
    """By code."""
    matches_with_warnings: int
    rejections: list[Rejection]
    failures: list[Failure]


def read_status(connection: DuckDBPyConnection, listed: int | None = MAX_LISTED) -> Status:
    """Count what the archive holds, and list at most `listed` rejections and as many failures."""
    (totals,) = queries.records(connection, "status/totals")
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for subject, name, number in queries.rows(connection, "status/counts"):
        counts[subject][name] = number
    return Status.model_validate(
        {
            **totals,
            "schema_version": schema_version(),
            "files": dict.fromkeys(_FILE_STATUSES, 0) | counts["files"],
            "plies": counts["plies"],
            "engines": list(counts["engines"]),
            "tables": list(counts["tables"]),
            "warnings": counts["warnings"],
            "rejections": queries.records(connection, "status/rejections", most=listed),
            "failures": queries.records(connection, "status/failures", most=listed),
        }
    )
