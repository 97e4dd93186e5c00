"""Weigh the site's tests, the players' tests and the replays into a verdict."""

from collections.abc import Iterator
from typing import TypeVar

from pipeline.settings import AuditSettings
from pipeline.stats.audit.players import judge_players
from pipeline.stats.audit.replays import Count, Replays, acknowledgement
from pipeline.stats.audit.results import (
    Cell,
    Estimate,
    Finding,
    PlayerTest,
    SiteTest,
    Snapshot,
    Status,
    Verdict,
    Why,
)
from pipeline.stats.audit.site import Site
from pipeline.stats.audit.sums import Sums
from pipeline.stats.audit.verdict import decide, widest_bias
from pipeline.words.audit import COPIES_ACKNOWLEDGED

_Test = TypeVar("_Test", SiteTest, PlayerTest)


def _name(test: SiteTest | PlayerTest) -> str:
    return test.name if isinstance(test, SiteTest) else f"player-{test.number}"


def _estimate(test: SiteTest) -> Estimate:
    return Estimate(**{name: getattr(test, name) for name in Estimate.model_fields})


class Judgement:
    """The verdict on one set of sums. It is complete after `add_replays`."""

    def __init__(self, sums: Sums, settings: AuditSettings) -> None:
        self._sums, self._settings = sums, settings
        self._last_day = sums.dates[1]
        self._replays = Count()
        self.site = Site(sums, settings)
        self.tests = self.site.tests()
        self.players = judge_players(sums)

        named = {test.name: _estimate(test) for test in self.tests}
        self.doubles = named["doubles"]
        self.faces = [Cell(label=face, **dict(named[f"face-{face}"])) for face in "123456"]
        intervals = [
            (part.low, part.high)
            for part in (self.doubles, *self.faces)
            if part.low is not None and part.high is not None
        ]
        self.margin = widest_bias(intervals) if intervals else None

    @property
    def _alarms(self) -> list[SiteTest | PlayerTest]:
        every: list[SiteTest | PlayerTest] = [*self.tests, *self.players]
        return [test for test in every if test.alarm]

    @property
    def convicts(self) -> bool:
        return any(test.status == "problem" for test in self._alarms)

    @property
    def verdict(self) -> Verdict:
        statuses: list[Status] = [test.status for test in self._alarms]
        return decide([*statuses, "review"] if self._replays.open else statuses, self.margin)

    def add_replays(self, replays: Count, originals: Sums | None) -> None:
        """Take in the replays and the acknowledgements.

        Dice that stand many times skew every count, and a duplicate-dice event is no fault. So an
        alarm convicts only if it also does on `originals`, the sums without the later copies.
        """
        self._replays = replays
        doubted: set[str] = set()
        if originals is not None:
            standing = Judgement(originals, self._settings)._alarms
            doubted = {_name(test) for test in self._alarms if test.status == "problem"}
            doubted -= {_name(test) for test in standing if test.status == "problem"}
        self.tests = [self._settle(test, doubted) for test in self.tests]
        self.players = [self._settle(test, doubted) for test in self.players]

    def _settle(self, test: _Test, doubted: set[str]) -> _Test:
        if _name(test) in doubted:
            status = "review" if self._replays.open else "acknowledged"
            test = test.model_copy(update={"status": status, "why": Why("copies")})
        if test.status == "review" and self._reason(test):
            return test.model_copy(update={"status": "acknowledged"})
        return test

    def _reason(self, test: SiteTest | PlayerTest) -> str | None:
        return acknowledgement(self._settings.acknowledged, (_name(test),), self._last_day)

    def findings(self, replays: Replays) -> Iterator[Finding]:
        """The listed replays, which may explain the rest, then the alarms by their evidence."""
        for replay, reason in replays.listed:
            yield Finding(
                name=replay.name,
                status="acknowledged" if replay.acknowledged else "review",
                subject=replay,
                reason=reason,
            )
        for test in sorted(self._alarms, key=lambda test: -round(test.log_e, 6)):
            assert test.status in ("problem", "review", "acknowledged")
            player = test.number if isinstance(test, PlayerTest) else None
            reason = None
            if test.status == "acknowledged":
                reason = self._reason(test) or COPIES_ACKNOWLEDGED
            yield Finding(
                name=_name(test), status=test.status, subject=test, player=player, reason=reason
            )

    def snapshot(self) -> Snapshot:
        return Snapshot(
            verdict=self.verdict,
            matches=int(self._sums.matches["matches"].sum()),
            rolls=self.site.rolls,
            doubles=self.doubles,
            margin=self.margin,
            alarms=[_name(test) for test in self._alarms],
            replay_count=self._replays.total,
        )
