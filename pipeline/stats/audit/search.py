"""The search for rigs that nobody named: a weighted mean of 3,432 fixed cells of bets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pipeline.stats.audit import evalues
from pipeline.stats.audit.evalues import MEAN_PIPS, ROLL_CHANCES, ROLL_PIPS, Floats
from pipeline.stats.audit.evidence import Estimate, Fault, SiteTest
from pipeline.stats.audit.measures import SEARCH, Declaration
from pipeline.stats.audit.search_cells import CONTEXTS, ROLLERS, SCORES, SELECTIONS, Cell, Selection
from pipeline.stats.audit.spans import find_faults
from pipeline.stats.audit.sums import Sums, select
from pipeline.stats.audit.tally import SumRows, Tally
from pipeline.stats.audit.verdict import SITE_THRESHOLD
from pipeline.stats.audit.weighing import Gaps, weigh

_DECLARED = Declaration(SEARCH, "The search for other patterns", "other", "search", 0)
_EXAMPLE = Cell("hits", "indirect-shot", SELECTIONS[0])
_PIPS_VARIANCE = float((ROLL_PIPS - MEAN_PIPS) ** 2 @ ROLL_CHANCES)
_IS_LUCK = np.array(list(SCORES)) == "luck"
_ROLLER = {name: place for place, name in enumerate(ROLLERS)}


def _weights(count: int) -> Floats:
    """A quarter for the first, which is "any roll" or "everyone". The others share the rest."""
    return np.array([1 / 4, *[3 / 4 / (count - 1)] * (count - 1)])


_LOG_WEIGHTS = np.log(np.outer(_weights(len(CONTEXTS)), _weights(len(SELECTIONS))) / len(SCORES))


def score_tally(rows: SumRows, score: str) -> Tally:
    """The bets on a score, from rows of `day_search`. Its figures are a plain rate or mean."""
    if score == "luck":
        return rows.luck()
    rolls, is_hidden = rows["rolls"], rows["is_hidden"]
    if score == "pips":
        figures = rows.pips()
        observed, expected = rows["pips"] / 16, rolls * MEAN_PIPS / 16
        least, most = rolls * ROLL_PIPS.min() / 16, rolls * ROLL_PIPS.max() / 16
        variance = rolls * _PIPS_VARIANCE / 16**2
    elif score == "double":
        figures = rows.doubles()
        observed, expected, variance = rows["doubles"], rolls / 6, rolls * 5 / 36
        least, most = 0 * rolls, rolls
    else:
        most, observed = rows[f"{score}.chances"], rows[f"{score}.successes"]
        expected, variance = rows[f"{score}.ways"] / 36, rows[f"{score}.variance"] / 36**2
        figures, least = rows.shares(most, observed, expected), 0 * rolls
        if score == "lately":  # It has four grades.
            most, observed = rows["lately.most"] / 4, rows["lately.score"] / 4
            expected, variance = rows["lately.total"] / 36 / 4, variance / 4**2
    low, high = (rows.total(np.where(is_hidden, end, observed) - expected) for end in (least, most))
    written = rows.total((observed - expected) * ~is_hidden)
    return replace(
        figures,
        raw=evalues.score_bets(written, written, rows.total(variance * ~is_hidden)),
        padded=evalues.score_bets(low, high, rows.total(variance)),
    )


class Search:
    """The cells' wealth after the undated matches, and at the end of each month."""

    def __init__(self, sums: Sums, unknown: Floats | None) -> None:
        """`unknown` counts, for each day, the rolls of which the log tells nothing."""
        self._sums, self._gaps = sums, Gaps.of(sums)
        is_last = np.diff(sums.months, append=-1) != 0
        is_last[0] = True
        self._ends = sums.days[is_last]
        self._unknown = np.zeros(is_last.sum()) if unknown is None else unknown.cumsum()[is_last]
        self._shape = len(self._ends), len(CONTEXTS), len(ROLLERS)
        found = sums.search
        places = np.searchsorted(self._ends, found["day"]), found["context"], found["selection"]
        index = np.ravel_multi_index(places, self._shape)
        self._rows = SumRows(found, index, int(np.prod(self._shape)))

    def test(self) -> SiteTest:
        """With the figure of the largest cell or, without an alarm, of one fixed example."""
        everything = self._of("any", "everyone")
        luck_reservation = self._gaps.luck(_EXAMPLE.measure, everything.luck()).cannot_convict
        hidden = int(everything.doubles().hidden.sum())
        raw, padded = (np.stack(each, axis=1) for each in zip(*self._wealth(), strict=True))
        sure = np.where(_IS_LUCK[:, None, None] & bool(luck_reservation), 0, padded[-1])
        path = log_evidence(padded)
        weighed = weigh(
            SITE_THRESHOLD,
            float(log_evidence(raw[-1])),
            path,
            self._ends,
            float(log_evidence(sure)),
        )
        if not weighed.is_alarm:
            rows = self._of(_EXAMPLE.context, _EXAMPLE.selection.roller)
            estimate = score_tally(rows, _EXAMPLE.score).estimate()
            evidence = weighed.evidence(hidden, None)
            is_weak = bool(self._gaps.no_luck or luck_reservation)
            return SiteTest.assembled(
                _DECLARED, _EXAMPLE.measure, evidence, estimate, is_weak=is_weak
            )
        at_peak = padded[path.argmax() if weighed.has_faded else -1]
        estimate, faults = self._describe(
            _largest(sure if weighed.status == "problem" else at_peak)
        )
        evidence = weighed.evidence(hidden, luck_reservation, faults)
        return SiteTest.assembled(_DECLARED, faults[0].about, evidence, estimate)

    def _of(self, context: str, roller: str) -> SumRows:
        found = self._sums.search
        wanted = found["context"] == list(CONTEXTS).index(context)
        return self._sums.by_day(select(found, wanted & (found["selection"] == _ROLLER[roller])))

    def _wealth(self) -> Iterator[tuple[Floats, Floats]]:
        """For each score, the raw and the padded logs by month, context and selection."""
        for score in SCORES:
            if score == "luck" and self._gaps.no_luck:
                one = np.zeros((*self._shape[:2], len(SELECTIONS)))
                yield one[-1:], one
                continue
            tally = score_tally(self._rows, score)
            lost = evalues.most_lost("luck" if score == "luck" else "score", self._unknown)
            yield (
                evalues.mix(so_far(tally.raw)[-1:]),
                evalues.mix(so_far(tally.padded) - lost[:, None, None]),
            )

    def _describe(self, cell: Cell) -> tuple[Estimate, list[Fault]]:
        sums = self._sums

        def daily(roller: str) -> Tally:
            found = sums.read_search_days(cell.context, roller)
            covered = select(found, found["day"] <= sums.last_day)
            return score_tally(sums.by_day(covered), cell.score)

        roller, against, question = cell.selection
        tally = daily(roller)
        if against:
            own, other = tally, daily(against)
            tally = own.against(other)
            if tally.observed.sum() < tally.expected.sum():  # Name the side that is favoured.
                tally = other.against(own)
                cell = cell._replace(selection=Selection(against, roller, question))
        return tally.estimate(), find_faults(cell.measure, tally, sums.days)


def so_far(gains: Floats) -> Floats:
    """The bets' log wealth by time, context and selection. The rows of `gains` are by roller."""
    totals = gains.reshape(-1, len(CONTEXTS), len(ROLLERS), gains.shape[-1]).cumsum(axis=0)
    selected = [
        totals[:, :, _ROLLER[roller]]
        + (evalues.opposite(totals[:, :, _ROLLER[against]]) if against else 0)
        for roller, against, _ in SELECTIONS
    ]
    return np.stack(selected, axis=2)


def log_evidence(wealth: Floats) -> Floats:
    """The log of the weighted sum over the last three axes: score, context and selection."""
    weighted = (wealth + _LOG_WEIGHTS).reshape(*wealth.shape[:-3], -1)
    return np.asarray(np.logaddexp.reduce(weighted, axis=-1))


def _largest(wealth: Floats) -> Cell:
    """The cell that holds most of the evidence."""
    place = (wealth + _LOG_WEIGHTS).round(6).argmax()
    score, context, selection = np.unravel_index(place, wealth.shape)
    return Cell(list(SCORES)[score], list(CONTEXTS)[context], SELECTIONS[selection])
