"""A study as it is handed on: the nine tests, whose matches they were, and what they come to."""

from collections.abc import Sequence
from typing import Literal, TypeVar

from pydantic import Field

from pipeline.result import Result
from pipeline.stats.audit.evidence import Status, Unit
from pipeline.stats.audit.outcomes import Outcome
from pipeline.stats.audit.results import Verdict
from pipeline.stats.study.limits import LEVEL, PUBLISHED_LUCK
from pipeline.stats.study.quantities import Quantities

Source = Literal["logged", "results"]
ControlFlaw = Literal["unreadable", "empty", "same"]
_Study = TypeVar("_Study", bound="Study")
Cause = Literal["opening", "beforehand", "hindsight"]


Reason = Literal[
    "simulated",
    "money",
    "unfinished",
    "forfeit",
    "incomplete_log",
    "not_analysed",
    "early_resignation",
    "pr_tie",
]
"""Why a match is left out."""


class StudyTest(Result):
    """One of the nine. `significant` is None when there is not enough data to run it."""

    number: int
    p: float | None = None
    significant: bool | None = None


class Exclusion(Result):
    reason: Reason
    matches: int


class Depth(Result):
    plies: int
    matches: int


class EngineCount(Result):
    engine: str | None
    matches: int


class Headline(Result):
    """The worse player's mean luck with its 99% interval, and what the archive could have found."""

    recurs: bool
    mean: float
    low: float
    high: float
    published: float = PUBLISHED_LUCK
    power: float
    """The chance of finding the published effect, were it real."""
    matches_needed: int
    large_enough: bool
    cause: Cause | None


class LesserFindings(Result):
    """Whether each recurs. None where there is too little to test it."""

    luckier_wins: bool | None = None
    single_games_differ: bool | None = None
    luck_follows_skill_gap: bool | None = None


class DominantPlayer(Result):
    """Who is in the most matches, if that is over a quarter. A name that is withheld is None."""

    name: str | None
    matches: int
    share: float


class DiceTest(Result):
    """The audit's `worse-so-far`, quoted with its verdict. Both cover all that the audit does."""

    status: Status
    e_value: float
    verdict: Verdict
    outcome: Outcome
    could_hide: float | None = None
    """The largest bias that its range allows, in its `unit`."""
    unit: Unit = "luck"
    rolls: int = 0
    has_luck: bool = True
    """False while only the pips can convict."""
    is_unusual: bool = False
    """Whether its interval misses the fair rate."""
    explained_by: str | None = None
    """The stronger finding whose fault would raise this alarm too."""


class Study(Result):
    """The study of the logged matches, or of the rows of results tables."""

    source: Source
    n: int
    excluded: Sequence[Exclusion]
    depths: list[Depth]
    tests: Sequence[StudyTest]
    familywise_error_nine_tests: float = 1 - (1 - LEVEL) ** 9
    quantities: Quantities | None
    engines: list[EngineCount]
    headline: Headline | None
    lesser_findings: LesserFindings
    dominant_player: DominantPlayer | None
    dice_test: DiceTest | None = None
    control: "Study | None" = None
    """The same study of a second archive."""
    control_flaw: ControlFlaw | None = Field(default=None, exclude=True)
    """Why there is no control although one was named, or why it is a poor one."""


def main_study(studies: Sequence[_Study]) -> _Study:
    """The one that speaks for the archive: the largest, or that of the logged matches in a tie."""
    return max(studies, key=lambda study: study.n)
