"""What long jobs share: how they report progress, and the time and cores that they may take."""

import os
import re
from collections.abc import Callable

from pipeline.errors import SettingsError

Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the number of items done, and their total."""

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_PART = r"(\d{1,9}(?:\.\d+)?)\s*(d|h|m|s)(?:ays?|ours?|rs?|in(?:ute)?s?|ec(?:ond)?s?)?\s*"


def no_progress(stage: str, done: int, total: int) -> None:
    """Report to nobody."""


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parse_budget(text: str) -> float:
    """Seconds from a duration with units. Raises SettingsError.

    >>> parse_budget("1h30m")
    5400.0
    """
    plain = text.strip().lower()
    if not re.fullmatch(f"(?:{_PART})+", plain, re.ASCII):
        raise SettingsError(f"the budget {text!r} is not a duration such as 2h, 90m or 1h30m")
    return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_PART, plain))
