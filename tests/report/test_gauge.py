"""A gauge's geometry, against arithmetic by hand."""

from xml.etree import ElementTree

import pytest

from pipeline.report.charts.gauge import gauge
from pipeline.stats.audit.results import SiteTest


def drawn(**fields):
    known = {"name": "doubles", "question": "doubles", "form": "events", "measure": "doubles"}
    svg = gauge(SiteTest(**known, threshold=100, chances=600, **fields))
    return svg and ElementTree.fromstring(svg)


def ticks(svg):
    return {text.text: float(text.get("x")) for text in svg.findall(".//text[@y='65']")}


def test_the_rate_its_interval_and_the_fair_rate_share_one_scale():
    svg = drawn(rate=0.2, expected_rate=0.15, low=0.1, high=0.3)
    # With margins of 0.06 the line runs from 0.04 to 0.36, over 288 units from 16: 9 a percent.
    assert ticks(svg) == {"10%": 70, "20%": 160, "30%": 250}
    assert svg.find(".//path[@class='band']").get("d") == "M70.0 35H250.0"
    assert svg.find(".//path[@class='fair']").get("d") == "M115.0 50V20"
    assert svg.find(".//circle[@cy='35']").get("cx") == "160.0"
    assert {"Fair 15.00%", "Observed 20.00%", "Share of 600 chances"} <= set(svg.itertext())


@pytest.mark.parametrize(("rate", "end"), [(0.0, ("0%", 16)), (1.0, ("100%", 304))])
def test_a_share_stays_between_none_and_all(rate, end):
    assert end in ticks(drawn(rate=rate, expected_rate=0.5)).items()


def test_luck_has_a_true_minus_and_an_alarm_another_shape():
    svg = drawn(unit="luck", rate=-0.02, expected_rate=0.0, low=-0.03, high=-0.01, alarm=True)
    assert list(ticks(svg)) == ["−0.03", "−0.02", "−0.01", "0.00"]
    assert svg.find(".//circle") is None


def test_a_test_without_a_rate_has_no_gauge():
    assert drawn() is None
