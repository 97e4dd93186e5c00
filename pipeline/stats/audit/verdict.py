"""The error budget, 1% over the archive's life, and the verdict that it allows."""

import math
from collections.abc import Iterable

from pipeline.stats.audit.evidence import Status
from pipeline.stats.audit.outcomes import MARGIN
from pipeline.stats.audit.results import Verdict

SITE_SLOTS = 60
"""The most site tests that there can ever be. They share 0.5% of the budget."""

SITE_THRESHOLD = 200 * SITE_SLOTS

GRAVEST_FIRST: tuple[Status, ...] = (
    "problem",
    "review",
    "acknowledged",
    "explained",
    "ok",
    "not run",
)


def player_threshold(number: int) -> float:
    """The reciprocals add up to 0.4%, however many players come."""
    return (999 + number) * (1000 + number) / 4


def opponents_threshold(number: int) -> float:
    """For a player's second test. The reciprocals add up to 0.09%."""
    return (999 + number) * (1000 + number) / 0.9


def judge(
    threshold: float, *, raw: float, padded: float, convicting: float, peak: float = -math.inf
) -> Status:
    """One test's status from its log e-values.

    `padded` counts the hidden rolls against the bets as far as it can. `convicting` does too, and
    leaves out whatever could not be padded or is incomplete. Late matches reorder the days, so the
    `peak` of `padded` can ask for a review but cannot convict.
    """
    line = math.log(threshold)
    if min(convicting, padded) >= line:
        return "problem"
    if max(padded, peak) >= line:
        return "review"
    return "explained" if raw >= line else "ok"


def widest_bias(intervals: Iterable[tuple[float, float]]) -> float:
    """How far from 1/6 any of the intervals reaches."""
    return max(abs(end - 1 / 6) for interval in intervals for end in interval)


def decide(statuses: Iterable[Status], margin: float | None) -> Verdict:
    """The first verdict that applies."""
    found = set(statuses)
    if "problem" in found:
        return "problem"
    if "review" in found:
        return "review"
    return "consistent" if margin is not None and margin <= MARGIN else "insufficient"
