"""From match files to the verdict, with fair dice and with each fault."""

import random
import shutil
from datetime import datetime

import pytest

from parsers.rules.board import CHECKERS, OFF, START, flip
from parsers.rules.met import load_met
from parsers.rules.model import Claim, Game, Header, Match, Setup, Turn
from parsers.rules.playthrough import check_match
from pipeline.engine.evaluate import evaluate
from pipeline.engine.process import start_engine
from tests.support import generator as g
from tests.support.dice_archive import audit_of, give_luck, sql, store

pytestmark = pytest.mark.slow


def problems(audit):
    return [finding.name for finding in audit.findings if finding.status == "problem"]


@pytest.fixture(scope="module")
def doubles_db(tmp_path_factory):
    return store(tmp_path_factory.mktemp("doubles"), g.generate(40, 2, g.extra_doubles(0.1)))


def test_a_few_matches_are_not_enough(tmp_path):
    audit = audit_of(store(tmp_path, g.generate(2)))
    assert audit.verdict == "insufficient"
    assert audit.test("doubles").low < 1 / 6 < audit.test("doubles").high


def test_an_empty_archive_is_not_enough(cli, tmp_path):
    store(tmp_path, [])
    audit = cli("audit", "--json").json
    assert (audit["verdict"], audit["rolls"], audit["margin"]) == ("insufficient", 0, None)
    assert [test["e_value"] for test in audit["tests"]] == pytest.approx([1] * 59)


def test_extra_doubles(cli, doubles_db):
    doubles = audit_of(doubles_db).test("doubles")
    assert (doubles.status, doubles.began) == ("problem", "2025-01")
    assert 1 / 6 < doubles.low < 0.25 < doubles.high
    assert cli("audit", "--db", doubles_db).code == 0
    outcome = cli("audit", "--db", doubles_db, "--fail-on-alarm")
    assert outcome.code == 4
    assert "January 2025" in outcome.out


@pytest.mark.parametrize(
    ("dice", "matches", "test"),
    [
        (g.heavy_face(5, 0.06), 40, "face-5"),
        (g.worse_entries(0.7), 50, "entry"),
        (g.repeated_rolls(0.05), 40, "repeats"),
        (g.only_when(lambda s: s.lead < 0, g.better_of_two(0.6)), 60, "pips-trailing"),
        (g.only_when(lambda s: s.cube_side > 0, g.extra_doubles(0.3)), 50, "doubles-own-cube"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_found_first_by_its_own_test(tmp_path, dice, matches, test):
    audit = audit_of(store(tmp_path, g.generate(matches, 3, dice, lengths=(3, 5))))
    assert audit.verdict == "problem"
    assert problems(audit)[0] == test
    assert next(q for q in audit.questions if test in q.tests).status == "problem"


def test_a_favoured_player_is_named(cli, tmp_path):
    dice = g.only_when(lambda s: s.player == "cyd", g.extra_doubles(0.2))
    store(tmp_path, g.generate(50, 4, dice))
    audit = cli("audit", "--json").json
    assert audit["verdict"] == "problem"
    (player,) = (player for player in audit["players"] if player["alarm"])
    assert (player["name"], player["strongest"], player["began"]) == ("cyd", "doubles", "2025-01")
    assert "cyd" in cli("audit").out
    assert "cyd" not in cli("audit", "--reply").out


def hasty_sessions(seed):
    """Fair dice, but two players in five who roll a non-double resign before it is logged."""
    rng = random.Random(seed)

    def turns():
        board, seat, roll = START, rng.randrange(2), rng.sample(range(1, 7), 2)
        while True:
            after, steps = g.choose_play(board, max(roll), min(roll), rng)
            yield Turn("roll", seat, max(roll), min(roll), steps)
            board, seat, roll = flip(after), 1 - seat, g.fair(rng)
            if roll[0] != roll[1] and rng.random() < 0.4:
                return

    return [
        check_match(
            Match(
                Header(players=("ann", "bob"), length=0),
                [Game((n, 0), list(turns()), Claim(0, 1)) for n in range(100)],
                "sgf",
            )
        )
        for _ in range(12)
    ]


def test_hidden_non_doubles_never_convict(tmp_path):
    audit = audit_of(store(tmp_path, hasty_sessions(6)))
    doubles = audit.test("doubles")
    assert doubles.status == "explained"
    assert doubles.worst_low < 1 / 6 < doubles.low
    assert f"{audit.hidden_rolls:,} hidden rolls" in audit.caveats[0]
    assert audit.verdict == "review"
    assert {finding.name for finding in audit.findings} <= {"rolls", "roll-after-roll"}

    reviews = [{"review": f.name, "reason": "early resignations"} for f in audit.findings]
    audit = audit_of(tmp_path / "archive.duckdb", audit={"acknowledged": reviews})
    assert audit.verdict == "insufficient"
    assert audit.findings[0].reason == "early resignations"
    assert (audit.questions[0].outcome, audit.days_with_findings) == ("too early", [])


def test_resigners_in_the_bear_off_never_convict(tmp_path):
    audit = audit_of(store(tmp_path, g.generate(100, 7, resigns=1)))
    assert audit.hidden_rolls > 100
    assert not audit.findings


def test_a_problem_cannot_be_acknowledged(doubles_db):
    audit = audit_of(doubles_db, audit={"acknowledged": [{"review": "doubles", "reason": "no"}]})
    assert audit.verdict == audit.test("doubles").status == "problem"
    assert any("cannot be acknowledged" in note for note in audit.notes)


def test_a_fresh_start_leaves_the_fault_out_and_says_so(tmp_path, doubles_db):
    shutil.copy(doubles_db, tmp_path)
    db = store(tmp_path, g.generate(10, 8, start=datetime(2025, 6, 1)))
    audit = audit_of(db, audit={"start": "2025-06-01"})
    assert (audit.verdict, audit.matches) == ("insufficient", 10)


def test_an_undated_fault_has_no_month(tmp_path):
    audit = audit_of(store(tmp_path, g.generate(25, 9, g.extra_doubles(0.15), start=None)))
    assert (audit.verdict, audit.test("doubles").began, audit.months) == ("problem", None, [])


@pytest.fixture(scope="module")
def fair_dice(tmp_path_factory):
    return store(tmp_path_factory.mktemp("luck"), g.generate(40, 10, resigns=0.1))


class TestLuck:
    @pytest.fixture
    def db(self, tmp_path, fair_dice):
        """Fair dice, but ann's luck is always good."""
        db = shutil.copy(fair_dice, tmp_path)
        ann = "(match_key, seat) in (select (match_key, seat) from seats where name = 'ann')"
        give_luck(db, f"if({ann}, 0.5, 0)")
        return db

    def statuses(self, db):
        audit = audit_of(db)
        ann = next(player for player in audit.players if player.name == "ann")
        return audit.verdict, audit.test("luck").status, ann.status

    def test_complete_values_convict(self, db):
        assert self.statuses(db) == ("problem",) * 3

    def test_a_waiting_match_allows_only_a_review(self, tmp_path, db):
        store(tmp_path, g.generate(1, 11, players=("gus", "hal")))
        assert self.statuses(db) == ("review",) * 3

    def test_a_match_that_the_engine_cannot_analyse_is_left_out_and_counted(self, tmp_path, db):
        store(tmp_path, g.generate(1, 11))
        sql(
            db,
            """insert into analysis_failures (match_key, plies, message, failed_at)
               select match_key, 0, 'crash', now() from match_analysis where not has_luck""",
        )
        assert self.statuses(db) == ("problem",) * 3
        assert audit_of(db).failed_matches == 1

    def test_hidden_rolls_without_their_range_allow_only_a_review(self, db):
        sql(db, "update turns set luck_min = null, luck_max = null")
        assert self.statuses(db)[1:] == ("review", "review")

    @pytest.mark.parametrize("value", ["6.25", "-7", "'nan'::double"])
    def test_a_value_out_of_bounds_disables_the_test_and_asks_for_a_review(self, db, value):
        sql(db, f"update turns set luck = {value} where game = 2 and turn = 2 and kind = 'roll'")
        assert self.statuses(db) == ("review", "not run", "ok")
        assert any("Data fault" in note and "game 2, turn 2" in note for note in audit_of(db).notes)


def luckier_of_two(engine, met, count):
    """One-point matches, played side by side so that the engine rates each round in one go."""
    rng = random.Random(12)
    header = Header(players=("ann", "bob"), length=1)
    games = [Game((0, 0)) for _ in range(count)]
    playing = [(game, START) for game in games]
    rolls = [sorted(rng.sample(range(1, 7), 2), reverse=True) for _ in games]
    while True:
        going_on = []
        for (game, board), roll in zip(playing, rolls, strict=True):
            after, steps = g.choose_play(board, *roll, rng)
            game.turns.append(Turn("roll", len(game.turns) % 2, *roll, steps))
            going_on += [(game, flip(after))] * (after[OFF] < CHECKERS)
        if not (playing := going_on):
            return [check_match(Match(header, [game], "sgf")) for game in games]
        offers = [
            Turn("roll", 0, *sorted(g.fair(rng), reverse=True), setup=Setup(board))
            for _, board in playing
            for _ in range(2)
        ]
        trial = Match(header, [Game((0, 0), [turn], plies=0) for turn in offers], "sgf")
        evaluate(engine, check_match(trial), 0, met, timeout=120)
        pairs = zip(offers[::2], offers[1::2], strict=True)
        rolls = [(t.high, t.low) for t in (max(pair, key=lambda t: t.luck) for pair in pairs)]


def test_the_luckier_of_two_rolls_is_caught_with_the_real_engine(cli, tmp_path, gnubg):
    with start_engine(gnubg, load_met()) as engine:
        g.write_matches(tmp_path / "exports", luckier_of_two(engine, load_met(), 34))
    assert cli("ingest", "exports").code == cli("analyse", "--jobs", 1).code == 0
    audit = audit_of(tmp_path / "archive.duckdb")
    assert audit.verdict == audit.test("luck").status == "problem"
    assert audit.test("luck").low > 0
