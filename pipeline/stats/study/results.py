"""A study as it is handed on: the nine tests, whose matches they were, and the answer."""

from typing import Literal

from pydantic import Field, computed_field

from pipeline.stats import Result
from pipeline.stats.audit.results import Status, Verdict
from pipeline.stats.study.quantities import Quantities
from pipeline.words import study_conclusion as words
from pipeline.words.study import LEVEL
from pipeline.words.study_comparison import comparison

Source = Literal["logged", "results"]
Cause = Literal["opening", "beforehand", "hindsight"]


class Finding(Result):
    """One of the nine tests. `significant` is None when there is not enough data to run it."""

    number: int
    name: str
    method: str
    published_figures: tuple[str, ...] = Field(exclude=True)
    published_significant: bool
    figures: tuple[str, ...] = Field(exclude=True)
    p: float | None
    significant: bool | None
    finding: str

    @computed_field
    @property
    def published(self) -> str:
        return "; ".join(self.published_figures)

    @computed_field
    @property
    def result(self) -> str | None:
        return "; ".join(self.figures) or None


class Exclusion(Result):
    reason: str
    description: str
    matches: int


class Depth(Result):
    plies: int
    matches: int


class Engine(Result):
    engine: str | None
    matches: int


class Headline(Result):
    """The worse player's mean luck with its 99% interval, and what the archive could have found."""

    recurs: bool
    mean: float
    low: float
    high: float
    published: float = words.PUBLISHED_LUCK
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
    excluded: list[Exclusion]
    depths: list[Depth]
    tests: list[Finding]
    familywise_error_nine_tests: float = 1 - (1 - LEVEL) ** 9
    quantities: Quantities | None
    engines: list[Engine]
    headline: Headline | None
    lesser_findings: LesserFindings
    dominant_player: DominantPlayer | None
    dice_test: DiceTest | None = None
    control: "Study | None" = None
    """The same study of a second archive."""
    control_note: str | None = None
    """Why there is no control although one was named, or why it is a poor one."""
    url: str = words.URL
    warnings: list[str] = Field(default=[], exclude=True)
    """For the admin alone, since they name files."""

    @computed_field
    @property
    def conclusion(self) -> str:
        return words.conclusion(self)

    @property
    def paragraphs(self) -> list[str]:
        return words.paragraphs(self)

    @property
    def engine_note(self) -> str:
        """Empty unless the PRs mix versions of the engine."""
        return words.engine_note(self)

    @property
    def control_engine_note(self) -> str:
        """Empty unless the control was analysed by other versions."""
        return words.control_engine_note(self)

    @property
    def comparison(self) -> list[list[str]]:
        return comparison(self)
