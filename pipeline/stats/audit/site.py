"""Run the site's tests, and draw up the tables that describe its dice."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from pipeline.settings import AuditSettings
from pipeline.stats.audit import evalues
from pipeline.stats.audit.battery import ROLL_NAMES, Entry, Table, battery, entries
from pipeline.stats.audit.evalues import Floats
from pipeline.stats.audit.results import Cell, Estimate, Month, SiteTest, Why
from pipeline.stats.audit.sums import UNDATED, Sums, month_name
from pipeline.stats.audit.tally import Rows, Tally, onset, restarted, share_estimate, since_each
from pipeline.stats.audit.verdict import SITE_THRESHOLD, judge
from pipeline.words import audit_titles


@dataclass(frozen=True)
class Gaps:
    """What the archive lacks, as reasons."""

    no_luck: Why | None
    """Why no luck test can run."""
    partial_luck: Why | None
    """Why no luck test can convict."""

    @classmethod
    def of(cls, sums: Sums) -> "Gaps":
        no_luck = None
        if sums.site["luck_faults"].sum():
            no_luck = Why("luck fault", evalues.LUCK_BOUND)
        elif not sums.site["luck_rolls"].sum():
            no_luck = Why("no luck")
        waiting = int(sums.matches["waiting"].sum())
        return cls(no_luck, Why("waiting", waiting) if waiting else None)

    def doubt(self, lacking: float) -> Why | None:
        """Why a luck test with that many values missing cannot convict."""
        return self.partial_luck or (Why("lacking", lacking) if lacking else None)


def evidence(
    threshold: float, raw: float, padded: float, convicting: float, doubt: Why | None
) -> dict[str, Any]:
    """The fields of `Evidence` that follow from a test's log e-values."""
    status = judge(threshold, raw=raw, padded=padded, convicting=convicting)
    return {
        "e_value": min(math.exp(min(padded, 700)), 1e300),
        "log_e": padded,
        "raw_log_e": raw,
        "threshold": threshold,
        "alarm": status in ("problem", "review"),
        "status": status,
        "why": doubt if status == "review" else None,
    }


class Site:
    """The site's sums, ready to be tested."""

    def __init__(self, sums: Sums, settings: AuditSettings) -> None:
        self._site, counts = Rows(sums.site), Rows(sums.counts)
        self._battery = {entry.name: entry for entry in battery(self._site, counts)}
        self._gaps = Gaps.of(sums)
        self.hidden = int(counts["rolls"][counts.is_hidden].sum())
        self.rolls = int(counts["rolls"].sum()) - self.hidden
        self.openings = int(counts["rolls"][~counts.is_hidden & (counts["is_opening"] == 1)].sum())
        start = settings.start or sums.dates[0]
        self.first_month = 12 * start.year + start.month - 1 if start else 0
        self._skipped = {
            "ratings": self._why_no_ratings(settings),
            "group": self._why_no_group(settings),
        }

    def _why_no_ratings(self, settings: AuditSettings) -> Why | None:
        is_unrated = np.isnan(self._site["rating_side"]).all()
        return Why(f"ratings {settings.ratings}") if is_unrated else None

    def _why_no_group(self, settings: AuditSettings) -> Why | None:
        if not settings.group:
            return Why("no group")
        return None if self._site["in_group"].any() else Why("idle group")

    def tests(self) -> list[SiteTest]:
        """All 51, in the battery's order."""
        return [self._test(entry) for entry in self._battery.values()]

    def _test(self, entry: Entry) -> SiteTest:
        sums = entry.sums
        skipped = self._skipped.get(entry.question)
        if sums.form == "luck":
            skipped = skipped or self._gaps.no_luck
        fields: dict[str, Any]
        if skipped:
            unit = "share" if sums.form == "events" else sums.form
            fields = {"status": "not run", "why": skipped, "unit": unit}
        else:
            fields = self._table_test(sums) if isinstance(sums, Table) else self._tally_test(sums)
        names = {"name": entry.name, "question": entry.question, "form": sums.form}
        return SiteTest.model_validate({"threshold": SITE_THRESHOLD} | names | fields)

    def _tally_test(self, tally: Tally) -> dict[str, Any]:
        raw = restarted(tally.keys, tally.raw, self.first_month)
        padded = restarted(tally.keys, tally.padded, self.first_month)
        doubt = None if tally.lacking is None else self._gaps.doubt(tally.lacking.sum())
        fields = evidence(SITE_THRESHOLD, raw, padded, 0 if doubt else padded, doubt)
        fields |= dict(tally.estimate(), hidden=int(tally.hidden.sum()))
        if fields["alarm"]:
            row = onset(tally.keys, tally.chances, evalues.mix(since_each(tally.padded)))
            if row is not None:
                fields["began"] = month_name(tally.keys[row])
                fields["since_began"] = tally.estimate(slice(row, None))
        return fields

    def _table_test(self, table: Table) -> dict[str, Any]:
        counts = table.counts.sum(axis=0)
        log_e = float(evalues.mix(evalues.table_bets(counts, table.chances)))
        doubt = Why("hidden", self.hidden) if self.hidden else None
        fields = evidence(SITE_THRESHOLD, log_e, log_e, 0 if doubt else log_e, doubt)
        fields["hidden"] = self.hidden
        if not counts.any():
            return fields
        expected = counts.sum(axis=1, keepdims=True) * table.chances
        spread = np.sqrt(np.maximum(expected * (1 - table.chances), 1e-9))
        row, cell = divmod(int((np.abs(counts - expected) / spread).argmax()), len(table.cells))
        row = row if counts[row].any() else int(counts.sum(axis=1).argmax())

        def estimate(part: Floats) -> Estimate:
            # The cell was picked for being furthest out, so its interval allows for all of them.
            chances = part[row].sum()
            mean = chances * table.chances[cell]
            return share_estimate(part[row, cell], chances, mean, level=100 * part.size)

        fields |= dict(estimate(counts), cell=audit_titles.cell(table.cells[cell], table.rows[row]))
        if fields["alarm"]:
            since = since_each(table.counts)
            log_e_since = evalues.mix(evalues.table_bets(since, table.chances))
            began = onset(table.keys, table.counts.sum(axis=(1, 2)), log_e_since)
            if began is not None:
                fields["began"] = month_name(table.keys[began])
                fields["since_began"] = estimate(since[began])
        return fields

    def roll_counts(self) -> list[Cell]:
        """The 21 rolls, without openings."""
        table = self._battery["rolls"].sums
        assert isinstance(table, Table)
        counts = table.counts.sum(axis=(0, 1))
        total, hidden = counts.sum(), self._doubles().hidden.sum()
        return [
            Cell(label=name, **dict(share_estimate(count, total, total * chance, hidden)))
            for name, count, chance in zip(ROLL_NAMES, counts, table.chances, strict=True)
        ]

    def entries(self) -> list[Cell]:
        """Attempts to enter, by the number of points closed."""
        ways = self._site["entry_ways"]
        return [
            Cell(label=str(closed), **dict(entries(self._site, ways == 36 - closed**2).estimate()))
            for closed in range(1, 6)
        ]

    def months(self) -> list[Month]:
        """Doubles in each month that has rolls."""
        doubles = self._doubles()
        return [
            Month(
                month=month_name(month),
                rolls=int(doubles.chances[row]),
                doubles=int(doubles.observed[row]),
                so_far=doubles.estimate(slice(row + 1)),
            )
            for row, month in enumerate(doubles.keys)
            if month != UNDATED and doubles.chances[row]
        ]

    def _doubles(self) -> Tally:
        tally = self._battery["doubles"].sums
        assert isinstance(tally, Tally)
        return tally
