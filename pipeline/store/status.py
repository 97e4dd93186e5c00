"""What is stored, analysed, waiting and rejected."""

from collections import defaultdict
from datetime import datetime
from typing import Annotated

from duckdb import DuckDBPyConnection
from pydantic import AfterValidator, BaseModel

from pipeline.formats import one_line
from pipeline.store import queries
from pipeline.store.parser_version import PARSER_VERSION
from pipeline.store.schema import schema_version

MAX_LISTED = 200
_FILE_STATUSES = ("ingested", "duplicate", "rejected", "skipped")
_Line = Annotated[str, AfterValidator(one_line)]


class Rejection(BaseModel):
    path: _Line
    line: int | None
    message: _Line


class RemovedForReason(BaseModel):
    """What the admin took out for one reason."""

    reason: _Line
    matches: int
    table_rows: int


class Failure(BaseModel):
    match_id: str
    plies: int
    message: str


class Status(BaseModel):
    """Counts cover the whole archive, even where the lists are cut short."""

    schema_version: int
    files: dict[str, int]
    """By status: ingested, duplicate, rejected and skipped."""
    matches: int
    unfinished: int
    undated: int
    simulated: int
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
    parts_left_out: int
    """Matches and rows that could not be read, of files whose others were."""
    left_out: list[Rejection]
    removed: int
    """Matches taken out by `pipeline remove`, which no other count includes."""
    removals: list[RemovedForReason]
    outdated_files: int
    """Read by other parsers than this release's."""
    is_forgetting: bool
    """Whether a `forget` was stopped before it had rewritten the database."""


def skipped_files(connection: DuckDBPyConnection) -> list[Rejection]:
    """They are no part of `Status`, which the report draws on: only the admin sees their names."""
    return [Rejection(**record) for record in queries.records(connection, "status/skipped")]


def read_status(connection: DuckDBPyConnection, listed: int | None = MAX_LISTED) -> Status:
    """Count what the archive holds, and list at most `listed` rejections and as many failures."""
    (totals,) = queries.records(connection, "status/totals", parser_version=PARSER_VERSION)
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
            "left_out": queries.records(connection, "status/left_out", most=listed),
            "removals": queries.records(connection, "status/removals"),
        }
    )
