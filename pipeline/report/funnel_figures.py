"""Every player's doubles, entries and shots, on the days that the funnels may show."""

from dataclasses import replace
from datetime import date

from duckdb import DuckDBPyConnection

from pipeline.formats import dates, long_date
from pipeline.period import ALL_TIME, Period
from pipeline.render.charts.funnels import FUNNELS
from pipeline.result import Result
from pipeline.stats.answers.chosen import choose
from pipeline.stats.answers.figure import Figure
from pipeline.stats.answers.players import PlayerRow
from pipeline.stats.answers.sides import players_chief_figures


class FunnelFigures(Result):
    when: str
    """To follow a funnel's title. Empty for the whole archive."""
    by_question: dict[str, list[Figure]]


def read_funnel_figures(
    connection: DuckDBPyConnection, period: Period, start: date | None, players: list[PlayerRow]
) -> FunnelFigures:
    """The period's, but none from before the audit's `start`: they stand under its answers."""
    when = "" if period == ALL_TIME else f"in {period.label}"
    rows = [dict(row) for row in players]
    if start and start > (period.since or date.min):
        when = f"from {dates(start, period.until) if period.until else long_date(start)}"
        choose(connection, replace(period, since=start))
        found = players_chief_figures(connection)
        rows = [found[row.name] for row in players]
    figures = {question: [row[name] for row in rows] for question, (name, *_) in FUNNELS.items()}
    return FunnelFigures(when=when, by_question=figures)
