"""Put the site's tests, the players' tests and the replays together into a verdict."""

from datetime import datetime, timedelta

from duckdb import DuckDBPyConnection

from pipeline.period import ALL_TIME, Period, before
from pipeline.settings import AuditSettings, Settings
from pipeline.stats.audit.evalues import RESTARTS
from pipeline.stats.audit.judgement import Judgement
from pipeline.stats.audit.questions import questions
from pipeline.stats.audit.replays import find_replays
from pipeline.stats.audit.results import Audit, Coverage, Place
from pipeline.stats.audit.site import Site
from pipeline.stats.audit.sums import (
    UNDATED,
    Sums,
    read_sums,
    set_scope,
)
from pipeline.store import queries


def run_audit(
    connection: DuckDBPyConnection,
    settings: Settings,
    *,
    until: datetime | None = None,
    previous_until: datetime | None = None,
) -> Audit:
    """Audit all matches. Or those of the days that begin before `until`, and the undated."""

    def up_to(moment: datetime) -> Period:
        return before((moment + timedelta(days=1, microseconds=-1)).date())

    previous = up_to(previous_until) if previous_until else None
    return audit_up_to(connection, settings, up_to(until) if until else ALL_TIME, previous)


def audit_up_to(
    connection: DuckDBPyConnection, settings: Settings, period: Period, previous: Period | None
) -> Audit:
    """Audit the matches up to the period's end, whatever its start, and all undated ones.

    The same scans also give the audit as of the end of `previous`.
    """
    set_scope(connection, settings, period, previous)
    sums = read_sums(connection)
    now = Judgement(sums, settings.audit)
    earlier = None if previous is None else Judgement(sums.earlier(), settings.audit)
    convicts = now.convicts or bool(earlier and earlier.convicts)
    replays = find_replays(connection, settings.audit.acknowledged, with_keys=convicts)
    coverage = _coverage(connection, sums, now.site, settings.audit)
    originals = read_sums(connection, without=replays.copying) if replays.copying else None
    now.add_replays(replays.now, originals)
    if earlier:
        earlier.add_replays(replays.earlier, originals and originals.earlier())
    findings = sorted(
        now.findings(replays), key=lambda f: ("problem", "review", "acknowledged").index(f.status)
    )
    site, matches = now.site, sums.matches
    return Audit(
        verdict=now.verdict,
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
        coverage=coverage,
        questions=list(questions(now.tests, replays.now)),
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


def _coverage(
    connection: DuckDBPyConnection, sums: Sums, site: Site, settings: AuditSettings
) -> Coverage:
    counts = sums.counts
    is_doubled = (counts["is_opening"] == 1) & (counts["roll"] % 11 == 0)
    has_fault = sums.site["luck_faults"].sum()
    return Coverage(
        start=settings.start,
        has_luck=bool(sums.site["luck_rolls"].any()),
        luck_fault=Place(**queries.records(connection, "audit/luck_fault")[0])
        if has_fault
        else None,
        unknown_members=queries.value(connection, "audit/unknown_members") if settings.group else 0,
        acknowledged=frozenset(entry.review for entry in settings.acknowledged),
        outlasts_restarts=bool((sums.matches["month"] > site.first_month + RESTARTS).any()),
        doubled_openings=int(counts["rolls"][is_doubled].sum()),
    )
