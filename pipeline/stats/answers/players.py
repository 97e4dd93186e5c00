"""Players' results and PR, and the report's table of them."""

from duckdb import DuckDBPyConnection
from pydantic import computed_field

from pipeline.period import Period
from pipeline.result import Result
from pipeline.stats.answers.causes import Causes, read_causes
from pipeline.stats.answers.chosen import choose
from pipeline.stats.answers.figure import Figure
from pipeline.stats.answers.ledger import Ledger, LedgerLine
from pipeline.stats.answers.own_dice import OwnDice, own_dice
from pipeline.stats.answers.sides import players_chief_figures
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.results import Audit
from pipeline.store import queries


class Summary(Result):
    """One player in some matches. PR is over all analysed decisions, at the depths in `plies`."""

    name: str
    is_shared: bool
    matches: int
    won: int
    lost: int
    sessions: int
    """Those of `matches` that were money play, where games are won and not the session."""
    money_games_won: int
    money_games_lost: int
    pr: float | None
    decisions: int
    plies: list[int]
    engines: list[str]
    """The versions behind PR. Two give different figures for the same play."""


def summarise(connection: DuckDBPyConnection) -> list[Summary]:
    """The chosen players in the chosen matches, the most active first."""
    return [Summary(**row) for row in queries.records(connection, "players/summaries")]


class PlayerRow(Result):
    """A summary as the report gives it, with the least and the greatest depth."""

    name: str
    matches: int
    won: int
    sessions: int
    money_games_won: int
    pr: float | None
    plies: tuple[int, int] | None
    engines: list[str]
    doubles: Figure
    entries: Figure
    shots: Figure
    ledger: LedgerLine | None
    wins: Causes | None
    points: Causes | None
    dice: PlayerTest | None

    @computed_field
    @property
    def own_dice(self) -> OwnDice:
        return own_dice(self.dice)


def read_players(
    connection: DuckDBPyConnection, period: Period, audit: Audit, ledger: Ledger
) -> list[PlayerRow]:
    """The period's players, the most active first. No shared names."""
    choose(connection, period)
    figures, causes = players_chief_figures(connection), read_causes(connection)
    tests = {test.name: test for test in audit.players}
    lines = {line.player: line for line in ledger.players}
    return [
        PlayerRow(
            name=each.name,
            matches=each.matches,
            won=each.won,
            sessions=each.sessions,
            money_games_won=each.money_games_won,
            pr=each.pr,
            engines=each.engines,
            **figures[each.name],
            plies=(each.plies[0], each.plies[-1]) if each.plies else None,
            ledger=lines.get(each.name),
            wins=causes.get((each.name, False)),
            points=causes.get((each.name, True)),
            dice=tests.get(each.name),
        )
        for each in summarise(connection)
        if not each.is_shared
    ]
