"""Amounts of money or of match equity as text."""

import math
import re
from collections.abc import Sequence

from parsers.rules.position import Position

_LIKE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


def fixed(value: float, places: int, sign: str = "") -> str:
    """With that many decimals, but never as in 10.000, which much of Europe reads as ten thousand.

    >>> fixed(10, 3), fixed(-1.2345, 3), fixed(0.25, 3), fixed(1, 3, sign="+")
    ('10.00', '-1.23', '0.250', '+1.00')
    """
    text = f"{value:{sign}z.{places}f}"
    return f"{value:{sign}.2f}" if _LIKE_THOUSANDS.fullmatch(text) else text


def significant(value: float) -> str:
    """To four figures, or three where those would read as thousands."""
    text = f"{value:.4g}"
    return f"{value:.3g}" if _LIKE_THOUSANDS.fullmatch(text) else text


def decimals(stake: float) -> int:
    """How many decimals to show: three, or more for a small stake."""
    return 3 + max(0, math.ceil(-math.log10(stake)))


def format_amount(amount: float, stake: float, *, trim: bool = False) -> str:
    """Round an amount for print. `trim` drops the zeros at the end."""
    if not round(amount, decimals(stake)):
        return "0"
    text = fixed(amount, decimals(stake))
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


def format_stake(stake: float) -> str:
    """Exactly as it was agreed.

    >>> format_stake(5), format_stake(1.125)
    ('5', '1.1250')
    """
    text = f"{stake:.12f}".rstrip("0").rstrip(".") if stake < 1 else f"{stake:.12g}"
    return f"{text}0" if _LIKE_THOUSANDS.fullmatch(text) else text


def describe_stake(position: Position, stake: float) -> str:
    """As in "The stake is 5 a point."."""
    unit = "for the match" if position.length else "a point"
    return f"The stake is {format_stake(stake)} {unit}."
