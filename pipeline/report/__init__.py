"""Results to charts and pages.

>>> write_report(load_settings()).index
PosixPath('reports/index.html')
"""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipeline.settings import Settings

__all__ = ["ReportResult", "write_report"]


@dataclass(frozen=True)
class ReportResult:
    """What a run wrote. `report` is the dated copy of `index`, and `files` lists all."""

    index: Path
    report: Path
    files: list[Path]
    period: str
    verdict: str
    headline: str
    warnings: list[str]


def write_report(
    settings: "Settings", *, since: date | None = None, until: date | None = None
) -> ReportResult:
    """Write the report that `settings.report` describes. Raises PipelineError.

    `since` and `until` are the first and the last day, and take the place of its period.
    """
    from pipeline.report.periods import resolve_period
    from pipeline.report.writer import write

    return write(settings, resolve_period(settings.report.period, since, until))
