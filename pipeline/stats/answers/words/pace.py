"""What a reader is told when new matches have stopped coming."""

from pipeline.formats import counted, long_date
from pipeline.stats.answers.pace import Pace


def old_matches(pace: Pace) -> str:
    """Empty while they come as usual."""
    if not (pace.has_stopped and pace.newest and pace.days_since):
        return ""
    return (
        f"The newest match is from {long_date(pace.newest)}, {counted(pace.days_since, 'day')} "
        "before this report, which says nothing about the dice since."
    )
