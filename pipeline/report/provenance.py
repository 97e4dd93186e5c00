"""Where the data came from, and what it takes to reproduce the report."""

import hashlib
import platform
from importlib.metadata import version
from typing import Any

from duckdb import DuckDBPyConnection

from parsers.rules.met import built_in_tables
from pipeline import __version__
from pipeline.formats import counted
from pipeline.period import Period
from pipeline.privacy import PUBLIC_STATUS, Disclosure
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.status import Status, read_status

_LIBRARIES = ("duckdb", "numpy", "scipy", "pandas", "matplotlib")


class Provenance(Status):
    """The status of the whole archive, as it may be published."""

    matches_in_period: int
    fingerprint: str
    versions: dict[str, str]
    settings: dict[str, str]


def read_provenance(
    connection: DuckDBPyConnection, settings: Settings, period: Period, disclosure: Disclosure
) -> Provenance:
    status = read_status(connection, 0)
    public: dict[str, Any] = {
        key: value if key in PUBLIC_STATUS else [] if isinstance(value, list) else None
        for key, value in status
    }
    public["removals"] = [
        each.model_copy(update={"reason": disclosure.free_text(each.reason)})
        for each in status.removals
    ]
    public["tables"] = sorted(set(map(_table_name, status.tables)))
    return Provenance.model_construct(
        **public,
        matches_in_period=queries.value(connection, "matches/count", **period.days),
        fingerprint=_fingerprint(connection, period),
        versions={"pipeline": __version__, "Python": platform.python_version()}
        | {library: version(library) for library in _LIBRARIES},
        settings=_settings(settings, period),
    )


def _fingerprint(connection: DuckDBPyConnection, period: Period) -> str:
    """Of the dice, plays and dates up to the period's end, and of the tables of results."""
    lines = queries.column(connection, "matches/fingerprint_lines", until=period.until)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _table_name(name: str) -> str:
    return name if name.lower() in map(str.lower, built_in_tables()) else "the site’s own"


def _settings(settings: Settings, period: Period) -> dict[str, str]:
    """Those that change a result. Lists of accounts are given by their size."""
    audit, players, anonymise = settings.audit, settings.players, settings.report.anonymise
    return {
        "report.period": period.name,
        "report.anonymise": str(anonymise).lower(),
        "analysis.met": _table_name(settings.analysis.met),
        "study.resign_chance": f"{settings.study.resign_chance:g}",
        "audit.start": str(audit.start or "not set"),
        "audit.settle_days": str(audit.settle_days),
        "audit.ratings": audit.ratings,
        "audit.group": counted(len(audit.group), "account"),
        "audit.acknowledged": counted(len(audit.acknowledged), "review"),
        "players.aliases": counted(len(players.aliases), "player"),
        "players.shared": counted(len(players.shared), "name"),
    }
