"""Payout tables as people read them: who pays whom how much."""

from collections.abc import Sequence
from dataclasses import dataclass

from parsers.rules.position import Owner, Position, away
from pipeline.props.disputes import Side
from pipeline.props.payouts import Payout
from pipeline.props.words.amounts import format_amount, who_pays
from pipeline.result import Result

_COLOURS = ("Blue", "White")
_WINS = {None: "any result", 1: "single", 2: "gammon", 3: "backgammon"}


class WordedPayout(Payout):
    result: str
    how: str
    leads_to: str | None

    @property
    def brief_score(self) -> str | None:
        """As in "4-1", or "match won". None for money."""
        return "{}-{}".format(*self.score) if self.score else self.leads_to


class PayoutTable(Result):
    """The results of a game that starts with the cube at `cube`, best first."""

    title: str
    cube: int
    owner: Owner
    rows: list[WordedPayout]


def payout_table(title: str, start: Position, rows: Sequence[Payout]) -> PayoutTable:
    worded = [
        WordedPayout(
            **vars(row),
            result=f"{'Wins' if row.points > 0 else 'Loses'} {abs(row.points)}"
            + " or more" * row.or_more,
            how=", ".join(f"{_WINS[way.multiplier]} at {way.cube}" for way in row.ways)
            + ", or anything larger" * row.or_more,
            leads_to=_leads_to(row, start),
        )
        for row in rows
    ]
    return PayoutTable(title=title, cube=start.cube, owner=start.owner, rows=worded)


def _leads_to(row: Payout, start: Position) -> str | None:
    """As in "4-2 (1-away, 3-away, Crawford)"."""
    if row.ends_match:
        return "match won" if row.points > 0 else "match lost"
    if row.score is None or row.away is None:
        return None
    standing = "{}-away, {}-away".format(*row.away)
    if 1 in row.away:
        standing += ", post-Crawford" if 1 in away(start) else ", Crawford"
    return "{}-{} ({})".format(*row.score, standing)


@dataclass(frozen=True)
class Payments:
    """A table to show. Each row is a result, with a sentence under each of the `headings`."""

    title: str
    headings: list[str]
    rows: list[tuple[WordedPayout, list[str]]]


def show_payments(
    tables: Sequence[PayoutTable], seating: tuple[Side, Side], stake: float, *, has_fee: bool
) -> list[Payments]:
    """One for each table, unless a pair of games pays alike."""
    blue, white = (side.name or colour for side, colour in zip(seating, _COLOURS, strict=True))
    seatings = [(blue, white), (white, blue) if seating[0].name else _COLOURS]

    def paid(row: Payout, amount: float, names: Sequence[str]) -> str:
        text = format_amount(abs(amount), stake, trim=row.mwc is None)
        return who_pays(amount, text, names)

    if len(tables) == 2 and tables[0].rows == tables[1].rows:
        both = list(dict.fromkeys(seatings))
        headings = [f"When {names[0]} is Blue" for names in both] if both[1:] else ["Payment"]
        rows = [(row, [paid(row, row.payment, names) for names in both]) for row in tables[0].rows]
        return [Payments("After either choice", headings, rows)]

    shown = []
    for table, names in zip(tables, seatings, strict=False):
        title = f"{table.title}, with {names[0]} as Blue" if seating[0].name else table.title
        headings = ["Payment", "After fee"] if has_fee else ["Payment"]
        rows = [
            (row, [paid(row, due, names) for due in (row.payment, row.after_fee)[: len(headings)]])
            for row in table.rows
        ]
        shown.append(Payments(title, headings, rows))
    return shown
