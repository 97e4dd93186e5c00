"""Which matches wait for the engine, in what order, and for about how long."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pipeline.engine.process import find_engine
from pipeline.progress import usable_cores
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import reading

_USUAL_SECONDS_PER_ROLL = (0.002, 0.01, 0.1, 1.3, 20.0)  # By depth, on one core.
_VERSION = re.compile(r"GNU Backgammon (\d+(?:\.\d+)*)")


@dataclass(frozen=True)
class Backlog:
    """The work of one pass: matches by key, in order."""

    plies: int
    keys: list[int]
    without_pr_or_luck: frozenset[int] = frozenset()
    outdated: frozenset[str] = frozenset()
    """The engines whose errors this pass replaces."""

    def __len__(self) -> int:
        return len(self.keys)


def lacking(settings: Settings, plies: int) -> Backlog:
    """The matches that an analysis at this depth would add to."""
    with reading(settings) as connection:
        rows = queries.rows(connection, "analysis/lacking", plies=plies)
    return Backlog(plies, [key for key, _ in rows], frozenset(key for key, bare in rows if bare))


def analysed_by_older(settings: Settings, installed: str) -> Iterator[Backlog]:
    """A pass for each depth, so that no match loses any. One deeper than ours go is left alone."""
    with reading(settings) as connection:
        engines = queries.column(connection, "analysis/engines")
        older = [engine for engine in engines if is_older(engine, installed)]
        rows = queries.rows(connection, "analysis/by_engines", engines=older)
    for plies in range(len(_USUAL_SECONDS_PER_ROLL)):
        if keys := [key for key, depth in rows if depth == plies]:
            yield Backlog(plies, keys, outdated=frozenset(older))


def is_older(engine: str, other: str) -> bool:
    """Whether both are GNU Backgammon of a known version, and the first is the earlier.

    >>> is_older("GNU Backgammon 1.07.001", "GNU Backgammon 1.08.003")
    True
    >>> is_older("GNU Backgammon 1.10", "GNU Backgammon 1.9"), is_older("XG", "GNU Backgammon 1.9")
    (False, False)
    """
    first, second = (_VERSION.match(name) for name in (engine, other))
    if not (first and second):
        return False
    return list(map(int, first[1].split("."))) < list(map(int, second[1].split(".")))


def seconds_ahead(settings: Settings) -> float:
    """Roughly how long `analyse` would take on this machine, without a budget."""
    options = settings.analysis
    if not (options.scheduler or find_engine(options.gnubg)):
        return 0.0
    with reading(settings) as connection:
        ((first, deeper),) = queries.rows(connection, "analysis/rolls_ahead", plies=options.plies)
    seconds = first * _USUAL_SECONDS_PER_ROLL[0] + deeper * _USUAL_SECONDS_PER_ROLL[options.plies]
    return float(seconds / min(options.jobs or usable_cores(), usable_cores()))
