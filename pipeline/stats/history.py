"""A player's luck, skill and PR over time."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from pipeline.stats.ledger import Scale
from pipeline.stats.sides import USUAL
from pipeline.store import queries

_STRETCHES = 40


class Stretch(NamedTuple):
    """Sums over some matches in a row. The last three are in matches won, over the `explained`."""

    matches: int
    since: date | None
    until: date | None
    pr: float | None
    net_luck: float | None
    one_pointers: int
    points: int
    """The total length of the longer matches that `net_luck` covers."""
    explained: int
    result: float
    luck: float
    skill: float


class LuckSoFar(NamedTuple):
    """Net luck in EMG. Chance keeps it within `usual` of zero 19 times in 20."""

    matches: int
    net_luck: float
    usual: float


class LuckAndSkill(NamedTuple):
    """Matches won beyond half of those played, and the parts that add up to it."""

    matches: int
    result: float
    luck: float
    skill: float

    @property
    def won(self) -> int:
        return round(self.matches / 2 + self.result)

    @property
    def rest(self) -> float:
        return self.result - self.luck - self.skill


@dataclass(frozen=True)
class History:
    """Oldest first. `luck` starts before the first match, and is empty without a ledger."""

    stretches: list[Stretch]
    luck: list[LuckSoFar]
    results: LuckAndSkill


def read_histories(connection: DuckDBPyConnection, scale: Scale) -> dict[str, History]:
    """Of the chosen players."""
    found = defaultdict(list)
    for player, *sums in queries.rows(connection, "players/stretches", most=_STRETCHES):
        found[player].append(Stretch(*sums))
    return {player: _history(stretches, scale) for player, stretches in found.items()}


def _history(stretches: list[Stretch], scale: Scale) -> History:
    so_far = [LuckSoFar(0, 0, 0)]
    one_pointers = points = 0
    for stretch in stretches:
        one_pointers, points = one_pointers + stretch.one_pointers, points + stretch.points
        matches, net_luck, _ = so_far[-1]
        usual = USUAL * scale.typical_error(one_pointers, points)
        so_far.append(
            LuckSoFar(matches + stretch.matches, net_luck + (stretch.net_luck or 0), usual)
        )
    results = LuckAndSkill(
        sum(each.explained for each in stretches),
        sum(each.result for each in stretches),
        sum(each.luck for each in stretches),
        sum(each.skill for each in stretches),
    )
    return History(stretches, so_far if one_pointers or points else [], results)
