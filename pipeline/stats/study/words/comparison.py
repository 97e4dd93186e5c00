"""The study's main figures side by side: this archive's, the control's and the published ones."""

from collections.abc import Callable

from pipeline.formats import UNKNOWN, number, percent, signed
from pipeline.stats.study.quantities import LuckSummary, Quantities
from pipeline.stats.study.results import Study

_Cell = Callable[[Quantities], str]


def _estimate(mean: float, se: float | None) -> str:
    return signed(mean, 3) if se is None else f"{signed(mean, 3)} ±{number(se, 3)}"


def _mean(luck: LuckSummary) -> str:
    return _estimate(luck.mean, luck.se)


def _part(name: str) -> _Cell:
    def cell(found: Quantities) -> str:
        part = getattr(found.high_pr_luck_parts, name, None)
        return _estimate(part.mean, part.se) if part else UNKNOWN

    return cell


_ROWS: tuple[tuple[str, _Cell, str], ...] = (
    ("Matches studied", lambda q: number(q.n), "317"),
    ("Worse player’s luck", lambda q: _mean(q.high_pr_luck), "+0.463 ±0.114"),
    ("of which opening", _part("opening"), UNKNOWN),
    ("of which beforehand", _part("beforehand"), UNKNOWN),
    ("of which hindsight", _part("hindsight"), UNKNOWN),
    ("Better player’s luck", lambda q: _mean(q.low_pr_luck), "-0.107 ±0.112"),
    ("Luckier player won", lambda q: percent(q.luckier_won / q.n), "≈90%"),
    ("Better player won", lambda q: percent(q.lower_pr_won / q.n), "50–60%"),
    ("Outliers", lambda q: number(q.outliers.count), "3"),
    (
        "Wrong side of the threshold",
        lambda q: number(q.threshold.wrong_side if q.threshold else None),
        "11",
    ),
    ("Low-PR luck, median", lambda q: signed(q.low_pr_luck.median), "-0.01"),
    ("Low-PR luck, quartile skew", lambda q: signed(q.low_pr_luck.quartile_skew, 3), "-0.095"),
    ("High-PR luck, median", lambda q: signed(q.high_pr_luck.median), "+0.34"),
    ("High-PR luck, quartile skew", lambda q: signed(q.high_pr_luck.quartile_skew, 3), "+0.045"),
    (
        "Correlation of the two, standardised",
        lambda q: signed(q.correlation["standardised"]),
        "+0.03",
    ),
    (
        "Test 8’s intercept",
        lambda q: signed(q.regression.intercept.estimate if q.regression else None, 3),
        "+0.327",
    ),
    (
        "Test 8’s residual error",
        lambda q: number(q.regression.sigma if q.regression else None, 3),
        "1.124",
    ),
)


def comparison(study: Study) -> list[list[str]]:
    """The headings, then a row for each figure."""
    columns = {"This archive": study} | ({"Control": study.control} if study.control else {})
    found = [each.quantities for each in columns.values()]
    return [
        ["", *columns, "Published"],
        *(
            [label, *(cell(each) if each else UNKNOWN for each in found), published]
            for label, cell, published in _ROWS
        ),
    ]
