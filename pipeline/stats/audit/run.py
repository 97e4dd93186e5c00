"""Put the site's tests, the players' tests and the replays together into a verdict."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date

from duckdb import DuckDBPyConnection

from pipeline.period import ALL_TIME, Period
from pipeline.seeds.verification import SeedFault
from pipeline.settings import AuditSettings, Settings, as_stored
from pipeline.stats.audit.evalues import RESTARTS
from pipeline.stats.audit.evidence import Why
from pipeline.stats.audit.findings import in_order
from pipeline.stats.audit.judgement import Judgement
from pipeline.stats.audit.questions import players_question, questions
from pipeline.stats.audit.replays import Replays, find_replays
from pipeline.stats.audit.results import Audit, Coverage, Finding, Place, Replay
from pipeline.stats.audit.seeds import SeedEvidence, weigh_seeds
from pipeline.stats.audit.standing_file import keep_standing
from pipeline.stats.audit.sums import (
    UNDATED,
    last_settled_day,
    read_sums,
    read_unknown_rolls,
    scanned_sums,
    select,
    set_scope,
)
from pipeline.store import queries
from pipeline.store.erased import ErasedNames


def audit_up_to(
    connection: DuckDBPyConnection,
    settings: Settings,
    period: Period = ALL_TIME,
    previous: Period | None = None,
) -> Audit:
    """Audit the matches up to the period's end, whatever its start, and all undated ones.

    The same sums also give the audit as of the end of `previous`.
    """
    today = date.today()
    set_scope(connection, settings, period, previous)
    sums = read_sums(connection)
    replays = find_replays(connection, settings.audit.acknowledged)
    seeds = weigh_seeds(connection, settings.audit, period)
    now = Judgement(sums, settings.audit)
    now.replays, now.has_seed_fault = replays.now, seeds.needs_review(period)
    earlier = None
    if previous:
        # A player who had alarmed by then still has that peak, unless the luck tests are disabled.
        then = sums if now.has_luck_fault else sums.of_players(now.alarmed_players)
        earlier = Judgement(then.up_to(previous.until), settings.audit)
        earlier.replays, earlier.has_seed_fault = replays.earlier, seeds.needs_review(previous)
    judgements = [now, earlier] if earlier else [now]
    _recheck_alarms(connection, judgements, replays)
    for each in judgements:
        each.settle(acknowledged_accounts(connection, settings, {test.name for test in now.tests}))

    coverage = _coverage(connection, now, settings.audit, period, replays)
    findings = [*_other_findings(seeds, replays, coverage), *now.findings()]
    findings = in_order(connection, findings, sums.count("matches"))
    site, matches = now.site, sums.matches
    audit = Audit(
        verdict=now.verdict,
        rolls=site.rolls,
        opening_rolls=site.openings,
        hidden_rolls=site.hidden,
        matches=sums.count("matches"),
        undated_matches=int(matches["matches"][matches["day"] == UNDATED].sum()),
        waiting_matches=sums.count("waiting"),
        failed_matches=sums.count("failed"),
        unsettled_matches=_unsettled(connection, settings.audit, period),
        simulated_matches=queries.value(connection, "audit/simulated"),
        first_date=sums.dates[0],
        last_date=sums.dates[1],
        margin=now.margin,
        findings=findings,
        incidents=now.incidents,
        coverage=coverage,
        questions=list(questions(now.tests, replays.now, findings)),
        players_question=players_question(now.players, findings),
        tests=now.tests,
        players=now.players,
        replay_count=replays.now.total,
        replays=[replay for replay, _ in replays.listed],
        roll_counts=site.roll_counts(),
        faces=now.faces,
        entries=site.entries(),
        months=site.months(),
        previous=earlier.snapshot() if earlier else None,
        notice=settings.audit.notice,
        seeds=seeds.count,
    )
    if period.until is None:
        keep_standing(connection, settings, today, audit)
    return audit


def _recheck_alarms(
    connection: DuckDBPyConnection, judgements: list[Judgement], replays: Replays
) -> None:
    """Try the alarms again without the rolls by which a log can accuse fair dice.

    Dice that stand many times skew every count, and a duplicate-dice event is no fault. Nor is a
    transcriber's stock roll for every dance, though a dance is a dance whatever is written. And a
    log that loses rolls may lose only those of one kind.
    """
    if not any(each.alarms for each in judgements):
        return
    unknown = read_unknown_rolls(connection)
    for each in judgements:
        rows = select(unknown, unknown["day"] <= each.sums.last_day)
        if count := rows["rolls"].sum() / 2:
            each.recheck_without(replace(each.sums, unknown=rows), Why("unknown rolls", count))
    if replays.copying:
        with scanned_sums(connection, replays.copying) as originals:
            for each in judgements:
                each.recheck_without(
                    originals.up_to(date.fromordinal(each.sums.last_day)), Why("copies")
                )
    if habitual := [each for each in judgements if each.sums.count("with_stock_rolls")]:
        with scanned_sums(connection, replays.copying, off_the_bar=True) as fewer:
            for each in habitual:
                part = fewer.up_to(date.fromordinal(each.sums.last_day))
                each.recheck_without(part, Why("stock rolls"), but_entries=True)


def acknowledged_accounts(
    connection: DuckDBPyConnection, settings: Settings, tests: set[str]
) -> Callable[[str], list[str]]:
    """For a player, the values of `review` that name their account: "player:NAME", or the name."""
    named: dict[str, list[str]] = {}
    erased = ErasedNames.load(connection)
    for entry in settings.audit.acknowledged:
        if entry.review not in tests and not re.fullmatch(r"player-\d+|replays", entry.review):
            for spelling in {entry.review, re.sub("^player[:-]", "", entry.review)}:
                account = erased.player(as_stored(spelling))
                player = settings.players.by_spelling.get(account, account)
                named.setdefault(player, []).append(entry.review)
    return lambda player: named.get(player, [])


def _other_findings(seeds: SeedEvidence, replays: Replays, coverage: Coverage) -> Iterator[Finding]:
    """What is wrong in the log itself."""
    found: list[tuple[SeedFault | Replay, str | None]] = [*seeds.faults, *replays.listed]
    for subject, reason in found:
        yield Finding(
            name=subject.name,
            status="acknowledged" if reason else "review",
            subject=subject,
            reason=reason,
        )
    if coverage.luck_fault:
        yield Finding(name="luck-value", status="review", subject=coverage.luck_fault)


def _unsettled(connection: DuckDBPyConnection, settings: AuditSettings, period: Period) -> int:
    if (settled := last_settled_day(settings)) is None:
        return 0
    days = {"settled": settled, "since": settings.start, "until": period.until}
    return int(queries.value(connection, "audit/unsettled", **days))


def _coverage(
    connection: DuckDBPyConnection,
    now: Judgement,
    settings: AuditSettings,
    period: Period,
    replays: Replays,
) -> Coverage:
    sums = now.sums
    faults = queries.records(connection, "audit/luck_fault") if now.has_luck_fault else []
    return Coverage(
        start=settings.start,
        before_start=queries.value(connection, "audit/before_start", start=settings.start),
        period=period,
        last_replay=replays.last_day,
        has_luck=sums.has_luck,
        luck_fault=Place(**faults[0]) if faults else None,
        unknown_members=queries.value(connection, "audit/unknown_members") if settings.group else 0,
        acknowledged=frozenset(entry.review for entry in settings.acknowledged),
        outlasts_restarts=len(set(sums.months)) > RESTARTS + 1,
        doubled_openings=now.doubled_openings.doubled,
        stock_roll_matches=sums.count("with_stock_rolls"),
        without_lucky_rolls=sums.count("without_lucky_rolls"),
        settle_days=settings.settle_days,
    )
