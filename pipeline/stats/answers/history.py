"""A player's luck and PR over time."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple


class Stretch(NamedTuple):
    """Sums over some matches in a row. `dice` is in wins, over the `explained` ones."""

    matches: int
    since: date | None
    until: date | None
    pr: float | None
    explained: int
    dice: float
    dice_squared: float


class LuckSoFar(NamedTuple):
    """What the dice gave, in wins. Chance keeps it within `usual` of zero 19 times in 20."""

    matches: int
    dice: float
    usual: float


@dataclass(frozen=True)
class History:
    """Oldest first. `luck` starts before the first match."""

    stretches: list[Stretch]
    luck: list[LuckSoFar]
