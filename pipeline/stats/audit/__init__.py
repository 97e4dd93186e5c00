"""The dice audit: a verdict that stays valid however often it is asked for."""

from duckdb import DuckDBPyConnection

from pipeline.settings import Settings
from pipeline.stats.audit.run import audit_up_to
from pipeline.stats.audit.words.worded import WordedAudit


def run_audit(connection: DuckDBPyConnection, settings: Settings) -> WordedAudit:
    """Audit all matches."""
    return WordedAudit.of(audit_up_to(connection, settings))
