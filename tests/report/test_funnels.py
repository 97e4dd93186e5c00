"""The funnels' geometry, against arithmetic by hand."""

import re

import numpy as np
import pytest

from pipeline.render.charts import funnels
from pipeline.stats.answers.figure import Figure


def funnel(figures):
    return funnels.funnel(figures, "Doubles", "Rolls")


def points(found, ink):
    numbers = map(float, re.findall(r"[\d.]+", dict(found.plot.shapes)[ink].replace("h0", "")))
    return list(zip(numbers, numbers, strict=True))


def test_a_rate_is_drawn_against_that_players_own_expectation():
    hard, easy = Figure.of_count(25, 100, 25), Figure.of_count(75, 100, 75)
    found = funnel([hard, easy, Figure.of_count(0, 0, 0)])
    assert (found.players, found.outside, found.fair) == (2, 0, 0.5)
    assert points(found, "dots") == [pytest.approx((found.plot.left, found.plot.y(0.5)), abs=1)]


def test_the_band_is_the_usual_range_and_a_wild_rate_stays_on_the_chart():
    found = funnel([Figure.of_count(50, 100, 50), Figure.of_count(1000, 1000, 500)])
    plot = found.plot
    top_left = points(found, "band")[0]
    # 1.96 * sqrt(0.25 / 100) = 0.098
    assert top_left == pytest.approx([plot.left, plot.y(0.598)], abs=0.1)
    assert found.outside == 1
    assert points(found, "alarm") == [(pytest.approx(plot.x(3), abs=1), plot.top)]


def test_nobody_with_a_try_gives_no_funnel():
    assert funnel([Figure.of_count(0, 0, 0)]) is None


def test_twenty_thousand_players_stay_small():
    random = np.random.default_rng(0)
    rolls = (10 ** random.uniform(1, 4, 20_000)).astype(int)
    found = funnel(
        [
            Figure.of_sum(doubles, n, n / 6, (n * 5 / 36) ** 0.5)
            for n, doubles in zip(rolls, random.binomial(rolls, 1 / 6), strict=True)
        ]
    )
    assert found.outside == pytest.approx(1000, rel=0.15)
    assert sum(len(path) for _, path in found.plot.shapes) < 40_000
