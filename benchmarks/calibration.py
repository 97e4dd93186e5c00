"""How often the audit accuses fair dice, and how many rolls it needs to catch a fault.

    python benchmarks/calibration.py [--archives 300] [--runs 500] [--seed 1]

The rolls come from a toy game, which NumPy can play a year at a time. The bets, the restarts, the
thresholds and the verdict are the product's own; the tests check the SQL that makes the same sums.
Exits with 1 if over 1% of the fair archives ever alarm.
"""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np
from honest_logs import honest_logs
from numpy.random import Generator
from numpy.typing import NDArray
from power import after_a_fair_year, onsets_in_range, power, share_consistent
from scipy import sparse, stats
from toy_dice import (
    FACES,
    HIDDEN,
    HIGH,
    IS_DOUBLE,
    LOW,
    LUCK,
    OUTCOME_BETS,
    PARTS,
    ROLL_BETS,
    with_doubles,
)
from toy_search import Facts, nightly_search

from parsers.rules.dice import ROLLS
from pipeline.stats.audit import evalues
from pipeline.stats.audit.evalues import ROLL_CHANCES, ROLL_PIPS, Floats, event_bets, mix, opposite
from pipeline.stats.audit.evidence import Status
from pipeline.stats.audit.verdict import (
    SITE_THRESHOLD,
    decide,
    judge,
    opponents_threshold,
    player_threshold,
)
from pipeline.stats.audit.weighing import combine

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

NIGHTS, NIGHTLY_ROLLS, PLAYERS = 365, 1000, 100
GAME_PIPS = 360
MONTHS = np.repeat(range(12), [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])


class Archive:
    """A year of rolls. When games end, who trails and who is on the bar depend on earlier dice."""

    def __init__(self, rng: Generator, chances: Floats, hides: float) -> None:
        size = NIGHTS * NIGHTLY_ROLLS
        self.rng = rng
        self.night = np.arange(size) // NIGHTLY_ROLLS
        self.roll = rng.choice(len(ROLLS), size, p=chances)
        pips = ROLL_PIPS[self.roll].astype(np.intp)
        game, self.progress = np.divmod(pips.cumsum() - pips, GAME_PIPS)
        self.starts = np.flatnonzero(np.diff(game, prepend=-1))
        self.number = np.arange(size) - self.starts[game]
        self.seat = np.arange(size) % 2
        is_last = np.diff(game, append=game[-1]) > 0
        self.hidden = is_last & ~IS_DOUBLE[self.roll] & (rng.random(size) < hides)
        self.opening = rng.choice(np.flatnonzero(~IS_DOUBLE), len(self.starts))[game]
        self.previous = np.roll(self.roll, 1)

        pairs = rng.integers(PLAYERS, size=(game[-1] // 3 + 1, 2))[game // 3]
        self.player = pairs[np.arange(size), self.seat]
        self.opponent = pairs.sum(axis=1) - self.player
        self.rating_side = np.sign(self.player - self.opponent)
        self.game = game
        self.won_opening = (rng.random(len(self.starts)) < 0.5)[game]
        won_last_game = self.seat != self.starts[game] % 2
        self.lead = np.where(game % 3 == 0, 0, 2 * won_last_game - 1)
        self.cube_side = np.where((self.progress > 120) & (game % 2 == 0), 2 * self.seat - 1, 0)
        self.contact = self.progress < 310
        was_hit = HIGH[self.previous] == rng.integers(4, 7, size)
        self.on_bar = self.contact & (self.number > 0) & was_hit
        self.points = rng.integers(1, 6, size)  # Closed against the roller, or holding blots.
        self.position = position = rng.integers(len(LUCK), size=size)
        self.cell = position * (HIDDEN + 1) + np.where(self.hidden, HIDDEN, self.roll)
        self.entry = self._outcome(36 - self.points**2, HIGH[self.roll] > self.points)
        self.is_take = (self.cube_side < 0) & (np.roll(self.cube_side, 2) == 0)
        lucky_ways = ((LUCK > 0) @ ROLL_CHANCES * 36).round().astype(np.intp)
        self.after_double = self._outcome(lucky_ways[position], LUCK[position, self.roll] > 0)
        # Who is behind, and who has played worse, follow from the last rolls.
        self.behind = np.sign(np.roll(pips, 1) - np.roll(pips, 2)) * (self.number > 1)
        self.worse = np.sign(np.roll(HIGH[self.roll], 2) - np.roll(HIGH[self.roll], 3))
        self.worse[:3] = 0

    def _outcome(self, ways: Ints | int, success: Mask) -> Ints:
        return 3 * ways + np.where(self.hidden, 2, success)

    def _nightly(self, cells: Ints, size: int, where: Mask | slice = slice(None)) -> Floats:
        """Counts by night and cell."""
        counts = np.bincount((self.night * size + cells)[where], minlength=NIGHTS * size)
        return counts.reshape(NIGHTS, size).astype(float)

    def roll_counts(self) -> Floats:
        return self._nightly(self.roll, 21, ~self.hidden)

    def _simple(self) -> Iterator[Floats]:
        """The bets' gains, night by night, of the 48 simple tests that restart."""
        race = ~self.contact
        phases = [self.contact, race & (self.progress < 335), self.progress >= 335]
        sides = [
            side == n for side in (self.lead, self.rating_side, self.cube_side) for n in (1, -1)
        ]
        for where in (slice(None), *phases, *sides, self.player < 10):
            bets = self._nightly(self.cell, len(ROLL_BETS), where) @ ROLL_BETS
            yield from (bets[:, part] for part in PARTS)

        counts = self.roll_counts()
        rolls, hidden = counts.sum(axis=1, keepdims=True), self._nightly(0, 1, self.hidden)
        yield from (event_bets(counts @ shown, 2 * rolls, [6], 2 * hidden) for shown in FACES)

        double = self._outcome(6, IS_DOUBLE[self.roll])
        ahead = ROLL_PIPS[self.previous] < 8
        shot = self._outcome(36 - (6 - self.points) ** 2, LOW[self.roll] <= self.points)
        repeat = self._outcome(2 - IS_DOUBLE[self.previous], self.roll == self.previous)
        for cells, where in (
            (double, self.on_bar),
            (double, race & ahead),
            (double, race & ~ahead),
            (double, (self.number > 0) & IS_DOUBLE[self.previous]),
            (double, (self.number > 1) & IS_DOUBLE[np.roll(self.roll, 2)]),
            (repeat, self.number > 0),
            (self._outcome(2, self.roll == self.opening), self.number == 0),
            (self.entry, self.on_bar),
            (shot, self.contact & ~self.on_bar),
        ):
            yield self._nightly(cells, len(OUTCOME_BETS), where) @ OUTCOME_BETS

    def _sided(self, side: Ints) -> list[Floats]:
        plus, minus = (
            self._nightly(self.cell, len(ROLL_BETS), side == n) @ ROLL_BETS for n in (1, -1)
        )
        return [plus[:, part] + opposite(minus[:, part]) for part in PARTS[1:]]

    def _means(self) -> Iterator[list[Floats]]:
        """The same for the parts of the six tests that are means, and for `opener-repeats`."""

        def events(cells: Ints, *masks: Mask) -> list[Floats]:
            return [self._nightly(cells, len(OUTCOME_BETS), mask) @ OUTCOME_BETS for mask in masks]

        flags = [
            (self.player % n == 0).astype(np.intp) - (self.opponent % n == 0) for n in (5, 11, 4)
        ]
        listed, first = self.player < 10, self.number == 0
        sides = listed, self.lead < 0, self.rating_side < 0, flags[0] > 0, self.game % 3 > 0
        yield events(3 * 18 + self.won_opening, *(first & side for side in sides))
        yield self._sided(self.behind)
        yield [part for flag in flags for part in self._sided(flag)]
        yield self._sided(self.worse)
        yield events(self.after_double, self.is_take, self.is_take & listed)
        is_open = ~self.contact & (self.progress < 335)
        double = self._outcome(6, IS_DOUBLE[self.roll])
        yield events(double, is_open & (self.behind > 0), is_open & (self.behind < 0))
        opened_before = np.roll(self.won_opening, 1)
        yield events(3 * 18 + (self.won_opening == opened_before), first & (self.game % 3 > 0))

    def _search(self) -> Floats:
        """With made-up contexts that overlap, and follow from the dice, as the real ones do."""
        game, contact, is_free = self.game, self.contact, self.contact & ~self.on_bar
        cube = np.abs(self.cube_side) * (1 + (game % 8 == 0))
        contexts = [
            np.ones(len(game), bool),
            *(contact, ~contact, self.progress >= 340, self.on_bar),
            *(is_free & (self.points > 3), is_free & (self.points == 1)),
            *(contact & (self.position < 3), np.roll(self.on_bar, 1), contact & (self.points > 3)),
            *(self.number < 4, (self.number > 0) & IS_DOUBLE[self.previous]),
            *(cube == n for n in range(3)),
            *(game % 3 > 0, game % 3 == 2, game % 3 == 0),
            *(game // 3 % 6 == n for n in range(6)),
        ]
        sides = [-self.lead, self.behind, self.cube_side, -self.lead * (game % 3 == 1)]
        facts = Facts(
            self.night, game, self.seat, self.number, self.position, self.roll, self.hidden
        )
        return nightly_search(facts, contexts, sides)

    def site_statuses(self) -> list[Status]:
        """The gravest status that each of the 59 tests had on any night."""
        statuses = [
            gravest(
                SITE_THRESHOLD, combine([evalues.with_restarts(bets, MONTHS) for bets in parts])
            )
            for parts in (*([bets] for bets in self._simple()), *self._means())
        ]
        pairs = self._nightly(21 * self.previous + self.roll, 441, (self.number > 0) & ~self.hidden)
        openings = self._nightly(self.opening, 21, self.number == 0)[:, np.newaxis, ~IS_DOUBLE]
        for counts, chances in (
            (self.roll_counts()[:, np.newaxis], ROLL_CHANCES),
            (openings, np.full(15, 1 / 15)),
            (pairs.reshape(NIGHTS, 21, 21), ROLL_CHANCES),
        ):
            log_e = mix(evalues.table_bets(counts.cumsum(axis=0), chances))
            statuses.append(gravest(SITE_THRESHOLD, log_e, can_convict=not self.hidden.any()))
        statuses.append(gravest(SITE_THRESHOLD, self._search()))
        assert len(statuses) == 59
        return statuses

    def player_statuses(self) -> list[Status]:
        def so_far(who: Ints, cells: Ints, table: Floats, where: Mask | slice) -> Floats:
            places = (self.night * PLAYERS + who)[where], cells[where]
            shape = NIGHTS * PLAYERS, len(table)
            counts = sparse.coo_array((np.ones(len(places[0]), np.float32), places), shape)
            gains = counts @ table.astype(np.float32)
            return gains.reshape(NIGHTS, PLAYERS, -1).cumsum(axis=0)

        def four(who: Ints) -> list[Floats]:
            bets = so_far(who, self.cell, ROLL_BETS, slice(None))
            entry = so_far(who, self.entry, OUTCOME_BETS, self.on_bar)
            return [*(bets[..., part] for part in PARTS), entry]

        own, others, first = four(self.player), four(self.opponent), self.number == 0
        second = [
            *others,
            *(own[part] + opposite(others[part]) for part in (1, 2)),
            so_far(self.player, 3 * 18 + self.won_opening, OUTCOME_BETS, first)
            + so_far(self.opponent, 3 * 18 + ~self.won_opening, OUTCOME_BETS, first),
            so_far(self.player, self.after_double, OUTCOME_BETS, self.is_take),
        ]
        statuses = []
        for parts, threshold in ((own, player_threshold), (second, opponents_threshold)):
            # A mean cannot reach the threshold unless one of its bets does.
            most = np.max([bets.max(axis=0).max(axis=-1) for bets in parts], axis=0)
            for n in np.flatnonzero(most >= math.log(threshold(1))):
                log_e = combine([mix(bets[:, n]) for bets in parts])
                statuses.append(gravest(threshold(n + 1), log_e))
        return statuses


def gravest(threshold: float, nightly_log_e: Floats, can_convict: bool = True) -> Status:
    """The matches come in order, so the peak of a later night is the evidence of an earlier one."""
    most = float(nightly_log_e.max())
    return judge(threshold, raw=most, padded=most, convicting=most * can_convict, peak=most)


def false_alarms(rng: Generator, title: str, archives: int, chances: Floats, hides: float) -> float:
    """Print what the archives' nightly audits said, and return the share that ever alarmed."""
    seen: Counter[str] = Counter()
    for _ in range(archives):
        archive = Archive(rng, chances, hides)
        seen[decide(archive.site_statuses() + archive.player_statuses(), None)] += 1
        counts = archive.roll_counts().cumsum(axis=0)
        expected = counts.sum(axis=1, keepdims=True) * ROLL_CHANCES
        seen["chi-square"] += bool(stats.chisquare(counts, expected, axis=1).pvalue.min() < 0.01)
    alarms = seen["problem"] + seen["review"]
    bound = stats.beta.ppf(0.95, alarms + 1, archives - alarms) if alarms < archives else 1
    print(
        f"{title}: of {archives} archives, {seen['problem']} ever had a problem and "
        f"{seen['review']} only a review (95% upper bound for either: {bound:.2%}); "
        f"a nightly 1% chi-square alarmed in {seen['chi-square']}",
        flush=True,
    )
    return alarms / archives


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--archives", type=int, default=300, help="fair archives of a year each")
    parser.add_argument("--runs", type=int, default=500, help="runs for each fault")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)

    print("Needed to catch a fault four times in five, without and with hidden rolls:")
    for fault, *needs in power(rng, options.runs):
        columns = (
            f"{float(f'{n:.2g}'):>12,.0f}" if n < math.inf else f"{'never':>12}" for n in needs
        )
        print(*columns, f" {fault}", flush=True)
    late = after_a_fair_year(np.random.default_rng(options.seed), options.runs)
    print("Doubles 17.5% after a fair year: {:,.0f} rolls, {:,.0f} without restarts".format(*late))
    for fault, began, ended in onsets_in_range(rng, options.runs):
        print(f"{fault}: {began:.1%} of the starts and {ended:.1%} of the ends lie in their range")
    for rolls in (30_000, 40_000, 60_000):
        share = share_consistent(rng, options.runs, rolls)
        print(f"Fair dice are called consistent {share:.0%} of the time at {rolls:,} rolls")

    print(f"{NIGHTS} nightly looks, {NIGHTLY_ROLLS:,} rolls a night, {PLAYERS} players:")
    archives = options.archives
    fair = false_alarms(rng, "Fair dice", archives, ROLL_CHANCES, 0)
    false_alarms(rng, "Fair, 0.3% hidden non-doubles", max(archives // 6, 1), ROLL_CHANCES, 0.18)
    false_alarms(rng, "Doubles 17.5%", max(archives // 30, 1), with_doubles(0.175), 0)
    honest_logs(rng, max(archives // 3, 1))
    return int(fair > 0.01)


if __name__ == "__main__":
    sys.exit(main())
