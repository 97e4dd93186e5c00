"""Runs of doubles and of dances, against the runs that chance alone gives.

A run grows with a chance that the board fixes exactly, but it also stops when the game ends or the
board closes. So the chance of each further step is taken from the steps that were really on offer.
That makes the expectation approximate: it describes, and feeds no verdict.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from pipeline.period import ALL_TIME, Period
from pipeline.stats import Result
from pipeline.store import queries
from pipeline.store.variables import set_variables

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


class _Steps(NamedTuple):
    """Sums over the chances to extend a run, by its length so far."""

    chances: NDArray[np.float64]
    expected: NDArray[np.float64]
    squares: NDArray[np.float64]
    grew: NDArray[np.float64]

    @classmethod
    def of(cls, rows: Iterable[Sequence[float]]) -> "_Steps":
        """Each row is a length so far and its four sums."""
        streaks, *sums = np.array(list(rows), dtype=float).reshape(-1, 5).T
        index = streaks.astype(np.intp)
        return cls(*(np.bincount(index, column, _LENGTHS).astype(float) for column in sums))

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
        return np.asarray(1 - (1 - growth * self.expected[0] / max(starts, 1)) ** starts)


def longest_runs(
    connection: DuckDBPyConnection, player: str, match_keys: Sequence[int]
) -> dict[Kind, LongestRun]:
    """A player's longest runs in those matches."""
    found = _read(connection, match_keys, player)
    runs = {}
    for kind in _KINDS:
        steps = _Steps.of(found[kind][player])
        reach = steps.reach(steps.growth())
        runs[kind] = LongestRun(
            longest=steps.longest,
            usual=int((reach >= 0.5).sum()),
            usual_low=int((reach >= 0.975).sum()),
            usual_high=int((reach > 0.025).sum()),
            chance=reach[steps.longest - 1] if steps.longest else 1.0,
        )
    return runs


def count_long_runs(connection: DuckDBPyConnection, period: Period = ALL_TIME) -> list[LongRuns]:
    """Players who met long runs."""
    found = _read(connection, queries.column(connection, "matches/keys_in_period", **period.days))
    counts = []
    for kind in _KINDS:
        by_player = [rows for _, rows in sorted(found[kind].items())]
        growth = _Steps.of(row for rows in by_player for row in rows).growth()
        players = [_Steps.of(rows) for rows in by_player]
        expected = sum((steps.reach(growth) for steps in players), np.zeros_like(growth))
        longest = [steps.longest for steps in players]
        counts += [
            LongRuns(
                kind=kind,
                length=length,
                players=len(found["doubles"]),
                observed=sum(run >= length for run in longest),
                expected=expected[length - 1],
            )
            for length in _LONG
        ]
    return counts


def _read(
    connection: DuckDBPyConnection, match_keys: Sequence[int], only: str | None = None
) -> dict[Kind, dict[str, list[list[float]]]]:
    """Rows of sums by kind and player."""
    found: dict[Kind, dict[str, list[list[float]]]] = {kind: defaultdict(list) for kind in _KINDS}
    set_variables(connection, chosen_matches=match_keys)
    for player, kind, *sums in queries.rows(connection, "players/streaks", player=only):
        found[kind][player].append(sums)
    return found
