"""Find runs of 20 rolls that stand in more than one place.

Only the matches in `replay_suspects` can hold one: the store compares new dice with the old.
"""

import hashlib
import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import takewhile
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from pipeline.settings import Acknowledgement
from pipeline.stats.audit.results import Place, Replay
from pipeline.store import queries
from pipeline.store.variables import set_variables

_LISTED = 50
_RUNS_PER_PASS = 4_000_000


class _Found(NamedTuple):
    acknowledged: bool
    first_place: int
    last_place: int
    name: str
    copies: int
    reason: str | None


@dataclass
class ReplayCount:
    """Replays in all, and those that the settings do not acknowledge."""

    total: int = 0
    open: int = 0
    reason: str | None = None
    """The admin's, for one that is acknowledged."""

    def add(self, reason: str | None) -> None:
        self.total += 1
        self.open += reason is None
        self.reason = min(filter(None, (self.reason, reason)), default=None)


@dataclass
class Replays:
    now: ReplayCount = field(default_factory=ReplayCount)
    earlier: ReplayCount = field(default_factory=ReplayCount)
    listed: list[tuple[Replay, str | None]] = field(default_factory=list)
    """Each with the reason for which it is acknowledged."""
    copying: set[int] = field(default_factory=set)
    """The keys of the matches that repeat a run of an earlier match."""
    last_day: date | None = None


def acknowledgement(
    acknowledged: Sequence[Acknowledgement], names: Sequence[str], last_day: date | None
) -> str | None:
    """The reason given for a finding with one of these names, whose last match is on that day."""
    for entry in acknowledged:
        if entry.review in names and (entry.until is None or (last_day or date.max) <= entry.until):
            return entry.reason
    return None


def find_replays(
    connection: DuckDBPyConnection, acknowledged: Sequence[Acknowledgement]
) -> Replays:
    """Count all replays and describe the first few. Call `set_scope` first."""
    replays = Replays()

    def counted() -> Iterator[_Found]:
        rows = _search(connection, replays.copying)
        for run, copies, first, last, day, earlier_copies, earlier_day in rows:
            name = "replay-" + hashlib.sha256(run.encode()).hexdigest()[:10]
            reason = acknowledgement(acknowledged, (name, "replays"), day)
            replays.now.add(reason)
            replays.last_day = max(filter(None, (replays.last_day, day)), default=None)
            if earlier_copies > 1:
                replays.earlier.add(acknowledgement(acknowledged, (name, "replays"), earlier_day))
            yield _Found(reason is not None, first, last, name, copies, reason)

    listed = heapq.nsmallest(_LISTED, counted())
    if not listed:
        return replays
    wanted = {place for found in listed for place in (found.first_place, found.last_place)}
    rows = queries.rows(connection, "audit/replay_places", places=list(wanted))
    places = {row[0]: Place(match_id=row[1], game=row[2], turn=row[3], day=row[5]) for row in rows}
    dice = {row[0]: row[4] for row in rows}
    for found in listed:
        pairs = zip(dice[found.first_place], dice[found.last_place], strict=False)
        replay = Replay(
            name=found.name,
            rolls=len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))),
            copies=found.copies,
            first=places[found.first_place],
            last=places[found.last_place],
            acknowledged=found.acknowledged,
        )
        replays.listed.append((replay, found.reason))
    return replays


def _search(connection: DuckDBPyConnection, copying: set[int]) -> Iterator[tuple[Any, ...]]:
    """Each replay's row, in as many passes as keep the hashes within the memory limit."""
    passes = math.ceil(queries.value(connection, "audit/run_count") / _RUNS_PER_PASS)
    for number in range(passes):
        set_variables(connection, audit_passes=passes, audit_pass=number)
        repeated = queries.column(connection, "audit/repeated_runs")
        if not repeated:
            continue
        set_variables(connection, audit_repeated_runs=repeated)
        copying.update(queries.column(connection, "audit/copying_matches"))
        result = queries.run(connection, "audit/replays")
        while rows := result.fetchmany(10_000):
            yield from rows
