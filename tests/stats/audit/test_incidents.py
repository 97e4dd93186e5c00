"""Alarms that last, logs that accuse fair dice, and what the admin is told."""

import csv
import random
import shutil
from datetime import date, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from parsers.rules.board import BAR, SIDE
from pipeline.replies import site_reply
from pipeline.settings import Settings
from pipeline.stats.audit import standing, standing_file
from pipeline.stats.audit.measures import doubles_measure
from pipeline.stats.audit.spans import find_faults
from pipeline.stats.audit.tally import event_tally
from pipeline.store.connection import reading, writing
from tests.support import generator as g
from tests.support.dice_archive import audit_of, fortnight, sql, store

pytestmark = pytest.mark.slow

NAMES = ("=ann", "bob", "cyd", "dee")
LINKS = {"verify_url": "https://example.org/verify", "report_url": "https://example.org/dice"}


@pytest.fixture(scope="module")
def november(tmp_path_factory):
    return store(tmp_path_factory.mktemp("november"), fortnight(2025, NAMES))


def test_one_fault_is_one_incident_with_its_days_matches_and_players(cli, november):
    audit = audit_of(november)
    assert len(audit.findings) > 2
    assert {finding.explained_by for finding in audit.findings[1:]} == {audit.findings[0].name}
    assert audit.lead == audit.findings[0].text

    (found,) = cli("incident", "--db", november, "--json").json["incidents"]
    assert found["test"].startswith("doubles")
    assert found["began_range"][0] <= "2025-11-03" <= found["began_range"][1]
    assert found["ended_range"][0] <= "2025-11-16" <= found["ended_range"][1]
    assert found["figure"]["rate"] == pytest.approx(0.23, abs=0.02)
    span = f"started_at::date between '{found['began']}' and '{found['ended']}'"
    ids = sql(november, f"select match_id from matches where {span} order by all")
    assert sorted((match["match_id"],) for match in found["matches"]) == ids

    worst = found["matches"][0]
    ((lead,),) = sql(
        november,
        f"""select sum(((high_die + low_die) * if(high_die = low_die, 2, 1) - 49 / 6)
                       * if(player = '{worst["player"]}', -1, 1))
            from rolls where match_id = '{worst["match_id"]}' and not is_opening""",
    )
    assert worst["cost"] == pytest.approx(lead) == max(m["cost"] for m in found["matches"])
    costs = [player["cost"] for player in found["players"]]
    assert (costs, sum(costs)) == (sorted(costs, reverse=True), pytest.approx(0, abs=1e-9))


def test_the_refunds_and_the_announcement(cli, november):
    outcome = cli("incident", "--db", november, "--format", "csv")
    rows = list(csv.DictReader(outcome.out.splitlines()))
    assert outcome.out.encode().startswith(b"\xef\xbb\xbfincident,")
    assert {row["player"] for row in rows} == {"'=ann", "bob", "cyd", "dee"}
    assert "rough" in outcome.err
    assert "rough" in cli("incident", "--db", november).out

    Path("pipeline.toml").write_text(f'audit.notice = "Fixed on 17 November. {"Sorry. " * 200}"')
    for command in (["incident"], ["audit"], ["audit", "--about", "trailer"]):
        reply = cli(*command, "--db", november, "--reply").out
        assert "Fixed on 17 November" in reply
        assert len(reply.split()) <= 150
        assert not any(name in reply for name in NAMES)
    assert cli("audit", "--db", november, "--about", "weather").code == 2


def test_an_acknowledgement_can_name_the_account(tmp_path):
    dice = g.only_when(lambda s: s.player == "cyd" and s.started_at.day < 3, g.extra_doubles(0.4))
    matches = g.generate(90, 3, dice, players=("cyd", "bob"), lengths=(3,), days=30)
    for match in matches[6:]:
        match.header = match.header.model_copy(update={"started_at": datetime(2025, 1, 9)})
    db = store(tmp_path, matches)
    for review in ("cyd", "player:cyd"):
        audit = audit_of(db, audit={"acknowledged": [{"review": review, "reason": "A test."}]})
        cyd = next(player for player in audit.players if player.name == "cyd")
        assert (cyd.faded, cyd.status) == (True, "acknowledged")


def test_two_faults_of_one_test_are_told_apart():
    rates = np.repeat([1 / 6, 0.25, 1 / 6, 0.24, 1 / 6], [10, 10, 40, 10, 10])
    rolls = np.full((80, 1), 1000.0)
    tally = event_tally(1000 * rates, rolls, 0 * rolls, np.array([6]))
    faults = find_faults(doubles_measure("doubles", "Doubles"), tally, np.arange(80))
    days = [(fault.began.toordinal(), fault.ended.toordinal()) for fault in faults]
    assert days == [(10, 19), (60, 69)]


def test_two_faults_at_once_are_two_incidents(tmp_path):
    matches = g.generate(
        50, 7, g.extra_doubles(0.15), players=("bot", "ann"), lengths=(1,), opener="bot"
    )
    audit = audit_of(store(tmp_path, matches), audit={"group": ["bot"]})
    assert [each.measure.split("-")[0] for each in audit.incidents] == ["doubles", "opening"]


def stock_sixes(rng, situation):
    """Fair dice, but every dance against a closed six point is written 66."""
    roll, board = g.fair(rng), situation.board
    return (6, 6) if board[BAR] and all(board[SIDE + die] > 1 for die in (*roll, 6)) else roll


def test_a_stock_roll_for_every_dance_convicts_nobody(tmp_path):
    db = store(tmp_path, g.generate(40, 8, stock_sixes))
    audit = audit_of(db)
    assert (audit.verdict, audit.test("doubles-on-bar").status) == ("review", "review")
    assert "stock roll" in audit.lead
    assert audit.findings[0].player is None

    settings = Settings.model_validate({"site": LINKS, "audit": {"notice": "Sorry. " * 200}})
    answered = [{"review": audit.findings[0].name, "reason": "Because. " * 200}]
    for each in (audit, audit_of(db, audit={"acknowledged": answered, "start": "2025-01-01"})):
        each = each.model_copy(update={"notice": settings.audit.notice})
        for question in (None, *each.questions):
            reply = site_reply(each, settings, "plain", question).text
            assert "stock roll" in reply or "uneven rolls" in reply
            assert "Sorry." in reply
            assert len(reply.split()) <= 150

    store(tmp_path, g.generate(15, 9, g.extra_doubles(0.3)))
    assert audit_of(db).test("doubles").status == "problem"


def test_matches_still_in_play_convict_nobody_once_the_audit_waits(tmp_path):
    today = datetime.combine(date.today(), datetime.min.time())
    begun = g.generate(900, 10, lengths=(1,), start=today - timedelta(2), days=0)
    quick = sorted(begun, key=lambda match: len(match.games[0].turns))[:260]
    settled = g.generate(2, 11, start=today - timedelta(3), days=0)
    db = store(tmp_path, random.Random(0).sample(quick, len(quick)) + settled)
    early = audit_of(db)
    assert (early.verdict, early.findings[0].subject.why.code) == ("review", "short games")
    audit = audit_of(db, audit={"settle_days": 3})
    assert (audit.verdict, audit.matches, audit.unsettled_matches) == ("insufficient", 2, 260)
    assert any("260 matches" in note for note in audit.notes)


def test_a_kept_verdict_serves_only_the_archive_and_settings_it_is_for(
    tmp_path, november, monkeypatch
):
    monkeypatch.setattr(standing_file, "_FEWEST_MATCHES", 0)
    settings = Settings(db=Path(shutil.copy(november, tmp_path)))

    def kept(settings, name="bob"):
        with reading(settings) as connection:
            return standing_file.kept_standing(connection, settings, name)

    assert kept(settings) is None
    with reading(settings) as connection:
        fresh = standing.player_standing(connection, settings, "bob")
    assert (kept(settings), kept(settings, "nobody").test) == (fresh, None)
    assert "bob" not in Path(f"{settings.db}.verdict").read_text()
    assert kept(settings.override("audit", start=date(2026, 1, 1))) is None
    with writing(settings):
        pass
    assert kept(settings) is None


def test_a_kept_verdict_lapses_overnight_while_matches_settle(tmp_path, november, monkeypatch):
    monkeypatch.setattr(standing_file, "_FEWEST_MATCHES", 0)
    settings = Settings(db=Path(shutil.copy(november, tmp_path))).override("audit", settle_days=3)
    tomorrow = SimpleNamespace(today=lambda: date.today() + timedelta(1))
    with reading(settings) as connection:
        fresh = standing.player_standing(connection, settings, "bob")
        assert standing_file.kept_standing(connection, settings, "bob") == fresh
        monkeypatch.setattr(standing_file, "date", tomorrow)
        assert standing_file.kept_standing(connection, settings, "bob") is None
