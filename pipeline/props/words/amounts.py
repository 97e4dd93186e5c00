"""Amounts of money or of match equity as text."""

import math
from collections.abc import Sequence

from parsers.rules.position import Position


def decimals(stake: float) -> int:
    """How many decimals to show: three, or more for a small stake."""
    return 3 + max(0, math.ceil(-math.log10(stake)))


def format_amount(amount: float, stake: float, *, trim: bool = False) -> str:
    """Round an amount for print. `trim` drops the zeros at the end."""
    if not round(amount, decimals(stake)):
        return "0"
    text = f"{amount:.{decimals(stake)}f}"
    return text.rstrip("0").rstrip(".") if trim else text


def who_pays(amount: float, text: str, names: Sequence[str]) -> str:
    """The sentence for an amount that the first of the names receives, which is written `text`.

    >>> who_pays(-2.0, "2", ("Ann", "Bob")), who_pays(0.0, "0", ("Ann", "Bob"))
    ('Ann pays Bob 2', 'Nobody pays')
    """
    if not float(text):
        return "Nobody pays"
    payer, payee = names if amount < 0 else names[::-1]
    return f"{payer} pays {payee} {text}"


def describe_stake(position: Position, stake: float) -> str:
    """As in "The stake is 5 a point."."""
    unit = "for the match" if position.length else "a point"
    return f"The stake is {format_amount(stake, stake, trim=True)} {unit}."
