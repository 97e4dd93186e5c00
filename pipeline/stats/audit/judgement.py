"""Weigh the site's tests, the players' tests and all other findings into a verdict."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import TypeVar

from pipeline.settings import AuditSettings
from pipeline.stats.audit.evidence import (
    Estimate,
    LabelledEstimate,
    PlayerTest,
    SiteTest,
    Status,
    Why,
)
from pipeline.stats.audit.incidents import (
    Alarm,
    alarm_name,
    gather,
    is_followed,
    is_similarly_strong,
    move_fault_last,
    severity,
)
from pipeline.stats.audit.openings import doubled_openings, openings_finding
from pipeline.stats.audit.players import judge_players
from pipeline.stats.audit.replays import ReplayCount, acknowledgement
from pipeline.stats.audit.results import Finding, Incident, Snapshot, Verdict
from pipeline.stats.audit.short_games import held_alarms
from pipeline.stats.audit.site import Site
from pipeline.stats.audit.sums import Sums
from pipeline.stats.audit.verdict import GRAVEST_FIRST, decide, widest_bias

_Test = TypeVar("_Test", SiteTest, PlayerTest)


def _estimate(test: SiteTest) -> Estimate:
    return Estimate(**{name: getattr(test, name) for name in Estimate.model_fields})


def _changed(test: _Test, status: Status, why: Why | None) -> _Test:
    update: dict[str, object] = {"status": status, "why": why}
    if isinstance(test, PlayerTest) and test.opponents.alarm:
        second = test.opponents
        if GRAVEST_FIRST.index(second.status) < GRAVEST_FIRST.index(status):
            update["opponents"] = second.model_copy(update=dict(update))
    return test.model_copy(update=update)


class Judgement:
    """The verdict on one set of sums. It is complete after `settle`."""

    def __init__(self, sums: Sums, settings: AuditSettings) -> None:
        self.sums, self._settings = sums, settings
        self.site = Site(sums, settings)
        self.tests = self.site.tests()
        self.players = judge_players(sums)
        self.replays = ReplayCount()
        self.has_luck_fault = bool(sums.rolls["luck_faults"].any())
        self.has_seed_fault = False
        self.doubled_openings = doubled_openings(sums)
        self._openings = openings_finding(self.doubled_openings, settings)
        self.incidents: list[Incident] = []
        self._explained_by: dict[str, str] = {}
        self._reasons: dict[str, str] = {}

        named = {test.name: _estimate(test) for test in self.tests}
        self.doubles = named["doubles"]
        self.faces = [
            LabelledEstimate(label=face, **dict(named[f"face-{face}"])) for face in "123456"
        ]
        intervals = [
            (part.low, part.high)
            for part in (self.doubles, *self.faces)
            if part.low is not None and part.high is not None
        ]
        self.margin = widest_bias(intervals) if intervals else None

    @property
    def alarms(self) -> dict[str, Alarm]:
        every: list[Alarm] = [*self.tests, *self.players]
        return {alarm_name(test): test for test in every if test.alarm}

    @property
    def alarmed_players(self) -> set[int]:
        return {test.number for test in self.players if test.alarm}

    @property
    def verdict(self) -> Verdict:
        statuses: list[Status] = [test.status for test in self.alarms.values()]
        statuses += [self._openings.status] if self._openings else []
        is_open = self.replays.open or self.has_luck_fault or self.has_seed_fault
        return decide([*statuses, "review"] if is_open else statuses, self.margin)

    def _change(self, changes: Mapping[str, tuple[Status, Why | None]]) -> None:
        def apply(test: _Test) -> _Test:
            change = changes.get(alarm_name(test)) if test.alarm else None
            return _changed(test, *change) if change else test

        self.tests = [apply(test) for test in self.tests]
        self.players = [apply(test) for test in self.players]

    def recheck_without(self, fewer: Sums, why: Why, *, but_entries: bool = False) -> None:
        """Let an alarm convict only if it also does on `fewer`: the sums without suspect rolls."""
        standing = Judgement(fewer.of_players(self.alarmed_players), self._settings).alarms
        changes: dict[str, tuple[Status, Why | None]] = {}
        for name, test in self.alarms.items():
            if (but_entries and test.faults[0].about.is_entry) or test.why == Why("copies"):
                continue
            if name not in standing:
                changes[name] = "review", why
            elif test.status == "problem" and standing[name].status != "problem":
                changes[name] = "review", why._replace(code=f"{why.code} in part")
        self._change(changes)

    def _allow_for_short_games(self) -> None:
        """An alarm cannot convict while short games explain all of its faults."""
        alarms = {
            name: test.faults
            for name, test in self.alarms.items()
            if test.why is None or test.why.code not in ("copies", "stock rolls")
        }
        held = held_alarms(alarms, self.sums.games)
        self._change({name: ("review", Why("short games", pips)) for name, pips in held.items()})

    def settle(self, accounts: Callable[[str], list[str]]) -> None:
        """Gather the incidents and apply the acknowledgements. `accounts` gives a player's names.

        Acknowledging an alarm covers those that it explains, and acknowledging the replays covers
        the alarms that only their copies raise. An acknowledged fault stays so when a later one
        sets its test off again.
        """
        self._allow_for_short_games()
        alarms = self.alarms
        incidents, self._explained_by = gather(alarms.values())
        entries, given, names = self._settings.acknowledged, {}, {}
        for name, test in alarms.items():
            names[name] = [name, *(accounts(test.name) if isinstance(test, PlayerTest) else ())]
            given[name] = acknowledgement(entries, names[name], self._last_day(test))
        for name, cause in self._explained_by.items():
            if is_similarly_strong(alarms[name], alarms[cause]):
                given[cause] = given[cause] or given[name]
        for name, test in sorted(alarms.items(), key=lambda item: severity(item[1])):
            reason = given[name] or self._reasons.get(self._explained_by.get(name, ""))
            if test.why == Why("copies") and not self.replays.open:
                reason = reason or self.replays.reason
            if reason and test.status == "review":
                self._reasons[name] = reason
        self._change({name: ("acknowledged", alarms[name].why) for name in self._reasons})
        alarms = self.alarms
        for each in incidents:
            test, reason = alarms[each.test], self._reasons.get(each.test)
            if reason is None and each.ended_range and is_followed(each):
                called = [*names[each.test], *each.also]
                if reason := acknowledgement(entries, called, each.ended_range[0]):
                    move_fault_last(each)
            status = "acknowledged" if reason else test.status
            update = {"subject": test, "status": status, "reason": reason}
            self.incidents.append(each.model_copy(update=update))
        self.incidents.sort(key=lambda each: GRAVEST_FIRST.index(each.status))

    def _last_day(self, test: Alarm) -> date | None:
        """The last day that an alarm is sure to take in."""
        ends = [fault.ended_range[0] for fault in test.faults if fault.ended_range]
        return max(ends) if test.faded and ends else self.sums.dates[1]

    def findings(self) -> Iterator[Finding]:
        """The alarms, gravest first, and the games that open with a double."""
        for test in sorted(self.alarms.values(), key=severity):
            assert test.status in ("problem", "review", "acknowledged")
            name = alarm_name(test)
            yield Finding(
                name=name,
                status=test.status,
                subject=test,
                player=test.number if isinstance(test, PlayerTest) else None,
                reason=self._reasons.get(name),
                explained_by=self._explained_by.get(name),
            )
        if self._openings:
            yield self._openings

    def snapshot(self) -> Snapshot:
        return Snapshot(
            verdict=self.verdict,
            matches=self.sums.count("matches"),
            rolls=self.site.rolls,
            doubles=self.doubles,
            margin=self.margin,
            alarms=list(self.alarms),
            replay_count=self.replays.total,
        )
