"""The archive's matches, to find one by who played it and when."""

from collections.abc import Iterator
from datetime import datetime

from duckdb import DuckDBPyConnection

from parsers.rules.model import MatchEnding
from pipeline.period import Period
from pipeline.result import Result
from pipeline.settings import Settings
from pipeline.stats.answers.player import resolve_player
from pipeline.store import queries

_AT_ONCE = 10_000


class ListedMatch(Result):
    """`players` and `score` are in seat order."""

    match_id: str
    site_match_id: str | None
    started_at: datetime | None
    match_length: int
    ending: MatchEnding
    is_simulated: bool
    players: tuple[str, str]
    score: tuple[int, int]
    winner: str | None


def list_matches(
    connection: DuckDBPyConnection,
    settings: Settings,
    period: Period,
    player: str | None = None,
    opponent: str | None = None,
) -> Iterator[ListedMatch]:
    """Newest first. Raises PipelineError for an unknown name."""
    player, opponent = (
        None if name is None else resolve_player(connection, settings, name)
        for name in (player, opponent)
    )
    cursor = queries.run(connection, "matches/listed", player=player, other=opponent, **period.days)
    while rows := cursor.fetchmany(_AT_ONCE):
        for row in rows:
            yield ListedMatch(**dict(zip(ListedMatch.model_fields, row, strict=True)))
