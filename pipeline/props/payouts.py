"""What each result of a game pays the player on roll.

For money that is the points won. In a match it is the match equity, 2 × MWC − 1, of the score that
the result leads to, as in Peter Max Friis Jensen's "How to run a match proposition" (2002).
"""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from pydantic import Field

from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position, away, turn_round, value, why_no_double
from pipeline.result import Result

FURTHER_MONEY_DOUBLES = 2
"""A money cube has no limit, so its table stops after this many doubles."""


class Way(NamedTuple):
    """A single game, a gammon or a backgammon at a cube. None where gammons do not count."""

    multiplier: int | None
    cube: int


class Payout(Result):
    """One result, seen by the player on roll. Amounts include the stake."""

    points: int
    """Negative when lost. For the row that ends the match, the fewest that do so."""
    ways: list[Way] = Field(exclude=True)
    or_more: bool = Field(exclude=True)
    """Whether it stands for the larger results too."""
    ends_match: bool
    score: tuple[int, int] | None
    """None for money, and when the match ends."""
    away: tuple[int, int] | None
    mwc: float | None
    payment: float
    after_fee: float


def payouts(
    start: Position, met: MatchEquityTable, *, fee: float = 0.0, stake: float = 1.0
) -> list[Payout]:
    """Every result that the cube and score allow, best first. Blue pays `fee` × `stake`."""
    ways = _ways(start)
    rows = []
    for sign, needed in zip((1, -1), away(start), strict=True):
        ending = [size for size in ways if start.length and size >= needed]
        for size in ways.keys() - ending[1:]:
            points, score = sign * size, None
            if start.length and size not in ending:
                score = start.score[0] + max(points, 0), start.score[1] - min(points, 0)
            payment = value(start, met, points)
            rows.append(
                Payout(
                    points=points,
                    ways=ways[size],
                    or_more=size in ending and len(ending) > 1,
                    ends_match=size in ending,
                    score=score,
                    away=away(replace(start, score=score)) if score else None,
                    mwc=met.mwc_after(*away(start), points) if start.length else None,
                    payment=payment * stake,
                    after_fee=(payment - fee) * stake,
                )
            )
    return sorted(rows, key=lambda row: -row.points)


def _cubes(start: Position) -> list[int]:
    """The values that the cube can reach, if nobody turns a cube that is dead for them."""
    cubes, states = [], {start}
    while states:
        cubes.append(next(iter(states)).cube)
        if not start.length and len(cubes) > FURTHER_MONEY_DOUBLES:
            break
        states = {
            replace(doubler, cube=2 * doubler.cube, owner="opponent")
            for state in states
            for doubler in (state, turn_round(state))
            if why_no_double(doubler) is None
        }
    return cubes


def _ways(start: Position) -> dict[int, list[Way]]:
    """The points that a game can be worth, fewest first. A pass is a single at the cube's value."""
    ways = defaultdict(list)
    for cube in _cubes(start):
        if not start.gammons and cube == start.cube:
            ways[cube].append(Way(None, cube))
            continue
        for multiplier in (1, 2, 3):
            ways[cube * multiplier].append(Way(multiplier, cube))
    return dict(sorted(ways.items()))
