"""Read the stored sums, with the settings and each player's history applied."""

from bisect import bisect
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property, lru_cache
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from pipeline.period import Period
from pipeline.settings import AuditSettings, Settings
from pipeline.stats.audit.search_cells import CONTEXTS, ROLLERS
from pipeline.stats.audit.tally import Ints, SumRows
from pipeline.store import queries
from pipeline.store.erased import ErasedNames
from pipeline.store.sums import rescanned
from pipeline.store.variables import set_variables

UNDATED = 0
"""The day of matches without a date. Other days are Python's ordinals."""

SUM_TABLES = ("day_rolls", "day_chances", "day_counts", "day_search", "seat_rolls", "seat_chances")
_SEATS_AT_ONCE = 40_000
_MOST_READINGS = 12

Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Sums:
    """The rows of the queries with these names, up to `last_day`."""

    matches: Columns
    rolls: Columns
    chances: Columns
    counts: Columns
    search: Columns
    games: Columns
    names: dict[int, str]
    batches: list[range]
    """The players' numbers, in as many parts as keep their rows small."""
    read_players: Callable[[range], tuple[Columns, Columns]]
    """A batch's rows of `player_rolls` and `player_chances`, whatever their day, among others."""
    read_search_days: Callable[[str, str], Columns]
    """The rows of `search_days` for a context and a selection, whatever their day."""
    last_day: int = date.max.toordinal()
    unknown: Columns | None = None
    """The rows of `unknown_rolls`, if the bets are to be charged for them."""

    def up_to(self, day: date | None) -> "Sums":
        last = (day or date.max).toordinal()
        kept: dict[str, Any] = {
            name: select(getattr(self, name), getattr(self, name)["day"] <= last)
            for name in ("matches", "rolls", "chances", "counts", "search", "games")
        }
        return replace(self, last_day=last, **kept)

    def of_players(self, numbers: Collection[int]) -> "Sums":
        """Without the batches, and the ends of batches, that hold none of these players."""
        found = ([number for number in batch if number in numbers] for batch in self.batches)
        return replace(self, batches=[range(each[0], each[-1] + 1) for each in found if each])

    @cached_property
    def days(self) -> Ints:
        """UNDATED, then each day that has matches."""
        return np.union1d(self.matches["day"], [UNDATED]).astype(np.int64)

    @cached_property
    def months(self) -> Ints:
        """A number for each of `days`. The undated matches join the first month."""
        dated = [12 * day.year + day.month - 1 for day in map(date.fromordinal, self.days[1:])]
        return np.array([*(dated[:1] or [0]), *dated], np.int64)

    @property
    def dates(self) -> tuple[date, date] | tuple[None, None]:
        """When the first and the last dated match started."""
        if len(self.days) == 1:
            return None, None
        return date.fromordinal(self.days[1]), date.fromordinal(self.days[-1])

    @property
    def has_luck(self) -> bool:
        """Whether there are luck values, if only of rolls that the bets on luck leave out."""
        is_complete = not (self.count("waiting") or self.count("failed"))
        return bool(self.rolls["luck_rolls"].any() or (is_complete and len(self.rolls["day"])))

    def by_day(self, columns: Columns) -> SumRows:
        return SumRows(columns, np.searchsorted(self.days, columns["day"]), len(self.days))

    def count(self, column: str) -> int:
        """The total of a column of `matches`."""
        return int(self.matches[column].sum())


def select(columns: Columns, mask: NDArray[np.bool_]) -> Columns:
    return columns if mask.all() else {name: values[mask] for name, values in columns.items()}


def month_name(month: int) -> str:
    """A month's number as in "2026-03"."""
    return f"{month // 12:04}-{month % 12 + 1:02}"


def last_settled_day(settings: AuditSettings) -> date | None:
    """Later matches are left out, since the slower ones of their days may still be in play."""
    return date.today() - timedelta(days=settings.settle_days) if settings.settle_days else None


def set_scope(
    connection: DuckDBPyConnection, settings: Settings, period: Period, previous: Period | None
) -> None:
    """Tell the audit's views what to cover, and make the table `covered_seats`."""
    players = settings.players.by_spelling
    group = settings.audit.group
    erased = ErasedNames.load(connection)  # Forgetting a member must not change the verdict.
    accounts = [erased.player(member.name) for member in group]
    set_variables(
        connection,
        chosen_matches=None,
        audit_start=settings.audit.start,
        audit_until=min(
            filter(None, (period.until, last_settled_day(settings.audit))), default=None
        ),
        audit_previous_until=previous and previous.until,
        audit_ratings=settings.audit.ratings,
        audit_group_names=[players.get(account, account) for account in accounts],
        audit_group_from=[member.since for member in group],
        audit_group_until=[member.until for member in group],
    )
    queries.run(connection, "audit/cover_seats")


def read_sums(connection: DuckDBPyConnection) -> Sums:
    """Call `set_scope` first. The players' rows are read when they are asked for."""

    def read(query: str, **values: object) -> Columns:
        found = queries.run(connection, f"audit/{query}", **values).fetchnumpy()
        return {name: np.ma.filled(np.asanyarray(values), 0) for name, values in found.items()}

    seats = np.cumsum(queries.column(connection, "audit/player_sizes"))
    firsts = [*(np.flatnonzero(np.diff(seats // _SEATS_AT_ONCE, prepend=-1)) + 1), len(seats) + 1]
    # Each reading scans all seats, so in a large archive one serves several batches.
    starts = [*firsts[: -1 : len(firsts) // _MOST_READINGS + 1], firsts[-1]]
    one_at_a_time = Lock()

    @lru_cache(maxsize=2)
    def reading(at: int) -> tuple[Columns, Columns]:
        ends = {"first": int(starts[at - 1]), "last": int(starts[at]) - 1}
        return read("player_rolls", **ends), read("player_chances", **ends)

    def read_players(numbers: range) -> tuple[Columns, Columns]:
        with one_at_a_time:
            return reading(bisect(starts, numbers[0]))

    return Sums(
        matches=read("matches"),
        rolls=read("rolls"),
        chances=read("chances"),
        counts=read("counts"),
        search=read("search", contexts=list(CONTEXTS), selections=list(ROLLERS)),
        games=read("games"),
        names=dict(queries.rows(connection, "audit/player_numbers")),
        batches=[range(first, end) for first, end in pairwise(firsts)],
        read_players=read_players,
        read_search_days=lambda where, who: read("search_days", context=where, selection=who),
    )


def read_unknown_rolls(connection: DuckDBPyConnection) -> Columns:
    """Call `set_scope` first."""
    found = queries.run(connection, "audit/unknown_rolls").fetchnumpy()
    return {name: np.asarray(values) for name, values in found.items()}


@contextmanager
def scanned_sums(
    connection: DuckDBPyConnection, without: Collection[int] = (), *, off_the_bar: bool = False
) -> Iterator[Sums]:
    """The sums from a scan of the turns, without those matches or the rolls from the bar."""
    keys = [key for key in queries.column(connection, "audit/covered_keys") if key not in without]
    set_variables(connection, audit_off_the_bar="yes" if off_the_bar else None)
    try:
        with rescanned(connection, SUM_TABLES, keys):
            yield read_sums(connection)
    finally:
        set_variables(connection, audit_off_the_bar=None)
