"""Ask the audit's views for their sums: three scans of the rolls, shared by all the tests."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from pipeline.period import Period
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.erased import ErasedNames
from pipeline.store.variables import set_variables

UNDATED = -1
"""The month of matches without a date. Other months are 12 * year + month - 1."""


@dataclass(frozen=True)
class Sums:
    """The views' rows. A context that is unknown is NaN, so that it equals nothing."""

    matches: pd.DataFrame
    site: pd.DataFrame
    counts: pd.DataFrame
    players: pd.DataFrame
    names: dict[int, str]

    def earlier(self) -> "Sums":
        """The part that the previous period's audit covered."""
        frames = (self.matches, self.site, self.counts, self.players)
        matches, site, counts, players = (frame[frame["is_earlier"] == 1] for frame in frames)
        return Sums(matches, site, counts, players, self.names)

    @property
    def dates(self) -> tuple[date, date] | tuple[None, None]:
        """When the first and the last dated match started."""
        dated = self.matches[self.matches["month"] != UNDATED]
        if dated.empty:
            return None, None
        return dated["first_start"].min().date(), dated["last_start"].max().date()


def month_name(month: int) -> str:
    """A month's number as in "2026-03"."""
    return f"{month // 12:04}-{month % 12 + 1:02}"


def set_scope(
    connection: DuckDBPyConnection, settings: Settings, period: Period, previous: Period | None
) -> None:
    """Tell the audit's views what to cover."""
    players = settings.players.by_spelling
    group = settings.audit.group
    erased = ErasedNames.load(connection)  # Forgetting a member must not change the verdict.
    accounts = [erased.player(member.name) for member in group]
    set_variables(
        connection,
        audit_start=settings.audit.start,
        audit_until=period.until,
        audit_previous_until=previous and previous.until,
        audit_ratings=settings.audit.ratings,
        audit_group_names=[players.get(account, account) for account in accounts],
        audit_group_from=[member.since for member in group],
        audit_group_until=[member.until for member in group],
    )


def read_sums(connection: DuckDBPyConnection, without: Collection[int] = ()) -> Sums:
    """Run the scans, without the rolls of the matches with those keys. Call `set_scope` first."""
    set_variables(connection, audit_set_aside=without)

    def read(query: str) -> pd.DataFrame:
        columns = {}
        for name, values in queries.run(connection, query).fetchnumpy().items():
            is_time, unknown = name.endswith("_start"), UNDATED if name == "month" else np.nan
            column = np.ma.masked_array(values if is_time else values.astype(float))
            columns[name] = column.filled(np.datetime64("NaT", "us") if is_time else unknown)
        return pd.DataFrame(columns)

    return Sums(
        matches=read("audit/matches"),
        site=read("audit/site_sums"),
        counts=read("audit/roll_counts"),
        players=read("audit/player_sums"),
        names=dict(queries.rows(connection, "audit/player_numbers")),
    )
