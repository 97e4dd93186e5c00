"""From the parts of a test, which count equally, to its `Evidence`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from pipeline.stats.audit.evalues import Floats, mix
from pipeline.stats.audit.evidence import Evidence, Fault, Status, Why
from pipeline.stats.audit.measures import Measure
from pipeline.stats.audit.sums import UNDATED, Sums
from pipeline.stats.audit.tally import Ints, Tally
from pipeline.stats.audit.verdict import judge
from pipeline.store.prospects import LUCK_BOUND


class TestPart(NamedTuple):
    """One of the e-values that a test is the mean of. Without a tally it is 1."""

    measure: Measure
    tally: Tally | None
    reservation: Why | None = None
    """Why it cannot convict, besides any luck values that its tally lacks."""

    @property
    def cannot_convict(self) -> Why | None:
        lacking = self.tally.lacking.sum() if self.tally else 0
        return self.reservation or (Why("lacking", lacking) if lacking else None)


@dataclass(frozen=True)
class Gaps:
    """What the archive lacks, as reasons."""

    no_luck: Why | None
    """Why no luck test can run."""
    partial_luck: Why | None
    """Why no luck test can convict. Which matches were analysed first may depend on the dice."""
    partial_errors: Why | None
    partial_lucky_rolls: Why | None

    @classmethod
    def of(cls, sums: Sums) -> "Gaps":
        def waiting(code: str, column: str) -> Why | None:
            return Why(code, sums.count(column)) if sums.count(column) else None

        no_luck = None
        if sums.rolls["luck_faults"].any():
            no_luck = Why("luck fault", LUCK_BOUND)
        elif not sums.has_luck:
            no_luck = Why("no luck")
        return cls(
            no_luck,
            waiting("waiting", "waiting"),
            waiting("without errors", "without_errors"),
            waiting("without lucky rolls", "without_lucky_rolls"),
        )

    def luck(self, measure: Measure, tally: Tally, reservation: Why | None = None) -> TestPart:
        return TestPart(measure, None if self.no_luck else tally, self.partial_luck or reservation)


def combine(log_e: Sequence[Floats]) -> Floats:
    """The log of the mean of e-values."""
    return mix(np.stack(log_e, axis=-1))


class Weighing(NamedTuple):
    """How a test stands against its threshold."""

    threshold: float
    raw: float
    padded: float
    peak: float
    status: Status
    alarmed_on: date | None

    @property
    def is_alarm(self) -> bool:
        return self.peak >= math.log(self.threshold)

    @property
    def has_faded(self) -> bool:
        return self.is_alarm and self.padded < math.log(self.threshold)

    def evidence(
        self, hidden: int, reservation: Why | None, faults: Sequence[Fault] = ()
    ) -> Evidence:
        """`reservation` is why an alarm could not convict."""
        return Evidence(
            e_value=min(math.exp(min(self.padded, 700)), 1e300),
            log_e=self.padded,
            raw_log_e=self.raw,
            peak_log_e=self.peak,
            threshold=self.threshold,
            alarm=self.is_alarm,
            alarmed_on=self.alarmed_on,
            faded=self.has_faded,
            status=self.status,
            why=(Why("faded") if self.has_faded else reservation)
            if self.status == "review"
            else None,
            hidden=hidden,
            faults=list(faults),
        )


def weigh(threshold: float, raw: float, path: Floats, days: Ints, convicting: float) -> Weighing:
    """From a test's padded log e-value at the end of each of `days`."""
    padded = float(path[-1])
    if len(days) > 1 and days[0] == UNDATED:  # The undated matches are no day of their own.
        path, days = path[1:], days[1:]
    peak, line = float(path.max()), math.log(threshold)
    status = judge(threshold, raw=raw, padded=padded, convicting=convicting, peak=peak)
    first = days[(path >= line).argmax()] if peak >= line else UNDATED
    alarmed_on = None if first == UNDATED else date.fromordinal(first)
    return Weighing(threshold, raw, padded, peak, status, alarmed_on)


def strongest(parts: Sequence[TestPart], peaks: Sequence[float], convicts: bool) -> TestPart:
    """The part that raised an alarm."""
    able = [
        (round(peak, 6), -number)
        for number, (part, peak) in enumerate(zip(parts, peaks, strict=True))
        if part.tally and not (convicts and part.cannot_convict)
    ]
    return parts[-max(able)[1]]
