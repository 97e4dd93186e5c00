"""Those of the study's figures that are histograms."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pipeline.formats import counted, number, signed
from pipeline.render.charts.plot import Chart
from pipeline.render.study_figures.canvas import BLUE, INK, TOO_FEW, count_axis, draw
from pipeline.stats.study.analysis import length_bands, residual_halves
from pipeline.stats.study.describe import Values, histogram, varies
from pipeline.stats.study.quantities import Quantities

_MAX_BINS = 40


def histogram_figures(source: str, found: Quantities, table: pd.DataFrame) -> dict[str, Chart]:
    """Figures 1b, 2, 13 to 16, 19 and 20."""
    low, high, low_std, high_std, rsl, skill = (
        table[column].to_numpy(float)
        for column in ("low_pr_luck", "high_pr_luck", "low_std", "high_std", "rsl", "skill_factor")
    )
    sides = {"Low PR": low, "High PR": high}
    bands = length_bands(rsl, table["match_length"].to_numpy(int))
    by_length = dict(zip(("1 point", "2 to 7 points", "8 and over"), bands, strict=True))
    close, uneven = (
        residual_halves(skill, rsl, found.regression) if found.regression else [rsl[:0]] * 2
    )
    figures = {
        "1b": ("Luck in a match", "Luck (EMG)", sides),
        "13": ("Standardised low-PR luck", "Standardised luck", {"": low_std}),
        "14": ("Standardised high-PR luck", "Standardised luck", {"": high_std}),
        "15": ("The luck gap, RSL", "RSL", {"": rsl}),
        "16": ("RSL by match length", "RSL", by_length),
        "19": ("Residuals up to the median skill factor", "RSL minus its trend", {"": close}),
        "20": ("Residuals above the median skill factor", "RSL minus its trend", {"": uneven}),
    }
    drawn = {key: _counts(f"{source}{key}", *figure) for key, figure in figures.items()}
    return drawn | {"2": _deciles(f"{source}2", found, sides)}


def _counts(name: str, title: str, axis: str, panels: dict[str, Values]) -> Chart:
    pooled = np.concatenate(list(panels.values()))
    # Finer than Sturges' rule, which can hide the two peaks that the study found in RSL.
    bins = histogram(pooled, min(_MAX_BINS, math.ceil(1.2 * math.sqrt(len(pooled) / len(panels)))))
    if bins is None:
        return Chart(title, TOO_FEW)

    def paint(*stack: Axes) -> None:
        for axes, x in zip(stack, panels.values(), strict=True):
            counts, _ = np.histogram(x.clip(bins.breaks[0], bins.breaks[-1]), bins.breaks)
            _columns(axes, bins.breaks, counts.tolist())
            axes.set_ylim(0, 1.05 * max(int(counts.max()), 1))
            count_axis(axes, 5 if len(stack) == 1 else 2)
        _label(stack, list(panels), axis, "Matches")

    note = " ".join(
        f"{heading}: {_spoken(x)}" if heading else _spoken(x) for heading, x in panels.items()
    )
    size = {"height": 270 if len(panels) > 2 else 215, "top": 18 if len(panels) > 1 else 8}
    return Chart(title, note, draw(name, f"{title}. {note}", paint, panels=len(panels), **size))


def _deciles(name: str, found: Quantities, sides: dict[str, Values]) -> Chart:
    title = "Luck, a tenth of the matches to a bin"
    if any(len(x) < 10 or not varies(x) for x in sides.values()):
        return Chart(title, TOO_FEW)

    def paint(*stack: Axes) -> None:
        for axes, x, deciles in zip(stack, sides.values(), found.deciles.values(), strict=True):
            breaks = np.unique(deciles.breaks)
            _columns(axes, breaks.tolist(), np.histogram(x, breaks, density=True)[0].tolist())
            axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        _label(stack, list(sides), "Luck (EMG)", "Density")

    low, high = found.low_pr_luck, found.high_pr_luck
    note = (
        f"The medians are {signed(low.median)} (low PR) and {signed(high.median)} (high PR); "
        f"the quartile skews are {signed(low.quartile_skew)} and {signed(high.quartile_skew)}."
    )
    return Chart(title, note, draw(name, f"{title}. {note}", paint, panels=2, top=18))


def _spoken(x: Values) -> str:
    span = f" from {number(x.min(), 1)} to {number(x.max(), 1)}" if len(x) > 1 else ""
    return f"{counted(len(x), 'match')}{span}."


def _columns(axes: Axes, breaks: Sequence[float], heights: Sequence[float]) -> None:
    axes.stairs(heights, breaks, fill=True, color=BLUE)
    dividers = np.maximum(heights[:-1], heights[1:])
    axes.vlines(breaks[1:-1], 0, dividers, color="white", linewidth=0.8)
    axes.set_ylim(bottom=0)


def _label(stack: Sequence[Axes], headings: Sequence[str], x: str, y: str) -> None:
    for axes, heading in zip(stack, headings, strict=True):
        axes.set_title(heading, loc="left", fontsize=11, pad=4, color=INK)
    stack[0].figure.supylabel(y, fontsize=11.5, x=0.03, y=0.57)
    stack[-1].set_xlabel(x)
