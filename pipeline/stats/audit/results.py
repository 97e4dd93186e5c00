"""What the audit returns. Only `PlayerTest.name` holds a player's name."""

from datetime import date
from typing import Literal, NamedTuple

from pydantic import Field, computed_field

from pipeline.stats import Result
from pipeline.words import audit as words
from pipeline.words import audit_notes
from pipeline.words.audit_titles import QUESTIONS, TITLES

Verdict = Literal["problem", "review", "consistent", "insufficient"]

Status = Literal["ok", "problem", "review", "acknowledged", "explained", "not run"]
"""`review`: an alarm that cannot convict. `acknowledged`: one that the settings answer.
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


class Cell(Estimate):
    """One row of a descriptive table, such as the roll "6-5" or the face "3"."""

    label: str


class Why(NamedTuple):
    """A reason, by its key in `words.audit`, with the number that its sentence gives."""

    code: str
    number: float = 0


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
    began: str | None = None
    """For an alarm, the month in which the fault most likely began, as in "2026-03"."""
    peak_log_e: float = 0.0
    """The largest that `log_e` has been at the end of any day."""
    alarmed_on: date | None = None
    """The first day at whose end the evidence reached the threshold."""
    faded: bool = False
    """Whether it did so once, and does not now."""

    @computed_field
    @property
    def reason(self) -> str | None:
        return words.reason(self.why) if self.why else None


class SiteTest(Evidence, Estimate):
    """One of the 51. A test of a whole table gives the estimate of its furthest `cell`."""

    name: str
    question: str
    """The `name` of the question that it answers."""
    form: Literal["events", "pips", "table", "luck"]
    cell: str | None = None
    since_began: Estimate | None = None

    @computed_field
    @property
    def title(self) -> str:
        return TITLES[self.name]

    @computed_field
    @property
    def effect(self) -> str | None:
        return words.site_effect(self) if self.alarm else None


class PlayerEvidence(Evidence):
    """One of a player's two tests."""

    rolls: int
    strongest: str | None = None
    """For an alarm, the part with the most evidence."""
    overall: Estimate | None = Field(default=None, exclude=True)
    """With `since_began`, that part's figures."""
    since_began: Estimate | None = Field(default=None, exclude=True)


class PlayerTest(PlayerEvidence):
    """The test of a player's own rolls, but with the alarm and status of the graver of the two.

    `number` is the place in the order of first appearance.
    """

    name: str
    number: int
    opponents: PlayerEvidence = PlayerEvidence(threshold=1, rolls=0)

    @computed_field
    @property
    def effect(self) -> str | None:
        return words.player_effect(self) if self.alarm else None


class Question(Result):
    """An accusation in players' words. `tests` are names; the first is the one to draw."""

    name: str
    status: Status
    tests: list[str]
    gravest: SiteTest = Field(exclude=True)
    replays: int = Field(default=0, exclude=True)
    """How many, where they and not a test give the answer."""

    @computed_field
    @property
    def text(self) -> str:
        return QUESTIONS[self.name]

    @computed_field
    @property
    def answer(self) -> str:
        return words.answer(self)


class Place(Result):
    match_id: str
    game: int
    turn: int


class Replay(Result):
    """A run of rolls that stands in `copies` places, of which these are the first and the last."""

    name: str
    rolls: int
    copies: int
    first: Place
    last: Place
    acknowledged: bool


class Finding(Result):
    """An alarm or a replay in a sentence. A player is "player 17", and `player` has that number."""

    name: str
    """What `audit.acknowledged` calls it."""
    status: Literal["problem", "review", "acknowledged"]
    subject: SiteTest | PlayerTest | Replay = Field(exclude=True)
    player: int | None = None
    reason: str | None = None
    """The admin's, if it is acknowledged."""

    @computed_field
    @property
    def text(self) -> str:
        if isinstance(self.subject, Replay):
            return words.replay(self.subject)
        if isinstance(self.subject, PlayerTest):
            return words.player_finding(self.subject)
        return words.site_effect(self.subject) + words.doubt(self.subject)


class Month(Result):
    """Doubles in one month, and in all matches up to its end, undated ones included."""

    month: str
    rolls: int
    doubles: int
    so_far: Estimate


class Snapshot(Result):
    """The audit as it stood at an earlier time."""

    verdict: Verdict
    matches: int
    rolls: int
    doubles: Estimate
    margin: float | None
    alarms: list[str]
    """The names of the site's tests, and "player-17", that alarmed."""
    replay_count: int


class Coverage(Result):
    """What the notes beside the verdict rest on, besides the audit's own counts."""

    start: date | None
    has_luck: bool
    luck_fault: Place | None
    unknown_members: int
    """Accounts in the group that have no match."""
    acknowledged: frozenset[str]
    outlasts_restarts: bool
    doubled_openings: int


class Audit(Result):
    """The verdict on the dice, and all that it rests on."""

    verdict: Verdict
    rolls: int
    """Every roll that was counted, the openings included."""
    opening_rolls: int
    hidden_rolls: int
    matches: int
    undated_matches: int
    waiting_matches: int
    """For their luck values."""
    failed_matches: int
    """That the engine could not analyse, and the luck tests leave out."""
    first_date: date | None
    last_date: date | None
    margin: float | None
    """The largest bias in doubles or in a face that could have gone unseen: 0.01 is a point."""
    findings: list[Finding]
    """Gravest first. Lists no more replays than `replays`."""
    coverage: Coverage = Field(exclude=True)
    questions: list[Question]
    tests: list[SiteTest]
    players: list[PlayerTest]
    replay_count: int
    replays: list[Replay]
    """The first 50, those not acknowledged first."""
    roll_counts: list[Cell]
    faces: list[Cell]
    entries: list[Cell]
    """By points closed, "1" to "5"."""
    months: list[Month]
    previous: Snapshot | None = None
    notice: str | None = None
    """The admin's sentence, to be shown beside the verdict."""

    @computed_field
    @property
    def headline(self) -> str:
        return words.HEADLINES[self.verdict]

    @computed_field
    @property
    def summary(self) -> str:
        """The verdict in a few sentences, with its figures."""
        return f"{words.verdict(self)} {words.verdict_detail(self)}".rstrip()

    @computed_field
    @property
    def notes(self) -> list[str]:
        return audit_notes.notes(self)

    @computed_field
    @property
    def caveats(self) -> list[str]:
        """Those of the notes that even a short account of the verdict must give."""
        return list(audit_notes.caveats(self))

    def test(self, name: str) -> SiteTest:
        """The site test of that name, such as "doubles". Raises KeyError."""
        return {test.name: test for test in self.tests}[name]
