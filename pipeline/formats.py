"""Numbers, dates and lists as text. An unknown value is a dash.

>>> counted(1200, "match"), percent(1 / 6), typeset(signed(-0.5)), e_value(math.log(5e6))
('1,200 matches', '16.7%', '−0.50', '5,000,000')
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import Literal

Style = Literal["markdown", "bbcode", "discord", "plain"]
"""A forum's markup."""
UNKNOWN = "–"
_MAX_MESSAGES = 20
_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def counted(count: float, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("ch") else "s"
    return f"{count:,.0f} {noun}{ending}"


def number(value: float | None, places: int = 0) -> str:
    return UNKNOWN if value is None else f"{value:z,.{places}f}"


def signed(value: float | None, places: int = 2) -> str:
    return UNKNOWN if value is None else f"{value:+z,.{places}f}"


def percent(share: float | None, places: int = 1) -> str:
    return UNKNOWN if share is None else f"{share:z,.{places}%}"


def remainder(total: float, parts: Sequence[float], places: int) -> str:
    """What the parts leave of the total once they are rounded, so that a column adds up."""
    return signed(total - sum(round(part, places) for part in parts), places)


def rate(value: float | None, unit: str = "share") -> str:
    """A share, pips a roll or luck a roll."""
    if unit == "share":
        return percent(value, 2)
    return number(value, 4) if unit == "pips" else signed(value, 4)


def interval(low: float | None, high: float | None, unit: str = "share") -> str:
    """As in "16.20% to 17.14%"."""
    return UNKNOWN if low is None else f"{rate(low, unit)} to {rate(high, unit)}"


def e_value(log_e: float) -> str:
    """From its natural logarithm, which does not overflow."""
    power = log_e / math.log(10)
    if power < -2:
        return "< 0.01"
    if power < 7:
        return number(math.exp(log_e), 2 if power < 2 else 0)
    return f"> 10{str(math.floor(power)).translate(_SUPERSCRIPTS)}"


def one_in(chance: float, noun: str) -> str:
    """As in "about 1 player in 8", to no more than two figures."""
    if chance < 1e-6:
        return f"fewer than 1 {noun} in a million"
    return f"about 1 {noun} in {float(f'{1 / chance:.2g}'):,.0f}"


def month(name: str) -> str:
    """From "2026-03" to "March 2026"."""
    return f"{date.fromisoformat(f'{name}-01'):%B %Y}"


def long_date(day: date) -> str:
    """As in "5 November 2026"."""
    return f"{day.day} {day:%B} {day.year}"


def short_date(day: date | None) -> str:
    """As in "5 Nov 2026"."""
    return f"{day.day} {day:%b} {day.year}" if day else "Undated"


def typeset(text: str) -> str:
    """With true minus signs, as on a page. A terminal keeps the hyphens, which scripts can read."""
    return _MINUS.sub("−", text) if "-" in text else text


def printable(text: object) -> str:
    """Make control characters visible, so that text from a file cannot drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(text))


def one_line(text: str) -> str:
    r"""A path or a message with its line ends and control characters made visible.

    >>> print(one_line("a\nVerdict: \x1b[2J.mat"))
    a\nVerdict: \x1b[2J.mat
    """
    return text if text.isprintable() else printable(text).replace("\n", r"\n")


def csv_cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula.

    One that splits on semicolons ignores the quotation marks, so a cell may start within the text.

    >>> csv_cell("-ann"), csv_cell("ann;=1+1"), csv_cell("＝1"), csv_cell("a-b")
    ("'-ann", "ann;'=1+1", "'＝1", 'a-b')
    """
    if not isinstance(value, str):
        return value
    return printable(re.sub(r"""(^|[;\n])(?=[\s"]*[-=+@－＝＋＠])""", r"\1'", value))


def dates(first: date, last: date, joint: str = "to") -> str:
    """As in "3 to 17 November 2026"."""
    if first == last:
        return long_date(first)
    if first.year != last.year:
        return f"{long_date(first)} {joint} {long_date(last)}"
    return f"{first.day}{f' {first:%B}' * (first.month != last.month)} {joint} {long_date(last)}"


def first_few(messages: Sequence[str], rest: str) -> Iterator[str]:
    """The first messages, then how many more there are, with where the `rest` is."""
    yield from messages[:_MAX_MESSAGES]
    if len(messages) > _MAX_MESSAGES:
        yield f"… and {len(messages) - _MAX_MESSAGES:,} more: {rest}"


def capitalised(text: str) -> str:
    """With the first letter alone changed."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


FORMATS: dict[str, Callable[..., str]] = {
    each.__name__: each
    for each in (
        counted,
        number,
        signed,
        percent,
        rate,
        interval,
        e_value,
        month,
        long_date,
        short_date,
    )
}
"""The templates' filters."""
