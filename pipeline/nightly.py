"""The nightly job: ingest, analyse and report, under one lock."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from pipeline.engine.analysis import AnalysisResult, analyse
from pipeline.errors import EngineError
from pipeline.ingest import IngestResult, ingest
from pipeline.period import ALL_TIME, resolve_period
from pipeline.progress import Progress, no_progress, parse_budget
from pipeline.report import ReportResult, write_report
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import reading
from pipeline.store.lock import run_lock

DISPUTES_FILE = "disputes.toml"
_REPORT_SECONDS = 20.0
_REPORT_SECONDS_PER_MATCH = 0.001


@dataclass(frozen=True)
class RunResult:
    """What each stage did."""

    ingest: IngestResult
    analysis: AnalysisResult
    report: ReportResult


def run(
    settings: Settings,
    paths: Sequence[Path],
    *,
    since: date | None = None,
    until: date | None = None,
    wait: bool = False,
    progress: Progress = no_progress,
    after_stage: Callable[[IngestResult | AnalysisResult], None] = lambda result: None,
) -> RunResult:
    """Run every stage. Without a working engine the report is written all the same.

    Only the analysis is cut short by the budget, early enough to leave time for the report.
    """
    budget = parse_budget(settings.analysis.budget) if settings.analysis.budget else math.inf
    deadline = time.monotonic() + budget
    resolve_period(settings.report.period, since, until)
    if settings.report.disputes is None:
        found = (Path(path) / DISPUTES_FILE for path in paths)
        settings = settings.override("report", disputes=next(filter(Path.is_file, found), None))

    with run_lock(settings.db, "run", wait=wait):
        ingested = ingest(settings, paths, progress=progress)
        after_stage(ingested)
        with reading(settings) as connection:
            matches = queries.value(connection, "matches/count", **ALL_TIME.days)
        reserve = min(_REPORT_SECONDS + _REPORT_SECONDS_PER_MATCH * matches, budget / 2)
        analysis = AnalysisResult(settings.analysis.plies)
        try:
            seconds = max(deadline - time.monotonic() - reserve, 0.0)
            analyse(settings, seconds=seconds, progress=progress, result=analysis)
        except EngineError as error:
            analysis.problem = str(error)
        after_stage(analysis)
        return RunResult(ingested, analysis, write_report(settings, since=since, until=until))
