"""The nightly job: ingest, analyse and report, under one lock."""

import math
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial
from pathlib import Path

from pipeline.engine.analysis import AnalysisResult, analyse
from pipeline.engine.backlog import seconds_ahead
from pipeline.errors import EngineError, PipelineError
from pipeline.ingest import IngestResult, ingest
from pipeline.period import ALL_TIME, resolve_period
from pipeline.progress import Progress, no_progress, parse_budget
from pipeline.report import ReportResult, write_report
from pipeline.report.folder import INDEX
from pipeline.report.owner import check_owner
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import reading
from pipeline.store.found_disputes import remember_disputes
from pipeline.store.lock import run_lock
from pipeline.watch.runs import Reminders, note_good_run, noting_failure

DISPUTES_FILE = "disputes.toml"
_REPORT_SECONDS = 20.0
_REPORT_SECONDS_PER_MATCH = 0.001
_LONG_SECONDS = 10.0  # An analysis that nobody should have to wait for, to learn the verdict.


@dataclass(frozen=True)
class RunResult:
    """What each stage did."""

    ingest: IngestResult
    analysis: AnalysisResult
    report: ReportResult
    reminders: Reminders


def run(
    settings: Settings,
    paths: Sequence[Path],
    *,
    since: date | None = None,
    until: date | None = None,
    wait: bool = False,
    start_afresh: bool = False,
    progress: Progress = no_progress,
    after_stage: Callable[[IngestResult | AnalysisResult], None] = lambda result: None,
    after_first_report: Callable[[ReportResult], None] = lambda result: None,
) -> RunResult:
    """Run every stage. Without a working engine the report is written all the same.

    The verdict needs no engine, so before a long analysis the front page is written first.
    Only the analysis is cut short by the budget, early enough to leave time for the report.
    """
    budget = parse_budget(settings.analysis.budget) if settings.analysis.budget else math.inf
    deadline = time.monotonic() + budget
    resolve_period(settings.report.period, since, until)
    found = None
    if settings.report.disputes is None:
        found = next(filter(os.path.isfile, (Path(path) / DISPUTES_FILE for path in paths)), None)
        settings = settings.override("report", disputes=found)

    with run_lock(settings.db, "run", wait=wait), noting_failure(settings):
        is_missing = not settings.db.exists() and os.path.exists(settings.report.out / INDEX)
        if not (start_afresh or settings.db.exists()):
            check_owner(settings)  # Rather than start a new archive.
        ingested = ingest(settings, paths, progress=progress)
        ingested.missing_database = str(settings.db) if is_missing and not start_afresh else None
        after_stage(ingested)
        if not start_afresh:
            check_owner(settings)  # Before hours of analysis.
        report_now = partial(
            write_report, settings, since=since, until=until, start_afresh=start_afresh
        )
        if found:
            remember_disputes(settings, found)
        with reading(settings) as connection:
            matches = queries.value(connection, "matches/count", **ALL_TIME.days)
        reserve = min(_REPORT_SECONDS + _REPORT_SECONDS_PER_MATCH * matches, budget / 2)
        first = None
        if min(seconds_ahead(settings), budget) > _LONG_SECONDS:
            with suppress(PipelineError):  # The last write will say why, if it fails too.
                first = report_now(interim=True)
        if first:
            after_first_report(first)
        analysis = AnalysisResult(settings.analysis.plies)
        try:
            seconds = max(deadline - time.monotonic() - reserve, 0.0)
            analyse(settings, seconds=seconds, progress=progress, result=analysis)
        except EngineError as error:
            analysis.problem = str(error)
        after_stage(analysis)
        report = report_now()
        reminders = note_good_run(settings, analysis, datetime.now())
    if first:
        report = replace(report, previous_verdict=first.previous_verdict)
    return RunResult(ingested, analysis, report, reminders)
