"""The two figures that explain the study: the parts of its headline, and its two humps."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pipeline.formats import counted, signed
from pipeline.render.charts.plot import Chart
from pipeline.render.study_figures.canvas import (
    BLUE,
    INK,
    ORANGE,
    PALE,
    REFERENCE,
    count_axis,
    draw,
    legend,
)
from pipeline.stats.study.limits import PUBLISHED_LUCK
from pipeline.stats.study.quantities import Mean, Quantities

_REACH = 1.25  # Of the humps' axis, in matches.


def split_figures(source: str, found: Quantities, table: pd.DataFrame) -> dict[str, Chart]:
    """None for matches without rolls."""
    figures = {}
    if found.high_pr_luck_parts:
        total = Mean(mean=found.high_pr_luck.mean, se=found.high_pr_luck.se)
        parts = {name.capitalize(): part for name, part in found.high_pr_luck_parts}
        figures["parts"] = _parts(f"{source}-parts", parts | {"Total": total})
    if found.luck_and_skill:
        figures["humps"] = _humps(f"{source}-humps", table)
    return figures


def _parts(name: str, parts: dict[str, Mean]) -> Chart:
    title = "Where the worse player’s luck came from"
    means = np.array([part.mean for part in parts.values()])
    reach = 2 * np.array([part.se or 0 for part in parts.values()])
    at = range(len(parts))

    def paint(axes: Axes) -> None:
        axes.hlines(at, means - reach, means + reach, color=PALE, linewidth=11)
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.axvline(PUBLISHED_LUCK, **REFERENCE, label="The published total")
        axes.plot(means, at, "o", color=BLUE)
        axes.set_yticks(at, list(parts))
        axes.set_ylim(len(parts) - 0.5, -0.5)
        axes.grid(False)
        axes.set_xlabel("Luck in a match (EMG)")
        legend(axes)

    spoken = "; ".join(f"{label}: {signed(part.mean, 3)}" for label, part in parts.items())
    note = "Averages, with two standard errors on either side. The three parts add up to the total."
    return Chart(title, note, draw(name, f"{title}. {spoken}", paint, height=190, left=84, top=26))


def _humps(name: str, table: pd.DataFrame) -> Chart:
    title = "Why the luck gap has two humps"
    won = table["winner_had_lower_pr"].to_numpy(bool)
    luck = table["net_luck_mwc"].to_numpy(float)
    panels = {"Luck alone": luck, "Luck + skill": luck + table["skill_mwc"].to_numpy(float)}
    breaks = np.linspace(-_REACH, _REACH, 26)

    def paint(*stack: Axes) -> None:
        for axes, (heading, x) in zip(stack, panels.items(), strict=True):
            wins, losses = (
                np.histogram(x[chosen].clip(-_REACH, _REACH), breaks)[0] for chosen in (won, ~won)
            )
            is_first = axes is stack[0]
            for heights, colour, label in ((wins + losses, BLUE, "Won"), (losses, ORANGE, "Lost")):
                axes.stairs(
                    heights, breaks, fill=True, color=colour, label=label if is_first else None
                )
            for result in (-0.5, 0.5):
                axes.axvline(result, **REFERENCE)
            axes.set_title(heading, loc="left", fontsize=11, pad=4, color=INK)
            axes.set_ylabel("Matches")
            count_axis(axes, 3)
        stack[-1].set_xticks([-1, -0.5, 0, 0.5, 1], ["−100", "−50", "0", "+50", "+100"])
        stack[-1].set_xlabel("Better player’s gain in winning chance (%)")
        legend(stack[0])

    note = (
        "The dashed lines are the only two results. Luck and skill together must land near one of "
        "them, so luck alone gathers in two humps, each moved by the skill."
    )
    spoken = f"{title}. The better player won {won.sum():,} of {counted(len(won), 'match')}. {note}"
    return Chart(title, note, draw(name, spoken, paint, height=290, top=42, panels=2))
