"""From the parts of a test, which count equally, to the fields of its `Evidence`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from pipeline.stats.audit.evalues import LUCK_BOUND, Floats, mix
from pipeline.stats.audit.evidence import Why
from pipeline.stats.audit.spans import find_faults
from pipeline.stats.audit.sums import UNDATED, Sums
from pipeline.stats.audit.tally import Ints, Tally
from pipeline.stats.audit.verdict import judge


class Part(NamedTuple):
    """One of the e-values that a test is the mean of. Without a tally it is 1."""

    name: str
    tally: Tally | None
    doubt: Why | None = None
    """Why it cannot convict, besides any luck values that its tally lacks."""

    @property
    def cannot_convict(self) -> Why | None:
        lacking = self.tally.lacking.sum() if self.tally else 0
        return self.doubt or (Why("lacking", lacking) if lacking else None)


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
        elif not sums.rolls["luck_rolls"].any():
            no_luck = Why("no luck")
        return cls(
            no_luck,
            waiting("waiting", "waiting"),
            waiting("without errors", "without_errors"),
            waiting("without lucky rolls", "without_lucky_rolls"),
        )

    def luck(self, name: str, tally: Tally, doubt: Why | None = None) -> Part:
        return Part(name, None if self.no_luck else tally, self.partial_luck or doubt)


def combine(log_e: Sequence[Floats]) -> Floats:
    """The log of the mean of e-values."""
    return mix(np.stack(log_e, axis=-1))


def evidence(
    threshold: float, raw: float, path: Floats, days: Ints, convicting: float, doubt: Why | None
) -> dict[str, Any]:
    """The fields that follow from a test's padded log e-value at the end of each of `days`."""
    padded = float(path[-1])
    if len(days) > 1 and days[0] == UNDATED:  # The undated matches are no day of their own.
        path, days = path[1:], days[1:]
    peak, line = float(path.max()), math.log(threshold)
    status = judge(threshold, raw=raw, padded=padded, convicting=convicting, peak=peak)
    first = days[(path >= line).argmax()] if peak >= line else UNDATED
    faded = padded < line <= peak
    return {
        "e_value": min(math.exp(min(padded, 700)), 1e300),
        "log_e": padded,
        "raw_log_e": raw,
        "peak_log_e": peak,
        "threshold": threshold,
        "alarm": peak >= line,
        "alarmed_on": None if first == UNDATED else date.fromordinal(first),
        "faded": faded,
        "status": status,
        "why": (Why("faded") if faded else doubt) if status == "review" else None,
    }


def strongest(parts: Sequence[Part], peaks: Sequence[float], convicts: bool) -> Part:
    """The part that raised an alarm."""
    able = [
        (round(peak, 6), -number)
        for number, (part, peak) in enumerate(zip(parts, peaks, strict=True))
        if part.tally and not (convicts and part.cannot_convict)
    ]
    return parts[-max(able)[1]]


def explain(name: str, tally: Tally, days: Ints, cell: str | None = None) -> dict[str, Any]:
    """The fields that say when an alarm's fault began."""
    faults = find_faults(name, tally, days, cell)
    if (began := faults[0].began) is None:
        return {"faults": faults}
    since = tally[int(np.searchsorted(days, began.replace(day=1).toordinal())) :].estimate()
    return {"faults": faults, "began": began.isoformat()[:7], "since_began": since}
