"""Games that open with a double, which a true opening roll never is."""

from datetime import date

from pipeline.settings import AuditSettings
from pipeline.stats.audit.replays import acknowledgement
from pipeline.stats.audit.results import DoubledOpenings, Finding
from pipeline.stats.audit.sums import UNDATED, Sums

NAME = "opening-doubles"
_FEWEST, _LEAST_SHARE = 5, 0.01
"""Less is taken for slips of the pen."""


def doubled_openings(sums: Sums) -> DoubledOpenings:
    counts = sums.counts
    is_written = counts["is_opening"] & (counts["roll"] > 0)
    is_doubled = is_written & (counts["roll"] % 11 == 0)
    days = counts["day"][is_doubled & (counts["day"] != UNDATED)]
    return DoubledOpenings(
        doubled=int(counts["rolls"][is_doubled].sum()),
        games=int(counts["rolls"][is_written].sum()),
        days=(date.fromordinal(days.min()), date.fromordinal(days.max())) if len(days) else None,
    )


def openings_finding(found: DoubledOpenings, settings: AuditSettings) -> Finding | None:
    """A finding for review, if there are enough of them."""
    if found.doubled < _FEWEST or found.doubled <= _LEAST_SHARE * found.games:
        return None
    reason = acknowledgement(settings.acknowledged, [NAME], found.days[1] if found.days else None)
    return Finding(
        name=NAME, status="acknowledged" if reason else "review", subject=found, reason=reason
    )
