"""One test on a line: the observed rate in its interval, and the fair rate."""

from pipeline.formats import counted, rate
from pipeline.render.charts.plot import WIDTH, Ink, Plot, tick_label, ticks, with_margin
from pipeline.stats.audit.evidence import SiteTest
from pipeline.stats.audit.words.figures import estimate_aloud, title

_UNITS = {"share": "Share of {}", "pips": "Pips a roll, over {}", "luck": "Points a roll, over {}"}


def gauge(test: SiteTest) -> Plot | None:
    seen, fair = test.rate, test.expected_rate
    if seen is None or fair is None:
        return None
    ends = [end for end in (test.low, test.high) if end is not None]
    across = with_margin((fair, seen, *ends), 0.3, test.unit)
    spoken = f"{title(test)}: {estimate_aloud(test)}"
    plot = Plot(spoken, across, (0, 2), height=96, left=20, right=WIDTH - 20, top=24, below=42)
    plot.level("grid", 0)
    plot.upright("grid", *ticks(*across))
    for value in ticks(*across):
        plot.label_below(value, tick_label(value, test.unit))
    plot.draw("range", [(end, 1) for end in ends])
    plot.upright("fair", fair)
    ink: Ink = "alarm" if test.alarm else "dots"
    plot.dots(ink, [(seen, 1)])
    chances = counted(test.chances, "chance" if test.unit == "share" else "roll")
    plot.name_axis(_UNITS[test.unit].format(chances))
    plot.legend(
        ("fair", f"Fair {rate(fair, test.unit)}"), (ink, f"Observed {rate(seen, test.unit)}")
    )
    return plot
