"""For calibration.py: the rolls that each fault needs, and how well its days are found."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator
from toy_dice import (
    ENTRY_WAYS,
    FACES,
    HIDDEN,
    IS_DOUBLE,
    LUCK,
    OUTCOME_BETS,
    PARTS,
    ROLL_BETS,
    with_doubles,
)

from pipeline.stats.audit import evalues
from pipeline.stats.audit.evalues import ROLL_CHANCES, Floats, event_bets, mix, opposite
from pipeline.stats.audit.spans import best_span
from pipeline.stats.audit.verdict import (
    SITE_THRESHOLD,
    decide,
    opponents_threshold,
    player_threshold,
    widest_bias,
)
from pipeline.stats.audit.weighing import combine

# The hidden rolls' share of the chances in a real archive.
OVERALL, BEHIND_IN_A_RACE, IN_AN_OPEN_RACE = 0.003, 0.028, 0.0009
_TOO_MANY = 1e8
_DOUBLES, _PIPS, _LUCK = (ROLL_BETS[:, part] for part in PARTS)

Test = Callable[[Floats], Floats]


def needed(rng: Generator, runs: int, chances: Floats, log_e: Test, threshold: float) -> float:
    """The draws by which 80% of the runs had alarmed, looking whenever the data grow by 4%."""
    counts, caught, size = np.zeros((runs, len(chances))), np.zeros(runs, bool), 0
    while caught.mean() < 0.8 and size < _TOO_MANY:
        step = max(size // 25, 1 if size < 50 else 10)
        counts[~caught] += rng.multinomial(step, chances / chances.sum(), size=(~caught).sum())
        size += step
        caught[~caught] = log_e(counts[~caught]) >= math.log(threshold)
    return size if size < _TOO_MANY else math.inf


def mean_of(parts: Sequence[Floats], count: int, months: Sequence[int] | None = (0,)) -> Test:
    """A test that has `count` parts, of which these meet the fault and the others stay at 1."""

    def log_e(counts: Floats) -> Floats:
        bets = [counts @ part for part in parts]
        each = [evalues.with_restarts(b[:, None], months)[:, 0] if months else mix(b) for b in bets]
        return combine(each + [0 * each[0]] * (count - len(each)))

    return log_e


def best_of_two(values: Floats, share: float) -> Floats:
    """The chances of the 21 rolls when that share of them is the higher valued of two."""
    wins = np.sign(values[:, np.newaxis] - values) + 1
    return ROLL_CHANCES * (1 - share + share * wins @ ROLL_CHANCES)


def in_positions(chances: Floats, hidden: float) -> Floats:
    """For the rows of ROLL_BETS. Rolls are hidden in lost games, where luck varies least."""
    table = np.zeros((len(LUCK), HIDDEN + 1))
    table[:, :HIDDEN] = chances * (1 - hidden) / len(LUCK)
    table[0, HIDDEN] = hidden
    return table.ravel()


def power(rng: Generator, runs: int) -> Iterator[tuple[str, float, float]]:
    """Each fault against the one test that is made for it, without help from the others."""
    without, hidden = (list(_needs(rng, runs, hides)) for hides in (False, True))
    return ((fault, n, m) for (fault, n), (_, m) in zip(without, hidden, strict=True))


def _needs(rng: Generator, runs: int, hides: bool) -> Iterator[tuple[str, float]]:
    usual = OVERALL * hides

    def rolls(chances: Floats, parts: Sequence[Floats], count: int = 1) -> float:
        return needed(rng, runs, chances, mean_of(parts, count), SITE_THRESHOLD)

    def events(ways: Floats, rates: Floats, hidden: float = usual, count: int = 1) -> float:
        bets = OUTCOME_BETS[np.concatenate([3 * ways + outcome for outcome in range(3)])]
        chances = [(1 - rates) * (1 - hidden), rates * (1 - hidden), 0 * rates + hidden]
        return rolls(np.concatenate(chances), [bets], count)

    def event(ways: int, rate: float, hidden: float = usual, count: int = 1) -> float:
        return events(np.array([ways]), np.array([rate]), hidden, count)

    def luckier(share: float, side: int, hidden: float) -> Floats:
        return in_positions(np.array([best_of_two(side * each, share) for each in LUCK]), hidden)

    def sided(share: float, count: int, hidden: tuple[float, float] = (usual, usual)) -> float:
        chances = np.concatenate([luckier(share, 1, hidden[0]), luckier(share, -1, hidden[1])])
        return rolls(chances, [np.vstack([b, opposite(b)]) for b in (_LUCK, _PIPS)], count)

    def player(rate: float, count: int, threshold: float) -> float:
        chances = np.append(with_doubles(rate) * (1 - usual), usual)
        test = mean_of([_DOUBLES[: HIDDEN + 1], _PIPS[: HIDDEN + 1]], count, months=None)
        return needed(rng, runs, chances, test, threshold)

    yield "Doubles 20%", event(6, 0.2)
    yield "Doubles 17.5%", event(6, 0.175)
    yield "One face 17.5%", event(6, 0.175) / 2
    yield "Player 200 has 22% doubles (own rolls)", player(0.22, 4, player_threshold(200))
    yield "Their opponents have 27% (their rolls)", player(0.27, 8, opponents_threshold(200))
    yield "Entries 5 points lower (27% of rolls)", events(ENTRY_WAYS, ENTRY_WAYS / 36 - 0.05) / 0.27
    ways = np.array([1, 2, 2, 2, 2, 2])
    yield "1% of rolls copy the one before", events(ways, 0.01 + 0.99 * ways / 36)
    trailing = rolls(luckier(0.02, 1, usual), [_LUCK])
    yield "The trailer (31% of rolls) gets the luckier of two on 2%", trailing / 0.31

    yield "The house wins every opening (games)", event(18, 1, 0, 5)
    yield "The house wins 60% of openings (games)", event(18, 0.6, 0, 5)
    yield "Behind gets the luckier, ahead the unluckier, on 2%", sided(0.02, 2, (2 * usual, 0))
    yield "Newcomers the luckier, their opponents the unluckier, on 10%", sided(0.1, 6)
    yield "The worse player the luckier, the other the unluckier, on 5%", sided(0.05, 2)
    yield "A bot doubles only before a good roll (taken doubles)", event(15, 1, count=2)
    yield "It peeks one time in five (taken doubles)", event(15, 0.2 + 0.8 * 15 / 36, count=2)
    yield "15% doubles when behind: all races (chances)", event(6, 0.15, BEHIND_IN_A_RACE * hides)
    yield "The same in open races (chances)", event(6, 0.15, IN_AN_OPEN_RACE * hides, 2)


def after_a_fair_year(rng: Generator, runs: int) -> tuple[float, float]:
    """The rolls that 17.5% doubles need after 720,000 fair ones, with restarts and without."""
    bets = _DOUBLES[:HIDDEN]
    year = rng.multinomial(60_000, ROLL_CHANCES, size=(runs, 12)) @ bets
    counts, caught = np.zeros((runs, HIDDEN)), np.full((2, runs), np.inf)
    for size in range(1, 250):
        counts += rng.multinomial(2000, with_doubles(0.175), size=runs)
        monthly = np.concatenate([year, (counts @ bets)[:, np.newaxis]], axis=1)
        log_e = np.array([evalues.with_restarts(monthly, range(13))[:, -1], mix(monthly.sum(1))])
        caught = np.where(log_e >= math.log(SITE_THRESHOLD), np.minimum(caught, size), caught)
    restarting, plain = 2000 * np.quantile(caught, 0.8, axis=1, method="higher")
    return restarting, plain


def onsets_in_range(rng: Generator, runs: int) -> Iterator[tuple[str, float, float]]:
    """Among the faults that alarm, the shares of the first and last days that their ranges hold."""
    first, months = 50, np.arange(150) // 30
    for rate, days, nightly in ((0.25, 14, 300), (0.2, 14, 2000), (0.18, 30, 2000)):
        rates = np.full(len(months), 1 / 6)
        rates[first : first + days] = rate
        last, inside = first + days - 1, []
        for _ in range(runs):
            gains = event_bets(rng.binomial(nightly, rates), np.full((len(rates), 1), nightly), [6])
            if evalues.with_restarts(gains, months).max() >= math.log(SITE_THRESHOLD):
                span, _ = best_span(gains)
                began = span.firsts[0] <= first <= span.firsts[1]
                inside.append((began, span.lasts[0] <= last <= span.lasts[1]))
        title = f"{rate:.0%} doubles for {days} days of {nightly:,} rolls ({len(inside)} alarmed)"
        yield title, *np.mean(inside, axis=0)


def share_consistent(rng: Generator, runs: int, rolls: int) -> float:
    verdicts = []
    for counts in rng.multinomial(rolls, ROLL_CHANCES, size=runs):
        intervals = [evalues.rate_interval(shown, 2 * rolls) for shown in FACES @ counts]
        intervals.append(evalues.rate_interval(counts @ IS_DOUBLE, rolls))
        verdicts.append(decide([], widest_bias(intervals)))
    return verdicts.count("consistent") / runs
