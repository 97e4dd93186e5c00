"""What the long jobs say: a line for each stage, and what needs a person."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pipeline.words.formats import counted

if TYPE_CHECKING:
    from pipeline.engine.analysis import AnalysisResult
    from pipeline.report import ReportResult
    from pipeline.store.backup import Backup

_MAX_MESSAGES = 20
_NEED_A_PERSON = ("problem", "review")

FIRST_REPORT = "The analysis will take a while. The report is then written again, with PR and luck."


def some(messages: Sequence[str], rest: str) -> Iterator[str]:
    yield from messages[:_MAX_MESSAGES]
    if len(messages) > _MAX_MESSAGES:
        yield f"… and {len(messages) - _MAX_MESSAGES:,} more: {rest}"


def analysis_warnings(result: AnalysisResult) -> Iterator[str]:
    failures = [
        f"match {failure.match_id} failed at {failure.plies}-ply: {failure.message}. "
        "`pipeline analyse --retry-failed` tries it again."
        for failure in result.failures
    ]
    yield from some(failures, "`pipeline status --all` lists them.")
    if result.problem:
        if result.waiting:
            cost = f"PR or luck is missing for {counted(result.waiting, 'match')}"
        else:
            cost = "nothing is deepened, and the luck of hidden rolls is unknown"
        yield f"warning: {result.problem.rstrip('.')}. Until then, {cost}."


def analysis_summary(result: AnalysisResult) -> Iterator[str]:
    parts = [f"{counted(result.analysed, 'match')} analysed at 0-ply"] if result.analysed else []
    for number, what in (
        (result.deepened, f"deepened to {result.plies}-ply"),
        (result.redone, "redone with the installed GNU Backgammon"),
        (len(result.failures), "failed"),
        (result.waiting, "waiting"),
        (result.shallow, f"still to deepen to {result.plies}-ply"),
    ):
        if number:
            parts.append(f"{number:,} {what}")
    earlier = result.failed - sum(not failure.plies for failure in result.failures)
    if earlier > 0:
        parts.append(f"{earlier:,} failed earlier (`--retry-failed` tries again)")
    stopped = " The budget ran out; the next run goes on from here." if result.out_of_time else ""
    yield f"Analysis: {', '.join(parts) or 'no match lacks PR or luck'}.{stopped}"
    if len(result.engines) > 1:
        mix = ", ".join(f"{name} for {counted(n, 'match')}" for name, n in result.engines.items())
        yield (
            f"Versions are mixed, and their PRs can differ by several per cent: {mix}. "
            "`pipeline analyse --redo-older` redoes those older than the installed one."
        )


def needs_a_person(report: ReportResult) -> bool:
    """Whether the verdict is, or was until this report, one that cron must mail."""
    return report.verdict in _NEED_A_PERSON or report.previous_verdict in _NEED_A_PERSON


def verdict_lines(report: ReportResult) -> Iterator[str]:
    """The strongest finding, the verdict, any change in it, and where the page is."""
    if report.finding and report.verdict in _NEED_A_PERSON:
        yield report.finding
    yield f"Verdict: {report.headline}"
    if report.previous_verdict not in (None, report.verdict):
        yield f"The verdict has changed from `{report.previous_verdict}` to `{report.verdict}`."
    yield f"Report: {report.index.absolute()}"
    if report.finding and report.verdict in _NEED_A_PERSON:
        yield "`pipeline incident` tells when it began and whom it affected."


def backup_summary(backup: Backup) -> str:
    size = f"{counted(backup.matches, 'match')}, {backup.bytes / 1e6:,.1f} MB"
    return f"Backup: {backup.file} ({size}), read back in full."
