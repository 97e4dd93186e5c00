"""Work through the backlog: every match at 0-ply first, then the newest to the wanted depth."""

import math
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future
from concurrent.futures import wait as wait_for
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from parsers.rules.met import load_met
from parsers.rules.model import Match
from pipeline.engine.jobs import Order, analyse_match
from pipeline.engine.pools import Pool, cluster_pool, local_pool
from pipeline.engine.process import require_engine
from pipeline.errors import EngineError
from pipeline.progress import Progress, no_progress, parse_budget, usable_cores
from pipeline.settings import Settings
from pipeline.store.connection import ensure_database, reading, writing
from pipeline.store.lock import run_lock
from pipeline.store.matches import load_matches
from pipeline.store.status import Failure
from pipeline.store.tables import insert, key_list, update_analysis

_LOAD_MATCHES = 100
_FIRST_WRITE_SECONDS = 2.0
_WRITE_SECONDS = 15.0
_LAST_WRITE_SECONDS = 1.0  # Kept back from the budget.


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


def analyse(
    settings: Settings,
    *,
    wait: bool = False,
    retry_failed: bool = False,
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
    with reading(settings):
        pass  # Refuse a database that is not there, rather than create it.
    with run_lock(settings.db, "analyse", wait=wait):
        ensure_database(settings)
        if retry_failed:
            with writing(settings) as connection:
                connection.execute("delete from analysis_failures")
        try:
            if _backlog(settings, 0) or (options.plies and _backlog(settings, options.plies)):
                _work(settings, order, deadline, progress, result)
        finally:
            result.waiting = sum(_backlog(settings, 0).values())
            result.shallow = len(_backlog(settings, options.plies)) if options.plies else 0
    return result


def _work(
    settings: Settings, order: Order, deadline: float, progress: Progress, result: AnalysisResult
) -> None:
    options = settings.analysis
    if options.scheduler:
        opened = cluster_pool(order.run_id, options.scheduler)
    else:
        require_engine(options.gnubg)
        opened = local_pool(order.run_id, options.jobs or usable_cores())
    with opened as pool:
        for plies in sorted({0, options.plies}):
            if not result.out_of_time:
                _Pass(settings, order, plies, result).run(pool, deadline, progress)


def _backlog(settings: Settings, plies: int) -> dict[int, bool]:
    """The keys of the matches to analyse at a depth, in order, and whether each lacks PR or luck.

    The others of the first pass lack only the luck of their hidden rolls. That pass goes by key,
    since matches that lie together in the file are much cheaper to update together.
    """
    need = f"plies < {plies}" if plies else "needs_engine"
    order = "started_at desc nulls last, match_id" if plies else "match_key desc"
    with reading(settings) as connection:
        rows = connection.sql(
            f"""select match_key, not (has_errors and has_luck)
                from match_analysis join stored_matches using (match_key)
                where {need} and coalesce(failed_plies > {plies}, true)
                order by {order}"""
        ).fetchall()
    return dict(rows)


class _Pass:
    """All the work at one depth."""

    def __init__(
        self, settings: Settings, order: Order, plies: int, result: AnalysisResult
    ) -> None:
        self.settings = settings
        self.order = order
        self.plies = plies
        self.result = result
        self.backlog = _backlog(settings, plies)
        self.outcomes: dict[int, Match | str] = {}

    def run(self, pool: Pool, deadline: float, progress: Progress) -> None:
        stage = f"Analysing at {self.plies}-ply"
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
        keys = iter(self.backlog)
        while chunk := list(islice(keys, _LOAD_MATCHES)):
            with reading(self.settings) as connection:
                matches = load_matches(connection, chunk)
            for key in chunk:
                match = matches.pop(key)  # No name leaves this process.
                match.header = match.header.model_copy(update={"players": ("", "")})
                yield key, match

    def _write(self) -> None:
        outcomes, self.outcomes = self.outcomes, {}
        if not outcomes:
            return
        analysed = {key: match for key, match in outcomes.items() if isinstance(match, Match)}
        failed = {key: cause for key, cause in outcomes.items() if isinstance(cause, str)}
        redone = [
            key
            for key, match in analysed.items()
            if self.plies and all(game.plies in (None, self.plies) for game in match.games)
        ]
        with writing(self.settings) as connection:
            update_analysis(connection, analysed, self.order.met)
            connection.execute(
                f"""delete from stored_warnings
                    where (code = 'met' and {key_list(redone)})
                       or (code = 'partial_analysis' and {key_list(analysed)})"""
            )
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
        if self.plies:
            self.result.deepened += len(analysed)
        else:
            self.result.analysed += sum(self.backlog[key] for key in analysed)


def _outcome(future: Future[Match | str]) -> Match | str:
    try:
        return future.result()
    except EngineError as error:
        raise EngineError(f"GNU Backgammon cannot be used: {error}") from error
    except OSError:
        raise
    except CancelledError as error:
        raise EngineError("the cluster dropped a job; what was done is stored") from error
    except Exception as error:
        if type(error).__name__ == "KilledWorker":
            return "it killed every worker that took it"
        raise EngineError(f"a job failed: {error!r}") from error
