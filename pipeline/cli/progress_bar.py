"""Progress on a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pipeline.progress import Progress, no_progress, upgrade_progress

if TYPE_CHECKING:
    import rich.progress


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Progress]:
    """A bar with the rate and the time left, on a terminal only. It goes when its stage is done.

    It also shows the database's upgrade, should one start meanwhile.
    """
    bar = _Bar()
    progress: Progress = no_progress if quiet or not sys.stderr.isatty() else bar.show
    before = upgrade_progress.set(progress)
    try:
        yield progress
    finally:
        upgrade_progress.reset(before)
        bar.stop()


class _Bar:
    def __init__(self) -> None:
        self._display: rich.progress.Progress | None = None
        self._stage = ""
        self._started = 0.0

    def show(self, stage: str, done: int, total: int) -> None:
        if done >= total or stage != self._stage:
            self.stop()
        if done >= total:
            return
        if self._display is None:
            self._display, self._stage, self._started = _display(), stage, time.monotonic()
            self._display.add_task(stage, total=total, completed=done, rate="")
            self._display.start()
        rate = done / max(time.monotonic() - self._started, 0.1)
        shown = f"{rate:.1f}/s" if rate >= 1 else f"{60 * rate:.1f}/min"
        self._display.update(self._display.task_ids[0], completed=done, rate=shown)

    def stop(self) -> None:
        if self._display is not None:
            self._display.stop()
            self._display = None


def _display() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        "{task.fields[rate]}",
        progress.TimeRemainingColumn(),
        "left",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        refresh_per_second=4,
        speed_estimate_period=300,
    )
