"""One match's analysis as a job, the same on a local thread and on a cluster's worker."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from parsers.errors import quote
from parsers.rules.met import MatchEquityTable, load_met
from parsers.rules.model import Game, Header, Match, Turn
from parsers.rules.playthrough import check_match
from pipeline.engine.evaluate import evaluate, needs_errors
from pipeline.engine.process import (
    Engine,
    EngineHangError,
    MachineError,
    find_engine,
    folder_fault,
    require_engine,
    start_engine,
)
from pipeline.errors import EngineError
from pipeline.settings import Settings
from pipeline.store.rows import has_luck

_SECONDS_PER_TURN = (0.1, 0.5, 3.0, 40.0, 600.0)  # By depth: some 30 times what is usual.
_BASE_SECONDS = 30.0
_BYTES_PER_TURN = 8000  # Some four times what an analysed turn takes.
_SPARE_BYTES = 16 * 2**20  # The other engines' files come and go meanwhile.


@dataclass(frozen=True)
class Order:
    """What all the jobs of one run share."""

    run_id: str
    gnubg: str | None
    met: MatchEquityTable
    timeout: float | None = None


@dataclass
class _Bench:
    """One run's engines in this process. They are kept between jobs, as starting takes 0.15 s."""

    idle: list[tuple[Engine, ExitStack]] = field(default_factory=list)
    busy: set[Engine] = field(default_factory=set)
    stopped: bool = False


_benches: dict[str, _Bench] = {}
_guard = threading.Lock()


@contextmanager
def borrow_engine(order: Order) -> Iterator[Engine]:
    """A running engine, which is kept for the run's next job unless this one raises."""
    with _guard:
        bench = _benches.setdefault(order.run_id, _Bench())
        for other in _benches.values():  # A run that was killed never came to stop its own.
            while other is not bench and other.idle:
                other.idle.pop()[1].close()
        kept = bench.idle.pop() if bench.idle else None
    with ExitStack() as stack:
        if kept:
            engine = kept[0]
            stack.push(kept[1])
        elif bench.stopped:
            raise EngineError("the run was stopped")
        else:
            executable = find_engine(order.gnubg) or require_engine()
            engine = stack.enter_context(start_engine(executable, order.met))
        with _guard:
            if bench.stopped:
                raise EngineError("the run was stopped")
            bench.busy.add(engine)
        try:
            yield engine
        finally:
            with _guard:
                bench.busy.discard(engine)
        with _guard:
            if not bench.stopped:
                bench.idle.append((engine, stack.pop_all()))


def stop_engines(run_id: str) -> None:
    """End this process's engines of a run, even in the middle of a job, and start no more."""
    with _guard:
        bench = _benches.setdefault(run_id, _Bench())
        bench.stopped = True
        for engine in bench.busy:
            engine.kill()
        while bench.idle:
            bench.idle.pop()[1].close()


def analyse_match(order: Order, match: Match, plies: int) -> Match | str:
    """The match with its analysis, or why this match defeats the engine.

    Raises EngineError if the engine fails on any match at all or lacks room for its files,
    which is no fault of this one.
    """
    turns = sum(len(game.turns) for game in match.games)
    timeout = order.timeout or _BASE_SECONDS + turns * _SECONDS_PER_TURN[plies]
    try:
        failure = _attempt(order, match, plies, timeout)
        # An engine that was killed, or lost its folder, says nothing about the match.
        if failure is not None and not isinstance(failure, EngineHangError):
            failure = _attempt(order, match, plies, timeout)
        if failure is None:
            return match
        if isinstance(failure, OSError | MachineError):
            raise failure
        _check_machine(order, _SPARE_BYTES + turns * _BYTES_PER_TURN)
    except OSError as error:
        raise folder_fault(error) from error
    return str(failure)


def _attempt(
    order: Order, match: Match, plies: int, timeout: float
) -> EngineError | OSError | None:
    try:
        with borrow_engine(order) as engine:
            evaluate(engine, match, plies, order.met, timeout)
    except (EngineError, OSError) as error:
        return error
    return None


def _check_machine(order: Order, room: int) -> None:
    """Raise unless an engine has this room and can analyse the simplest match."""
    opening = Game((0, 0), [Turn("roll", 0, 3, 1, ((8, 5), (6, 5)))])
    with borrow_engine(order) as engine:
        engine.check_room(room)
        simplest = check_match(Match(Header(players=("", ""), length=1), [opening], "sgf"))
        evaluate(engine, simplest, 0, order.met, _BASE_SECONDS)


def engine_version(order: Order) -> str:
    """Of the engine that would do this run's jobs here. Raises EngineError."""
    with borrow_engine(order) as engine:
        return engine.version


def analyse_here(settings: Settings, match: Match) -> str | None:
    """Add what one match lacks, in place, at the settings' depth. Returns what went wrong."""
    options = settings.analysis
    if not any(needs_errors(game, options.plies) or not has_luck(game) for game in match.games):
        return None
    order = Order(uuid.uuid4().hex, options.gnubg, load_met(options.met), options.timeout)
    try:
        require_engine(options.gnubg)
        outcome = analyse_match(order, match, options.plies)
    except EngineError as error:
        return str(error)
    finally:
        stop_engines(order.run_id)
    return f"The engine failed: {quote(outcome, 200)}" if isinstance(outcome, str) else None
