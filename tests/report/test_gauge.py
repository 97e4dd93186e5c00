"""A gauge's geometry, against arithmetic by hand."""

import pytest

from pipeline.render.charts.gauge import gauge
from pipeline.stats.audit.evidence import Estimate, Evidence, SiteTest
from pipeline.stats.audit.measures import Declaration, doubles_measure


def drawn(alarm=False, **figures):
    declared = Declaration("doubles", "Doubles", "doubles", "events")
    evidence, estimate = Evidence(threshold=100, alarm=alarm), Estimate(chances=600, **figures)
    return gauge(
        SiteTest.assembled(declared, doubles_measure("doubles", "Doubles"), evidence, estimate)
    )


def ticks(plot):
    return {label.text: label.x for label in plot.labels if label.y == plot.bottom + 17}


def paths(plot, ink):
    return [path for each, path in plot.shapes if each == ink]


def test_the_rate_its_interval_and_the_fair_rate_share_one_scale():
    plot = drawn(rate=0.2, expected_rate=0.15, low=0.1, high=0.3)
    # With margins of 0.06 the line runs from 0.04 to 0.36, over 300 units from 20.
    assert ticks(plot) == pytest.approx({"10%": 76.25, "20%": 170, "30%": 263.75}, abs=0.06)
    assert paths(plot, "range") == [f"M{ticks(plot)['10%']} 39 {ticks(plot)['30%']} 39"]
    assert paths(plot, "fair")[0] == "M123.1 54 123.1 24"
    assert paths(plot, "dots")[0] == "M170 39h0"
    assert {"Fair 15.00%", "Observed 20.00%"} <= {label.text for label in plot.labels}


@pytest.mark.parametrize(("rate", "end"), [(0.0, ("0%", 20)), (1.0, ("100%", 320))])
def test_a_share_stays_between_none_and_all(rate, end):
    assert end in ticks(drawn(rate=rate, expected_rate=0.5)).items()


def test_luck_has_a_true_minus_and_an_alarm_another_shape():
    plot = drawn(unit="luck", rate=-0.02, expected_rate=0.0, low=-0.03, high=-0.01, alarm=True)
    assert list(ticks(plot)) == ["−0.03", "−0.02", "−0.01", "0"]
    assert (len(paths(plot, "alarm")), paths(plot, "dots")) == (2, [])


def test_a_test_without_a_rate_has_no_gauge():
    assert drawn() is None
