"""Run the site's tests, and draw up the tables that describe its dice."""

from typing import Any

import numpy as np

from pipeline.settings import AuditSettings
from pipeline.stats.audit import evalues
from pipeline.stats.audit.battery import ROLL_NAMES, Battery, Entry, Table
from pipeline.stats.audit.evalues import ROLL_CHANCES, Floats
from pipeline.stats.audit.results import Cell, Month, SiteTest, Why
from pipeline.stats.audit.sums import Sums, month_name
from pipeline.stats.audit.tally import event_tally, share_estimate
from pipeline.stats.audit.verdict import SITE_THRESHOLD
from pipeline.stats.audit.weighing import Part, combine, evidence, explain, strongest
from pipeline.words import audit_titles


class Site:
    """The site's sums, ready to be tested."""

    def __init__(self, sums: Sums, settings: AuditSettings) -> None:
        self._days, self._months = sums.days, sums.months
        self._battery = Battery(sums, settings)
        self._unknown = None
        if unknown := sums.unknown:
            self._unknown = sums.by_day(unknown).total(unknown["rolls"] * (unknown["seat"] == 0))
        self._doubles = self._battery.rolls["all"].doubles()
        rolls, is_written = sums.counts["rolls"], sums.counts["roll"] > 0
        self.hidden = int(rolls[~is_written].sum())
        self.rolls = int(rolls[is_written].sum())
        self.openings = int(rolls[is_written & sums.counts["is_opening"]].sum())

    def tests(self) -> list[SiteTest]:
        """All of them, in the battery's order."""
        return [self._test(entry) for entry in self._battery]

    def _test(self, entry: Entry) -> SiteTest:
        fields: dict[str, Any]
        if entry.skipped:
            unit = {"events": "share", "sided": "luck"}.get(entry.form, entry.form)
            fields = {"status": "not run", "why": entry.skipped, "unit": unit}
        elif isinstance(entry.sums, Table):
            fields = self._table_test(entry.name, entry.sums)
        else:
            fields = self._mean_of(entry.sums)
            luck = entry.sums[0]
            fields["is_weak"] = entry.form == "sided" and bool(not luck.tally or luck.doubt)
        names = {"name": entry.name, "measure": entry.name, "question": entry.question}
        return SiteTest.model_validate(
            {"threshold": SITE_THRESHOLD, "form": entry.form} | names | fields
        )

    def _mean_of(self, parts: list[Part]) -> dict[str, Any]:
        one = np.zeros(len(self._days))

        def path(bets: Floats) -> Floats:
            return evalues.with_restarts(bets, self._months)

        tallies = [part.tally for part in parts]
        paths = [path(tally.charged(self._unknown)) if tally else one for tally in tallies]
        raw = combine([path(tally.raw) if tally else one for tally in tallies])[-1]
        doubts = [part.cannot_convict for part in parts]
        sure = combine([one if doubt else each for doubt, each in zip(doubts, paths, strict=True)])
        doubt = next(filter(None, doubts), None)
        fields = evidence(SITE_THRESHOLD, raw, combine(paths), self._days, sure[-1], doubt)
        if fields["alarm"]:
            shown = strongest(parts, [each.max() for each in paths], fields["status"] == "problem")
        else:
            running = [part for part in parts if part.tally]
            shown = next((p for p in running if p.tally and p.tally.chances.any()), running[0])
        assert shown.tally is not None
        fields |= dict(shown.tally.estimate(), hidden=int(shown.tally.hidden.sum()))
        if fields["alarm"]:
            fields |= explain(shown.name, shown.tally, self._days)
        return fields | {"measure": shown.name}

    def _table_test(self, name: str, table: Table) -> dict[str, Any]:
        so_far = table.counts.cumsum(axis=0)
        path = evalues.mix(evalues.table_bets(so_far, table.chances))
        doubt = Why("hidden", self.hidden) if self.hidden else None
        convicting = 0 if doubt or self._unknown is not None else path[-1]
        fields = evidence(SITE_THRESHOLD, path[-1], path, self._days, convicting, doubt)
        fields["hidden"] = self.hidden
        counts = so_far[path.argmax() if fields["faded"] else -1]
        if not counts.any():
            return fields
        expected = counts.sum(axis=1, keepdims=True) * table.chances
        spread = np.sqrt(np.maximum(expected * (1 - table.chances), 1e-9))
        row, cell = divmod(int((np.abs(counts - expected) / spread).argmax()), len(table.cells))
        row = row if counts[row].any() else int(counts.sum(axis=1).argmax())
        label = audit_titles.cell(table.cells[cell], table.rows[row])

        # The cell was picked for being furthest out, so its interval allows for all of them.
        seen, chances = so_far[-1, row, cell], so_far[-1, row].sum()
        estimate = share_estimate(
            seen, chances, chances * table.chances[cell], 0, 100 * counts.size
        )
        fields |= dict(estimate, cell=label)
        if fields["alarm"]:
            daily = table.counts[:, row].sum(axis=1, keepdims=True)
            ways = 36 * table.chances[[cell]]
            tally = event_tally(table.counts[:, row, cell], daily, 0 * daily, ways)
            fields |= explain(name, tally, self._days, label)
        return fields

    def roll_counts(self) -> list[Cell]:
        """The 21 rolls, without openings."""
        counts = self._battery.roll_table.sum(axis=(0, 1))
        total, hidden = counts.sum(), self._doubles.hidden.sum()
        return [
            Cell(label=name, **dict(share_estimate(count, total, total * chance, hidden)))
            for name, count, chance in zip(ROLL_NAMES, counts, ROLL_CHANCES, strict=True)
        ]

    def entries(self) -> list[Cell]:
        """Attempts to enter, by the number of points closed."""
        rows = self._battery.chances["entry"]
        tallies = {n: rows.where(rows["ways"] == 36 - n**2).outcomes() for n in range(1, 6)}
        return [Cell(label=str(n), **dict(tally.estimate())) for n, tally in tallies.items()]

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
