"""Runs of doubles and of dances, against the runs that chance alone gives.

A run grows with a chance that the board fixes exactly, but it also stops when the game ends or the
board closes. So the chance of each further step is taken from the steps that were really on offer.
That makes the expectation approximate: it describes, and feeds no verdict.
"""

from collections import defaultdict
from typing import Any, Literal, NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from pipeline.period import ALL_TIME, Period
from pipeline.result import Result
from pipeline.stats.answers.chosen import choose
from pipeline.store import queries

Kind = Literal["doubles", "dances"]

_KINDS: tuple[Kind, ...] = ("doubles", "dances")
_LONG = (3, 4, 5, 6)
_LENGTHS = 60
_PRIOR_RUNS = 5


class LongRuns(Result):
    """How many players met a run of at least `length`, and how many chance would give."""

    kind: Kind
    length: int
    players: int
    observed: int
    expected: float


class LongestRun(Result):
    """One player's longest run within a game. The usual range holds 19 times in 20 or more."""

    longest: int
    usual: int
    usual_low: int
    usual_high: int
    chance: float
    """Of a run at least this long, in that many chances."""

    @property
    def is_usual(self) -> bool:
        """A short run is no complaint."""
        return self.longest <= self.usual_high


class _Steps(NamedTuple):
    """Sums over the chances to extend a run, by its length so far. A second axis has players."""

    chances: NDArray[np.float64]
    expected: NDArray[np.float64]
    squares: NDArray[np.float64]
    grew: NDArray[np.float64]

    def column(self, index: int) -> "_Steps":
        return _Steps(*(sums[:, index] for sums in self))

    @property
    def longest(self) -> int:
        return int(np.flatnonzero(self.grew).max(initial=-1)) + 1

    def growth(self) -> NDArray[np.float64]:
        """For each length from 1, the chance that a run just begun gets that far."""
        step = self.squares[0] / self.expected[0] if self.expected[0] else 0.0
        steps = [1.0]
        for expected, runs in zip(self.expected[1:], self.grew, strict=False):
            # Where few runs got this far, lean on the step before.
            step = (expected + _PRIOR_RUNS * step) / (runs + _PRIOR_RUNS)
            steps.append(step)
        return np.cumprod(steps, dtype=np.float64)

    def reach(self, growth: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each length from 1, the chance of at least one run that long."""
        starts = self.chances[0]
        return np.asarray(1 - (1 - growth * self.expected[0] / np.maximum(starts, 1)) ** starts)


class MatchShare(NamedTuple):
    """How many of the archive's matches hold a run of some length, or a longer one."""

    holding: int
    matches: int


class RunsByMatch:
    """The archive's matches, counted by their longest runs."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._rows = queries.rows(connection, "dice/runs_by_match")
        self.matches: int = queries.value(connection, "matches/count", **ALL_TIME.days)

    def share(self, kind: Kind, length: int) -> MatchShare:
        counts = (
            count for each, longest, count in self._rows if each == kind and longest >= length
        )
        return MatchShare(sum(counts), self.matches)


def longest_runs(connection: DuckDBPyConnection) -> dict[tuple[str, bool, Kind], LongestRun]:
    """By chosen player, by whether the run is their own or an opponent's, and by kind."""
    sides, steps = _read(connection)
    found = {
        (*side, kind): _longest(steps[kind].column(index))
        for index, side in enumerate(sides)
        for kind in _KINDS
    }
    return defaultdict(lambda: _longest(_Steps(*np.zeros((4, _LENGTHS)))), found)


def _longest(steps: _Steps) -> LongestRun:
    reach = steps.reach(steps.growth())
    return LongestRun(
        longest=steps.longest,
        usual=int((reach >= 0.5).sum()),
        usual_low=int((reach >= 0.975).sum()),
        usual_high=int((reach > 0.025).sum()),
        chance=reach[steps.longest - 1] if steps.longest else 1.0,
    )


def count_long_runs(connection: DuckDBPyConnection, period: Period = ALL_TIME) -> list[LongRuns]:
    """Players who met long runs."""
    choose(connection, period)
    everyone, steps = _read(connection)
    counts = []
    for kind, players in steps.items():
        growth = _Steps(*(sums.sum(axis=1) for sums in players)).growth()
        expected = players.reach(growth[:, np.newaxis]).sum(axis=1)
        counts += [
            LongRuns(
                kind=kind,
                length=length,
                players=len(everyone),
                observed=int(players.grew[length - 1 :].any(axis=0).sum()),
                expected=expected[length - 1],
            )
            for length in _LONG
        ]
    return counts


def _read(connection: DuckDBPyConnection) -> tuple[list[tuple[str, bool]], dict[Kind, _Steps]]:
    """Each player with whether the runs are their own, and a column of steps for each such side."""
    rows = queries.run(connection, "players/streaks").fetchnumpy()
    row_sides: list[Any] = list(zip(rows["player"].tolist(), rows["is_own"].tolist(), strict=True))
    sides = {side: index for index, side in enumerate(sorted(set(row_sides)))}
    columns = np.array([sides[side] for side in row_sides], np.intp)
    streaks = np.asarray(rows["streak"], np.intp)
    values = np.array([rows[name] for name in _Steps._fields], float)
    steps = {}
    for kind in _KINDS:
        wanted = rows["kind"] == kind
        sums = np.zeros((4, max(_LENGTHS, streaks[wanted].max(initial=0) + 1), len(sides)))
        sums[:, streaks[wanted], columns[wanted]] = values[:, wanted]
        steps[kind] = _Steps(*sums)
    return list(sides), steps
