"""What the long jobs say: a line for each stage, and what needs a person."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pipeline.words.formats import counted

if TYPE_CHECKING:
    from pipeline.engine.analysis import AnalysisResult
    from pipeline.ingest import IngestResult

_MAX_MESSAGES = 20


def _some(messages: Sequence[str], rest: str) -> Iterator[str]:
    yield from messages[:_MAX_MESSAGES]
    if len(messages) > _MAX_MESSAGES:
        yield f"… and {len(messages) - _MAX_MESSAGES:,} more: {rest}"


def ingest_warnings(result: IngestResult) -> Iterator[str]:
    rejections = [f"{str(item).rstrip('.')}. The file was left out." for item in result.rejections]
    yield from _some(rejections, "`pipeline status --all` lists them.")
    yield from _some(
        [f"warning: {item}" for item in result.other_table], "see the view `warnings`."
    )


def ingest_summary(result: IngestResult) -> Iterator[str]:
    kinds = ("ingested", "duplicate", "rejected", "skipped", "unchanged")
    files = [f"{getattr(result, kind):,} {kind}" for kind in kinds if getattr(result, kind)]
    still = f" ({result.still_rejected:,} still rejected)" if result.still_rejected else ""
    yield f"Files: {', '.join(files) or 'none found'}{still}."
    stored = [counted(result.matches_added, "new match")]
    if result.matches_updated:
        stored.append(f"{result.matches_updated:,} improved")
    if result.result_rows:
        stored.append(counted(result.result_rows, "result row"))
    if result.warnings:
        stored.append(f"{counted(result.warnings, 'warning')} (see `pipeline status`)")
    yield f"Stored: {', '.join(stored)}."


def analysis_warnings(result: AnalysisResult) -> Iterator[str]:
    failures = [
        f"match {failure.match_id} failed at {failure.plies}-ply: {failure.message}. "
        "`pipeline analyse --retry-failed` tries it again."
        for failure in result.failures
    ]
    yield from _some(failures, "`pipeline status --all` lists them.")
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
        (len(result.failures), "failed"),
        (result.waiting, "waiting"),
        (result.shallow, f"still to deepen to {result.plies}-ply"),
    ):
        if number:
            parts.append(f"{number:,} {what}")
    stopped = " The budget ran out; the next run goes on from here." if result.out_of_time else ""
    yield f"Analysis: {', '.join(parts) or 'no match lacks PR or luck'}.{stopped}"
