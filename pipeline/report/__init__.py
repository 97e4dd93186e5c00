"""Finished results to charts, pages and replies."""

from datetime import date

from pipeline.content.gather import read_content
from pipeline.period import resolve_period
from pipeline.report.writer import ReportResult, write
from pipeline.settings import Settings

__all__ = ["ReportResult", "write_report"]


def write_report(
    settings: Settings, *, since: date | None = None, until: date | None = None
) -> ReportResult:
    """Write the report that `settings.report` describes. Raises PipelineError.

    `since` and `until` are the first and the last day, and take the place of its period.
    """
    period = resolve_period(settings.report.period, since, until)
    return write(settings, *read_content(settings, period))
