"""The table of a question's tests, with their figures and evidence."""

from collections.abc import Iterator, Sequence

from pipeline.answer import Table
from pipeline.formats import e_value, interval, number, rate
from pipeline.stats.audit.evidence import SiteTest, Status
from pipeline.stats.audit.words.reasons import reason

LABELS: dict[Status, str] = {
    "ok": "No alarm",
    "problem": "Problem",
    "review": "Needs review",
    "acknowledged": "Acknowledged",
    "explained": "See note",
    "not run": "Not tested",
}
"""A status, as a badge or a table's cell has it."""


def tests_table(tests: Sequence[SiteTest]) -> Table:
    headings = ("Test", "Chances", "Observed", "Fair", "99% interval", "E-value")
    remarks = [" ".join(_remarks(test)) for test in tests]
    return Table(headings, [_row(test) for test in tests], remarks=remarks)


def _row(test: SiteTest) -> tuple[str, ...]:
    if test.status == "not run":
        return test.title, "", "", "", "", ""
    title = f"{'Search: ' * (test.form == 'search')}{test.about.title}"
    return (
        f"{title} (furthest: {test.cell})" if test.cell else title,
        number(test.chances),
        rate(test.rate, test.unit),
        rate(test.expected_rate, test.unit),
        interval(test.low, test.high, test.unit),
        e_value(test.log_e),
    )


def _remarks(test: SiteTest) -> Iterator[str]:
    if test.why and test.status == "not run":
        yield f"{LABELS[test.status]}: {reason(test.why)}."
    elif test.status != "ok":
        yield f"{LABELS[test.status]}."
    if test.hidden and test.worst_low is not None and test.form != "table":
        yield f"Worst case: {interval(test.worst_low, test.worst_high)}."
