"""Turn rows of sums into each bet's wealth, month by month or player by player."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pipeline.stats.audit import evalues
from pipeline.stats.audit.evalues import Floats
from pipeline.stats.audit.results import Estimate
from pipeline.stats.audit.sums import UNDATED

Mask = NDArray[np.bool_]

_WAYS = np.arange(37)
_LUCK_BETS = 12


@dataclass(frozen=True)
class Tally:
    """One test's sums. Each array has a row for each of `keys`, which are months or players."""

    form: Literal["events", "pips", "luck"]
    keys: NDArray[np.int64]
    raw: Floats
    padded: Floats
    chances: Floats
    observed: Floats
    expected: Floats
    hidden: Floats
    pips_squared: Floats | None = None
    lacking: Floats | None = None
    """Written or hidden rolls that should have a luck value and have none."""

    def estimate(self, rows: slice = slice(None)) -> Estimate:
        """Observed against expected over those rows, with the interval."""
        chances, observed, expected, hidden = (
            float(values[rows].sum())
            for values in (self.chances, self.observed, self.expected, self.hidden)
        )
        if self.form == "events":
            return share_estimate(observed, chances, expected, hidden)
        if not chances:
            return Estimate(unit=self.form)
        if self.pips_squared is not None:
            low, high = evalues.pips_interval(observed, self.pips_squared[rows].sum(), chances)
        else:
            low, high = evalues.luck_interval(self.raw[rows].sum(axis=0), observed, chances)
        return Estimate(
            unit=self.form,
            chances=int(chances),
            observed=observed,
            expected=expected,
            rate=observed / chances,
            expected_rate=expected / chances,
            low=low,
            high=high,
        )


def share_estimate(
    observed: float, chances: float, expected: float, hidden: float = 0, level: float = 100
) -> Estimate:
    """How often an event happened, with its interval and the worst that hidden rolls allow."""
    if not chances:
        return Estimate()
    worst_low, worst_high = low, high = evalues.rate_interval(observed, chances, level)
    if hidden:
        worst_low = evalues.rate_interval(observed, chances + hidden, level)[0]
        worst_high = evalues.rate_interval(observed + hidden, chances + hidden, level)[1]
    return Estimate(
        chances=int(chances),
        observed=observed,
        expected=expected,
        rate=observed / chances,
        expected_rate=expected / chances,
        low=low,
        high=high,
        worst_low=worst_low,
        worst_high=worst_high,
    )


class Rows:
    """A view's rows, to be added up by one of its columns. `where` selects among them."""

    def __init__(self, frame: pd.DataFrame, by: str = "month") -> None:
        self._columns = {name: values.to_numpy(dtype=float) for name, values in frame.items()}
        self.keys, self.index = np.unique(self[by].astype(np.int64), return_inverse=True)
        self.is_hidden: Mask = self["is_hidden"] == 1
        self.all: Mask = np.ones(len(frame), dtype=bool)

    def __getitem__(self, column: str) -> Floats:
        return self._columns[column]

    def total(self, values: Floats, where: Mask) -> Floats:
        """The sum for each key. What is unknown adds nothing."""
        where = where & ~np.isnan(values)
        return np.bincount(self.index[where], values[where], len(self.keys)).astype(float)

    def events(
        self, where: Mask, successes: Floats, chances: Iterable[tuple[ArrayLike, Floats]]
    ) -> Tally:
        """`chances` pairs the ways out of 36, for all rows or for each, with each row's count."""
        seen, hidden = np.zeros((2, len(self.keys), len(_WAYS)))
        for ways, counts in chances:
            each = np.broadcast_to(ways, where.shape)
            for table, rows in ((seen, where & ~self.is_hidden), (hidden, where & self.is_hidden)):
                cells = self.index[rows], each[rows].astype(np.int64)
                np.add.at(table, cells, np.nan_to_num(counts[rows]))
        observed = self.total(successes, where & ~self.is_hidden)
        return Tally(
            "events",
            self.keys,
            raw=evalues.event_bets(observed, seen, _WAYS),
            padded=evalues.event_bets(observed, seen, _WAYS, hidden),
            chances=seen.sum(axis=1),
            observed=observed,
            expected=seen @ _WAYS / 36,
            hidden=hidden.sum(axis=1),
        )

    def doubles(self, where: Mask) -> Tally:
        return self.events(where, self["doubles"], [(6, self["rolls"])])

    def pips(self, where: Mask) -> Tally:
        rolls = self.total(self["rolls"], where & ~self.is_hidden)
        hidden = self.total(self["rolls"], where & self.is_hidden)
        pips = self.total(self["pips"], where)
        return Tally(
            "pips",
            self.keys,
            raw=evalues.pip_bets(pips, rolls),
            padded=evalues.pip_bets(pips, rolls, hidden),
            chances=rolls,
            observed=pips,
            expected=rolls * evalues.MEAN_PIPS,
            hidden=hidden,
            pips_squared=self.total(self["pips_squared"], where),
        )

    def luck(self, where: Mask) -> Tally:
        seen = where & ~self.is_hidden
        raw, padded = (
            np.stack([self.total(self[f"luck_bet_{n}"], rows) for n in range(_LUCK_BETS)], axis=1)
            for rows in (seen, where)
        )
        return Tally(
            "luck",
            self.keys,
            raw=raw,
            padded=padded,
            chances=self.total(self["luck_rolls"], seen),
            observed=self.total(self["luck"], seen),
            expected=np.zeros(len(self.keys)),
            hidden=self.total(self["luck_needed"], where & self.is_hidden),
            lacking=self.total(self["luck_needed"] - self["luck_rolls"], where),
        )


def restarted(months: NDArray[np.int64], bets: Floats, first_month: int) -> float:
    """The log of E*. Undated matches join the first month, so they count in no restart."""
    offsets = np.clip(months - first_month, 0, evalues.RESTARTS)
    calendar = np.zeros((offsets.max(initial=0) + 1, bets.shape[1]))
    np.add.at(calendar, offsets, bets)
    return float(evalues.with_restarts(calendar))


def since_each(monthly: Floats) -> Floats:
    """Each month's sums with those of all later months."""
    return np.cumsum(monthly[::-1], axis=0)[::-1]


def onset(months: NDArray[np.int64], chances: Floats, log_e_since: Floats) -> int | None:
    """The row of the month in which a fault most likely began, given the evidence since each.

    Beforehand, it is as likely to have been there from the start as to have come later. None if
    the dated matches do not show the fault.
    """
    rows = np.flatnonzero((months != UNDATED) & (chances > 0))
    if not len(rows) or log_e_since[rows].max() < math.log(100):
        return None
    odds = log_e_since[rows].copy()
    odds[1:] -= math.log(max(len(rows) - 1, 1))
    return int(rows[odds.argmax()])
