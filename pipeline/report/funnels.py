"""The geometry of the funnels: every player's rate inside the range that chance allows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from pipeline.report.plots import Plot
from pipeline.stats.players import PlayerRow
from pipeline.stats.sides import USUAL, Figure
from pipeline.words.formats import number, percent

_STEPS = 40
_LABEL_HEIGHT = 14
_DOT_GRID = 2
"""Dots that share a cell this wide are drawn once, so a chart stays small with any crowd."""


@dataclass(frozen=True)
class Funnel:
    """`usual` and `unusual` are the paths of the dots, and `outside` counts the latter."""

    plot: Plot
    fair: float
    players: int
    outside: int
    usual: str
    unusual: str


def funnels(players: Sequence[PlayerRow]) -> dict[str, Funnel | None]:
    """By the name of the question that each answers."""
    return {
        "entry": funnel([row.entries for row in players]),
        "shots": funnel([row.shots for row in players]),
        "doubles": funnel([row.doubles for row in players]),
    }


def funnel(figures: Sequence[Figure]) -> Funnel | None:
    """Players' tries differ in difficulty, so each rate is shifted to the common fair one."""
    figures = [each for each in figures if each.chances]
    if not figures:
        return None
    tries = [each.chances for each in figures]
    fair = sum(each.expected for each in figures) / sum(tries)

    def half_width(chances: float) -> float:
        return USUAL * math.sqrt(fair * (1 - fair) / chances)

    # Along the bottom are the powers of ten, from `first`.
    first = math.floor(math.log10(min(tries)))
    reach = max(2.5 * half_width(median(tries)), 0.02)
    plot = Plot(
        last=max(math.log10(max(tries)) - first + 0.1, 1),
        low=max(math.floor(50 * (fair - reach)) / 50, 0),
        high=min(math.ceil(50 * (fair + reach)) / 50, 1),
    )

    def within(rate: float) -> float:
        return min(max(rate, plot.low), plot.high)

    def dots(some: Sequence[Figure]) -> str:
        cells = {
            (
                round(plot.x(math.log10(each.chances) - first) / _DOT_GRID),
                round(
                    plot.y(within(fair + (each.observed - each.expected) / each.chances))
                    / _DOT_GRID
                ),
            )
            for each in some
        }
        return "".join(f"M{x * _DOT_GRID} {y * _DOT_GRID}h0" for x, y in sorted(cells))

    along = [plot.last * step / _STEPS for step in range(_STEPS + 1)]
    plot.band = plot.path(
        (x, within(fair + side * half_width(10 ** (first + x))))
        for side in (1, -1)
        for x in along[::side]
    )
    plot.baseline = plot.y(fair)
    ends = [end for end in (plot.low, plot.high) if abs(plot.y(end) - plot.y(fair)) > _LABEL_HEIGHT]
    plot.y_labels = [(plot.y(rate), percent(rate, 0)) for rate in (fair, *ends)]
    plot.x_labels = [
        (plot.x(power), number(10 ** (first + power)), "middle")
        for power in range(math.floor(plot.last) + 1)
    ]
    unusual = [each for each in figures if not each.is_usual]
    usual = [each for each in figures if each.is_usual]
    return Funnel(plot, fair, len(figures), len(unusual), dots(usual), dots(unusual))
