"""Put the site's tests, the players' tests and the replays together into a verdict."""

from collections.abc import Iterator
from datetime import datetime
from typing import TypeVar

from duckdb import DuckDBPyConnection

from pipeline.settings import AuditSettings, Settings
from pipeline.stats.audit import notes, wording
from pipeline.stats.audit.players import judge_players
from pipeline.stats.audit.replays import Count, Replays, acknowledgement, find_replays
from pipeline.stats.audit.results import (
    HEADLINES,
    Audit,
    Cell,
    Estimate,
    Finding,
    PlayerTest,
    SiteTest,
    Snapshot,
    Status,
)
from pipeline.stats.audit.site import Site
from pipeline.stats.audit.sums import (
    UNDATED,
    Sums,
    count_unknown_members,
    find_luck_fault,
    read_sums,
    set_scope,
)
from pipeline.stats.audit.verdict import decide, widest_bias

_Test = TypeVar("_Test", SiteTest, PlayerTest)


def run_audit(
    connection: DuckDBPyConnection,
    settings: Settings,
    *,
    until: datetime | None = None,
    previous_until: datetime | None = None,
) -> Audit:
    """Audit the matches that started before `until`, and all undated ones.

    With `previous_until`, the same scans also give the audit as of that earlier time.
    """
    set_scope(connection, settings, until, previous_until)
    sums = read_sums(connection)
    replays = find_replays(connection, settings.audit.acknowledged)
    now = _Judgement(sums, replays.now, settings.audit)
    previous = None
    if previous_until is not None:
        previous = _Judgement(sums.earlier(), replays.earlier, settings.audit).snapshot()
    findings = sorted(
        now.findings(replays), key=lambda f: ("problem", "review", "acknowledged").index(f.status)
    )
    site, matches = now.site, sums.matches
    caveats = list(notes.caveats(site, now.tests, now.players, settings.audit))
    return Audit(
        verdict=now.verdict,
        headline=HEADLINES[now.verdict],
        summary=wording.summary(
            now.verdict, site.rolls, now.doubles, now.margin, [f.status for f in findings]
        ),
        rolls=site.rolls,
        opening_rolls=site.openings,
        hidden_rolls=site.hidden,
        matches=int(matches["matches"].sum()),
        undated_matches=int(matches["matches"][matches["month"] == UNDATED].sum()),
        waiting_matches=int(matches["waiting"].sum()),
        failed_matches=int(matches["failed"].sum()),
        first_date=sums.dates[0],
        last_date=sums.dates[1],
        margin=now.margin,
        findings=findings,
        notes=[
            *caveats,
            *_faults(connection, sums, settings.audit, findings),
            *notes.about_tests(site, now.tests),
            *notes.about_data(sums, site),
            notes.LIMITS,
        ],
        caveats=caveats,
        questions=wording.questions(now.tests, replays.now.total, replays.now.open),
        tests=now.tests,
        players=now.players,
        replay_count=replays.now.total,
        replays=[replay for replay, _ in replays.listed],
        roll_counts=site.roll_counts(),
        faces=now.faces,
        entries=site.entries(),
        months=site.months(),
        previous=previous,
    )


def _faults(
    connection: DuckDBPyConnection, sums: Sums, settings: AuditSettings, findings: list[Finding]
) -> Iterator[str]:
    """Notes on what is wrong with the data or the settings."""
    if sums.site["luck_faults"].sum():
        yield (
            f"Data fault: {find_luck_fault(connection)} has a luck value that no roll can have, "
            "so the luck tests are disabled."
        )
    if settings.group and (unknown := count_unknown_members(connection)):
        yield f"The archive has no match by {wording.count(unknown, 'account')} in audit.group."
    wanted = {entry.review for entry in settings.acknowledged}
    for finding in findings:
        if finding.status == "problem" and finding.name in wanted:
            yield f"The settings acknowledge {finding.name}, but a problem cannot be acknowledged."


def _name(test: SiteTest | PlayerTest) -> str:
    return test.name if isinstance(test, SiteTest) else f"player-{test.number}"


def _estimate(test: SiteTest) -> Estimate:
    return Estimate(**{name: getattr(test, name) for name in Estimate.model_fields})


class _Judgement:
    """The verdict on one set of sums."""

    def __init__(self, sums: Sums, replays: Count, settings: AuditSettings) -> None:
        self._sums, self._replays, self._settings = sums, replays, settings
        self._last_day = sums.dates[1]
        self.site = Site(sums, settings)
        self.tests = [self._acknowledge(test) for test in self.site.tests()]
        self.players = [self._acknowledge(test) for test in judge_players(sums)]
        every: list[SiteTest | PlayerTest] = [*self.tests, *self.players]
        self._alarms = [test for test in every if test.alarm]

        named = {test.name: test for test in self.tests}
        self.doubles = _estimate(named["doubles"])
        self.faces = [
            Cell(label=face, **dict(_estimate(named[f"face-{face}"]))) for face in "123456"
        ]
        intervals = [
            (part.low, part.high)
            for part in (self.doubles, *self.faces)
            if part.low is not None and part.high is not None
        ]
        self.margin = widest_bias(intervals) if intervals else None
        statuses: list[Status] = [test.status for test in self._alarms]
        self.verdict = decide([*statuses, "review"] if replays.open else statuses, self.margin)

    def _reason(self, test: SiteTest | PlayerTest) -> str | None:
        return acknowledgement(self._settings.acknowledged, (_name(test),), self._last_day)

    def _acknowledge(self, test: _Test) -> _Test:
        if test.status == "review" and self._reason(test):
            return test.model_copy(update={"status": "acknowledged"})
        return test

    def findings(self, replays: Replays) -> Iterator[Finding]:
        for test in sorted(self._alarms, key=lambda test: -round(test.log_e, 6)):
            assert test.status in ("problem", "review", "acknowledged")
            player = test.number if isinstance(test, PlayerTest) else None
            text = f"{test.effect}" if player is None else f"Player {player}'s {test.effect}"
            if test.reason:
                text += f" This alarm cannot convict: {test.reason}."
            reason = self._reason(test) if test.status == "acknowledged" else None
            yield Finding(
                name=_name(test), status=test.status, text=text, player=player, reason=reason
            )
        for replay, reason in replays.listed:
            yield Finding(
                name=replay.name,
                status="acknowledged" if replay.acknowledged else "review",
                text=wording.replay(replay),
                reason=reason,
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
