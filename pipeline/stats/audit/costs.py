"""Who played while a fault lasted, and how the dice went for them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, Literal

from duckdb import DuckDBPyConnection
from pydantic import Field

from pipeline.result import Result
from pipeline.settings import Settings
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.results import Finding, Incident, Verdict
from pipeline.stats.audit.run import audit_up_to
from pipeline.stats.audit.sums import UNDATED
from pipeline.store import queries

CostUnit = Literal["luck", "pips", "openings"]

_ENOUGH_LUCK = 0.9
"""The share of the matches that must have luck values for the costs to be in luck."""


class MatchCost(Result):
    """`player` is the one whom the dice went against. The cost is None without luck values."""

    match_id: str
    site_match_id: str | None
    day: date | None
    player: str
    opponent: str
    won: bool | None
    cost: float | None


class PlayerCost(Result):
    """The sum over a player's matches. It is negative for one whom the dice favoured."""

    name: str
    matches: int
    lost: int
    cost: float


class CostedIncident(Incident):
    """With all who played in its span, the worst hit first."""

    name: str | None
    """The player whose test it is."""
    cost_unit: CostUnit
    players: list[PlayerCost]
    matches: list[MatchCost]


class Incidents(Result):
    verdict: Verdict
    notice: str | None
    incidents: Sequence[CostedIncident]
    others: list[Finding] = Field(exclude=True)
    """What needs review and is no test's alarm, such as repeated dice."""
    lead: Finding | None = Field(exclude=True)
    """That of the first incident, unless it is acknowledged."""


def review_incidents(connection: DuckDBPyConnection, settings: Settings) -> Incidents:
    """Audit all matches, and count the cost of each fault."""
    audit = audit_up_to(connection, settings)
    alarms = {name for each in audit.incidents for name in (each.test, *each.also)}
    others = (f for f in audit.findings if f.name not in alarms and f.status != "acknowledged")
    first = [each.test for each in audit.incidents[:1] if each.status != "acknowledged"]
    return Incidents(
        verdict=audit.verdict,
        notice=audit.notice,
        incidents=[_with_costs(connection, incident) for incident in audit.incidents],
        others=list(others),
        lead=next((f for f in audit.findings if f.name in first), None),
    )


def _with_costs(connection: DuckDBPyConnection, incident: Incident) -> CostedIncident:
    first, last = incident.began, incident.last_day
    rows = queries.records(
        connection,
        "audit/incident_matches",
        first=first.toordinal() if first else UNDATED,
        last=last.toordinal() if last else UNDATED,
        player=incident.player,
        group=incident.about.is_of_group,
    )
    unit: CostUnit = "pips"
    if incident.about.family == "who opens":
        unit = "openings"
    elif sum(row["luck"] is not None for row in rows) >= _ENOUGH_LUCK * len(rows):
        unit = "luck"
    matches = sorted((_match(row, row[unit]) for row in rows), key=lambda m: -round(m.cost or 0, 9))
    return CostedIncident(
        **dict(incident),
        name=incident.subject.name if isinstance(incident.subject, PlayerTest) else None,
        cost_unit=unit,
        players=_players(matches),
        matches=matches,
    )


def _match(row: dict[str, Any], lead: float | None) -> MatchCost:
    seat = int((lead or 0) < 0)
    return MatchCost(
        match_id=row["match_id"],
        site_match_id=row["site_match_id"],
        day=row["day"],
        player=row["players"][seat],
        opponent=row["players"][1 - seat],
        won=None if row["winner"] is None else row["winner"] == seat,
        cost=None if lead is None else abs(lead),
    )


def _players(matches: list[MatchCost]) -> list[PlayerCost]:
    seats: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for match in matches:
        seats[match.player].append((match.cost or 0, match.won is False))
        seats[match.opponent].append((-(match.cost or 0), match.won is True))
    players = [
        PlayerCost(
            name=name,
            matches=len(own),
            lost=sum(lost for _, lost in own),
            cost=sum(cost for cost, _ in own),
        )
        for name, own in seats.items()
    ]
    return sorted(players, key=lambda player: (-round(player.cost, 9), player.name))
