"""What each result of a game pays the player on roll.

For money that is the points won. In a match it is the match equity, 2 × MWC − 1, of the score that
the result leads to, as in Peter Max Friis Jensen's "How to run a match proposition" (2002).
"""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Owner, Position, away, turn_round, value, why_no_double

FURTHER_MONEY_DOUBLES = 2
"""A money cube has no limit, so its table stops after this many doubles."""

_WINS = ("single", "gammon", "backgammon")


@dataclass(frozen=True)
class Payout:
    """One result, seen by the player on roll. Amounts include the stake."""

    points: int
    """Negative when lost. For the row that ends the match, the fewest that do so."""
    result: str
    how: str
    ends_match: bool
    score: tuple[int, int] | None
    """None for money, and when the match ends."""
    away: tuple[int, int] | None
    leads_to: str | None
    mwc: float | None
    payment: float
    after_fee: float

    @property
    def brief_score(self) -> str | None:
        """As in "4-1", or "match won". None for money."""
        return "{}-{}".format(*self.score) if self.score else self.leads_to


@dataclass(frozen=True)
class PayoutTable:
    """The results of a game that starts with the cube at `cube`, best first."""

    title: str
    cube: int
    owner: Owner
    rows: tuple[Payout, ...]


def payout_table(
    title: str, start: Position, met: MatchEquityTable, *, fee: float = 0.0, stake: float = 1.0
) -> PayoutTable:
    """Every result that the cube and score allow. The player on roll pays `fee` × `stake`."""
    ways = _ways(start)
    rows = []
    for sign, needed in zip((1, -1), away(start), strict=True):
        ending = [points for points in ways if start.length and points >= needed]
        for points, names in ways.items():
            if points in ending[1:]:
                continue
            more = " or more" if ending[1:] and points == ending[0] else ""
            payment = value(start, met, sign * points)
            row = Payout(
                points=sign * points,
                result=f"{'Wins' if sign > 0 else 'Loses'} {points}{more}",
                how=", ".join(names) + (", or anything larger" if more else ""),
                ends_match=points in ending,
                score=None,
                away=None,
                leads_to=None,
                mwc=None,
                payment=payment * stake,
                after_fee=(payment - fee) * stake,
            )
            rows.append(_with_score(row, start, met) if start.length else row)
    rows.sort(key=lambda row: -row.points)
    return PayoutTable(title, start.cube, start.owner, tuple(rows))


def decimals(stake: float) -> int:
    """How many decimals to show: three, or more for a small stake."""
    return 3 + max(0, math.ceil(-math.log10(stake)))


def format_amount(amount: float, stake: float, *, signed: bool = False, trim: bool = False) -> str:
    """Round an amount for print. `trim` drops the zeros at the end."""
    if not round(amount, decimals(stake)):
        return "0"
    text = f"{amount:{'+' if signed else ''}.{decimals(stake)}f}"
    return text.rstrip("0").rstrip(".") if trim else text


def table_cells(table: PayoutTable, stake: float) -> list[list[str]]:
    """The table as text, headings first. Money play has no score or MWC."""
    is_money = table.rows[0].mwc is None
    cells = [["Result", "How", "Score", "MWC", "Payment", "After fee"]]
    for row in table.rows:
        amounts = (
            format_amount(amount, stake, signed=True, trim=is_money)
            for amount in (row.payment, row.after_fee)
        )
        cells.append([row.result, row.how, row.leads_to or "", f"{row.mwc or 0:.2%}", *amounts])
    return [line[:2] + line[4:] for line in cells] if is_money else cells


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


def _ways(start: Position) -> dict[int, list[str]]:
    """The points that a game can be worth, fewest first. A pass is a single at the cube's value."""
    ways = defaultdict(list)
    for cube in _cubes(start):
        if not start.gammons and cube == start.cube:
            ways[cube].append(f"any result at {cube}")
            continue
        for multiplier, name in enumerate(_WINS, 1):
            ways[cube * multiplier].append(f"{name} at {cube}")
    return dict(sorted(ways.items()))


def _with_score(row: Payout, start: Position, met: MatchEquityTable) -> Payout:
    mwc = met.mwc_after(*away(start), row.points)
    if row.ends_match:
        return replace(row, mwc=mwc, leads_to="match won" if row.points > 0 else "match lost")
    score = (start.score[0] + max(row.points, 0), start.score[1] - min(row.points, 0))
    needed = away(replace(start, score=score))
    row = replace(row, mwc=mwc, score=score, away=needed)
    return replace(row, leads_to="{}-{} ({})".format(*score, standing(needed, away(start))))


def standing(needed: tuple[int, int], before: tuple[int, int]) -> str:
    """As in "1-away, 3-away, Crawford", for a game that follows one at the score `before`."""
    text = "{}-away, {}-away".format(*needed)
    if 1 not in needed:
        return text
    return f"{text}, post-Crawford" if 1 in before else f"{text}, Crawford"
