"""What the long jobs say: a line for each stage, and what needs a person."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pipeline.words.formats import counted

if TYPE_CHECKING:
    from pipeline.engine.analysis import AnalysisResult

_MAX_MESSAGES = 20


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
        (len(result.failures), "failed"),
        (result.waiting, "waiting"),
        (result.shallow, f"still to deepen to {result.plies}-ply"),
    ):
        if number:
            parts.append(f"{number:,} {what}")
    stopped = " The budget ran out; the next run goes on from here." if result.out_of_time else ""
    yield f"Analysis: {', '.join(parts) or 'no match lacks PR or luck'}.{stopped}"
