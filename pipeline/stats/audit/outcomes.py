"""The five answers that a question can have, and how narrow a range must be for "no sign"."""

from typing import Literal

from pipeline.stats.audit.evidence import SiteTest, Unit

Outcome = Literal["fault", "no sign", "too early", "not tested", "side effect"]
"""A `fault` is as sure as its finding's status: one under review may lie in the log."""

MARGIN = 0.01
"""For a share of all rolls. Doubles and the faces must be this near to 1/6 for `consistent`."""
SHARE_OF_SOME_ROLLS = 0.03
SHARE_OF_GAMES = 0.05
A_ROLL: dict[Unit, float] = {"pips": 0.1, "luck": 0.005}

_OF_ALL_ROLLS = ("doubles", "repeats", *(f"face-{face}" for face in range(1, 7)))
_ONCE_A_GAME = ("openings", "foresight")

ROLLS_TO_JUDGE_A_PLAYER = 2400
"""With so many, a player's own test catches 22% doubles four times in five."""


def no_sign_within(test: SiteTest) -> float:
    """How near to fair both ends of the test's range must lie, in its unit."""
    if test.unit != "share":
        return A_ROLL[test.unit]
    if test.name in _OF_ALL_ROLLS:
        return MARGIN
    return SHARE_OF_GAMES if test.question in _ONCE_A_GAME else SHARE_OF_SOME_ROLLS


def is_uneven(test: SiteTest) -> bool:
    """Whether its range misses the fair rate only as far as hidden rolls could explain."""
    low, fair, high = test.worst_low, test.expected_rate, test.worst_high
    if test.status == "explained":
        return True
    if low is None or fair is None or high is None:
        return False
    return test.misses_fair_rate and low <= fair <= high


def could_hide(test: SiteTest) -> float | None:
    """How far from fair its range reaches: the worst case, where the log is uneven."""
    low, high = test.low, test.high
    if is_uneven(test) and test.worst_low is not None:
        low, high = test.worst_low, test.worst_high
    if low is None or high is None or test.expected_rate is None:
        return None
    return max(test.expected_rate - low, high - test.expected_rate)


def is_unusual(test: SiteTest) -> bool:
    """Whether its range misses the fair rate, and hidden rolls are no excuse."""
    return test.misses_fair_rate and not is_uneven(test)


def outcome_without_alarm(test: SiteTest) -> Outcome:
    if test.status == "not run":
        return "not tested"
    reach = could_hide(test)
    is_narrow = reach is not None and reach <= no_sign_within(test)
    return "no sign" if is_narrow and not is_unusual(test) else "too early"
