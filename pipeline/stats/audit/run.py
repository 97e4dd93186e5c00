"""Put the site's tests, the players' tests and the replays together into a verdict."""

from collections.abc import Iterator
from datetime import datetime

from duckdb import DuckDBPyConnection

from pipeline.plurals import counted
from pipeline.settings import AuditSettings, Settings
from pipeline.stats.audit import notes, wording
from pipeline.stats.audit.judgement import Judgement
from pipeline.stats.audit.replays import find_replays
from pipeline.stats.audit.results import (
    HEADLINES,
    Audit,
)
from pipeline.stats.audit.sums import (
    UNDATED,
    Sums,
    count_unknown_members,
    find_luck_fault,
    read_sums,
    set_scope,
)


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
    now = Judgement(sums, settings.audit)
    earlier = None if previous_until is None else Judgement(sums.earlier(), settings.audit)
    convicts = now.convicts or bool(earlier and earlier.convicts)
    replays = find_replays(connection, settings.audit.acknowledged, with_keys=convicts)
    faults = list(_faults(connection, sums, settings.audit))
    originals = read_sums(connection, without=replays.copying) if replays.copying else None
    now.add_replays(replays.now, originals)
    if earlier:
        earlier.add_replays(replays.earlier, originals and originals.earlier())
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
            *faults,
            *notes.about_findings(findings, settings.audit),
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
        previous=earlier.snapshot() if earlier else None,
    )


def _faults(connection: DuckDBPyConnection, sums: Sums, settings: AuditSettings) -> Iterator[str]:
    """Notes on what is wrong with the data or the settings."""
    if sums.site["luck_faults"].sum():
        yield (
            f"Data fault: {find_luck_fault(connection)} has a luck value that no roll can have, "
            "so the luck tests are disabled."
        )
    if settings.group and (unknown := count_unknown_members(connection)):
        yield f"The archive has no match by {counted(unknown, 'account')} in audit.group."
