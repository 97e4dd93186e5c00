"""Ask the audit's views for their sums: three scans of the rolls, shared by all the tests."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from pipeline.settings import Settings
from pipeline.store.erased import ErasedNames

UNDATED = -1
"""The month of matches without a date. Other months are 12 * year + month - 1."""

_MATCHES = """
select month, is_earlier, count(*) as matches,
       count(*) filter (luck_state = 'waiting') as waiting,
       count(*) filter (luck_state = 'failed') as failed,
       min(started_at) as first_start, max(started_at) as last_start
from audit_matches
group by all
"""

_UNKNOWN_MEMBERS = """
select count(distinct account)
from (select unnest(getvariable('audit_group_names')::varchar[]) as account)
where account not in (select player from seated_players)
"""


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
    connection: DuckDBPyConnection,
    settings: Settings,
    until: datetime | None,
    previous_until: datetime | None,
) -> None:
    """Tell the audit's views what to cover."""
    players = settings.players.by_spelling
    group = settings.audit.group
    erased = ErasedNames.load(connection)  # Forgetting a member must not change the verdict.
    accounts = [erased.player(member.name) for member in group]
    for name, kind, value in (
        ("start", "timestamp", settings.audit.start),
        ("until", "timestamp", until),
        ("previous_until", "timestamp", previous_until),
        ("ratings", "varchar", settings.audit.ratings),
        ("group_names", "varchar[]", [players.get(account, account) for account in accounts]),
        ("group_from", "date[]", [member.since for member in group]),
        ("group_until", "date[]", [member.until for member in group]),
    ):
        connection.execute(f"set variable audit_{name} = ?::{kind}", [value])


def read_sums(connection: DuckDBPyConnection, without: Collection[int] = ()) -> Sums:
    """Run the scans, without the rolls of the matches with those keys. Call `set_scope` first."""
    connection.execute("set variable audit_set_aside = ?::varchar::integer[]", [str(list(without))])

    def read(query: str) -> pd.DataFrame:
        columns = {}
        for name, values in connection.execute(query).fetchnumpy().items():
            is_time, unknown = name.endswith("_start"), UNDATED if name == "month" else np.nan
            column = np.ma.masked_array(values if is_time else values.astype(float))
            columns[name] = column.filled(np.datetime64("NaT", "us") if is_time else unknown)
        return pd.DataFrame(columns)

    return Sums(
        matches=read(_MATCHES),
        site=read("from audit_site_sums"),
        counts=read("from audit_roll_counts"),
        players=read("from audit_player_sums"),
        names=dict(
            connection.execute("select player_number, player from audit_players").fetchall()
        ),
    )


def count_unknown_members(connection: DuckDBPyConnection) -> int:
    """How many of the group's accounts have no match in the archive."""
    return int(connection.sql(_UNKNOWN_MEMBERS).fetchall()[0][0])


def find_luck_fault(connection: DuckDBPyConnection) -> str:
    """The first place whose luck is out of bounds. Call it only when there is one."""
    match_id, game, turn = connection.sql(
        """
        select match_id, game, turn
        from audit_rolls join audit_matches using (match_key)
        where not luck_in_bounds and not is_opening
        order by match_order, game, turn
        limit 1
        """
    ).fetchall()[0]
    return f"match {match_id}, game {game}, turn {turn}"
