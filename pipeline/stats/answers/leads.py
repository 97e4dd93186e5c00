"""What became of the games in which a side was 75% or better. Errors count here, as dice do."""

from collections import defaultdict

from duckdb import DuckDBPyConnection

from pipeline.result import Result
from pipeline.stats.answers.figure import Figure
from pipeline.store import queries


class Leads(Result):
    """A figure's `chances` are the games, of which `observed` were won and `expected` were due."""

    own: Figure | None = None
    opponents: Figure | None = None


def read_leads(connection: DuckDBPyConnection) -> dict[str, Leads]:
    """Of the chosen players."""
    sides: dict[str, dict[str, Figure]] = defaultdict(dict)
    for player, is_own, games, won, due in queries.rows(connection, "players/leads"):
        figure = Figure.of_count(won, games, min(max(due, 0), games))
        sides[player]["own" if is_own else "opponents"] = figure
    return defaultdict(Leads, {player: Leads(**found) for player, found in sides.items()})
