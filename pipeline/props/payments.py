"""Payout tables as people read them: who pays whom how much."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.props.disputes import Side
from pipeline.props.payouts import Payout, PayoutTable, format_amount

_COLOURS = ("Blue", "White")


@dataclass(frozen=True)
class Payments:
    """A table to show. Each row is a result, with a sentence under each of the `headings`."""

    title: str
    headings: list[str]
    rows: list[tuple[Payout, list[str]]]


def who_pays(amount: float, text: str, names: Sequence[str]) -> str:
    """The sentence for an amount that the first of the names receives, which is written `text`.

    >>> who_pays(-2.0, "2", ("Ann", "Bob")), who_pays(0.0, "0", ("Ann", "Bob"))
    ('Ann pays Bob 2', 'Nobody pays')
    """
    if not float(text):
        return "Nobody pays"
    payer, payee = names if amount < 0 else names[::-1]
    return f"{payer} pays {payee} {text}"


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
