"""The funnels' geometry, against arithmetic by hand."""

import re

import numpy as np
import pytest

from pipeline.report.funnels import funnel
from pipeline.stats.sides import Figure


def dots(path):
    return [(int(x), int(y)) for x, y in re.findall(r"M(\d+) (\d+)", path)]


def test_a_rate_is_drawn_against_that_players_own_expectation():
    hard, easy = Figure.of_count(25, 100, 25), Figure.of_count(75, 100, 75)
    found = funnel([hard, easy, Figure.of_count(0, 0, 0)])
    assert (found.players, found.outside, found.fair) == (2, 0, 0.5)
    assert dots(found.usual) == [(found.plot.left, found.plot.baseline)]


def test_the_band_is_the_usual_range_and_a_wild_rate_stays_on_the_chart():
    found = funnel([Figure.of_count(50, 100, 50), Figure.of_count(1000, 1000, 500)])
    plot = found.plot
    top_left = [float(each) for each in plot.band.split()[0].split(",")]
    # 1.96 * sqrt(0.25 / 100) = 0.098
    assert top_left == pytest.approx([plot.left, plot.y(0.598)], abs=0.1)
    assert found.outside == 1
    assert dots(found.unusual) == [(pytest.approx(plot.x(1), abs=1), plot.top)]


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
    assert len(found.usual + found.unusual) < 40_000
