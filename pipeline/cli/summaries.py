"""What the long jobs print: progress on a terminal, a line per stage, and what needs a person."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pipeline.cli.common import say, warn
from pipeline.plurals import counted
from pipeline.progress import Progress, no_progress

if TYPE_CHECKING:
    from pipeline.engine.analysis import AnalysisResult
    from pipeline.ingest import IngestResult

_MAX_MESSAGES = 20


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Progress]:
    """A bar with the rate and the time left, on a terminal only. It goes when its stage is done."""
    if quiet or not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress as rich
    from rich.console import Console

    bars = rich.Progress(
        "{task.description}",
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        "{task.fields[rate]}",
        rich.TimeRemainingColumn(),
        "left",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        refresh_per_second=4,
        speed_estimate_period=300,
    )
    started: dict[str, float] = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in started:
            started[stage] = time.monotonic()
            for task in bars.task_ids:
                bars.remove_task(task)
            bars.add_task(stage, total=total, rate="")
            bars.start()
        rate = done / max(time.monotonic() - started[stage], 0.1)
        shown = f"{rate:.1f}/s" if rate >= 1 else f"{60 * rate:.1f}/min"
        bars.update(bars.task_ids[0], completed=done, rate=shown)
        if done >= total:
            bars.stop()

    try:
        yield show
    finally:
        bars.stop()


def _warn_some(messages: Sequence[str], rest: str) -> None:
    for message in messages[:_MAX_MESSAGES]:
        warn(message)
    if len(messages) > _MAX_MESSAGES:
        warn(f"… and {len(messages) - _MAX_MESSAGES:,} more: {rest}")


def tell_ingest(result: "IngestResult", summary: bool) -> None:
    rejections = [f"{str(item).rstrip('.')}. The file was left out." for item in result.rejections]
    _warn_some(rejections, "`pipeline status --all` lists them.")
    _warn_some([f"warning: {item}" for item in result.other_table], "see the view `warnings`.")
    if not summary:
        return
    kinds = ("ingested", "duplicate", "rejected", "skipped", "unchanged")
    files = [f"{getattr(result, kind):,} {kind}" for kind in kinds if getattr(result, kind)]
    still = f" ({result.still_rejected:,} still rejected)" if result.still_rejected else ""
    say(f"Files: {', '.join(files) or 'none found'}{still}.")
    stored = [counted(result.matches_added, "new match")]
    if result.matches_updated:
        stored.append(f"{result.matches_updated:,} improved")
    if result.result_rows:
        stored.append(counted(result.result_rows, "result row"))
    if result.warnings:
        stored.append(f"{counted(result.warnings, 'warning')} (see `pipeline status`)")
    say(f"Stored: {', '.join(stored)}.")


def tell_analysis(result: "AnalysisResult", summary: bool) -> None:
    failures = [
        f"match {failure.match_id} failed at {failure.plies}-ply: {failure.message}. "
        "`pipeline analyse --retry-failed` tries it again."
        for failure in result.failures
    ]
    _warn_some(failures, "`pipeline status --all` lists them.")
    if result.problem:
        if result.waiting:
            cost = f"PR or luck is missing for {counted(result.waiting, 'match')}"
        else:
            cost = "nothing is deepened, and the luck of hidden rolls is unknown"
        warn(f"warning: {result.problem.rstrip('.')}. Until then, {cost}.")
    if not summary:
        return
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
    say(f"Analysis: {', '.join(parts) or 'no match lacks PR or luck'}.{stopped}")
