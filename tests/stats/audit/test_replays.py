"""Runs of 20 rolls that come up twice."""

import random
from dataclasses import replace
from datetime import datetime

import pytest

from pipeline.stats.audit import replays
from tests.support import generator as g
from tests.support.dice_archive import audit_of, sql, store

pytestmark = pytest.mark.slow

RUN = [g.fair(random.Random(number)) for number in range(30)]


def with_run(seed, first, length, **options):
    """A one-point match whose rolls from number `first` are the run, fenced by its own doubles."""

    def dice(rng, situation):
        offset = situation.number - first
        if offset in (-1, length):
            return seed, seed
        return RUN[offset] if 0 <= offset < length else g.fair(rng)

    return g.generate(1, seed, dice, lengths=(1,), start=datetime(2025, seed, 1), **options)


def test_a_replay_names_both_matches_and_the_place_in_each(cli, tmp_path):
    db = store(tmp_path, with_run(1, 3, 25) + with_run(2, 8, 23) + g.generate(5))
    first, second = (
        sql(
            db,
            f"select match_id from rolls where game = 1 and turn = {turn} and high_die = {die} "
            f"and low_die = {die} and match_id in (select match_id from matches "
            f"where match_length = 1 and started_at = '2025-0{die}-01')",
        )[0][0]
        for turn, die in ((3, 1), (8, 2))
    )
    audit = cli("audit", "--json", "--fail-on-alarm").json
    (replay,) = audit["replays"]
    assert (audit["verdict"], replay["rolls"], replay["copies"]) == ("review", 23, 2)
    assert replay["first"] == {"match_id": first, "game": 1, "turn": 4}
    assert replay["last"] == {"match_id": second, "game": 1, "turn": 9}
    assert f"match {second}, game 1, from turn 9" in cli("audit").out


@pytest.mark.parametrize(("length", "found"), [(19, 0), (20, 1)])
def test_it_takes_twenty_rolls(tmp_path, length, found):
    audit = audit_of(store(tmp_path, with_run(1, 1, length) + with_run(2, 5, length)))
    assert audit.replay_count == found


def test_a_reused_seed_is_one_replay_in_any_number_of_passes(tmp_path, monkeypatch):
    db = store(tmp_path, g.generate(12, 1, g.reused_seed(1), lengths=(1,)))
    audit = audit_of(db)
    assert (audit.verdict, audit.replay_count, audit.replays[0].copies) == ("review", 1, 12)
    monkeypatch.setattr(replays, "_RUNS_PER_PASS", 100)
    assert audit_of(db).replays == audit.replays


def test_alarms_that_only_the_copies_raise_ask_for_a_review(tmp_path):
    db = store(tmp_path, g.generate(12, 1, g.reused_seed(1), lengths=(1,)))
    pairs = audit_of(db).test("roll-after-roll")
    assert (pairs.alarm, pairs.status) == (True, "review")
    assert "repeat" in pairs.reason
    event = {"acknowledged": [{"review": "replays", "reason": "an event", "until": "2025-12-31"}]}
    assert audit_of(db, audit=event).verdict == "insufficient"

    store(tmp_path, g.generate(20, 2, g.extra_doubles(0.25)))
    assert audit_of(db, audit=event).test("doubles").status == "problem"


def test_a_resaved_game_counts_once_and_is_no_replay(tmp_path):
    (match,) = g.generate(1, 2, lengths=(7,))
    whole = audit_of(store(tmp_path, [match]))
    header = match.header.model_copy(update={"started_at": datetime(2025, 3, 1)})
    both = audit_of(store(tmp_path, [replace(match, header=header, games=match.games[1:])]))
    assert len(match.games) > 1
    assert (both.rolls, both.replay_count) == (whole.rolls, 0)


def test_an_acknowledgement_lapses_with_a_later_copy(tmp_path):
    db = store(tmp_path, with_run(1, 1, 22) + with_run(2, 4, 22))
    name = audit_of(db).replays[0].name
    by_name = {"acknowledged": [{"review": name, "reason": "a duplicate event"}]}
    by_date = {"acknowledged": [{"review": "replays", "reason": "a bug", "until": "2025-02-01"}]}
    assert audit_of(db, audit=by_name).findings[0].reason == "a duplicate event"
    assert (
        audit_of(db, audit=by_name).verdict == audit_of(db, audit=by_date).verdict == "insufficient"
    )

    store(tmp_path, with_run(3, 6, 22))
    audit = audit_of(db, audit=by_date, previous_until=datetime(2025, 3, 1))
    assert (audit.verdict, audit.previous.verdict) == ("review", "insufficient")
    assert audit_of(db, previous_until=datetime(2025, 2, 1)).previous.replay_count == 0
    assert audit_of(db, until=datetime(2025, 2, 1)).replay_count == 0
