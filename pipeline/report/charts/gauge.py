"""One test on a line: the observed rate in its interval, and the fair rate.

Each question has one, so it is written as SVG here: Matplotlib would take half a second for them.
"""

import math

from markupsafe import Markup, escape

from pipeline.report.charts.canvas import (
    AXIS,
    BLUE,
    INK,
    MUTED,
    ORANGE,
    PALE,
    framed,
    percent_tick,
    x_ticks,
)
from pipeline.report.charts.rolls import estimate_aloud
from pipeline.stats.audit.results import SiteTest
from pipeline.words.audit import figure_title
from pipeline.words.formats import counted, number, rate, typeset

_UNITS = {"share": "Share of {}", "pips": "Pips a roll, over {}", "luck": "Points a roll, over {}"}
_HEIGHT, _LEFT, _RIGHT, _TOP, _MIDDLE, _BOTTOM = 90, 16, 304, 20, 35, 50
_DASHED = f'stroke="{INK}" stroke-dasharray="4 2.5"'


def gauge(test: SiteTest) -> Markup | None:
    seen, fair = test.rate, test.expected_rate
    if seen is None or fair is None:
        return None
    ends = [end for end in (test.low, test.high) if end is not None]
    least, most = min(fair, seen, *ends), max(fair, seen, *ends)
    margin = 0.3 * (most - least) or 0.01
    least, most = least - margin, most + margin
    if test.unit == "share":
        least, most = max(least, 0), min(most, 1)

    def x(value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (value - least) / (most - least), 1)

    parts = [f'<path d="M{_LEFT} {_BOTTOM}H{_RIGHT}" stroke="{AXIS}"/>']
    for value, written in _ticks(least, most, test.unit):
        parts.append(f'<path d="M{x(value)} {_BOTTOM}v3.5" stroke="{AXIS}"/>')
        parts.append(_text(written, x(value), _BOTTOM + 15, "middle"))
    if len(ends) == 2:
        band = f"M{x(ends[0])} {_MIDDLE}H{x(ends[1])}"
        parts.append(f'<path class="band" d="{band}" stroke="{PALE}" stroke-width="14"/>')
    chances = counted(test.chances, "chance" if test.unit == "share" else "roll")
    parts += [
        f'<path class="fair" d="M{x(fair)} {_BOTTOM}V{_TOP}" {_DASHED}/>',
        _mark(x(seen), _MIDDLE, test.alarm),
        _text(_UNITS[test.unit].format(chances), (_LEFT + _RIGHT) / 2, _BOTTOM + 31, "middle"),
        f'<path d="M3 5h16" {_DASHED}/>',
        _text(f"Fair {rate(fair, test.unit)}", 23, 9),
        _mark(118, 5, test.alarm),
        _text(f"Observed {rate(seen, test.unit)}", 128, 9),
    ]
    drawing = f'<g font-size="11" fill="{MUTED}">{"".join(parts)}</g>'
    return framed(drawing, f"{figure_title(test)}: {estimate_aloud(test)}", _HEIGHT)


def _ticks(least: float, most: float, unit: str) -> list[tuple[float, str]]:
    """Round values within the range, each with its label."""
    values = x_ticks().tick_values(least, most)
    step = values[1] - values[0]
    decimals = max(-math.floor(round(math.log10(step), 6)), 0)
    return [
        (value, percent_tick(value) if unit == "share" else number(value, decimals))
        for value in map(float, values)
        if least - step * 1e-6 <= value <= most + step * 1e-6
    ]


def _mark(x: float, y: float, is_alarm: bool) -> str:
    """An alarm differs in shape too, for those who cannot tell the colours apart."""
    if is_alarm:
        return f'<path d="M{x} {y}m0-6l6 6l-6 6l-6-6z" fill="{ORANGE}"/>'
    return f'<circle cx="{x}" cy="{y}" r="4" fill="{BLUE}"/>'


def _text(text: str, x: float, y: float, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(typeset(text))}</text>'
