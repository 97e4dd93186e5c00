"""The gamblers' arithmetic. The unit values were computed independently of this code."""

import numpy as np
import pytest

from pipeline.stats.audit import evalues
from pipeline.stats.audit.evalues import ROLL_CHANCES, ROLL_PIPS, event_bets, mix, opposite
from pipeline.stats.audit.spans import best_span
from pipeline.stats.audit.verdict import decide, judge, opponents_threshold, player_threshold
from pipeline.stats.audit.weighing import combine
from tests.support.bets import luck_bets


def six_decimals(value):
    return pytest.approx(value, abs=5e-7)


@pytest.mark.parametrize(
    ("bets", "log_e"),
    [
        (event_bets(1000, [6000], [6]), -0.902404),
        (event_bets(1200, [6000], [6]), 19.589719),
        (event_bets(1200, [6000], [6], hidden=[30]), 18.503452),
        (event_bets(270 + 90, [400, 200], [27, 20]), 7.171136),
        (event_bets(600, [1000], [18]), 17.142144),
        (event_bets(30, [20, 10], [15, 12]), 17.129752),
        (event_bets(980, [7000], [6], hidden=[6]), 14.742849),
        (evalues.score_bets(60, 60, 120), 10.237325),
        (evalues.score_bets(60 - 0.3, 60 + 0.7, 120 + 0.2), 10.101168),
        (evalues.pip_bets(50_000, 6000), 1.846372),
        (evalues.table_bets([np.where(ROLL_CHANCES < 0.03, 200, 320)], ROLL_CHANCES), 2.689833),
        (luck_bets([0.5, -0.2, -0.2] * 100).sum(axis=0), 0.152209),
    ],
)
def test_unit_values(bets, log_e):
    assert mix(bets) == six_decimals(log_e)


def test_unit_values_with_restarts_and_the_peak():
    daily = event_bets([1000, 1200, 10_000], [[6000], [6000], [60_000]], [6])
    path = evalues.with_restarts(daily, months=[0, 1, 2])
    assert (path[-1], path[1], path.max()) == six_decimals((-0.066814, 13.419645, 13.419645))


def test_unit_values_of_the_sided_bets():
    luck = 100 * (luck_bets([0.5, -0.2]).sum(axis=0) + opposite(luck_bets(-0.2)))
    hidden = opposite(luck_bets([-0.4, 0.9]).min(axis=0))
    pips = evalues.pip_bets(25_000, 3000) + opposite(evalues.pip_bets(24_000, 3000))
    assert (mix(luck), mix(luck + hidden)) == six_decimals((5.140447, 4.987994))
    assert (mix(pips), combine([mix(luck), mix(pips)])) == six_decimals((1.944788, 4.487424))


def test_unit_interval():
    assert evalues.rate_interval(1000, 6000) == six_decimals((0.148201, 0.186215))


@pytest.mark.parametrize(("rolls", "points"), [(1000, 4.9), (30_000, 0.86), (1_000_000, 0.15)])
def test_the_interval_narrows(rolls, points):
    _, high = evalues.rate_interval(rolls / 6, rolls)
    assert 100 * (high - 1 / 6) == pytest.approx(points, rel=0.035)


def test_an_interval_reaches_the_ends_when_it_must():
    assert evalues.rate_interval(0, 1) == (0, 1)
    assert evalues.rate_interval(500, 500)[1] == 1
    assert evalues.rate_interval(500, 500)[0] > 0.9


def test_every_bet_is_at_fair_odds():
    is_double = ROLL_CHANCES < 0.03
    for bets in (
        event_bets(is_double, np.ones((21, 1)), [6]),
        evalues.pip_bets(ROLL_PIPS, 1),
        evalues.table_bets(np.eye(21)[:, np.newaxis], ROLL_CHANCES),
    ):
        assert ROLL_CHANCES @ np.exp(bets) == pytest.approx(1)


def test_a_hidden_roll_costs_each_bet_as_much_as_its_worst_outcome():
    written = event_bets([0, 1], [[1], [1]], [20]).min(axis=0)
    assert event_bets(0, [0], [20], hidden=[1]) == pytest.approx(written)
    assert evalues.pip_bets(0, 0, hidden=1) == pytest.approx(evalues.pip_bets(ROLL_PIPS, 1).min(0))


@pytest.mark.parametrize("months", [1, 2, 241, 300])
def test_no_data_is_no_evidence(months):
    path = evalues.with_restarts(np.zeros((months, 20)), range(months))
    assert path == pytest.approx(0, abs=1e-12)


def test_the_recursion_over_days_equals_the_sum_over_restarts():
    rng = np.random.default_rng(2)
    daily = event_bets(rng.binomial(500, 0.18, 600), np.full((600, 1), 500), [6])
    months = 7 * (np.arange(600) // 2)  # Months without matches have no restart.
    path = evalues.with_restarts(daily, months)
    for day in (0, 1, 2, 77, 481, 599):
        since = [mix(daily[first : day + 1].sum(axis=0)) for first in range(0, 482, 2)]
        shares = np.log([1 / 2] + [1 / 480] * 240)
        assert path[day] == pytest.approx(np.logaddexp.reduce(shares + since))


def test_a_span_is_the_best_run_and_its_ends_may_give_up_three():
    gains = np.array([-9, 1, -2, 5, 6, -1, 4, -2, -2, 1.0])
    span, bet = best_span(np.stack([-gains, gains], axis=1))
    assert (bet, span) == (1, (14, 3, 6, (1, 3), (4, 9)))


def test_the_intervals_for_means_cover_a_biased_mean_on_every_look():
    rng = np.random.default_rng(1)
    chances = ROLL_CHANCES * np.where(ROLL_PIPS == 24, 3, 1)
    chances /= chances.sum()
    truth = chances @ ROLL_PIPS
    pips = rng.choice(ROLL_PIPS, 40_000, p=chances)
    for part in (pips[:size] for size in range(1000, 40_001, 1000)):
        excess = part - 49 / 6
        low, high = evalues.pips_interval(excess.sum(), excess @ excess, len(part))
        luck = excess / 20
        bounds = evalues.luck_interval(luck_bets(luck).sum(axis=0), luck.sum(), len(part))
        assert low < truth - 49 / 6 < high
        assert bounds[0] < (truth - 49 / 6) / 20 < bounds[1]
    assert high - low < 0.25
    assert bounds[0] > 0


def test_the_players_share_four_thousandths_however_many_come():
    assert player_threshold(1) == 250_250
    shares = sum(1 / player_threshold(number) for number in range(1, 999_001))
    assert shares == pytest.approx(0.004 - 4 / 1_000_000)
    assert opponents_threshold(7) / player_threshold(7) == pytest.approx(0.4 / 0.09)


def test_the_first_verdict_that_applies():
    assert judge(100, raw=9, padded=8, convicting=8) == "problem"
    assert judge(100, raw=9, padded=8, convicting=0) == "review"
    assert judge(100, raw=9, padded=4, convicting=4, peak=8) == "review"
    assert judge(100, raw=9, padded=4, convicting=4) == "explained"
    assert decide(["review", "problem"], 0.001) == "problem"
    assert decide(["review", "ok"], 0.001) == "review"
    assert decide(["acknowledged", "explained"], 0.0099) == "consistent"
    assert decide(["ok"], 0.0101) == decide([], None) == "insufficient"
