"""A player's luck, skill and PR over time."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple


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
