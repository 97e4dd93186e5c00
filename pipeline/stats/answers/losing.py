"""A player's losing runs, against the runs that their own rate of winning gives."""

from typing import Literal

from duckdb import DuckDBPyConnection

from pipeline.result import Result
from pipeline.store import queries


class LosingRuns(Result):
    """Over dated, finished matches or, for someone who has none, over money games."""

    unit: Literal["match", "game"]
    played: int
    won: int
    longest: int
    current: int
    chance: float
    """Of a run as long as `longest` somewhere among that many, at the rate `won` / `played`."""
    current_chance: float
    """That the latest `current` are all lost, at that rate."""
    is_order_known: bool
    """False if two matches have the same time, as where the files give only the day."""


def losing_runs(connection: DuckDBPyConnection) -> dict[str, LosingRuns]:
    """Of those chosen players who have a result."""
    rows = sorted(queries.rows(connection, "players/results"), key=lambda row: not row[1])
    return {player: _runs(*rest) for player, *rest in rows}


def _runs(is_money: bool, results: str, is_order_known: bool) -> LosingRuns:
    runs = [len(run) for run in results.split("W")]
    losing = sum(runs) / len(results)
    return LosingRuns(
        unit="game" if is_money else "match",
        played=len(results),
        won=len(runs) - 1,
        longest=max(runs),
        current=runs[-1],
        chance=run_chance(max(runs), len(results), losing),
        current_chance=losing ** runs[-1],
        is_order_known=is_order_known,
    )


def run_chance(length: int, tries: int, share: float) -> float:
    """Of at least `length` in a row among the tries, if each comes with the chance `share`.

    >>> run_chance(2, 3, 0.5)  # LLL, LLW and WLL, of eight.
    0.375
    """
    if not length:
        return 1.0
    within = [0.0] * length + [share**length]
    for done in range(length, tries):
        # The first such run ends with the next try: none so far, a win, and then the run.
        within.append(within[-1] + (1 - within[done - length]) * (1 - share) * share**length)
    return within[tries]
