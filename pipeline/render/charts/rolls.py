"""Charts of the dice: what was rolled against what fair dice give."""

from collections.abc import Mapping, Sequence
from datetime import date

from pipeline.formats import month, percent
from pipeline.render.charts.plot import WIDTH, Chart, Label, Plot, tick_label, ticks, with_margin
from pipeline.stats.audit.evidence import LabelledEstimate
from pipeline.stats.audit.results import Audit, Month
from pipeline.stats.audit.words.figures import estimate_aloud

_FAIR_DOUBLES = 1 / 6


def dice_charts(audit: Audit) -> list[Chart]:
    """The doubles rate over time, the 21 rolls, the faces and the entries."""
    return [
        _doubles_over_time(audit.months),
        _cells(
            "The 21 rolls",
            "Each double should come up 1 time in 36, and each other roll 2 times.",
            sorted(audit.roll_counts, key=lambda cell: cell.expected_rate or 0),
            "Roll",
        ),
        _cells(
            "The six faces",
            "Each should show on 1 die in 6.",
            audit.faces,
            "Face",
        ),
        _cells(
            "Entering from the bar",
            "The fair chance is 35 in 36 against one closed point, and 11 in 36 against five.",
            audit.entries,
            "Points closed",
        ),
    ]


def _cells(title: str, note: str, cells: Sequence[LabelledEstimate], axis: str) -> Chart:
    shown = [(at, cell) for at, cell in enumerate(cells) if cell.chances]
    if not shown:
        return Chart(title, "There are no such rolls yet.")
    ranges = [[(at, cell.low or 0), (at, cell.high or 1)] for at, cell in shown]
    fair = [[(at + side, cell.expected_rate or 0) for side in (-0.45, 0.45)] for at, cell in shown]
    up = with_margin((value for line in ranges + fair for _, value in line), 0.05)
    spoken = "; ".join(f"{cell.label}: {estimate_aloud(cell)}" for _, cell in shown)
    plot = Plot(f"{title}. {spoken}", (-0.6, len(cells) - 0.4), up, height=235, top=26, below=46)
    plot.label_left(ticks(*up), tick_label)
    plot.draw("range", *ranges)
    plot.draw("fair", *fair)
    plot.dots("dots", ((at, cell.rate or 0) for at, cell in shown))
    for at, cell in enumerate(cells):
        if len(cells) > 12:
            plot.labels.append(Label(plot.x(at) + 4, plot.bottom + 5, cell.label, "end", True))
        else:
            plot.label_below(at, cell.label)
    plot.name_axis(axis)
    plot.legend(("dots", "Observed"), ("range", "99% interval"), ("fair", "Fair"))
    return Chart(title, note, plot)


def _doubles_over_time(months: Sequence[Month]) -> Chart:
    title = "Doubles over time"
    months = [each for each in months if each.so_far.chances]
    if not months:
        return Chart(title, "There are no dated rolls yet.")
    so_far = {12 * int(each.month[:4]) + int(each.month[5:]) - 1: each.so_far for each in months}
    seen = [(at, each.rate or 0) for at, each in so_far.items()]
    low = [(at, each.low or 0) for at, each in so_far.items()]
    high = [(at, each.high or 1) for at, each in so_far.items()]
    # A first month of a few rolls would flatten all the others.
    reaches = [max(abs(y - _FAIR_DOUBLES) for _, y in ends) for ends in zip(low, high, strict=True)]
    reach = 1.1 * min(max(reaches), 5 * reaches[-1])
    first, last = min(so_far), max(so_far)
    spare = 0.08 * (last - first) + 0.1
    spoken = "; ".join(
        f"to {month(each.month)}: {estimate_aloud(each.so_far)}"
        for each in [*months[:1], *months[1:][-1:]]
    )
    up = max(0, _FAIR_DOUBLES - reach), min(1, _FAIR_DOUBLES + reach)
    plot = Plot(
        f"{title}. {spoken}", (first - spare, last + spare), up, height=235, top=26, below=46
    )
    plot.draw("band" if last > first else "range", [*low, *reversed(high)])
    plot.label_left(ticks(*up), tick_label)
    plot.level("fair", _FAIR_DOUBLES)
    plot.draw("line", seen)
    plot.dots("dots", seen if len(seen) < 25 else ())
    for at in range(first, last + 1, (last - first) // 4 + 1):
        plot.label_below(at, f"{date(at // 12, at % 12 + 1, 1):%b %Y}")
    plot.name_axis("Up to the end of")
    plot.legend(("line", "All rolls so far"), ("range", "99% interval"), ("fair", "Fair"))
    note = "The interval narrows as rolls add up, and stays valid however often anyone looks."
    return Chart(title, note + " Each month adds a point." * (len(months) == 1), plot)


def hindsight_chart(winners: float | None, losers: float | None, last: float | None) -> Plot:
    """Doubles among rolls that were picked by how the game turned out."""
    groups = {"Winners": winners, "Losers": losers, "Last roll": last}
    shares = {name: share for name, share in groups.items() if share is not None}
    return _bars(shares, _FAIR_DOUBLES, "Fair, over all rolls", "Doubles, share of rolls")


def winners_chart(luckier: float, better: float) -> Plot:
    """How often the luckier and the better player won."""
    shares = {"Luckier": luckier, "Lower PR": better}
    return _bars(shares, 0.5, "A coin toss", "Share of matches that this player won")


def _bars(shares: Mapping[str, float], mark: float, marked: str, axis: str) -> Plot:
    end = min(1.0, max(2 * mark, *(1.05 * share for share in shares.values())))
    spoken = f"{axis}. " + "; ".join(f"{name}: {percent(share)}" for name, share in shares.items())
    rows, height = (len(shares) - 0.5, -0.5), 68 + 26 * len(shares)
    plot = Plot(spoken, (0, end), rows, height, left=68, right=WIDTH - 54, top=26, below=42)
    for row, (name, share) in enumerate(shares.items()):
        plot.draw("bar", [(0, row), (share, row)])
        plot.text(plot.left - 5, plot.y(row) + 4, name, "end")
        plot.text(WIDTH - 2, plot.y(row) + 4, percent(share), "end")
    plot.upright("fair", mark)
    for value in ticks(0, end):
        plot.label_below(value, tick_label(value))
    plot.name_axis(axis)
    plot.legend(("fair", marked))
    return plot
