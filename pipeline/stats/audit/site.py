"""Run the site's tests, and draw up the tables that describe its dice."""

import numpy as np

from pipeline.settings import AuditSettings
from pipeline.stats.audit import evalues
from pipeline.stats.audit.battery import ROLL_NAMES, Battery, Entry, RollTable
from pipeline.stats.audit.evalues import ROLL_CHANCES, Floats
from pipeline.stats.audit.evidence import Estimate, Evidence, LabelledEstimate, SiteTest, Unit, Why
from pipeline.stats.audit.measures import Form, Measure
from pipeline.stats.audit.results import Month
from pipeline.stats.audit.search import Search
from pipeline.stats.audit.spans import find_faults
from pipeline.stats.audit.sums import Sums, month_name
from pipeline.stats.audit.tally import event_tally, share_estimate
from pipeline.stats.audit.verdict import SITE_THRESHOLD
from pipeline.stats.audit.weighing import combine, strongest, weigh

_UNITS: dict[Form, Unit] = {"pips": "pips", "luck": "luck", "sided": "luck"}


class Site:
    """The site's sums, ready to be tested."""

    def __init__(self, sums: Sums, settings: AuditSettings) -> None:
        self._days, self._months = sums.days, sums.months
        self._battery = Battery(sums, settings)
        self._unknown = None
        if unknown := sums.unknown:
            self._unknown = sums.by_day(unknown).total(unknown["rolls"] * (unknown["seat"] == 0))
        self._search = Search(sums, self._unknown)
        self._doubles = self._battery.rolls["all"].doubles()
        rolls, is_written = sums.counts["rolls"], sums.counts["roll"] > 0
        self.hidden = int(rolls[~is_written].sum())
        self.rolls = int(rolls[is_written].sum())
        self.openings = int(rolls[is_written & sums.counts["is_opening"]].sum())

    def tests(self) -> list[SiteTest]:
        """All of them, in the battery's order, and then the search."""
        return [*map(self._test, self._battery), self._search.test()]

    def _test(self, entry: Entry) -> SiteTest:
        declared = entry.declared
        if entry.skipped:
            return SiteTest.assembled(
                declared,
                Measure(name=declared.name, title=declared.title),
                Evidence(threshold=SITE_THRESHOLD, status="not run", why=entry.skipped),
                Estimate(unit=_UNITS.get(declared.form, "share")),
            )
        return self._table_test(entry, entry.table) if entry.table else self._mean_of(entry)

    def _mean_of(self, entry: Entry) -> SiteTest:
        parts, one = entry.parts, np.zeros(len(self._days))

        def path(bets: Floats) -> Floats:
            return evalues.with_restarts(bets, self._months)

        tallies = [part.tally for part in parts]
        paths = [path(tally.worst_case(self._unknown)) if tally else one for tally in tallies]
        raw = combine([path(tally.raw) if tally else one for tally in tallies])[-1]
        reservations = [part.cannot_convict for part in parts]
        sure = combine(
            [
                one if reservation else each
                for reservation, each in zip(reservations, paths, strict=True)
            ]
        )
        weighed = weigh(SITE_THRESHOLD, raw, combine(paths), self._days, sure[-1])
        if weighed.is_alarm:
            shown = strongest(parts, [each.max() for each in paths], weighed.status == "problem")
        else:
            running = [part for part in parts if part.tally]
            shown = next((p for p in running if p.tally and p.tally.chances.any()), running[0])
        about, tally, _ = shown
        assert tally is not None
        faults = find_faults(about, tally, self._days) if weighed.is_alarm else []
        evidence = weighed.evidence(
            int(tally.hidden.sum()), next(filter(None, reservations), None), faults
        )
        is_weak = entry.declared.form == "sided" and bool(
            not parts[0].tally or parts[0].reservation
        )
        return SiteTest.assembled(
            entry.declared, about, evidence, tally.estimate(), is_weak=is_weak
        )

    def _table_test(self, entry: Entry, table: RollTable) -> SiteTest:
        about, so_far = entry.parts[0].measure, table.counts.cumsum(axis=0)
        path = evalues.mix(evalues.table_bets(so_far, table.chances))
        reservation = Why("hidden", self.hidden) if self.hidden else None
        convicting = 0 if reservation or self._unknown is not None else path[-1]
        weighed = weigh(SITE_THRESHOLD, path[-1], path, self._days, convicting)
        counts = so_far[path.argmax() if weighed.has_faded else -1]
        if not counts.any():
            return SiteTest.assembled(
                entry.declared, about, weighed.evidence(self.hidden, reservation), Estimate()
            )
        expected = counts.sum(axis=1, keepdims=True) * table.chances
        spread = np.sqrt(np.maximum(expected * (1 - table.chances), 1e-9))
        row, cell = divmod(int((np.abs(counts - expected) / spread).argmax()), len(table.cells))
        row = row if counts[row].any() else int(counts.sum(axis=1).argmax())
        # The cell was picked for being furthest out, so its interval allows for all of them.
        seen, chances = so_far[-1, row, cell], so_far[-1, row].sum()
        estimate = share_estimate(
            seen, chances, chances * table.chances[cell], 0, 100 * counts.size
        )
        label, faults = table.label(row, cell), []
        if weighed.is_alarm:
            daily = table.counts[:, row].sum(axis=1, keepdims=True)
            ways = 36 * table.chances[[cell]]
            tally = event_tally(table.counts[:, row, cell], daily, 0 * daily, ways)
            faults = find_faults(about, tally, self._days, label)
        evidence = weighed.evidence(self.hidden, reservation, faults)
        return SiteTest.assembled(entry.declared, about, evidence, estimate, cell=label)

    def roll_counts(self) -> list[LabelledEstimate]:
        """The 21 rolls, without openings."""
        counts = self._battery.roll_table.sum(axis=(0, 1))
        total, hidden = counts.sum(), self._doubles.hidden.sum()
        return [
            LabelledEstimate(
                label=name, **dict(share_estimate(count, total, total * chance, hidden))
            )
            for name, count, chance in zip(ROLL_NAMES, counts, ROLL_CHANCES, strict=True)
        ]

    def entries(self) -> list[LabelledEstimate]:
        """Attempts to enter, by the number of points closed."""
        rows = self._battery.chances["entry"]
        tallies = {n: rows.where(rows["ways"] == 36 - n**2).outcomes() for n in range(1, 6)}
        return [
            LabelledEstimate(label=str(n), **dict(tally.estimate())) for n, tally in tallies.items()
        ]

    def months(self) -> list[Month]:
        """Doubles in each month that has rolls."""
        months = []
        for month in np.unique(self._months[1:]):
            first, end = 1 + np.searchsorted(self._months[1:], [month, month + 1])
            own = self._doubles[first:end]
            if rolls := int(own.chances.sum()):
                so_far = self._doubles[:end].estimate()
                doubles = int(own.observed.sum())
                months.append(
                    Month(month=month_name(month), rolls=rolls, doubles=doubles, so_far=so_far)
                )
        return months
