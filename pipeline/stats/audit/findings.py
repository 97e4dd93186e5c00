"""The order in which findings are told: the gravest first, and of those the likeliest cause."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from pipeline.seeds.verification import SeedFault
from pipeline.stats.audit.evidence import Evidence
from pipeline.stats.audit.results import Finding
from pipeline.stats.audit.verdict import GRAVEST_FIRST
from pipeline.store import queries

_HABITS_OF_A_LOG = ("stock rolls", "unknown rolls", "short games")
"""Reasons that are known to be in the log, and without which an alarm does not stand."""


def in_order(
    connection: DuckDBPyConnection, findings: Sequence[Finding], matches: int
) -> list[Finding]:
    """Each alarm also notes a player who is in most of the matches. Call `set_scope` first."""
    ordered = sorted(findings, key=lambda each: (GRAVEST_FIRST.index(each.status), _place(each)))
    if not ordered:
        return []
    most = max(queries.column(connection, "audit/player_sizes"), default=0)
    share = {"one_players_share": min(most / matches, 1) if 2 * most > matches else None}
    return [
        each.model_copy(update=share) if isinstance(each.subject, Evidence) else each
        for each in ordered
    ]


def _place(finding: Finding) -> int:
    """A failed seed, an alarm with a known cause, the log's other faults, and the other alarms."""
    found = finding.subject
    if not isinstance(found, Evidence):
        return 0 if isinstance(found, SeedFault) else 2
    is_of_a_habit = found.why is not None and found.why.code in _HABITS_OF_A_LOG
    return 1 if is_of_a_habit and not finding.explained_by else 3
