"""The checks of openings, and the guards for logs that would accuse fair dice."""

import random
from datetime import date, datetime

import numpy as np
import pytest

from parsers.rules.board import START, flip
from parsers.rules.model import Claim, Game, Header, Match, Turn
from parsers.rules.playthrough import check_match
from pipeline.ingest import ingest
from pipeline.settings import Settings
from pipeline.stats.audit.evidence import Estimate, Fault
from pipeline.stats.audit.measures import plain_measure
from pipeline.stats.audit.short_games import held_alarms
from pipeline.stats.audit.spans import find_faults
from pipeline.stats.audit.tally import SumRows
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


def fault(gain, first=1, last=14, chances=20_000):
    began, ended = date(2025, 1, first), date(2025, 1, last)
    return Fault(
        about=plain_measure("", ""),
        began=began,
        began_range=(began, began),
        ended_range=(ended, ended),
        last_day=ended,
        log_gain=gain,
        figure=Estimate(chances=chances),
    )


def log_of(*runs):
    """From 1 January on. Each run is its days, the games of each, and the pips of each game."""
    games, pips = np.array([(n, n * mean) for days, n, mean in runs for _ in range(days)]).T
    return {
        "day": date(2025, 1, 1).toordinal() + np.arange(len(games)),
        "games": games,
        "pips": pips,
    }


@pytest.mark.usefixtures("real_game_lengths")
@pytest.mark.parametrize(
    ("found", "runs", "pips"),
    [
        # 400 games have a standard error of 6 pips. Gains of 18 and 72 are 6 and 12 of them.
        (fault(18), [(10, 40, 427)], 427),
        (fault(18), [(10, 40, 429)], None),
        (fault(72), [(10, 40, 397)], 397),
        (fault(72), [(10, 40, 399)], None),
        (fault(72, chances=100), [(10, 40, 397)], None),
        # The games thin out, or the days are few: they might take 510 pips.
        (fault(18), [(7, 52, 490), (3, 12, 490)], 490),
        (fault(18), [(5, 80, 490)], 490),
        (fault(72), [(5, 80, 490)], None),
        (fault(18, first=5), [(4, 7, 370), (1, 2, 370)], 370),
        # Beside other days. Among very many games, 6 pips are 5 standard errors.
        (fault(18, last=10), [(10, 40, 460), (10, 40, 480)], 460),
        (fault(72, last=10), [(10, 2000, 474), (10, 2000, 480)], None),
        (fault(18, first=11), [(10, 40, 300)], None),
    ],
)
def test_when_short_games_explain_an_alarm(found, runs, pips):
    assert held_alarms({"test": [found]}, log_of(*runs)).get("test") == pips


@pytest.mark.usefixtures("real_game_lengths")
def test_short_games_also_explain_a_weaker_alarm_in_the_same_rolls():
    alarms = {"strong": [fault(40, 11, 20)], "weaker": [fault(20, 1, 11)]}
    alarms |= {"stronger": [fault(90, 1, 11)], "earlier": [fault(20, 1, 10)]}
    log = log_of((10, 40, 460), (10, 40, 400))
    assert held_alarms(alarms, log) == {"strong": 400, "weaker": 400}


@pytest.mark.parametrize(("silent_days", "ended"), [(30, None), (31, date(2025, 1, 10))])
def test_a_fault_does_not_go_on_once_its_kind_of_roll_has_stopped(silent_days, ended):
    days = np.array([0, *(date(2025, 1, 1).toordinal() + np.arange(10 + silent_days))])
    columns = {"rolls": np.full(10, 600), "doubles": np.full(10, 150)}
    rows = SumRows(columns | {"is_hidden": np.zeros(10, bool)}, np.arange(1, 11), len(days))
    (found,) = find_faults(plain_measure("", ""), rows.doubles(), days)
    assert (found.began, found.ended) == (date(2025, 1, 1), ended)


def test_a_rating_counts_only_once_it_has_moved(tmp_path):
    """Each file has the ratings of its export, and the first two exports hold several days."""
    ratings = [(1600, 1400)] * 3 + [(1604, 1396)] * 2 + [(1597, 1403), (1590, 1410)]
    for day, pair in enumerate(ratings, 1):
        openings = [(0, roll) for roll in plain_rolls(1, day)]
        match = session(openings, day, started_at=datetime(2025, 1, day), ratings=pair)
        (tmp_path / f"{day}.mat").write_text(write_mat(match))
    db = tmp_path / "archive.duckdb"
    ingest(Settings(db=db), list(tmp_path.glob("*.mat")))
    used = """select day(started_at), max(rating)
              from audit_ratings join stored_matches using (match_key) group by all order by all"""
    assert sql(db, used) == [(5, 1600), (7, 1604)]


def test_large_luck_is_honest_where_the_score_and_the_cube_allow_it(cli, tmp_path, gnubg):
    (tmp_path / "match.sgf").write_text(LARGE_LUCK)
    assert cli("ingest", "match.sgf").code == cli("analyse", "--jobs", 1).code == 0
    db = tmp_path / "archive.duckdb"
    assert sql(db, "select max(abs(luck)) from rolls") == [(pytest.approx(7.26, abs=0.1),)]
    audit = audit_of(db)
    assert (audit.verdict, audit.findings) == ("insufficient", [])
    assert (audit.test("luck").status, audit.test("luck").chances) == ("ok", 0)
