"""What one test returns."""

from datetime import date
from typing import Literal, NamedTuple, Self

from pydantic import Field, computed_field

from pipeline.result import Result
from pipeline.stats.audit.measures import Declaration, Form, Measure

Status = Literal["ok", "problem", "review", "acknowledged", "explained", "not run"]
"""`review`: an alarm that has faded or cannot convict. `acknowledged`: the settings answer it.
`explained`: no alarm, but there would be one if hidden rolls were ignored."""

Unit = Literal["share", "pips", "luck"]
"""What a rate is: a share of the chances from 0 to 1, pips a roll, or EMG a roll."""


class Estimate(Result):
    """Totals, then the same per chance. The rates are None when there was no chance."""

    unit: Unit = "share"
    chances: int = 0
    observed: float = 0
    expected: float = 0
    rate: float | None = None
    expected_rate: float | None = None
    low: float | None = None
    """With `high`, the 99% interval for the true rate. It holds on all nights at once."""
    high: float | None = None
    worst_low: float | None = None
    """With `worst_high`, the interval whatever the hidden rolls were. For shares only."""
    worst_high: float | None = None

    @property
    def misses_fair_rate(self) -> bool:
        if self.low is None or self.expected_rate is None or self.high is None:
            return False
        return not self.low <= self.expected_rate <= self.high


class LabelledEstimate(Estimate):
    """One row of a descriptive table, such as the roll "6-5" or the face "3"."""

    label: str


class Why(NamedTuple):
    """A reason, by its key in `words.reasons`, with the number that its sentence gives."""

    code: str
    number: float = 0


class Day(Result):
    """A test's figure on one day."""

    day: date
    chances: int
    rate: float
    expected_rate: float


class Fault(Result):
    """The run of days in which a test's best bet gained most. It is an estimate, not a test."""

    about: Measure = Field(exclude=True)
    cell: str | None = None
    began: date | None = None
    """None if the undated matches hold the fault."""
    began_range: tuple[date, date] | None = None
    ended: date | None = None
    """None while it may still go on."""
    ended_range: tuple[date, date] | None = None
    last_day: date | None = Field(default=None, exclude=True)
    """The last day that the figures cover."""
    log_gain: float
    figure: Estimate
    days: list[Day] = Field(default_factory=list)
    """Those of the fault, and some before and after."""
    since_began: Estimate | None = Field(default=None, exclude=True)
    """The figure from the day `began` to the archive's end."""

    @computed_field
    @property
    def measure(self) -> str:
        return self.about.name


class Evidence(Result):
    """A gambler's wealth against the dice, with every hidden roll counted as a lost bet."""

    e_value: float = 1.0
    """Capped at 1e300; `log_e` is its natural logarithm, uncapped."""
    log_e: float = 0.0
    raw_log_e: float = 0.0
    """The same with hidden rolls ignored."""
    threshold: float
    alarm: bool = False
    status: Status = "ok"
    why: Why | None = Field(default=None, exclude=True)
    """Why the test was not run, or why its alarm cannot convict."""
    hidden: int = 0
    peak_log_e: float = 0.0
    """The largest that `log_e` has been at the end of any day."""
    alarmed_on: date | None = None
    """The first day at whose end the evidence reached the threshold."""
    faded: bool = False
    """Whether it did so once, and does not now."""
    faults: list[Fault] = Field(default_factory=list, exclude=True)
    """For an alarm, one or more, the strongest first."""

    @computed_field
    @property
    def began(self) -> str | None:
        """The month of the day on which the strongest fault began, as in "2026-03"."""
        day = self.faults[0].began if self.faults else None
        return day.isoformat()[:7] if day else None


class SiteTest(Evidence, Estimate):
    """A table gives the estimate of its furthest `cell`, and a mean of tests that of one part."""

    name: str
    title: str
    question: str
    """The `name` of the question that it answers."""
    form: Form
    rank: int = Field(exclude=True)
    about: Measure = Field(exclude=True)
    """The test, or the part of it, that the estimate is of."""
    is_weak: bool = False
    """Whether a sided test, or the search, has no luck to convict with."""
    cell: str | None = None

    @classmethod
    def assembled(
        cls,
        declared: Declaration,
        about: Measure,
        evidence: Evidence,
        estimate: Estimate,
        *,
        is_weak: bool = False,
        cell: str | None = None,
    ) -> Self:
        fields = declared._asdict() | vars(evidence) | vars(estimate)
        return cls(**fields, about=about, is_weak=is_weak, cell=cell)

    @computed_field
    @property
    def measure(self) -> str:
        return self.about.name

    @computed_field
    @property
    def since_began(self) -> Estimate | None:
        return self.faults[0].since_began if self.faults else None


class PlayerEvidence(Evidence):
    """One of a player's two tests."""

    rolls: int

    @computed_field
    @property
    def strongest(self) -> str | None:
        """For an alarm, the part with the most evidence."""
        return self.faults[0].measure if self.faults else None


class PlayerTest(PlayerEvidence):
    """The test of a player's own rolls, but with the alarm and status of the graver of the two.

    `number` is the place in the order of first appearance.
    """

    name: str
    number: int
    opponents: PlayerEvidence
