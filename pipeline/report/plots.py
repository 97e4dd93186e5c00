"""The geometry of the small charts on players' and matches' pages, which `pages/ui.html` draws."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from pipeline.stats.history import History
from pipeline.stats.match_story import TurningPoint
from pipeline.words.formats import number, percent, short_date, signed, typeset

_Point = tuple[float, float]
_LABEL_WIDTH, _MARK_WIDTH = 16, 14


@dataclass
class Plot:
    """Marks in the units of the SVG, from values between 0 and `last`, and `low` and `high`."""

    last: float
    low: float
    high: float
    line: str = ""
    band: str = ""
    baseline: float | None = None
    dots: list[_Point] = field(default_factory=list)
    dividers: list[float] = field(default_factory=list)
    x_labels: list[tuple[float, str, str]] = field(default_factory=list)
    """Each with its anchor."""
    y_labels: list[tuple[float, str]] = field(default_factory=list)
    marks: list[tuple[float, float, int]] = field(default_factory=list)

    width, height = 360, 190
    left, right, top, bottom = 42, 350, 12, 164

    def x(self, value: float) -> float:
        return round(self.left + (self.right - self.left) * value / max(self.last, 1), 1)

    def y(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.bottom - (self.bottom - self.top) * share, 1)

    def path(self, points: Iterable[_Point]) -> str:
        return " ".join(f"{self.x(x):g},{self.y(y):g}" for x, y in points)

    def label(self, write: Callable[[float], str]) -> None:
        values = (self.low, (self.low + self.high) / 2, self.high)
        self.y_labels = [(self.y(value), typeset(write(value))) for value in values]


def _round_up(value: float) -> float:
    """To an even, round number, so that half of it is whole."""
    step = 2 * 10 ** max(math.floor(math.log10(max(value, 1) / 4)), 0)
    return float(step * max(math.ceil(value / step), 1))


def _signed(value: float) -> str:
    return signed(value, 0) if value else "0"


def course(
    games: Sequence[Sequence[float]], seat: int, length: int, marked: Sequence[TurningPoint]
) -> Plot:
    """That seat's chance, or its lead in money play. The `marked` are numbered."""
    values = [float(bool(length)) - each if seat else each for game in games for each in game]
    starts = [0, *accumulate(map(len, games))]
    reach = _round_up(max(map(abs, values)))
    plot = Plot(len(values) - 1, 0, 1) if length else Plot(len(values) - 1, -reach, reach)
    plot.label((lambda value: percent(value, 0)) if length else _signed)
    every = 1 + len(values) // 2000
    plot.line = plot.path([*list(enumerate(values))[:-1:every], (plot.last, values[-1])])
    plot.baseline = plot.y(0.5 if length else 0)
    plot.dividers = [plot.x(start - 0.5) for start in starts[1:-1]] if len(games) <= 60 else []
    for game, start in enumerate(starts[:-1], 1):
        middle = plot.x((start + starts[game] - 1) / 2)
        if not plot.x_labels or middle - plot.x_labels[-1][0] >= _LABEL_WIDTH * len(str(game)):
            plot.x_labels.append((middle, str(game), "middle"))
    plot.x_labels.append((plot.left - 5, "Game", "end"))
    for mark, point in enumerate(marked, 1):
        at = starts[point.step.game - 1] + point.step.number
        x, y = plot.x(at), plot.y(values[at])
        away = _MARK_WIDTH if y < plot.height / 2 else -_MARK_WIDTH
        while any(math.dist((x, y), other[:2]) < _MARK_WIDTH for other in plot.marks):
            y = round(y + away, 1)
        plot.marks.append((x, y, mark))
    return plot


def _dated(plot: Plot, history: History) -> Plot:
    first, last = history.stretches[0].since, history.stretches[-1].until
    plot.x_labels = [
        (plot.left, short_date(first) if first else "First match", "start"),
        (plot.right, short_date(last) if last else "Last match", "end"),
    ]
    return plot


def net_luck(history: History) -> Plot:
    """Net luck so far, inside the range of chance."""
    luck = history.luck
    reach = _round_up(max(max(abs(each.net_luck), each.usual) for each in luck))
    plot = Plot(luck[-1].matches, -reach, reach)
    plot.label(_signed)
    plot.line = plot.path((each.matches, each.net_luck) for each in luck)
    upper = [(each.matches, each.usual) for each in luck]
    plot.band = plot.path([*upper, *((x, -y) for x, y in reversed(upper))])
    return _dated(plot, history)


def pr(history: History, overall: float) -> Plot:
    """The PR of each stretch of matches, around the overall one."""
    rated = [(at, each.pr) for at, each in enumerate(history.stretches) if each.pr is not None]
    plot = Plot(len(history.stretches), 0, _round_up(max(value for _, value in rated)))
    plot.label(number)
    plot.dots = [(plot.x(at + 0.5), plot.y(value)) for at, value in rated]
    plot.baseline = plot.y(overall)
    return _dated(plot, history)
