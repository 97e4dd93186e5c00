"""The published folder: what it gathers, and which of its pages changed."""

from datetime import date

from pipeline.ingest.restored import repeat_decisions
from pipeline.period import resolve_period
from pipeline.report.folder import report_folder
from pipeline.report.gather import read_content, report_settings
from pipeline.report.owner import check_owner
from pipeline.report.writer import ReportResult, write
from pipeline.settings import Settings
from pipeline.store.connection import require_database

__all__ = ["ReportResult", "write_report"]


def write_report(
    settings: Settings,
    *,
    since: date | None = None,
    until: date | None = None,
    keep_index: bool = False,
    interim: bool = False,
    start_afresh: bool = False,
) -> ReportResult:
    """Write the report that `settings.report` describes. Raises PipelineError.

    `since` and `until` are the first and the last day, and take the place of its period.
    `keep_index` writes the dated files and leaves the live ones. An `interim` report, which another
    is about to follow, is the reverse, and leaves the pages of players and matches as they are.
    Only with `start_afresh` does it replace the report of another archive.
    """
    period = resolve_period(settings.report.period, since, until)
    if not start_afresh:
        check_owner(settings)
    require_database(settings.db)
    repeat_decisions(settings)
    # The lock comes first: a report that had read an older archive would withdraw from the log
    # what a later one had added, and publish a name that was erased since.
    with report_folder(settings.report.out, settings.db) as folder:
        settings, disclosure = report_settings(settings)
        read = read_content(settings, period, disclosure, interim=interim)
        live = folder.live()
        # A live page that is missing, another archive's or too revealing cannot be kept.
        can_stay = live and not start_afresh and live.anonymised >= settings.report.anonymise
        keep_index = keep_index and bool(can_stay)
        return write(settings, folder, disclosure, *read, keep_index=keep_index, interim=interim)
