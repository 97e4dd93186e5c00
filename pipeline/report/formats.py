"""Numbers and dates as the report prints them. An unknown value is a dash."""

import math
import re
from collections.abc import Callable
from datetime import date

from markupsafe import Markup, escape

from pipeline.plurals import counted
from pipeline.report.periods import long_date

_UNKNOWN = "–"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float | None, places: int = 0) -> str:
    return _UNKNOWN if value is None else f"{value:z,.{places}f}".replace("-", "−")


def signed(value: float | None, places: int = 2) -> str:
    if value is None or not round(value, places):
        return number(value, places)
    return f"{value:+,.{places}f}".replace("-", "−")


def percent(share: float | None, places: int = 1) -> str:
    return _UNKNOWN if share is None else f"{number(100 * share, places)}%"


def rate(value: float | None, unit: str) -> str:
    """A share, pips a roll or luck a roll."""
    if unit == "share":
        return percent(value, 2)
    return number(value, 3) if unit == "pips" else signed(value, 4)


def e_value(log_e: float) -> str:
    """From its natural logarithm, which does not overflow."""
    power = log_e / math.log(10)
    if power < -2:
        return "< 0.01"
    if power < 6:
        return number(math.exp(log_e), 2 if power < 2 else 0)
    return f"> 10{str(math.floor(power)).translate(_SUPERSCRIPTS)}"


def month(name: str) -> str:
    """From "2026-03" to "March 2026"."""
    return f"{date.fromisoformat(f'{name}-01'):%B %Y}"


def prose(text: str) -> Markup:
    """A sentence that was written for the terminal, with its `commands` and months set as HTML."""
    html = re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text)))
    html = re.sub(
        r"(?<=began in )\d{4}-\d\d",
        lambda name: f'<time datetime="{name[0]}">{month(name[0])}</time>',
        html,
    )
    return Markup(re.sub(r" (=|&lt;) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", html))


FILTERS: dict[str, Callable[..., str]] = {
    each.__name__: each
    for each in (number, signed, percent, counted, rate, e_value, month, long_date, prose)
}
