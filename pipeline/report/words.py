"""What the admin is told of a report."""

from collections.abc import Iterator

from pipeline.report.writer import ReportResult

FIRST_REPORT = "The analysis will take a while. The report is then written again, with PR and luck."
_NEED_A_PERSON = ("problem", "review")


def needs_a_person(report: ReportResult) -> bool:
    """Whether the verdict is, or was until this report, one that cron must mail."""
    return report.verdict in _NEED_A_PERSON or report.previous_verdict in _NEED_A_PERSON


def verdict_lines(report: ReportResult) -> Iterator[str]:
    """The strongest finding, the verdict, any change in it, and where the page is."""
    if report.finding and report.verdict in _NEED_A_PERSON:
        yield report.finding
    yield f"Verdict: {report.headline}"
    yield report.meaning
    if report.previous_verdict not in (None, report.verdict):
        yield f"The verdict has changed from `{report.previous_verdict}` to `{report.verdict}`."
    yield f"Report: {report.index.absolute()}"
    if report.finding and report.verdict in _NEED_A_PERSON:
        yield "`pipeline incident` tells when it began and whom it affected."
