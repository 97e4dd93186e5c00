"""How often the audit accuses fair dice, and how many rolls it needs to catch a fault.

    python benchmarks/calibration.py [--archives 300] [--runs 1000] [--seed 1]

The rolls come from a toy game, which NumPy can play a year at a time. The bets, the restarts, the
thresholds and the verdict are the product's own; the tests check the SQL that makes the same sums.
Exits with 1 if over 1% of the fair archives ever alarm.
"""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import sparse, stats

from parsers.rules.dice import ROLLS
from pipeline.stats.audit import evalues
from pipeline.stats.audit.evalues import ROLL_CHANCES, ROLL_PIPS, Floats, event_bets, mix
from pipeline.stats.audit.players import combine
from pipeline.stats.audit.results import Status
from pipeline.stats.audit.verdict import (
    SITE_THRESHOLD,
    decide,
    judge,
    player_threshold,
    widest_bias,
)

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

NIGHTS, NIGHTLY_ROLLS, PLAYERS = 365, 2000, 200
GAME_PIPS = 360
MONTH_STARTS = np.cumsum([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
HIGH, LOW = np.array(ROLLS).T
IS_DOUBLE = HIGH == LOW
FACES = np.array([(face == HIGH) * 1 + (face == LOW) for face in range(1, 7)])
HIDDEN = len(ROLLS)  # The outcome after the 21 rolls.
ENTRY_WAYS = 36 - np.arange(1, 6) ** 2


def luck_table(positions: int = 16) -> Floats:
    """Each roll's luck in some made-up positions: mean zero, skewed and heavy-tailed, like real."""
    rng = np.random.default_rng(0)
    luck = rng.gamma(4, size=(positions, len(ROLLS))) + ROLL_PIPS / 16
    luck -= (luck @ ROLL_CHANCES)[:, np.newaxis]
    luck *= np.geomspace(0.05, 1, positions)[:, np.newaxis]
    return luck * 0.23 / math.sqrt((luck**2 @ ROLL_CHANCES).mean())


LUCK = luck_table()


def roll_bets() -> Floats:
    """What a roll adds to the bets on doubles, pips and luck, by position and outcome."""
    written = [event_bets(IS_DOUBLE, np.ones((21, 1)), [6]), evalues.pip_bets(ROLL_PIPS, 1)]
    hidden = [event_bets(0, [0], [6], [1]), evalues.pip_bets(0, 0, 1)]
    dice = np.vstack([np.hstack(written), np.hstack(hidden)])
    return np.vstack(
        [np.hstack([dice, np.vstack([luck, luck.min(axis=0)])]) for luck in evalues.luck_bets(LUCK)]
    )


def outcome_bets() -> Floats:
    """What a failure, a success or a hidden chance adds to the bets, for 0 to 36 ways."""
    ways, one = np.arange(37), np.eye(37)
    outcomes = [
        event_bets(0, one, ways),
        event_bets(1, one, ways),
        event_bets(0, 0 * one, ways, one),
    ]
    return np.stack(outcomes, axis=1).reshape(37 * 3, -1)


ROLL_BETS, OUTCOME_BETS = roll_bets(), outcome_bets()
PARTS = slice(0, 20), slice(20, 40), slice(40, 52)


def with_doubles(share: float) -> Floats:
    return np.where(IS_DOUBLE, share / 6, (1 - share) / 15)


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
        self.rating_side = np.sign(2 * self.player - pairs.sum(axis=1))
        won_last_game = self.seat != self.starts[game] % 2
        self.lead = np.where(game % 3 == 0, 0, 2 * won_last_game - 1)
        self.cube_side = np.where((self.progress > 120) & (game % 2 == 0), 2 * self.seat - 1, 0)
        self.contact = self.progress < 310
        was_hit = HIGH[self.previous] == rng.integers(4, 7, size)
        self.on_bar = self.contact & (self.number > 0) & was_hit
        self.points = rng.integers(1, 6, size)  # Closed against the roller, or holding blots.
        position = rng.integers(len(LUCK), size=size)
        self.cell = position * (HIDDEN + 1) + np.where(self.hidden, HIDDEN, self.roll)
        self.entry = self._outcome(36 - self.points**2, HIGH[self.roll] > self.points)

    def _outcome(self, ways: Ints | int, success: Mask) -> Ints:
        return 3 * ways + np.where(self.hidden, 2, success)

    def _nightly(self, cells: Ints, size: int, where: Mask | slice = slice(None)) -> Floats:
        """Counts so far, by night and cell."""
        counts = np.bincount((self.night * size + cells)[where], minlength=NIGHTS * size)
        return counts.reshape(NIGHTS, size).cumsum(axis=0, dtype=float)

    def roll_counts(self) -> Floats:
        return self._nightly(self.roll, 21, ~self.hidden)

    def _restarting(self) -> Iterator[Floats]:
        """The bets so far, night by night, of the 48 tests that restart."""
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

    def site_statuses(self) -> list[Status]:
        """The gravest status that each of the 51 tests had on any night."""
        so_far = np.minimum(np.arange(1, NIGHTS + 1)[:, np.newaxis], MONTH_STARTS)
        statuses = []
        for bets in self._restarting():
            monthly = np.diff(np.vstack([0 * bets[0], bets])[so_far], axis=1)
            statuses.append(gravest(SITE_THRESHOLD, evalues.with_restarts(monthly)))
        pairs = self._nightly(21 * self.previous + self.roll, 441, (self.number > 0) & ~self.hidden)
        openings = self._nightly(self.opening, 21, self.number == 0)[:, np.newaxis, ~IS_DOUBLE]
        for counts, chances in (
            (self.roll_counts()[:, np.newaxis], ROLL_CHANCES),
            (openings, np.full(15, 1 / 15)),
            (pairs.reshape(NIGHTS, 21, 21), ROLL_CHANCES),
        ):
            log_e = mix(evalues.table_bets(counts, chances))
            statuses.append(gravest(SITE_THRESHOLD, log_e, can_convict=not self.hidden.any()))
        assert len(statuses) == 51
        return statuses

    def player_statuses(self) -> list[Status]:
        def so_far(cells: Ints, table: Floats, weights: Floats) -> Floats:
            shape = NIGHTS * PLAYERS, len(table)
            counts = sparse.coo_array((weights, (self.night * PLAYERS + self.player, cells)), shape)
            return (counts @ table).reshape(NIGHTS, PLAYERS, -1).cumsum(axis=0)

        bets = so_far(self.cell, ROLL_BETS, np.ones(len(self.cell)))
        doubles, pips, luck = (bets[..., part] for part in PARTS)
        log_e = combine(doubles, pips, so_far(self.entry, OUTCOME_BETS, 1.0 * self.on_bar), luck)
        return [gravest(player_threshold(n + 1), log_e[:, n]) for n in range(PLAYERS)]


def gravest(threshold: float, nightly_log_e: Floats, can_convict: bool = True) -> Status:
    most = float(nightly_log_e.max())
    return judge(threshold, raw=most, padded=most, convicting=most if can_convict else 0)


def false_alarms(rng: Generator, title: str, archives: int, chances: Floats, hides: float) -> float:
    """Print what the archives' nightly audits said, and return the share that ever alarmed."""
    seen: Counter[str] = Counter()
    for _ in range(archives):
        archive = Archive(rng, chances, hides)
        seen[decide(archive.site_statuses() + archive.player_statuses(), None)] += 1
        counts = archive.roll_counts()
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


def rolls_needed(
    rng: Generator,
    runs: int,
    chances: Floats,
    log_e: Callable[[Floats], Floats],
    threshold: float = SITE_THRESHOLD,
) -> float:
    """The draws by which 80% of the runs had alarmed, looking whenever the data grow by 2%."""
    counts, caught, size = np.zeros((runs, len(chances))), np.zeros(runs, bool), 0
    while caught.mean() < 0.8:
        step = max(size // 50, 10)
        counts += rng.multinomial(step, chances, size=runs)
        size += step
        caught |= log_e(counts) >= math.log(threshold)
    return size


def best_of_two(values: Floats, share: float) -> Floats:
    """The chances of the 21 rolls when that share of them is the higher valued of two."""
    wins = np.sign(values[:, np.newaxis] - values) + 1
    return ROLL_CHANCES * (1 - share + share * wins @ ROLL_CHANCES)


def power(rng: Generator, runs: int) -> Iterator[tuple[str, float]]:
    """Each fault against the one test that is made for it, without help from the others."""

    def site(chances: Floats, bets: Floats) -> float:
        return rolls_needed(
            rng, runs, chances, lambda n: evalues.with_restarts((n @ bets)[:, np.newaxis])
        )

    def events(ways: Ints, shares: Floats, rates: Floats) -> float:
        bets = OUTCOME_BETS[np.concatenate([3 * ways, 3 * ways + 1])]
        return site(np.concatenate([shares * (1 - rates), shares * rates]), bets)

    doubles, pips = (ROLL_BETS[:21, part] for part in PARTS[:2])
    yield "Doubles 17.5%", site(with_doubles(0.175), doubles)
    yield "Doubles 20%", site(with_doubles(0.2), doubles)
    yield "One face 17.5%", events(np.array([6]), np.ones(1), np.array([0.175])) / 2

    def player(counts: Floats) -> Floats:
        return combine(counts @ doubles, counts @ pips, np.zeros((runs, 20)), None)

    own_rolls = rolls_needed(rng, runs, with_doubles(0.22), player, player_threshold(PLAYERS))
    yield "Player 200 has 22% doubles (own rolls)", own_rolls
    attempts = events(ENTRY_WAYS, np.full(5, 0.2), ENTRY_WAYS / 36 - 0.05)
    yield "Entries 5 points lower (27% of rolls are attempts)", attempts / 0.27
    ways = np.array([1, 2])
    copies = events(ways, np.array([1, 5]) / 6, 0.01 + 0.99 * ways / 36)
    yield "1% of rolls copy the one before", copies

    luckier = np.concatenate([best_of_two(luck, 0.02) for luck in LUCK]) / len(LUCK)
    trailing = site(luckier, evalues.luck_bets(LUCK.ravel()))
    yield "The trailer (31% of rolls) gets the luckier of two on 2% of rolls", trailing / 0.31
    trailing = site(best_of_two(ROLL_PIPS, 0.02), pips)
    yield "The trailer gets the larger of two on 2% of rolls", trailing / 0.31

    year = rng.multinomial(60_000, ROLL_CHANCES, size=(runs, 12)) @ doubles

    def late(counts: Floats) -> Floats:
        return np.concatenate([year, (counts @ doubles)[:, np.newaxis]], axis=1)

    for title, log_e in (
        ("with restarts", lambda counts: evalues.with_restarts(late(counts))),
        ("without them", lambda counts: mix(late(counts).sum(axis=1))),
    ):
        further = rolls_needed(rng, runs, with_doubles(0.175), log_e)
        yield f"Doubles 17.5% after a fair year of 720,000 rolls, {title}", further


def share_consistent(rng: Generator, runs: int, rolls: int) -> float:
    verdicts = []
    for counts in rng.multinomial(rolls, ROLL_CHANCES, size=runs):
        intervals = [evalues.rate_interval(shown, 2 * rolls) for shown in FACES @ counts]
        intervals.append(evalues.rate_interval(counts @ IS_DOUBLE, rolls))
        verdicts.append(decide([], widest_bias(intervals)))
    return verdicts.count("consistent") / runs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--archives", type=int, default=300, help="fair archives of a year each")
    parser.add_argument("--runs", type=int, default=1000, help="runs for each fault")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)

    print("Rolls needed to catch a fault four times in five:")
    for fault, rolls in power(rng, options.runs):
        print(f"{float(f'{rolls:.2g}'):>12,.0f}  {fault}", flush=True)
    for rolls in (30_000, 40_000, 60_000):
        share = share_consistent(rng, options.runs, rolls)
        print(f"Fair dice are called consistent {share:.0%} of the time at {rolls:,} rolls")

    print(f"{NIGHTS} nightly looks, {NIGHTLY_ROLLS:,} rolls a night, {PLAYERS} players:")
    archives = options.archives
    fair = false_alarms(rng, "Fair dice", archives, ROLL_CHANCES, 0)
    false_alarms(rng, "Fair, 0.5% hidden non-doubles", max(archives // 3, 1), ROLL_CHANCES, 0.3)
    false_alarms(rng, "Doubles 17.5%", max(archives // 30, 1), with_doubles(0.175), 0)
    return int(fair > 0.01)


if __name__ == "__main__":
    sys.exit(main())
