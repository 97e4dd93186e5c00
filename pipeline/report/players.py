"""The table of players: PR and results, joined with the ledger and each player's dice test."""

from duckdb import DuckDBPyConnection
from pydantic import BaseModel

from pipeline.report.periods import Period
from pipeline.stats.audit import Audit
from pipeline.stats.audit.results import PlayerTest
from pipeline.stats.ledger import Ledger, LedgerLine


class PlayerRow(BaseModel):
    """One player in the period. PR is over all analysed decisions, at the depths in `plies`."""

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
    """Most matches first, in an order that owes nothing to the names. No shared names."""
    rows = connection.execute(
        """
        select player, count(*) as matches, count(*) filter (winner = seat),
               500 * sum(error_emg) / nullif(sum(decisions), 0),
               min(plies) filter (decisions > 0), max(plies) filter (decisions > 0)
        from stored_matches
        join seated_players using (match_key)
        join player_totals using (match_key, seat)
        where not is_shared
          and ($since::date is null or started_at::date >= $since::date)
          and ($until::date is null or started_at::date <= $until::date)
        group by player
        order by matches desc, min(fingerprint || match_id || seat)
        """,
        {"since": period.since, "until": period.until},
    ).fetchall()
    tests = {test.name: test for test in audit.players}
    lines = {line.player: line for line in ledger.players}
    return [
        PlayerRow(
            name=name,
            matches=matches,
            won=won,
            pr=pr,
            plies=None if least is None else (least, most),
            ledger=lines.get(name),
            dice=tests.get(name),
        )
        for name, matches, won, pr, least, most in rows
    ]
