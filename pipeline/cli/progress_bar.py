"""Progress on a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.progress import Progress, no_progress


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
