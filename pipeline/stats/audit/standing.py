"""What an answer to one player needs from the audit."""

from duckdb import DuckDBPyConnection

from pipeline.settings import Settings
from pipeline.stats import Result
from pipeline.stats.audit.results import PlayerTest, Verdict
from pipeline.stats.audit.run import run_audit


class Standing(Result):
    verdict: Verdict
    has_faults: bool
    """Whether any test has ever alarmed."""
    test: PlayerTest | None


def player_standing(connection: DuckDBPyConnection, settings: Settings, player: str) -> Standing:
    """The site's verdict and this player's tests."""
    audit = run_audit(connection, settings)
    test = next((test for test in audit.players if test.name == player), None)
    return Standing(verdict=audit.verdict, has_faults=bool(audit.findings), test=test)
