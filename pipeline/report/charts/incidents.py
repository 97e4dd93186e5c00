"""A fault's failing figure, day by day."""

from datetime import date

import numpy as np
from matplotlib.axes import Axes

from pipeline.report.charts.canvas import (
    BLUE,
    ORANGE,
    PALE,
    REFERENCE,
    Chart,
    as_percent,
    draw,
    label,
    legend,
)
from pipeline.stats.audit.results import Audit, Incident
from pipeline.words import audit_faults

_MOST_CHARTS = 5
_AXES = {"share": "Share of chances", "pips": "Pips a roll", "luck": "Luck a roll, in points"}


def incident_charts(audit: Audit) -> list[Chart]:
    """One for each of the first few incidents, in their order."""
    return [_chart(f"incident-{n}", each) for n, each in enumerate(audit.incidents[:_MOST_CHARTS])]


def _chart(name: str, incident: Incident) -> Chart:
    title = f"{audit_faults.title(incident)}, by day"
    began, last = incident.began, incident.last_day
    if began is None or last is None:
        return Chart(title, "These matches have no date.")
    at = np.array([each.day.toordinal() for each in incident.days])
    seen = np.array([each.rate for each in incident.days])
    chances = np.array([each.chances for each in incident.days])
    inside = (at >= began.toordinal()) & (at <= last.toordinal())

    def paint(axes: Axes) -> None:
        ends = began.toordinal() - 0.5, last.toordinal() + 0.5
        axes.axvspan(*ends, color=PALE, alpha=0.5, linewidth=0)
        fair = [each.expected_rate for each in incident.days]
        axes.plot(
            [at[0] - 0.5, *at, at[-1] + 0.5], [fair[0], *fair, fair[-1]], **REFERENCE, label="Fair"
        )
        sizes = 6 + 24 * chances / chances.max()
        for rows, colour, marker, text in (
            (inside, ORANGE, "D", "The fault"),
            (~inside, BLUE, "o", "Other days"),
        ):
            if rows.any():
                axes.scatter(at[rows], seen[rows], sizes[rows], colour, marker=marker, label=text)
        ticks = range(at[0], at[-1] + 1, (at[-1] - at[0]) // 4 + 1)
        form = "%b %Y" if at[-1] - at[0] > 300 else "%-d %b"
        axes.set_xticks(ticks, [date.fromordinal(tick).strftime(form) for tick in ticks])
        if incident.figure.unit == "share":
            as_percent(axes.yaxis)
        label(axes, "Day on which the match began", _AXES[incident.figure.unit])
        legend(axes)

    spoken = audit_faults.what(incident)
    svg = draw(name, spoken, paint, height=200, left=60, top=26)
    return Chart(title, audit_faults.ranges(incident), svg)
