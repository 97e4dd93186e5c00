"""Charts of the dice: what was rolled against what fair dice give."""

from collections.abc import Sequence
from datetime import date

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes

from pipeline.report.charts.canvas import (
    BLUE,
    INK,
    PALE,
    REFERENCE,
    SKY,
    Chart,
    as_percent,
    categories,
    draw,
    intervals,
    label,
    legend,
)
from pipeline.stats.audit.results import Audit, Cell, Estimate, Month
from pipeline.stats.hindsight import Hindsight
from pipeline.words.formats import month, percent, rate

_FAIR_DOUBLES = 1 / 6


def estimate_aloud(estimate: Estimate) -> str:
    """An estimate for a screen reader."""
    seen, fair, low, high = (
        rate(value, estimate.unit)
        for value in (estimate.rate, estimate.expected_rate, estimate.low, estimate.high)
    )
    band = "" if estimate.low is None or estimate.high is None else f", band {low} to {high}"
    return f"{seen} against a fair {fair}{band}"


def dice_charts(audit: Audit) -> list[Chart]:
    """The doubles rate over time, the 21 rolls, the faces and the entries."""
    return [
        _doubles_over_time(audit.months),
        _cells(
            "rolls",
            "The 21 rolls",
            "Each double should come up 1 time in 36, and each other roll 2 times.",
            sorted(audit.roll_counts, key=lambda cell: cell.expected_rate or 0),
            ("Roll", "Share of rolls"),
        ),
        _cells(
            "faces",
            "The six faces",
            "Each should show on 1 die in 6.",
            audit.faces,
            ("Face", "Share of dice"),
        ),
        _cells(
            "entries",
            "Entering from the bar",
            "The fair chance is 35 in 36 against one closed point, and 11 in 36 against five.",
            audit.entries,
            ("Points closed", "Share of tries that entered"),
        ),
    ]


def _cells(name: str, title: str, note: str, cells: list[Cell], axis: tuple[str, str]) -> Chart:
    at = [place for place, cell in enumerate(cells) if cell.chances]
    if not at:
        return Chart(title, "There are no such rolls yet.")
    shown = [cells[place] for place in at]

    def paint(axes: Axes) -> None:
        seen = [cell.rate or 0 for cell in shown]
        low, high = [cell.low or 0 for cell in shown], [cell.high or 1 for cell in shown]
        intervals(axes, seen, low, high, at)
        axes.lines[-1].set_label("Observed")
        axes.collections[-1].set_label("99% interval")
        fair = [cell.expected_rate or 0 for cell in shown]
        left, right = np.array(at) - 0.45, np.array(at) + 0.45
        axes.hlines(fair, left, right, color=INK, linewidth=1.2, label="Fair", zorder=1.9)
        categories(axes, [cell.label for cell in cells])
        label(axes, *axis)
        if len(cells) > 12:
            axes.set_xticklabels([cell.label for cell in cells], rotation=90, fontsize=10.5)
            axes.tick_params(axis="x", length=0)
        as_percent(axes.yaxis)
        legend(axes)

    spoken = "; ".join(f"{cell.label}: {estimate_aloud(cell)}" for cell in shown)
    return Chart(title, note, draw(name, f"{title}. {spoken}", paint, height=235, left=60, top=26))


def _doubles_over_time(months: Sequence[Month]) -> Chart:
    title = "Doubles over time"
    months = [each for each in months if each.so_far.chances]
    if not months:
        return Chart(title, "There are no dated rolls yet.")
    days = [date.fromisoformat(f"{each.month}-01") for each in months]
    at = [12 * day.year + day.month - 1 for day in days]
    seen = [each.so_far.rate or 0 for each in months]
    low = [each.so_far.low or 0 for each in months]
    high = [each.so_far.high or 1 for each in months]

    def paint(axes: Axes) -> None:
        axes.plot(
            at, seen, "o-" if len(at) < 25 else "-", color=BLUE, label="All rolls so far", zorder=3
        )
        if len(at) > 1:
            axes.fill_between(at, low, high, color=PALE, linewidth=0, label="99% interval")
        else:
            axes.vlines(at, low, high, color=PALE, linewidth=9, label="99% interval")
        axes.axhline(_FAIR_DOUBLES, **REFERENCE, label="Fair")
        # A first month of a few rolls would flatten all the others.
        reaches = np.abs(np.array([low, high]) - _FAIR_DOUBLES).max(axis=0)
        reach = 1.1 * min(reaches.max(), 5 * reaches[-1])
        axes.set_ylim(max(0, _FAIR_DOUBLES - reach), min(1, _FAIR_DOUBLES + reach))
        span = at[-1] - at[0]
        ticks = range(at[0], at[-1] + 1, span // 4 + 1)
        axes.set_xticks(ticks, [f"{date(tick // 12, tick % 12 + 1, 1):%b %Y}" for tick in ticks])
        axes.set_xlim(at[0] - 0.08 * span - 0.1, at[-1] + 0.08 * span + 0.1)
        as_percent(axes.yaxis)
        label(axes, "Up to the end of", "Share of rolls")
        legend(axes)

    spoken = f"{title}. " + "; ".join(
        f"to {month(each.month)}: {estimate_aloud(each.so_far)}"
        for each in months[:1] + months[1:][-1:]
    )
    note = "The interval narrows as rolls add up, and stays valid however often anyone looks."
    if len(months) == 1:
        note += " Each month adds a point."
    return Chart(title, note, draw("doubles", spoken, paint, height=235, left=60, top=26))


def hindsight_chart(found: Hindsight) -> Markup | None:
    """Doubles among rolls that were picked by how the game turned out."""
    groups = {"Winners": found.winners, "Losers": found.losers, "Last roll": found.last_rolls}
    shares = {name: group.share for name, group in groups.items() if group.share is not None}
    return _bars(
        "hindsight", shares, _FAIR_DOUBLES, "Fair, over all rolls", "Doubles, share of rolls"
    )


def winners_chart(luckier: float, better: float) -> Markup | None:
    """How often the luckier and the better player won."""
    shares = {"Luckier": luckier, "Lower PR": better}
    return _bars("winners", shares, 0.5, "A coin toss", "Share of matches that this player won")


def _bars(
    name: str, shares: dict[str, float], mark: float, marked: str, axis: str
) -> Markup | None:
    if not shares:
        return None

    def paint(axes: Axes) -> None:
        axes.barh(range(len(shares)), list(shares.values()), height=0.62, color=SKY)
        axes.set_yticks(range(len(shares)), list(shares))
        axes.axvline(mark, **REFERENCE, label=marked)
        end = min(1.0, max(2 * mark, 1.05 * max(shares.values())))
        for row, share in enumerate(shares.values()):
            axes.text(1.03 * end, row, percent(share), va="center", color=INK, weight="bold")
        axes.set_xlim(0, 1.2 * end)
        axes.set_xticks([tick for tick in axes.get_xticks() if tick <= end])
        axes.invert_yaxis()
        axes.grid(False)
        as_percent(axes.xaxis)
        axes.set_xlabel(axis)
        legend(axes)

    spoken = f"{axis}. " + "; ".join(f"{key}: {percent(share)}" for key, share in shares.items())
    return draw(name, spoken, paint, height=66 + 26 * len(shares), left=62, top=22)
