"""When a fault began and ended: the run of days in which a test's best bet gained most."""

import math
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from pipeline.stats.audit.evalues import RESTARTS, Floats
from pipeline.stats.audit.evidence import Day, Fault
from pipeline.stats.audit.measures import Measure
from pipeline.stats.audit.sums import UNDATED
from pipeline.stats.audit.tally import Ints, Tally
from pipeline.stats.audit.verdict import SITE_THRESHOLD

_LEEWAY = 3
"""How much of the run's gain an end may give up and still lie in its range."""

_STRONG = math.log(SITE_THRESHOLD * 2 * RESTARTS)
"""A gain that is a fault by itself, and a loss that parts two faults."""

_DAYS_AROUND = 30


class Span(NamedTuple):
    """SumRows, each included: the first and the last, and the range of each."""

    gain: float
    first: int
    last: int
    firsts: tuple[int, int]
    lasts: tuple[int, int]


def best_span(gains: Floats) -> tuple[Span, int]:
    """The run with the largest total of any bet, and that bet. `gains` is by day and bet."""
    totals = np.vstack([np.zeros(gains.shape[1]), gains.cumsum(axis=0)]).round(9)
    rises = totals[1:] - np.minimum.accumulate(totals[:-1], axis=0)
    last, bet = divmod(int(rises.argmax()), gains.shape[1])
    total, gain = totals[:, bet], float(rises[last, bet])
    first = int(total[: last + 1].argmin())
    firsts = np.flatnonzero(total[last + 1] - total[: last + 1] >= gain - _LEEWAY)
    lasts = first + np.flatnonzero(total[first + 1 :] - total[first] >= gain - _LEEWAY)
    ranges = (int(firsts[0]), int(firsts[-1])), (int(lasts[0]), int(lasts[-1]))
    return Span(gain, first, last, *ranges), bet


def _spans(gains: Floats, start: int, end: int, least: float) -> Iterator[Span]:
    """The separate runs between those rows that gain at least that much."""
    if start >= end:
        return
    span, bet = best_span(gains[start:end])
    if span.gain < least:
        return
    first, last = start + span.first, start + span.last
    lull, _ = best_span(-gains[first : last + 1, [bet]])
    if lull.gain >= 2 * _STRONG:
        middle = first + (lull.first + lull.last + 1) // 2
        yield from _spans(gains, start, middle, _STRONG)
        yield from _spans(gains, middle, end, _STRONG)
        return
    (a, b), (c, d) = span.firsts, span.lasts
    yield Span(span.gain, first, last, (start + a, start + b), (start + c, start + d))
    yield from _spans(gains, start, start + a, _STRONG)
    yield from _spans(gains, start + d + 1, end, _STRONG)


def find_faults(about: Measure, tally: Tally, days: Ints, cell: str | None = None) -> list[Fault]:
    """The faults behind an alarm, the strongest first. There is at least one."""
    dated = np.flatnonzero((days != UNDATED) & (tally.chances > 0))
    undated = tally[:1]  # Every tally begins with them.
    undated_gain = float(undated.padded.max()) if undated.chances.any() else -math.inf
    gains = tally.padded[dated]
    spans = sorted(_spans(gains, 0, len(dated), min(undated_gain, _STRONG)), reverse=True)
    if not spans:
        return [Fault(about=about, cell=cell, log_gain=undated_gain, figure=undated.estimate())]

    def day(row: int) -> date:
        return date.fromordinal(days[dated[row]])

    def have_stopped(first: int) -> bool:
        """Whether the archive has gone on without such rolls, for longer than ever since then."""
        gaps = np.diff(days[dated[first:]], append=days[-1])
        return bool(gaps[-1] > gaps[:-1].max(initial=_DAYS_AROUND))

    def fault(span: Span) -> Fault:
        is_to_the_end = span.lasts[1] == len(dated) - 1
        last = span.lasts[1] if is_to_the_end else span.last
        goes_on = is_to_the_end and not have_stopped(span.first)
        shown = dated[max(span.first - _DAYS_AROUND, 0) : last + _DAYS_AROUND + 1]
        return Fault(
            about=about,
            cell=cell,
            began=day(span.first),
            began_range=(day(span.firsts[0]), day(span.firsts[1])),
            ended=None if goes_on else day(last),
            ended_range=(day(span.lasts[0]), day(span.lasts[1])),
            last_day=day(last),
            log_gain=span.gain,
            figure=tally[dated[span.first] : dated[last] + 1].estimate(),
            since_began=tally[dated[span.first] :].estimate(),
            days=[
                Day(
                    day=date.fromordinal(days[row]),
                    chances=int(tally.chances[row]),
                    rate=tally.observed[row] / tally.chances[row],
                    expected_rate=tally.expected[row] / tally.chances[row],
                )
                for row in shown
            ],
        )

    return [fault(span) for span in spans]
