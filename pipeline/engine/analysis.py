"""Work through the backlog: every match at 0-ply first, then the newest to the wanted depth."""

import math
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future
from concurrent.futures import wait as wait_for
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import TypeVar

from duckdb import DuckDBPyConnection

from parsers.rules.cube_limit import MAYBE_CUBELESS, cubeless_warning, drop_barred_doubles
from parsers.rules.met import load_met
from parsers.rules.model import Match
from pipeline.engine import backlog
from pipeline.engine.backlog import Backlog
from pipeline.engine.jobs import Order, analyse_match, engine_version
from pipeline.engine.pools import Pool, cluster_pool, local_pool
from pipeline.engine.process import require_engine
from pipeline.errors import EngineError
from pipeline.progress import Progress, no_progress, parse_budget, usable_cores
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import ensure_database, reading, require_database, writing
from pipeline.store.lock import run_lock
from pipeline.store.matches import load_matches
from pipeline.store.status import Failure
from pipeline.store.tables import insert, key_list, update_analysis

_LOAD_MATCHES = 100
_FIRST_WRITE_SECONDS = 2.0
_WRITE_SECONDS = 15.0
_LAST_WRITE_SECONDS = 1.0  # Kept back from the budget.
_Value = TypeVar("_Value")


@dataclass
class AnalysisResult:
    """What a call of `analyse` did, in matches."""

    plies: int
    analysed: int = 0
    """Given the PR or luck that they lacked."""
    deepened: int = 0
    waiting: int = 0
    """Still without PR or luck."""
    shallow: int = 0
    """Still to be deepened to `plies`."""
    out_of_time: bool = False
    failures: list[Failure] = field(default_factory=list)
    problem: str | None = None
    """Why the engine could not be used, where the caller went on without it."""
    redone: int = 0
    """Analysed again, in place of an older GNU Backgammon."""
    failed: int = 0
    """Without PR or luck because the engine failed on them, in this call or an earlier one."""
    engines: dict[str, int] = field(default_factory=dict)
    """How many stored matches each version of the engine has analysed."""
    maybe_cubeless: dict[str, str] = field(default_factory=dict)
    """The warning for each match, by id, that may have been played without a cube."""


def analyse(
    settings: Settings,
    *,
    wait: bool = False,
    retry_failed: bool = False,
    redo_older: bool = False,
    seconds: float | None = None,
    progress: Progress = no_progress,
    result: AnalysisResult | None = None,
) -> AnalysisResult:
    """Give PR and luck to the matches that lack them, within `seconds` or the settings' budget.

    Raises EngineError if there is work and the engine cannot be used. What was done until then is
    stored, and counted in `result` if one is given.
    """
    options = settings.analysis
    if seconds is None:
        seconds = parse_budget(options.budget) if options.budget else math.inf
    deadline = time.monotonic() + seconds - min(_LAST_WRITE_SECONDS, seconds / 10)
    result = result or AnalysisResult(options.plies)
    order = Order(uuid.uuid4().hex, options.gnubg, load_met(options.met), options.timeout)
    require_database(settings.db)
    with run_lock(settings.db, "analyse", wait=wait):
        ensure_database(settings)
        if retry_failed:
            with writing(settings) as connection:
                connection.execute("delete from analysis_failures")
        try:
            if redo_older or any(backlog.lacking(settings, n) for n in {0, options.plies}):
                with _open_pool(settings, order) as pool:
                    for each in _passes(settings, order, pool, redo_older):
                        _Pass(settings, order, each, result).run(pool, deadline, progress)
                        if result.out_of_time:
                            break
        finally:
            _count_what_is_left(settings, result)
    return result


def _open_pool(settings: Settings, order: Order) -> AbstractContextManager[Pool]:
    options = settings.analysis
    if options.scheduler:
        return cluster_pool(order.run_id, options.scheduler)
    require_engine(options.gnubg)
    return local_pool(order.run_id, options.jobs or usable_cores())


def _passes(settings: Settings, order: Order, pool: Pool, redo_older: bool) -> Iterator[Backlog]:
    """Each is drawn up when the one before it is done."""
    for plies in sorted({0, settings.analysis.plies}):
        yield backlog.lacking(settings, plies)
    if redo_older:
        asked = pool.executor.submit(engine_version, order)
        while not wait_for([asked], 1.0).done:
            pool.capacity()  # It raises if a cluster has no worker to answer.
        yield from backlog.analysed_by_older(settings, _outcome(asked))


def _count_what_is_left(settings: Settings, result: AnalysisResult) -> None:
    plies = settings.analysis.plies
    result.waiting = len(backlog.lacking(settings, 0).without_pr_or_luck)
    result.shallow = len(backlog.lacking(settings, plies)) if plies else 0
    with reading(settings) as connection:
        result.failed = queries.value(connection, "analysis/failed")
        result.engines = dict(queries.rows(connection, "analysis/engines"))


class _Pass:
    """All the work at one depth."""

    def __init__(
        self, settings: Settings, order: Order, work: Backlog, result: AnalysisResult
    ) -> None:
        self.settings = settings
        self.order = order
        self.plies = work.plies
        self.result = result
        self.backlog = work
        self.outcomes: dict[int, Match | str] = {}

    def run(self, pool: Pool, deadline: float, progress: Progress) -> None:
        stage = f"Analysing {'again ' if self.backlog.outdated else ''}at {self.plies}-ply"
        queue = self._matches()
        running: dict[Future[Match | str], int] = {}
        done = 0
        interval, written_at = _FIRST_WRITE_SECONDS, time.monotonic()
        try:
            while done < len(self.backlog):
                progress(stage, done, len(self.backlog))
                left = deadline - time.monotonic()
                if left <= 0:
                    self.result.out_of_time = True
                    break
                # Enough jobs wait to keep the engines busy while a batch is written.
                room = (1 if self.plies else 4) * pool.capacity() + 2 - len(running)
                for key, match in islice(queue, max(room, 0)):
                    running[pool.executor.submit(analyse_match, self.order, match, self.plies)] = (
                        key
                    )
                finished, _ = wait_for(running, min(left, 1.0), FIRST_COMPLETED)
                for future in finished:
                    self.outcomes[running.pop(future)] = _outcome(future)
                    done += 1
                if time.monotonic() - written_at > interval:
                    self._write()
                    interval, written_at = min(2 * interval, _WRITE_SECONDS), time.monotonic()
        finally:
            self._write()
        progress(stage, done, done)

    def _matches(self) -> Iterator[tuple[int, Match]]:
        keys = iter(self.backlog.keys)
        while chunk := list(islice(keys, _LOAD_MATCHES)):
            with reading(self.settings) as connection:
                matches = load_matches(connection, chunk)
            for key in chunk:
                match = matches.pop(key)  # No name leaves this process.
                match.header = match.header.model_copy(update={"players": ("", "")})
                for game in match.games:
                    if game.engine in self.backlog.outdated:
                        game.plies = None  # The stored analysis stays until the new one is in.
                yield key, match

    def _write(self) -> None:
        outcomes, self.outcomes = self.outcomes, {}
        if not outcomes:
            return
        analysed = {key: match for key, match in outcomes.items() if isinstance(match, Match)}
        for match in analysed.values():
            drop_barred_doubles(match)
        failed = {key: cause for key, cause in outcomes.items() if isinstance(cause, str)}
        redone = [
            key
            for key, match in analysed.items()
            if (self.plies or self.backlog.outdated)
            and all(game.plies in (None, self.plies) for game in match.games)
        ]
        with writing(self.settings) as connection:
            update_analysis(connection, analysed, self.order.met)
            connection.execute(
                f"""delete from stored_warnings
                    where (code = 'met' and {key_list(redone)})
                       or (code = 'partial_analysis' and {key_list(analysed)})"""
            )
            self._warn_of_cubeless(connection, analysed)
            when = {"plies": self.plies, "failed_at": datetime.now()}
            records = [{"match_key": key, "message": text, **when} for key, text in failed.items()]
            insert(connection, "analysis_failures", records)
            ids = connection.sql(
                f"select match_key, match_id from stored_matches where {key_list(failed)}"
            ).fetchall()
        self.result.failures += (
            Failure(match_id=match_id, plies=self.plies, message=failed[key])
            for key, match_id in ids
        )
        if self.backlog.outdated:
            self.result.redone += len(analysed)
        elif self.plies:
            self.result.deepened += len(analysed)
        else:
            self.result.analysed += len(self.backlog.without_pr_or_luck & analysed.keys())

    def _warn_of_cubeless(self, connection: DuckDBPyConnection, analysed: dict[int, Match]) -> None:
        connection.execute(
            f"delete from stored_warnings where code = ? and {key_list(analysed)}", [MAYBE_CUBELESS]
        )
        notes = {key: note for key, match in analysed.items() if (note := cubeless_warning(match))}
        if not notes:
            return
        records = [{"match_key": key, **note._asdict()} for key, note in notes.items()]
        insert(connection, "stored_warnings", records)
        ids = connection.sql(
            f"select match_key, match_id from stored_matches where {key_list(notes)}"
        )
        self.result.maybe_cubeless |= {name: notes[key].message for key, name in ids.fetchall()}


def _outcome(future: Future[_Value]) -> _Value | str:
    try:
        return future.result()
    except EngineError as error:
        raise EngineError(f"GNU Backgammon cannot be used: {error}") from error
    except CancelledError as error:
        raise EngineError("the cluster dropped a job; what was done is stored") from error
    except Exception as error:
        if type(error).__name__ == "KilledWorker":
            return "it killed every worker that took it"
        raise EngineError(f"a job failed: {error!r}") from error
