"""What an answer to one player needs from the audit."""

from duckdb import DuckDBPyConnection

from pipeline.settings import Settings
from pipeline.stats.audit.run import audit_up_to
from pipeline.stats.audit.standing_file import Standing, kept_standing

__all__ = ["Standing", "player_standing"]


def player_standing(connection: DuckDBPyConnection, settings: Settings, player: str) -> Standing:
    """The site's verdict and this player's tests. Quick if nothing changed since an audit."""
    if kept := kept_standing(connection, settings, player):
        return kept
    audit = audit_up_to(connection, settings)
    test = next((test for test in audit.players if test.name == player), None)
    return Standing.of_site(audit).with_test(test)
