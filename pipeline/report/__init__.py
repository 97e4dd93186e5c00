"""The published folder: what it gathers, and which of its pages changed."""

from datetime import date

from pipeline.period import resolve_period
from pipeline.report.folder import report_folder
from pipeline.report.gather import read_content, report_settings
from pipeline.report.writer import ReportResult, write
from pipeline.settings import Settings

__all__ = ["ReportResult", "write_report"]


def write_report(
    settings: Settings,
    *,
    since: date | None = None,
    until: date | None = None,
    keep_index: bool = False,
    interim: bool = False,
) -> ReportResult:
    """Write the report that `settings.report` describes. Raises PipelineError.

    `since` and `until` are the first and the last day, and take the place of its period.
    `keep_index` writes the dated files and leaves the live ones. An `interim` report, which another
    is about to follow, is the reverse, and leaves the pages of players and matches as they are.
    """
    period = resolve_period(settings.report.period, since, until)
    settings, erased = report_settings(settings)
    # The lock comes first: a report that had read an older archive would withdraw from the log
    # what a later one had added.
    with report_folder(settings.report.out, settings.db) as folder:
        read = read_content(settings, period, erased, interim=interim)
        return write(settings, folder, *read, keep_index=keep_index, interim=interim)
