"""What became of the games in which a side was 75% or better. Errors count here, as dice do."""

from collections import defaultdict

from duckdb import DuckDBPyConnection
from pydantic import Field

from pipeline.result import Result
from pipeline.stats.answers.figure import Figure
from pipeline.store import queries


class Leads(Result):
    """A figure's `chances` are the games, of which `observed` were won and `expected` were due."""

    own: Figure | None = None
    opponents: Figure | None = None
    site_rate: float | None = Field(default=None, exclude=True)
    """The `lead_rate`, by which `expected` was multiplied. None while few matches are analysed."""


def lead_rate(connection: DuckDBPyConnection) -> float | None:
    """The archive's leads that were won, for each that the engine's chances made due.

    Those chances are estimates: with fair dice, bots at 0-ply win 96 for every 100. Taken as exact,
    they would tell every busy player that they lose too many leads.
    """
    rate: float | None = queries.value(connection, "players/site_leads")
    return rate


def read_leads(connection: DuckDBPyConnection, site_rate: float | None) -> dict[str, Leads]:
    """Of the chosen players."""
    sides: dict[str, dict[str, Figure]] = defaultdict(dict)
    for player, is_own, games, won, due in queries.rows(connection, "players/leads"):
        figure = Figure.of_count(won, games, min(max(due * (site_rate or 1), 0), games))
        sides[player]["own" if is_own else "opponents"] = figure
    leads = {player: Leads(**found, site_rate=site_rate) for player, found in sides.items()}
    return defaultdict(Leads, leads)
