"""Turn rows of sums into what each bet gained, day by day."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pipeline.stats.audit import evalues
from pipeline.stats.audit.evalues import MEAN_PIPS, Floats
from pipeline.stats.audit.evidence import Estimate

Mask = NDArray[np.bool_]
Ints = NDArray[np.int64]

_LUCK_BETS = 12


@dataclass(frozen=True)
class Tally:
    """One test's sums. Each array has a row for each day, or for each day of each player."""

    form: Literal["events", "pips", "luck"]
    raw: Floats
    padded: Floats
    chances: Floats
    observed: Floats
    expected: Floats
    hidden: Floats
    squares: Floats
    """Of pips, about their mean."""
    lacking: Floats
    """Written or hidden rolls that should have a luck value and have none."""
    is_sided: bool = False

    def __getitem__(self, rows: slice) -> "Tally":
        arrays = {key: each for key, each in vars(self).items() if isinstance(each, np.ndarray)}
        sliced: dict[str, Any] = {key: each[rows] for key, each in arrays.items()}
        return replace(self, **sliced)

    def against(self, other: "Tally") -> "Tally":
        """The sided bets, with side +1 on these rolls and −1 on the other's.

        Of an event, the other's failures count as successes.
        """
        observed = self.observed - self.expected - (other.observed - other.expected)
        expected = np.zeros_like(self.expected)
        if self.form == "events":
            observed = self.observed + other.chances - other.observed
            expected = self.expected + other.chances - other.expected
        return Tally(
            self.form,
            raw=self.raw + evalues.opposite(other.raw),
            padded=self.padded + evalues.opposite(other.padded),
            chances=self.chances + other.chances,
            observed=observed,
            expected=expected,
            hidden=self.hidden + other.hidden,
            squares=self.squares + other.squares,
            lacking=self.lacking + other.lacking,
            is_sided=True,
        )

    def worst_case(self, unknown: Floats | None) -> Floats:
        """The padded bets, less the most that so many unknown rolls in each row could cost."""
        if unknown is None:
            return self.padded
        return self.padded - evalues.most_lost(self.form, unknown)

    def estimate(self) -> Estimate:
        """Observed against expected, with the interval."""
        chances, observed, expected, hidden = (
            float(values.sum())
            for values in (self.chances, self.observed, self.expected, self.hidden)
        )
        if self.form == "events":
            return share_estimate(observed, chances, expected, hidden)
        if not chances:
            return Estimate(unit=self.form)
        if self.form == "pips":
            excess, squares = observed - expected, self.squares.sum()
            low, high = evalues.pips_interval(excess, squares, chances, sided=self.is_sided)
        else:
            low, high = evalues.luck_interval(self.raw.sum(axis=0), observed, chances)
        fair = expected / chances
        return Estimate(
            unit=self.form,
            chances=int(chances),
            observed=observed,
            expected=expected,
            rate=observed / chances,
            expected_rate=fair,
            low=fair + low,
            high=fair + high,
        )


def event_tally(successes: Floats, chances: Floats, hidden: Floats, ways: Floats) -> Tally:
    """`chances` and `hidden` have a column for each of `ways`."""
    nothing = np.zeros(len(successes))
    raw = evalues.event_bets(successes, chances, ways)
    return Tally(
        "events",
        raw=raw,
        padded=evalues.event_bets(successes, chances, ways, hidden) if hidden.any() else raw,
        chances=chances.sum(axis=1),
        observed=successes,
        expected=chances @ ways / 36,
        hidden=hidden.sum(axis=1),
        squares=nothing,
        lacking=nothing,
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


class SumRows:
    """A query's rows, of which each adds to the row `index` of a tally with `size` rows."""

    def __init__(self, columns: Mapping[str, NDArray[Any]], index: Ints, size: int) -> None:
        self._columns, self.index, self.size = columns, index, size

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column]

    def where(self, mask: Mask) -> "SumRows":
        rows = np.flatnonzero(mask)
        columns = {name: values[rows] for name, values in self._columns.items()}
        return SumRows(columns, self.index[rows], self.size)

    def total(self, values: ArrayLike) -> Floats:
        return np.bincount(self.index, np.asarray(values, float), self.size).astype(
            float, copy=False
        )

    @cached_property
    def _places(self) -> Ints:
        return self.index + self.size * self["is_hidden"].astype(np.int64)

    def _split(self, values: NDArray[Any]) -> tuple[Floats, Floats]:
        """The totals of the written rolls and of the hidden ones."""
        both = np.bincount(self._places, values, 2 * self.size).astype(float, copy=False)
        return both[: self.size], both[self.size :]

    def events(self, successes: Floats, chances: Iterable[tuple[int, Floats]]) -> Tally:
        """`chances` pairs each number of ways out of 36 with each row's count."""
        totals = {ways: self._split(counts) for ways, counts in chances}
        seen, hidden = (
            np.array(list(totals.values())).reshape(len(totals), 2, self.size).swapaxes(0, 1)
        )
        return event_tally(self.total(successes), seen.T, hidden.T, np.array(list(totals), float))

    def outcomes(self) -> Tally:
        """From rows with the columns `ways`, `chances` and `successes`."""
        ways = self["ways"]
        each = ((int(n), self["chances"] * (ways == n)) for n in np.unique(ways))
        return self.events(self["successes"], each)

    def shares(self, chances: Floats, successes: Floats, expected: Floats) -> Tally:
        """An event's figures alone, without bets."""
        written, hidden = self._split(chances)
        nothing, no_bets = np.zeros(self.size), np.zeros((self.size, 0))
        return Tally(
            "events",
            raw=no_bets,
            padded=no_bets,
            chances=written,
            observed=self.total(successes),
            expected=self._split(expected)[0],
            hidden=hidden,
            squares=nothing,
            lacking=nothing,
        )

    def doubles(self) -> Tally:
        return self.events(self["doubles"], [(6, self["rolls"])])

    def pips(self) -> Tally:
        rolls, hidden = self._split(self["rolls"])
        pips = self.total(self["pips"])
        return Tally(
            "pips",
            raw=evalues.pip_bets(pips, rolls),
            padded=evalues.pip_bets(pips, rolls, hidden),
            chances=rolls,
            observed=pips,
            expected=rolls * MEAN_PIPS,
            hidden=hidden,
            squares=self.total(self["pips_squared"]) - 2 * MEAN_PIPS * pips + rolls * MEAN_PIPS**2,
            lacking=np.zeros(self.size),
        )

    def luck(self) -> Tally:
        bets = [self._split(self[f"luck_bet_{number}"]) for number in range(_LUCK_BETS)]
        raw, padding = np.array(bets).transpose(1, 2, 0)
        nothing = np.zeros(self.size)
        return Tally(
            "luck",
            raw=raw,
            padded=raw + padding,
            chances=self._split(self["luck_rolls"])[0],
            observed=self._split(self["luck"])[0],
            expected=nothing,
            hidden=self._split(self["luck_needed"])[1],
            squares=nothing,
            lacking=self.total(self["luck_needed"] - self["luck_rolls"]),
        )
