"""Rigs that leave the overall rates alone, each against the test that is aimed at it."""

import random
from datetime import datetime, timedelta

import pytest

from parsers.rules.board import START, flip, has_contact, pips
from parsers.rules.model import Claim, Game, Header, Match, Turn
from parsers.rules.playthrough import check_match
from tests.support import generator as g
from tests.support.dice_archive import audit_of, give_luck, sql, store

pytestmark = pytest.mark.slow


def tilted(side, share):
    """That share of the rolls is the larger of two where `side` is positive, else the smaller."""

    def dice(rng, situation):
        rolls = [g.fair(rng) for _ in range(2 if rng.random() < share else 1)]
        return max(rolls, key=lambda r: side(situation) * sum(r) * (2 if r[0] == r[1] else 1))

    return dice


def caught_by(audit):
    """The test of the first incident, with the part of it that alarmed."""
    assert audit.verdict == "problem"
    return audit.incidents[0].test, audit.incidents[0].measure


def test_the_house_wins_every_opening(cli, tmp_path):
    db = store(tmp_path, g.generate(45, 1, players=("house", "ann"), lengths=(1,), opener="house"))
    audit = audit_of(db, audit={"group": ["house"]})
    assert caught_by(audit) == ("opening-won", "opening-group")
    assert (len(audit.incidents), audit.test("opening-won").rate) == (1, 1)
    group = next(question for question in audit.questions if question.name == "group")
    assert (group.status, group.finding) == ("problem", "opening-won")
    reply = cli("audit", "--about", "openings", "--reply").out  # Only the players' tests see it.
    assert ("A fault was found" in reply, "No sign" in reply) == (True, False)

    (found, *_) = cli("incident", "--json").json["incidents"]  # Unlisted, it is still a player.
    assert (found["measure"], found["cost_unit"]) == ("openings-won", "openings")
    assert [(each["name"], each["cost"]) for each in found["players"]] == [
        ("ann", 45),
        ("house", -45),
    ]


def test_whoever_is_behind_is_helped(tmp_path):
    dice = tilted(lambda s: pips(s.board)[0] - 4 - pips(s.board)[1], 0.3)
    audit = audit_of(store(tmp_path, g.generate(50, 2, dice, lengths=(1,))))
    assert caught_by(audit) == ("comeback", "pips-for-behind")
    assert audit.test("comeback").low > 0


def test_newcomers_are_helped(tmp_path):
    matches = g.generate(12, 3, players=("ann", "bob"), lengths=(1,), days=12)
    dice = tilted(lambda s: -1 if s.player in ("ann", "bob") else 1, 0.4)
    for day in range(40):
        pair, start = (f"new-{day}", ("ann", "bob")[day % 2]), datetime(2025, 1, 20)
        matches += g.generate(
            1, day, dice, players=pair, lengths=(1,), start=start + timedelta(day)
        )
    assert caught_by(audit_of(store(tmp_path, matches))) == ("retention", "pips-for-newcomer")


def test_the_worse_player_is_helped_where_there_are_no_ratings(cli, tmp_path, gnubg):
    dice = tilted(lambda s: 1 if s.player.startswith("weak") else -1, 0.8)
    pairs = [(f"weak-{n}", f"strong-{n}") for n in range(24)]
    matches = [
        g.generate(1, n, dice, players=pair, lengths=(1,), careless=pair[0])[0]
        for n, pair in enumerate(pairs)
    ]
    db = store(tmp_path, matches)
    assert audit_of(db).test("worse-so-far").status == "not run"
    assert cli("analyse", "--jobs", 1).code == 0
    audit = audit_of(db)
    print(
        [(f.name, f.subject.log_e) for f in audit.findings], audit.rolls, audit.test("worse-so-far")
    )
    assert caught_by(audit) == ("worse-so-far", "pips-for-worse")
    assert next(q for q in audit.questions if q.name == "ratings").status == "problem"

    sql(db, "update stored_games set plies = null where match_key = 0")  # The rest may be picked.
    assert audit_of(db).test("worse-so-far").status == "review"


def test_open_races_are_stolen_among_many_resignations(tmp_path):
    def is_behind(situation):
        own, other = pips(situation.board)
        return not has_contact(situation.board) and other < own < 2 * other

    dice = g.only_when(is_behind, g.extra_doubles(0.4))
    audit = audit_of(store(tmp_path, g.generate(110, 5, dice, lengths=(1,), resigns=0.3)))
    test = audit.test("doubles-open-race")
    assert (test.status, test.measure) == ("problem", "doubles-open-behind")
    assert test.log_e > audit.test("doubles-race-behind").log_e


def test_one_players_opponents_roll_doubles(cli, tmp_path):
    dice = g.only_when(lambda s: s.opponent == "cyd", g.extra_doubles(0.125))  # 27% in all.
    matches = g.generate(30, 6, players=[f"p{n}" for n in range(20)], lengths=(1,))
    for n in range(20):
        start = datetime(2025, 1, 1 + n)
        matches += g.generate(1, 10 + n, dice, players=("cyd", f"p{n}"), lengths=(7,), start=start)
    store(tmp_path, matches)
    (cyd,) = (player for player in cli("audit", "--json").json["players"] if player["alarm"])
    assert (cyd["name"], cyd["status"], cyd["strongest"]) == ("cyd", "problem", "opponents-doubles")
    assert cyd["e_value"] < 100 < cyd["threshold"] < cyd["opponents"]["e_value"]
    assert "opponents' doubles" in cli("player", "cyd", "--format", "plain").out


def doubling_session(rng, peeks):
    """Short games, in which the house doubles on its second turn and is taken."""
    games = []
    for number in range(40):
        board, turns = START, []
        rolls = [sorted(rng.sample(range(1, 7), 2), reverse=True) for _ in range(2)]
        last = (rng.choice((3, 4)),) * 2 if peeks else sorted(g.fair(rng), reverse=True)
        for index, roll in enumerate([*rolls, last]):
            after, steps = g.choose_play(board, *roll, rng)
            turns += [Turn("double", 0), Turn("take", 1)] * (index == 2)
            turns.append(Turn("roll", index % 2, *roll, steps))
            board = flip(after)
        games.append(Game((0, 2 * number), turns, Claim(1, 2)))
    return check_match(Match(Header(players=("house", "ann"), length=0), games, "sgf"))


@pytest.mark.parametrize("peeks", [True, False])
def test_the_house_doubles_only_before_a_good_roll(cli, tmp_path, gnubg, peeks):
    db = store(tmp_path, [doubling_session(random.Random(7), peeks)])
    give_luck(db)  # As if it had been analysed by a release without this test.
    sql(db, "update stored_games set plies = 0")
    assert audit_of(db).test("after-double").status == "not run"
    assert cli("analyse", "--jobs", 1).code == 0
    test = audit_of(db, audit={"group": ["house"]}).test("after-double")
    assert (test.chances, test.status) == (40, "problem" if peeks else "ok")
    assert 0.2 < test.expected_rate < 0.6
    assert sql(db, "select count(*) from match_analysis where needs_engine") == [(0,)]
