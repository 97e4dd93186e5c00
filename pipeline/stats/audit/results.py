"""What the audit returns. Only `PlayerTest.name` and the admin's text hold a player's name."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from pydantic import Field, computed_field

from pipeline.period import Period
from pipeline.result import Result
from pipeline.seeds.verification import SeedCount, SeedFault
from pipeline.stats.audit.evidence import (
    Estimate,
    Fault,
    LabelledEstimate,
    PlayerTest,
    SiteTest,
    Status,
)
from pipeline.stats.audit.outcomes import Outcome, could_hide, no_sign_within

Verdict = Literal["problem", "review", "consistent", "insufficient"]
Days = tuple[date, date]
"""The first and the last of a run."""


class Place(Result):
    match_id: str
    game: int
    turn: int
    day: date | None = Field(default=None, exclude=True)


class Replay(Result):
    """A run of rolls that stands in `copies` places, of which these are the first and the last."""

    name: str
    rolls: int
    copies: int
    first: Place
    last: Place
    acknowledged: bool


class DoubledOpenings(Result):
    """Of the games with an opening roll, those whose roll is a double, and the days of those."""

    doubled: int
    games: int
    days: Days | None


Open = Literal["problem", "review", "acknowledged"]


class Finding(Result):
    """One thing found. `player` is the number of the player whose test it is.

    Its subject is an alarm, a replay, a seeded match, the place of an impossible luck value, or the
    games that open with a double.
    """

    name: str
    """What `audit.acknowledged` calls it."""
    status: Open
    subject: SiteTest | PlayerTest | Replay | SeedFault | Place | DoubledOpenings = Field(
        exclude=True
    )
    player: int | None = None
    reason: str | None = None
    """The admin's, if it is acknowledged."""
    explained_by: str | None = None
    """The name of a stronger finding whose fault would raise this alarm too."""
    one_players_share: float | None = None
    """Of the matches, for an alarm on an archive where one player is in most."""


class Question(Result):
    """An accusation in players' words. `status` and the first of `tests` are its gravest test's."""

    name: str
    status: Status
    tests: list[str]
    outcome: Outcome
    figure: SiteTest = Field(exclude=True)
    """The test that measures what it asks."""
    alarm: Finding | None = Field(default=None, exclude=True)
    """Its fault or side effect. Beside any other outcome, one that does not answer it."""
    cause: Finding | None = Field(default=None, exclude=True)
    """The fault elsewhere that explains `alarm`."""
    replays: int = Field(default=0, exclude=True)
    """How many, where they and not a test give the answer."""

    @computed_field
    @property
    def measured_by(self) -> str:
        return self.figure.name

    @computed_field
    @property
    def could_hide(self) -> float | None:
        """The largest bias that the figure's range allows, in its unit. None beside a fault."""
        return could_hide(self.figure) if self.outcome in ("no sign", "too early") else None

    @computed_field
    @property
    def no_sign_within(self) -> float:
        return no_sign_within(self.figure)

    @computed_field
    @property
    def finding(self) -> str | None:
        """The name of its fault, or of the fault whose side effect it shows."""
        found = self.cause or self.alarm
        return found.name if found and self.outcome in ("fault", "side effect") else None


class PlayersQuestion(Result):
    """Is any one player favoured or cheated? The figures are numbers of players."""

    outcome: Outcome
    players: int
    with_enough_rolls: int
    with_alarm: int
    alarm: Finding | None = Field(default=None, exclude=True)


class Incident(Fault):
    """One fault, standing or faded, as the test with the most evidence shows it."""

    test: str
    status: Open
    subject: SiteTest | PlayerTest = Field(exclude=True)
    player: int | None = None
    reason: str | None = None
    also: list[str] = Field(default_factory=list)
    """The names of the other alarms that it explains."""

    @computed_field
    @property
    def faded(self) -> bool:
        return self.subject.faded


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
    before_start: int
    """The matches that it leaves out."""
    period: Period
    """What was asked for. Only its end narrows the audit."""
    last_replay: date | None
    has_luck: bool
    luck_fault: Place | None
    unknown_members: int
    """Accounts in the group that have no match."""
    acknowledged: frozenset[str]
    outlasts_restarts: bool
    doubled_openings: int
    stock_roll_matches: int
    without_lucky_rolls: int
    """Matches that wait for the 21 luck values of the roll after a take."""
    settle_days: int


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
    unsettled_matches: int
    """Left out because they started within `audit.settle_days`."""
    simulated_matches: int = 0
    """Left out because the archive has real ones."""
    first_date: date | None
    last_date: date | None
    margin: float | None
    """The largest bias in doubles or in a face that could have gone unseen: 0.01 is a point."""
    findings: Sequence[Finding]
    """Gravest first. Lists no more replays than `replays`."""
    incidents: Sequence[Incident]
    """The faults behind the alarms: the gravest first, then the strongest."""
    coverage: Coverage = Field(exclude=True)
    questions: Sequence[Question]
    players_question: PlayersQuestion
    tests: Sequence[SiteTest]
    players: Sequence[PlayerTest]
    replay_count: int
    replays: list[Replay]
    """The first 50, those not acknowledged first."""
    roll_counts: list[LabelledEstimate]
    faces: list[LabelledEstimate]
    entries: list[LabelledEstimate]
    """By points closed, "1" to "5"."""
    months: list[Month]
    previous: Snapshot | None = None
    notice: str | None = None
    """The admin's sentence, to be shown beside the verdict."""
    seeds: SeedCount | None = None

    def test(self, name: str) -> SiteTest:
        """The site test of that name, such as "doubles". Raises KeyError."""
        return {test.name: test for test in self.tests}[name]
