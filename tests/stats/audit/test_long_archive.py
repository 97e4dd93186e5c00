"""Two years of fair dice: alone, with a fault after them, and with one before."""

import shutil
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pytest

from tests.support import generator as g
from tests.support.dice_archive import audit_of, sql, store
from tests.support.golden import page_text

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def fair_db(tmp_path_factory):
    """Two years of fair dice: about 75,000 rolls."""
    return store(
        tmp_path_factory.mktemp("fair"),
        g.generate(360, 1, lengths=(5,), start=datetime(2023, 1, 1), days=730, resigns=0.03),
    )


def test_fair_dice_are_consistent(cli, fair_db):
    audit = cli("audit", "--db", fair_db, "--json", "--fail-on-alarm").json
    assert audit["verdict"] == "consistent"
    assert [(audit["rolls"],)] == sql(fair_db, "select count(*) from rolls")
    assert len({test["name"] for test in audit["tests"]}) == 59
    assert sorted(player["name"] for player in audit["players"]) == list(g.PLAYERS)
    assert not any(test["alarm"] for test in audit["tests"] + audit["players"])
    with_group = audit_of(fair_db, audit={"group": ["ann", "bob"]})
    assert (with_group.verdict, with_group.hidden_rolls > 20) == ("consistent", True)


def test_what_cannot_run_is_listed_with_the_reason(cli, golden, fair_db):
    skipped = {t.name: t.reason for t in audit_of(fair_db).tests if t.status == "not run"}
    assert len(skipped) == 11 + 4 + 2 + 2
    assert "luck values" in skipped["luck"]
    assert "ratings" in skipped["doubles-higher-rated"]
    assert "audit.group" in skipped["pips-group"]
    text = cli("audit", "--db", fair_db).out
    assert all(part in text for reason in skipped.values() for part in reason.split("; "))
    golden("audit/consistent", {"pipeline audit": text.partition("What people ask")[0]})


def test_a_late_fault_stands_even_beside_one_match_from_2005(tmp_path, fair_db):
    shutil.copy(fair_db, tmp_path)
    late = g.generate(25, 5, g.extra_doubles(0.08), start=datetime(2025, 1, 1), days=28)
    odd = g.generate(1, 6, lengths=(1,), start=datetime(2005, 1, 1))
    audit = audit_of(store(tmp_path, late + odd), previous_until=datetime(2025, 1, 1))
    doubles = audit.test("doubles")
    assert (audit.verdict, audit.previous.verdict) == ("problem", "consistent")
    assert (doubles.status, doubles.began, doubles.faults[0].ended) == ("problem", "2025-01", None)
    assert doubles.since_began.rate == pytest.approx(0.08 + 0.92 / 6, abs=0.02)
    assert doubles.low < 1 / 6  # All the data together show nothing.


@pytest.fixture(scope="module")
def faded(tmp_path_factory, fair_db):
    folder = tmp_path_factory.mktemp("faded")
    shutil.copy(fair_db, folder)
    # Of the same length as the later matches, or the search would still convict their length.
    dice = g.only_when(lambda s: 3 <= s.started_at.day <= 16, g.extra_doubles(0.075))
    early = g.generate(36, 12, dice, lengths=(5,), start=datetime(2022, 11, 1), days=20)
    return store(folder, early)


def test_a_fault_that_fades_stays_on_record(cli, golden, faded):
    audit = audit_of(faded)
    doubles, (incident,) = audit.test("doubles"), audit.incidents
    assert (audit.verdict, doubles.status, doubles.faded) == ("review", "review", True)
    assert doubles.log_e < np.log(12_000) < doubles.peak_log_e
    assert date(2022, 11, 3) <= doubles.alarmed_on <= date(2022, 11, 16)
    assert abs((incident.ended - date(2022, 11, 16)).days) <= 1
    golden("audit/faded", {"pipeline audit --reply": cli("audit", "--db", faded, "--reply").out})


def test_one_acknowledgement_covers_the_fault_and_it_stays_listed(cli, said, golden, faded):
    shutil.copy(faded, "archive.duckdb")
    name = audit_of(faded).incidents[0].test
    entry = f'review = "{name}", reason = "A bad build.", until = '
    Path("pipeline.toml").write_text(
        f"audit.acknowledged = [{{{entry}2022-11-17}}]\nreport.match_pages = 0"
    )
    audit = cli("audit", "--db", faded, "--json").json
    assert (audit["verdict"], audit["incidents"][0]["reason"]) == ("consistent", "A bad build.")
    assert cli("report", "--db", faded).code == 0
    assert 'id="incident-1"' in Path("reports/index.html").read_text()
    assert "A bad build." in Path("reports/reply.txt").read_text()
    assert cli("player", "ann", "--db", faded, "--json").json["site_has_faults"]
    commands = "audit --reply", "player ann --reply", "incident --reply"
    page = page_text(Path("reports/index.html"), "verdict")
    golden("audit/faded-and-acknowledged", said(*commands) | {"index.html": page})

    early = [{"review": name, "reason": "Something else.", "until": "2022-11-01"}]
    assert audit_of(faded, audit={"acknowledged": early}).verdict == "review"


def test_a_new_fault_leads_and_the_acknowledged_one_keeps_its_reason(tmp_path, faded):
    shutil.copy(faded, tmp_path)
    again = g.generate(20, 5, g.extra_doubles(0.08), start=datetime(2025, 1, 1), days=28)
    answer = {"review": "doubles", "reason": "A bad build.", "until": "2022-11-17"}
    audit = audit_of(store(tmp_path, again), audit={"acknowledged": [answer]})
    new, old = audit.incidents
    assert (new.status, new.began.year, new.reason) == ("problem", 2025, None)
    assert (old.status, old.began.year, old.reason) == ("acknowledged", 2022, "A bad build.")
    assert (audit.verdict, old.log_gain > new.log_gain) == ("problem", True)
    assert "January 2025" in audit.lead
