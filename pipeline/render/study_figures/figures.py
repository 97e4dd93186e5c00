"""The study's twenty figures, under its numbers."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pipeline.formats import counted, number, percent, signed
from pipeline.render.charts.plot import Chart
from pipeline.render.study_figures.canvas import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PALE,
    REFERENCE,
    TOO_FEW,
    as_percent,
    categories,
    count_axis,
    draw,
    intervals,
    label,
    legend,
)
from pipeline.render.study_figures.histograms import histogram_figures
from pipeline.render.study_figures.splits import split_figures
from pipeline.stats.study.quantities import LengthCount, Posterior, Quantities

_L = TypeVar("_L", bound=LengthCount)
_MAX_LENGTHS = 13
_MAX_DOTS = 1200
_MAX_QQ_DOTS = 350
_LENGTH = "Match length (points)"
_NAMES = {
    "low": "low-PR luck",
    "high": "high-PR luck",
    "low_std": "standardised low-PR luck",
    "high_std": "standardised high-PR luck",
    "rsl": "RSL",
}


def study_figures(source: str, found: Quantities, table: pd.DataFrame) -> dict[str, Chart]:
    """The figures by number. The first is drawn twice, as 1a and 1b. Ours go by name."""
    figures = _Figures(source, found)
    figures.lengths("1a")
    figures.wins("3", "the luckier player", found.win_given_better_luck)
    figures.wins("4", "the lower-PR player", found.win_given_lower_pr)
    figures.qq("5", "low_std")
    figures.qq("6", "high_std")
    for place, key in enumerate(("low", "high", "low_std", "high_std"), 7):
        figures.variances(str(place), key)
    figures.boxes("11", "low_std")
    figures.boxes("12", "high_std")
    figures.qq("17", "rsl")
    figures.threshold("18", table)
    return (
        figures.drawn
        | histogram_figures(source, found, table)
        | split_figures(source, found, table)
    )


class _Figures:
    def __init__(self, source: str, found: Quantities) -> None:
        self.drawn: dict[str, Chart] = {}
        self._source = source
        self._found = found
        by_size = sorted(found.match_length_counts, key=lambda each: -each.n)
        self._lengths = {each.match_length for each in by_size[:_MAX_LENGTHS]}
        self._capped = (
            f" Only the {_MAX_LENGTHS} most played lengths are drawn."
            if len(by_size) > _MAX_LENGTHS
            else ""
        )

    def _add(
        self, key: str, title: str, note: str, spoken: str, paint: Callable[..., None], **size: int
    ) -> None:
        svg = draw(f"{self._source}{key}", f"{title}. {spoken}", paint, **size)
        self.drawn[key] = Chart(title, note, svg)

    def _common(self, rows: Sequence[_L]) -> list[_L]:
        return [row for row in rows if row.match_length in self._lengths]

    def lengths(self, key: str) -> None:
        rows = self._common(self._found.match_length_counts)

        def paint(axes: Axes) -> None:
            axes.bar(range(len(rows)), [row.n for row in rows], width=0.7, color=BLUE)
            categories(axes, [row.match_length for row in rows])
            count_axis(axes, 5)
            label(axes, _LENGTH, "Matches")

        spoken = "; ".join(f"length {row.match_length}: {row.n:,}" for row in rows)
        note = f"How many matches of each length were studied.{self._capped}"
        self._add(key, "Matches by length", note, spoken, paint)

    def wins(self, key: str, who: str, posteriors: Sequence[Posterior]) -> None:
        rows = self._common(posteriors)

        def paint(axes: Axes) -> None:
            intervals(axes, *np.array([(row.median, row.lower, row.upper) for row in rows]).T)
            axes.axhline(0.5, **REFERENCE)
            axes.set_ylim(0, 1)
            as_percent(axes.yaxis)
            categories(axes, [row.match_length for row in rows])
            label(axes, _LENGTH, "Chance of winning")

        spoken = "; ".join(f"length {row.match_length}: {percent(row.median, 0)}" for row in rows)
        note = f"Posterior medians and 95% intervals, from a uniform prior.{self._capped}"
        self._add(key, f"Wins by {who}", note, spoken, paint)

    def qq(self, key: str, name: str) -> None:
        title = f"Normal quantile plot of {_NAMES[name]}"
        qq = self._found.qq[name]
        if len(qq.sample) < 3:
            self.drawn[key] = Chart(title, TOO_FEW)
            return
        kept = np.unique(np.linspace(0, len(qq.sample) - 1, _MAX_QQ_DOTS).round().astype(int))
        x, y = np.array(qq.theoretical)[kept], np.array(qq.sample)[kept]

        def paint(axes: Axes) -> None:
            axes.plot(x, y, "o", color=BLUE, markersize=3.2)
            axes.plot(x[[0, -1]], qq.line_intercept + qq.line_slope * x[[0, -1]], **REFERENCE)
            label(axes, "Normal quantile", "Observed quantile")

        note = "Normal data would follow the line, which passes through the quartiles."
        if len(kept) < self._found.n:
            note += f" Thinned to {len(kept)} points."
        spoken = f"Values from {number(y[0], 1)} to {number(y[-1], 1)}."
        self._add(key, title, note, spoken, paint)

    def variances(self, key: str, name: str) -> None:
        title = f"Variance of {_NAMES[name]}"
        rows = [row for row in self._common(self._found.variance[name]) if row.variance]
        if not rows:
            self.drawn[key] = Chart(title, TOO_FEW)
            return
        middle, low, high = np.array([(row.variance, row.lower, row.upper) for row in rows]).T
        ceiling = min(1.05 * high.max(), 4 * middle.max())

        def paint(axes: Axes) -> None:
            intervals(axes, middle, low, high)
            axes.set_ylim(0, ceiling)
            categories(axes, [row.match_length for row in rows])
            label(axes, _LENGTH, "Variance")

        note = "With 95% intervals. The study expects it to " + (
            "be level." if name.endswith("std") else "grow in step with the length."
        )
        if high.max() > ceiling:
            note += " The widest run off the top."
        spoken = "; ".join(f"length {row.match_length}: {number(row.variance, 2)}" for row in rows)
        self._add(key, title, note + self._capped, spoken, paint)

    def boxes(self, key: str, name: str) -> None:
        rows = self._common(self._found.boxplots[name])
        at = np.arange(len(rows))
        bottom, lower, median, upper, top = np.array([row.stats for row in rows]).T

        def paint(axes: Axes) -> None:
            axes.vlines(at, bottom, top, color=MUTED, linewidth=1, zorder=1)
            axes.bar(at, upper - lower, 0.55, lower, color=PALE, zorder=2)
            axes.hlines(median, at - 0.275, at + 0.275, color=BLUE, linewidth=2, zorder=3)
            beyond = {(x, round(y, 1)) for x, row in enumerate(rows) for y in row.beyond_whiskers}
            if beyond:
                axes.plot(*zip(*sorted(beyond), strict=True), "o", color=MUTED, markersize=3)
            axes.use_sticky_edges = False
            categories(axes, [row.match_length for row in rows])
            label(axes, _LENGTH, "Standardised luck")

        note = f"Medians, Tukey’s hinges and whiskers, and the matches beyond them.{self._capped}"
        spoken = "; ".join(
            f"length {row.match_length}: median {signed(row.stats[2])}" for row in rows
        )
        self._add(key, f"Box plots of {_NAMES[name]}", note, spoken, paint)

    def threshold(self, key: str, table: pd.DataFrame) -> None:
        found = self._found
        x, y = table["skill_factor"].to_numpy(), table["rsl"].to_numpy()
        won = table["winner_had_lower_pr"].to_numpy()
        odd = ~won & ~table["winner_had_better_luck"].to_numpy()
        binned = len(table) > _MAX_DOTS
        right = float(np.quantile(x, 0.995) if binned else x.max()) or 1.0

        def paint(axes: Axes) -> None:
            for chosen, marker, name, style in (
                (won, "o", "Lower PR won", {"color": BLUE}),
                (~won & ~odd, "^", "Lower PR lost", {"color": ORANGE}),
                (odd, "x", "Outlier", {"color": INK, "markeredgewidth": 1.1}),
            ):
                axes.plot([], [], marker, label=name, **style)
                shown = chosen & (x <= right)
                if not binned:
                    axes.plot(x[shown], y[shown], marker, markersize=4.5, alpha=0.75, **style)
                    continue
                box = [[0, right], [y.min() - 0.01, y.max() + 0.01]]
                counts, *edges = np.histogram2d(x[shown], y[shown], (30, 26), box)
                across, up = ((edge[:-1] + edge[1:]) / 2 for edge in edges)
                sizes = np.ceil(8 * np.sqrt(counts * 50 / len(table)).clip(max=1))
                for size in np.unique(sizes[sizes > 0]):
                    i, j = np.nonzero(sizes == size)
                    axes.plot(across[i], up[j], marker, markersize=1 + size, alpha=0.7, **style)
            axes.set_ylim(axes.get_ylim())
            ends = np.array([0, right])
            if fit := found.regression:
                trend = fit.intercept.estimate + fit.slope.estimate * ends
                axes.plot(ends, trend, **REFERENCE, label="Trend")
            if line := found.threshold:
                axes.plot(ends, line.intercept + line.slope * ends, color=GREEN, label="Threshold")
            label(axes, "Skill factor", "RSL")
            legend(axes)

        note = (
            "Binned: a larger mark stands for more matches. The top 0.5% of skill factors are off "
            "the chart."
            if binned
            else "Each mark is a match."
        )
        spoken = (
            f"The lower-PR player won {won.sum():,} of {counted(len(table), 'match')}, with "
            f"{counted(int(odd.sum()), 'outlier')}."
        )
        self._add(key, "RSL against the skill factor", note, spoken, paint, height=300, top=42)
