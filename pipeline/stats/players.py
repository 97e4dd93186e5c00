"""Players' results and PR, and the report's table of them."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from pipeline.period import Period
from pipeline.stats import Result
from pipeline.stats.audit import Audit
from pipeline.stats.audit.results import PlayerTest
from pipeline.stats.ledger import Ledger, LedgerLine
from pipeline.store import queries
from pipeline.store.variables import set_variables


class Summary(Result):
    """One player in some matches. PR is over all analysed decisions, at the depths in `plies`."""

    name: str
    is_shared: bool
    matches: int
    won: int
    lost: int
    pr: float | None
    decisions: int
    plies: list[int]


def summarise(connection: DuckDBPyConnection, match_keys: Collection[int]) -> list[Summary]:
    """Everyone who played in these matches, the most active first."""
    set_variables(connection, chosen_matches=match_keys)
    return [Summary(**row) for row in queries.records(connection, "players/summaries")]


class PlayerRow(Result):
    """A summary as the report gives it, with the least and the greatest depth."""

    name: str
    matches: int
    won: int
    pr: float | None
    plies: tuple[int, int] | None
    ledger: LedgerLine | None
    dice: PlayerTest | None


def read_players(
    connection: DuckDBPyConnection, period: Period, audit: Audit, ledger: Ledger
) -> list[PlayerRow]:
    """The period's players, the most active first. No shared names."""
    keys = queries.column(connection, "matches/keys_in_period", **period.days)
    tests = {test.name: test for test in audit.players}
    lines = {line.player: line for line in ledger.players}
    return [
        PlayerRow(
            name=each.name,
            matches=each.matches,
            won=each.won,
            pr=each.pr,
            plies=(each.plies[0], each.plies[-1]) if each.plies else None,
            ledger=lines.get(each.name),
            dice=tests.get(each.name),
        )
        for each in summarise(connection, keys)
        if not each.is_shared
    ]
