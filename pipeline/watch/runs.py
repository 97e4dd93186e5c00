"""The record of the last runs, and the reminders that follow from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from itertools import groupby, pairwise
from typing import Literal

from pydantic import Field

from pipeline.engine.analysis import AnalysisResult
from pipeline.settings import Settings
from pipeline.stats.answers.pace import Pace, read_pace
from pipeline.store.connection import reading
from pipeline.watch.kept import Kept

_RUNS_KEPT = 14
_RISES = 3
_DAYS_BETWEEN_REMINDERS = 7


class Runs(Kept):
    suffix = ".runs"

    last_good: datetime | None = None
    has_failed: bool = False
    """Whether the last one did."""
    waiting: list[int] = Field(default_factory=list)
    shallow: list[int] = Field(default_factory=list)
    """These two are as in `AnalysisResult`, after each of the last runs."""
    reminded: dict[Literal["stopped", "behind"], date] = Field(default_factory=dict)


@dataclass(frozen=True)
class Behind:
    """The matches that waited before the analysis began to lose ground, and now."""

    before: int
    now: int
    is_deepening: bool


@dataclass(frozen=True)
class Reminders:
    """What is wrong, unless the admin was told of it within the week."""

    stopped: Pace | None = None
    behind: Behind | None = None


def falling_behind(runs: Runs) -> Behind | None:
    """Whether a backlog's last changes were all rises. A night without new matches is no change."""
    for backlog, is_deepening in ((runs.waiting, False), (runs.shallow, True)):
        sizes = [size for size, _ in groupby(backlog)][-_RISES - 1 :]
        if len(sizes) > _RISES and all(before < after for before, after in pairwise(sizes)):
            return Behind(sizes[0], sizes[-1], is_deepening)
    return None


def note_good_run(settings: Settings, analysis: AnalysisResult, now: datetime) -> Reminders:
    runs, today = Runs.load(settings), now.date()
    runs.last_good, runs.has_failed = now, False
    runs.waiting = [*runs.waiting, analysis.waiting][-_RUNS_KEPT:]
    runs.shallow = [*runs.shallow, analysis.shallow][-_RUNS_KEPT:]
    with reading(settings) as connection:
        pace = read_pace(connection, settings, today)
    behind = None if analysis.problem else falling_behind(runs)

    def is_due(kind: Literal["stopped", "behind"], is_wrong: bool) -> bool:
        last = runs.reminded.pop(kind, None)
        if not is_wrong:
            return False
        is_recent = last is not None and 0 <= (today - last).days < _DAYS_BETWEEN_REMINDERS
        runs.reminded[kind] = last if last and is_recent else today
        return not is_recent

    reminders = Reminders(
        stopped=pace if is_due("stopped", pace.has_stopped or not pace.newest) else None,
        behind=behind if is_due("behind", behind is not None) else None,
    )
    runs.save(settings)
    return reminders


@contextmanager
def noting_failure(settings: Settings) -> Iterator[None]:
    try:
        yield
    except Exception:
        if settings.db.exists():
            Runs.load(settings).model_copy(update={"has_failed": True}).save(settings)
        raise
