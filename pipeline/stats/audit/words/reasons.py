"""Why a test did not run, or why its alarm cannot convict."""

from collections.abc import Callable

from pipeline.formats import counted
from pipeline.stats.audit.evidence import Why

_HABIT = "some transcripts write one stock roll, such as 66, for every dance"
_REASONS: dict[str, Callable[[float], str]] = {
    "luck fault": lambda bound: f"a luck value is beyond ±{bound}, which is a fault in the data",
    "no luck": lambda _: "no match has luck values; `pipeline analyse` adds them",
    "waiting": lambda n: f"luck values are still missing for {counted(n, 'match')}",
    "lacking": lambda n: (
        f"luck values are missing for {counted(n, 'roll')}, some perhaps not in the log"
    ),
    "hidden": lambda n: (
        f"this test cannot allow for the {counted(n, 'roll')} that the log may omit"
    ),
    "copies": lambda _: "it does not stand without the matches that repeat earlier dice",
    "copies in part": lambda _: "it is weaker without the matches that repeat earlier dice",
    "stock rolls": lambda _: f"it does not stand without the rolls from the bar, and {_HABIT}",
    "stock rolls in part": lambda _: f"it is weaker without the rolls from the bar, and {_HABIT}",
    "unknown rolls": lambda n: f"the log lacks {counted(n, 'roll')}, which could explain it",
    "unknown rolls in part": lambda n: (
        f"the log lacks {counted(n, 'roll')}, which could explain part of it"
    ),
    "faded": lambda _: "it has faded",
    "no dates": lambda _: "no match has a date",
    "no errors": lambda _: "no match has had its plays analysed; `pipeline analyse` does that",
    "without errors": lambda n: f"the plays of {counted(n, 'match')} are not analysed yet",
    "without lucky rolls": lambda n: (
        f"the engine has yet to rate the rolls after a double in {counted(n, 'match')}"
    ),
    "ratings ignore": lambda _: 'audit.ratings is "ignore"',
    "ratings before": lambda _: "no match gives both players' ratings",
    "ratings earlier": lambda _: (
        "no match has both players' ratings from a match on an earlier day"
    ),
    "no group": lambda _: "the settings name no bots or other accounts to watch (audit.group)",
    "idle group": lambda _: "the listed accounts have no rolls",
}
_NOT_RUN = {
    "luck fault": "the luck values have a fault",
    "no dates": "the matches have no dates",
    "no group": "the site has listed no accounts to watch",
    "idle group": "the listed accounts have no rolls",
}


def reason(why: Why) -> str:
    return _REASONS[why.code](why.number)


def plain_reason(why: Why) -> str:
    """Why a test did not run, without settings or commands."""
    return _NOT_RUN.get(why.code, "the matches are not analysed yet")
