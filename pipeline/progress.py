"""What long jobs share: how they report progress, and the time and cores that they may take."""

import os
from collections.abc import Callable
from contextvars import ContextVar

import pytimeparse

from pipeline.errors import SettingsError

Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the number of items done, and their total."""


def no_progress(stage: str, done: int, total: int) -> None:
    """Report to nobody."""


upgrade_progress: ContextVar[Progress] = ContextVar("upgrade_progress", default=no_progress)
"""Who hears of a database's upgrade, which any command may start by opening it."""


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parse_budget(text: str) -> float:
    """Seconds from a duration with units. Raises SettingsError.

    >>> parse_budget("1h30m")
    5400.0
    """
    seconds = pytimeparse.parse(text)
    if seconds is None or seconds < 0 or ":" in text:  # 1:30 could be hours or minutes.
        raise SettingsError(f"the budget {text!r} is not a duration such as 2h, 90m or 1h30m")
    return float(seconds)


on_stop: set[Callable[[], None]] = set()
"""What a signal must interrupt: work that does not return to Python for a long time."""
