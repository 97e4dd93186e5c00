"""The funnels: every player's rate inside the range that chance allows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from pipeline.formats import number, percent
from pipeline.render.charts.plot import Plot, Point
from pipeline.stats.answers.figure import USUAL, Figure

_STEPS = 40
_LABEL_HEIGHT = 14
_DOT_GRID = 2
_CROWD = 200
FUNNELS = {
    "entry": ("entries", "How often each player entered from the bar", "Tries to enter"),
    "shots": ("shots", "How often each player rolled a direct shot", "Shots"),
    "doubles": ("doubles", "How often each player rolled a double", "Rolls"),
}
"""By the question that each answers: the players' figure, the title, and what a try is."""


@dataclass(frozen=True)
class Funnel:
    title: str
    plot: Plot
    fair: float
    players: int
    outside: int


def funnel(figures: Sequence[Figure], title: str, axis: str) -> Funnel | None:
    """Players' tries differ in difficulty, so each rate is shifted to the common fair one."""
    figures = [each for each in figures if each.chances]
    if not figures:
        return None
    tries = [each.chances for each in figures]
    fair = sum(each.expected for each in figures) / sum(tries)
    unusual = [each for each in figures if not each.is_usual]

    def half_width(chances: float) -> float:
        return USUAL * math.sqrt(fair * (1 - fair) / chances)

    def place(each: Figure) -> Point:
        return math.log10(each.chances), fair + (each.observed - each.expected) / each.chances

    # Along the bottom are the powers of ten.
    first = math.floor(math.log10(min(tries)))
    last = max(math.log10(max(tries)) + 0.1, first + 1)
    reach = max(2.5 * half_width(median(tries)), 0.02)
    up = max(math.floor(50 * (fair - reach)) / 50, 0), min(math.ceil(50 * (fair + reach)) / 50, 1)
    spoken = f"{title}: {len(unusual):,} of {len(figures):,} lie outside the usual range"
    plot = Plot(spoken, (first, last), up, below=42)
    along = [first + (last - first) * step / _STEPS for step in range(_STEPS + 1)]
    plot.draw(
        "band", ((x, fair + side * half_width(10**x)) for side in (1, -1) for x in along[::side])
    )
    ends = [end for end in up if abs(plot.y(end) - plot.y(fair)) > _LABEL_HEIGHT]
    plot.label_left((fair, *ends), lambda rate: percent(rate, 0))
    plot.level("fair", fair)
    usual = (place(each) for each in figures if each.is_usual)
    plot.dots("dots" if len(figures) < _CROWD else "crowd", usual, _DOT_GRID)
    plot.dots("alarm", map(place, unusual), _DOT_GRID)
    for power in range(first, math.floor(last) + 1):
        plot.label_below(power, number(10**power))
    plot.name_axis(axis)
    return Funnel(title, plot, fair, len(figures), len(unusual))
