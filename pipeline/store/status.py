"""What is stored, analysed, waiting and rejected."""

from datetime import datetime

from duckdb import DuckDBPyConnection
from pydantic import BaseModel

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
    limit = "" if listed is None else f"limit {int(listed)}"

    def records(sql: str) -> list[dict[str, object]]:
        relation = connection.sql(sql)
        return [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]

    def counts(column: str, table: str) -> dict[object, int]:
        sql = f"select {column}, count(*) from {table} where {column} is not null"
        return dict(connection.sql(f"{sql} group by all order by all").fetchall())

    (totals,) = records(
        """select count(*) as matches,
                  count(*) filter (ending = 'unfinished') as unfinished,
                  count(*) filter (started_at is null) as undated,
                  coalesce(sum(games), 0) as games,
                  coalesce(sum(rolls), 0) as rolls,
                  min(started_at) as first_match,
                  max(started_at) as last_match,
                  count(*) filter (analysis = 'analysed') as analysed,
                  count(*) filter (analysis = 'waiting') as waiting,
                  count(*) filter (analysis = 'failed') as failed,
                  (select count(*) from turns where phase is null and kind = 'roll')
                      as rolls_without_board,
                  (select count(distinct player) from seated_players) as players,
                  (select count(*) from result_rows) as result_rows,
                  (select count(distinct match_key) from stored_warnings) as matches_with_warnings
           from matches"""
    )
    return Status.model_validate(
        {
            **totals,
            "schema_version": schema_version(),
            "files": dict.fromkeys(_FILE_STATUSES, 0) | counts("status", "files"),
            "plies": counts("plies", "match_analysis"),
            "engines": list(counts("engine", "stored_games")),
            "tables": list(counts("met", "stored_matches")),
            "warnings": counts("code", "stored_warnings"),
            "rejections": records(
                f"""select path, line, message from files where status = 'rejected'
                    order by path {limit}"""
            ),
            "failures": records(
                f"""select match_id, plies, message
                    from analysis_failures join stored_matches using (match_key)
                    order by all {limit}"""
            ),
        }
    )
