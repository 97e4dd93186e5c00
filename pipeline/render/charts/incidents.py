"""A fault's failing figure, day by day."""

from datetime import date

from pipeline.render.charts.plot import Chart, Plot, tick_label, ticks, with_margin
from pipeline.stats.audit.results import Audit, Incident
from pipeline.stats.audit.words import faults
from pipeline.stats.audit.words.figures import title

_MOST_CHARTS = 5
_UNITS = {
    "share": "as a share of the chances",
    "pips": "in pips a roll",
    "luck": "in points a roll",
}


def incident_charts(audit: Audit) -> dict[str, Chart]:
    """For the first few incidents that have dates, by their anchors."""
    return {
        f"incident-{place}": _chart(each, each.began.toordinal(), each.last_day.toordinal())
        for place, each in enumerate(audit.incidents[:_MOST_CHARTS], 1)
        if each.began and each.last_day
    }


def _chart(incident: Incident, began: int, ended: int) -> Chart:
    unit = incident.figure.unit
    seen = [(each.day.toordinal(), each.rate) for each in incident.days]
    fair = [(each.day.toordinal(), each.expected_rate) for each in incident.days]
    first, last = seen[0][0], seen[-1][0]
    up = with_margin((value for _, value in seen + fair), 0.08, unit)
    plot = Plot(faults.what(incident), (first - 0.5, last + 0.5), up, top=26, below=42)
    plot.draw(
        "band",
        zip((began - 0.5, began - 0.5, ended + 0.5, ended + 0.5), (*up, *up[::-1]), strict=True),
    )
    plot.label_left(ticks(*up), lambda value: tick_label(value, unit))
    plot.draw("fair", [(first - 0.5, fair[0][1]), *fair, (last + 0.5, fair[-1][1])])
    plot.dots("dots", (each for each in seen if not began <= each[0] <= ended))
    plot.dots("alarm", (each for each in seen if began <= each[0] <= ended))
    for day in range(first, last + 1, (last - first) // 4 + 1):
        form = "%b %Y" if last - first > 300 else "%-d %b"
        plot.label_below(day, date.fromordinal(day).strftime(form))
    plot.name_axis("Day on which the match began")
    plot.legend(("fair", "Fair"), ("alarm", "The fault"), ("dots", "Other days"))
    return Chart(f"{title(incident)}, by day, {_UNITS[unit]}", faults.ranges(incident), plot)
