"""A chart as shapes and labels in the units of its SVG. It holds no text from any file."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from markupsafe import Markup

from pipeline.formats import typeset

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
Ink = Literal["grid", "band", "range", "bar", "fair", "line", "dots", "alarm", "crowd"]
"""How a shape is drawn: a class in `templates/charts/style.css`."""

WIDTH = 340  # That of a phone's column, so that the text is legible there without zooming.
_LETTER_WIDTH = 6.4


class Label(NamedTuple):
    x: float
    y: float
    text: str
    anchor: Anchor
    is_turned: bool = False


@dataclass
class Plot:
    """The values `across` and `up` span the frame. `spoken` is for a screen reader."""

    spoken: str
    across: tuple[float, float]
    up: tuple[float, float]
    height: int = 200
    left: int = 46
    right: int = WIDTH - 12
    top: int = 12
    below: int = 28
    shapes: list[tuple[Ink, str]] = field(default_factory=list)
    """Paths, in the order in which they are drawn."""
    labels: list[Label] = field(default_factory=list)
    marks: list[tuple[float, float, int]] = field(default_factory=list)
    """The numbers of turning points, which link to them."""

    width = WIDTH

    @property
    def bottom(self) -> int:
        return self.height - self.below

    def x(self, value: float) -> float:
        return round(self.left + (self.right - self.left) * _share(value, self.across), 1)

    def y(self, value: float) -> float:
        """A value beyond the frame stays at its edge."""
        share = min(max(_share(value, self.up), 0), 1)
        return round(self.bottom - (self.bottom - self.top) * share, 1)

    def draw(self, ink: Ink, *lines: Iterable[Point]) -> None:
        """Each line joins its points."""
        paths = (" ".join(f"{self.x(x):g} {self.y(y):g}" for x, y in line) for line in lines)
        self.shapes.append((ink, "".join(f"M{path}" for path in paths if path)))

    def trace(self, ink: Ink, values: Sequence[float]) -> None:
        """A line through many values, evenly spaced across the frame, in whole units of the SVG."""
        width, height = self.right - self.left, self.bottom - self.top
        points = [
            (round(width * at / (len(values) - 1)), round(height * _share(value, self.up)))
            for at, value in enumerate(values)
        ]
        moves = "".join(
            f" {x - from_x} {from_y - y}" for (from_x, from_y), (x, y) in pairwise(points)
        )
        path = f"M{self.left} {self.bottom - points[0][1]}l{moves[1:]}"
        self.shapes.append((ink, path.replace(" -", "-")))

    def dots(self, ink: Ink, points: Iterable[Point], grid: float = 0.1) -> None:
        """Those that share a cell of the grid are drawn once, so a crowd stays small."""
        cells = {(round(self.x(x) / grid), round(self.y(y) / grid)) for x, y in points}
        self.shapes.append(
            (ink, "".join(f"M{x * grid:g} {y * grid:g}h0" for x, y in sorted(cells)))
        )

    def level(self, ink: Ink, *values: float) -> None:
        self.draw(ink, *([(end, value) for end in self.across] for value in values))

    def upright(self, ink: Ink, *values: float) -> None:
        self.draw(ink, *([(value, end) for end in self.up] for value in values))

    def text(self, x: float, y: float, text: str, anchor: Anchor = "middle") -> None:
        self.labels.append(Label(x, y, typeset(text), anchor))

    def label_below(self, value: float, text: str) -> None:
        """Centred on the value, unless that would run off the chart."""
        half = len(text) * _LETTER_WIDTH / 2
        self.text(round(min(max(self.x(value), half), WIDTH - half), 1), self.bottom + 17, text)

    def label_left(self, values: Iterable[float], write: Callable[[float], str]) -> None:
        """With a line of the grid for each."""
        for value in values:
            self.level("grid", value)
            self.text(self.left - 5, self.y(value) + 4, write(value), "end")

    def name_axis(self, text: str) -> None:
        self.text((self.left + self.right) / 2, self.height - 4, text)

    def legend(self, *entries: tuple[Ink, str]) -> None:
        """Above the frame, which needs a `top` of 26."""
        x = 4.0
        for ink, text in entries:
            is_dot = ink in ("dots", "alarm")
            self.shapes.append((ink, f"M{x + 6:g} 8h0" if is_dot else f"M{x:g} 8h12"))
            self.text(x + 16, 12, text, "start")
            x += round(26 + len(text) * _LETTER_WIDTH)


@dataclass(frozen=True)
class Chart:
    """A drawing with its caption. Without one there was too little data, and `note` says so."""

    title: str
    note: str
    drawing: Plot | Markup | None = None
    """Markup is Matplotlib's SVG."""


def _share(value: float, span: tuple[float, float]) -> float:
    return (value - span[0]) / (span[1] - span[0] or 1)


def ticks(least: float, most: float) -> list[float]:
    """Up to six round values within the range.

    >>> ticks(0.04, 0.36)
    [0.1, 0.2, 0.3]
    """
    rough = (most - least) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = power * next(size for size in (1, 2, 5, 10) if size * power >= rough * (1 - 1e-9))
    first, last = math.ceil(least / step - 1e-6), math.floor(most / step + 1e-6)
    return [round(step * count, 12) for count in range(first, last + 1)]


def tick_label(value: float, unit: str = "share") -> str:
    """With no more decimals than it needs."""
    return f"{round(100 * value, 6):zg}%" if unit == "share" else f"{value:zg}"


def with_margin(values: Iterable[float], margin: float, unit: str = "share") -> tuple[float, float]:
    """A range that holds the values, with that share of it spare at each end."""
    least, most = min(values := list(values)), max(values)
    spare = margin * (most - least) or 0.01
    if unit == "share":
        return max(least - spare, 0), min(most + spare, 1)
    return least - spare, most + spare
