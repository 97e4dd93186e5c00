"""The study's twenty figures, under its numbers."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pipeline.report.charts.canvas import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PALE,
    REFERENCE,
    Chart,
    as_percent,
    categories,
    draw,
    intervals,
    label,
    legend,
)
from pipeline.report.formats import counted, number, percent, signed
from pipeline.stats.study.results import Histogram, LengthCount, Quantities

_L = TypeVar("_L", bound=LengthCount)
_MAX_LENGTHS = 13
_MAX_DOTS = 1200
_MAX_QQ_DOTS = 350
_TOO_FEW = "Not enough matches to draw this."
_LENGTH = "Match length (points)"
_NAMES = {
    "low": "low-PR luck",
    "high": "high-PR luck",
    "low_std": "standardised low-PR luck",
    "high_std": "standardised high-PR luck",
    "rsl": "RSL",
}


def study_figures(source: str, found: Quantities, table: pd.DataFrame) -> dict[str, Chart]:
    """The figures by number. The first is drawn twice, as 1a and 1b."""
    figures = _Figures(source, found)
    figures.lengths("1a")
    figures.histograms("1b", "Luck in a match", {"Low PR": "low", "High PR": "high"}, "Luck (EMG)")
    figures.deciles("2", table)
    figures.wins("3", "the luckier player", "win_given_better_luck")
    figures.wins("4", "the lower-PR player", "win_given_lower_pr")
    figures.qq("5", "low_std")
    figures.qq("6", "high_std")
    for place, key in enumerate(("low", "high", "low_std", "high_std"), 7):
        figures.variances(str(place), key)
    figures.boxes("11", "low_std")
    figures.boxes("12", "high_std")
    for place, key in enumerate(("low_std", "high_std", "rsl"), 13):
        figures.histogram(str(place), _capital(_NAMES[key]), found.histograms[key], _NAMES[key])
    bands = {"1 point": "rsl_single", "2 to 7 points": "rsl_short", "8 and over": "rsl_long"}
    figures.histograms("16", "RSL by match length", bands, "RSL")
    figures.qq("17", "rsl")
    figures.threshold("18", table)
    split = found.residual_split
    for place, side, half in (
        (19, "up to", split.low_histogram if split else None),
        (20, "above", split.high_histogram if split else None),
    ):
        figures.histogram(
            str(place), f"Residuals {side} the median skill factor", half, "residual RSL"
        )
    return figures.drawn


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _spoken(bins: Histogram) -> str:
    peak = int(np.argmax(bins.counts))
    return (
        f"{counted(sum(bins.counts), 'match')} from {number(bins.breaks[0], 1)} to "
        f"{number(bins.breaks[-1], 1)}, with the fullest bin from {number(bins.breaks[peak], 1)} "
        f"to {number(bins.breaks[peak + 1], 1)}."
    )


def _columns(axes: Axes, breaks: Sequence[float], heights: Sequence[float]) -> None:
    axes.stairs(heights, breaks, fill=True, color=BLUE)
    dividers = np.maximum(heights[:-1], heights[1:])
    axes.vlines(breaks[1:-1], 0, dividers, color="white", linewidth=0.8)
    axes.set_ylim(bottom=0)


def _count_axis(axes: Axes, ticks: int) -> None:
    axes.yaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda n, _: f"{n / 1000:g}k" if n >= 10_000 else f"{n:,.0f}")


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
            _count_axis(axes, 5)
            label(axes, _LENGTH, "Matches")

        spoken = "; ".join(f"length {row.match_length}: {row.n:,}" for row in rows)
        note = f"How many matches of each length were studied.{self._capped}"
        self._add(key, "Matches by length", note, spoken, paint)

    def histogram(self, key: str, title: str, bins: Histogram | None, axis: str) -> None:
        if bins is None:
            self.drawn[key] = Chart(title, _TOO_FEW)
            return

        def paint(axes: Axes) -> None:
            _columns(axes, bins.breaks, bins.counts)
            _count_axis(axes, 5)
            label(axes, _capital(axis), "Matches")

        self._add(key, title, _spoken(bins), _spoken(bins), paint)

    def histograms(self, key: str, title: str, panels: dict[str, str], axis: str) -> None:
        found = {name: self._found.histograms[each] for name, each in panels.items()}

        def paint(*stack: Axes) -> None:
            for axes, (name, bins) in zip(stack, found.items(), strict=True):
                size = counted(sum(bins.counts) if bins else 0, "match")
                axes.set_title(f"{name}: {size}", loc="left", fontsize=11, pad=4, color=INK)
                _count_axis(axes, 2)
                if bins:
                    _columns(axes, bins.breaks, bins.counts)
                else:
                    axes.set_yticks([])
            stack[0].figure.supylabel("Matches", fontsize=11.5, x=0.01, y=0.55)
            stack[-1].set_xlabel(axis)

        spoken = " ".join(f"{name}: {_spoken(bins)}" for name, bins in found.items() if bins)
        note = "The panels share the horizontal scale."
        self._add(key, title, note, spoken, paint, panels=len(found), top=18)

    def deciles(self, key: str, table: pd.DataFrame) -> None:
        title = "Luck in bins of a tenth of the matches"
        if (
            len(table) < 10
            or min(table["low_pr_luck"].nunique(), table["high_pr_luck"].nunique()) < 2
        ):
            self.drawn[key] = Chart(title, _TOO_FEW)
            return

        def paint(*stack: Axes) -> None:
            for axes, side in zip(stack, ("low", "high"), strict=True):
                breaks = np.unique(self._found.deciles[side].breaks)
                density, _ = np.histogram(table[f"{side}_pr_luck"], breaks, density=True)
                _columns(axes, breaks.tolist(), density.tolist())
                axes.set_title(f"{side.title()} PR", loc="left", fontsize=11, pad=4, color=INK)
                axes.yaxis.set_major_locator(MaxNLocator(2, steps=[1, 2, 5, 10]))
            stack[0].figure.supylabel("Density", fontsize=11.5, x=0.01, y=0.55)
            stack[-1].set_xlabel("Luck (EMG)")

        low, high = self._found.low_pr_luck, self._found.high_pr_luck
        note = (
            f"The medians are {signed(low.median)} (low PR) and {signed(high.median)} (high PR); "
            f"the quartile skews are {signed(low.quartile_skew)} and {signed(high.quartile_skew)}."
        )
        self._add(key, title, note, note, paint, panels=2, top=18)

    def wins(self, key: str, who: str, quantity: str) -> None:
        rows = self._common(getattr(self._found, quantity))

        def paint(axes: Axes) -> None:
            intervals(
                axes, *zip(*((row.median, row.lower, row.upper) for row in rows), strict=True)
            )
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
            self.drawn[key] = Chart(title, _TOO_FEW)
            return
        kept = np.unique(np.linspace(0, len(qq.sample) - 1, _MAX_QQ_DOTS).round().astype(int))
        x, y = np.array(qq.theoretical)[kept], np.array(qq.sample)[kept]

        def paint(axes: Axes) -> None:
            axes.plot(x, y, "o", color=BLUE, markersize=3.2)
            axes.plot(x[[0, -1]], qq.line_intercept + qq.line_slope * x[[0, -1]], **REFERENCE)
            label(axes, "Normal quantile", "Observed quantile")

        note = "Normal data would follow the line, which passes through the quartiles."
        if len(kept) < sum(each.n for each in self._found.match_length_counts):
            note += f" Thinned to {len(kept)} points."
        spoken = f"Values from {number(y[0], 1)} to {number(y[-1], 1)}."
        self._add(key, title, note, spoken, paint)

    def variances(self, key: str, name: str) -> None:
        title = f"Variance of {_NAMES[name]}"
        rows = [row for row in self._common(self._found.variance[name]) if row.variance]
        if not rows:
            self.drawn[key] = Chart(title, _TOO_FEW)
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
        self._add(key, f"{_capital(_NAMES[name])} by length", note, spoken, paint)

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
