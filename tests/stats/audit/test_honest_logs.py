"""The checks of openings, and the guards for logs that would accuse fair dice."""

import random
from datetime import datetime

import pytest

from parsers.rules.board import START, flip
from parsers.rules.model import Claim, Game, Header, Match, Turn
from parsers.rules.playthrough import check_match
from pipeline.ingest import ingest
from pipeline.settings import Settings
from pipeline.stats.audit.short_games import Games, are_short
from tests.support import generator as g
from tests.support.dice_archive import audit_of, sql, store
from tests.support.mat_writer import write_mat

LARGE_LUCK = """(;FF[4]GM[6]CA[UTF-8]MI[length:11][game:0][ws:9][bs:0]PW[lead]PB[trail]RU[Crawford]
;PL[W]AE[a:y]AW[d][d][d][d][e][e][e][e][e][f][f][f][f][f][v]AB[x];CV[4];CP[w]
;W[21vtts];B[43xz])"""


def session(openings, seed=0, **header):
    """Money games, each given by its opener and opening roll, and passed at once."""
    games, rng = [], random.Random(seed)
    for number, (seat, roll) in enumerate(openings):
        board, steps = g.choose_play(START, *roll, rng)
        reply = sorted(g.fair(rng), reverse=True)
        turns = [
            Turn("roll", seat, *roll, steps),
            Turn("roll", 1 - seat, *reply, g.choose_play(flip(board), *reply, rng)[1]),
        ]
        turns += [Turn("double", seat), Turn("drop", 1 - seat)]
        score = sum(each == 0 for each, _ in openings[:number])
        games.append(Game((score, number - score), turns, Claim(seat, 1)))
    header = Header(**{"players": ("ann", "bob"), "length": 0} | header)
    return check_match(Match(header, games, "sgf"))


def plain_rolls(count, seed):
    rng = random.Random(seed)
    return [sorted(rng.sample(range(1, 7), 2), reverse=True) for _ in range(count)]


def test_one_player_of_each_match_opens_all_its_games(tmp_path):
    matches = [
        session([(n % 2, roll) for roll in plain_rolls(6, n)], n, players=(f"a{n}", f"b{n}"))
        for n in range(8)
    ]
    audit = audit_of(store(tmp_path, matches))
    test = audit.test("opener-repeats")
    assert (audit.verdict, audit.incidents[0].test) == ("problem", "opener-repeats")
    assert (test.chances, test.observed) == (40, 40)


def test_five_games_that_open_with_a_double_need_review(tmp_path, golden):
    def with_doubles(count, day):
        rolls = [(n + 1, n + 1) for n in range(count)] + plain_rolls(5, day)
        openings = [(n % 2, roll) for n, roll in enumerate(rolls)]
        return session(openings, day, started_at=datetime(2025, 1, day))

    db = store(tmp_path, [with_doubles(4, 1), with_doubles(1, 2), with_doubles(0, 3)])
    audit = audit_of(db, previous_until=datetime(2025, 1, 2))
    assert (audit.previous.verdict, audit.verdict) == ("insufficient", "review")
    (found,) = audit.findings
    assert (found.subject.doubled, found.subject.games) == (5, 20)
    golden("audit/opening-doubles", {"summary": audit.summary})
    entry = {"review": "opening-doubles", "until": "2025-01-02", "reason": "Our old rule."}
    assert audit_of(db, audit={"acknowledged": [entry]}).verdict == "insufficient"


def games(number, mean):
    return Games(number, number * mean, number * (mean**2 + 120**2))


@pytest.mark.usefixtures("real_game_lengths")
@pytest.mark.parametrize(
    ("span", "others", "is_short"),
    [
        (games(60, 424), games(0, 0), True),
        (games(60, 426), games(0, 0), False),
        (games(60, 403), games(100, 405), True),
        (games(100, 409), games(900, 460), True),  # Four standard errors are 50.6 pips.
        (games(100, 410), games(900, 460), False),
        (games(0, 0), games(900, 460), False),
    ],
)
def test_when_games_are_short(span, others, is_short):
    assert are_short(span, others) == is_short


def test_a_rating_counts_only_once_it_has_moved(tmp_path):
    """Three files of a backlog carry the ratings of its export. Those of later nights follow."""
    ratings = [(1600, 1400)] * 3 + [(1604, 1396), (1600, 1400), (1597, 1403)]
    for day, pair in enumerate(ratings, 1):
        openings = [(0, roll) for roll in plain_rolls(1, day)]
        match = session(openings, day, started_at=datetime(2025, 1, day), ratings=pair)
        (tmp_path / f"{day}.mat").write_text(write_mat(match))
    db = tmp_path / "archive.duckdb"
    ingest(Settings(db=db), list(tmp_path.glob("*.mat")))
    used = """select day(started_at), max(rating)
              from audit_ratings join stored_matches using (match_key) group by all order by all"""
    assert sql(db, used) == [(5, 1604), (6, 1600)]


def test_large_luck_is_honest_where_the_score_and_the_cube_allow_it(cli, tmp_path, gnubg):
    (tmp_path / "match.sgf").write_text(LARGE_LUCK)
    assert cli("ingest", "match.sgf").code == cli("analyse", "--jobs", 1).code == 0
    db = tmp_path / "archive.duckdb"
    assert sql(db, "select max(abs(luck)) from rolls") == [(pytest.approx(7.26, abs=0.1),)]
    audit = audit_of(db)
    assert (audit.verdict, audit.findings) == ("insufficient", [])
    assert (audit.test("luck").status, audit.test("luck").chances) == ("ok", 0)
