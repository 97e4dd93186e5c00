"""The search against a naive count of the same rolls, and on archives with known rigs."""

import random
import shutil
import tarfile
from datetime import date, datetime

import duckdb
import pytest

from parsers.rules.board import make_board
from parsers.rules.model import Setup
from parsers.rules.playthrough import check_match
from pipeline.ingest import ingest
from pipeline.settings import Settings
from pipeline.store import past_prospects
from tests.support import generator as g
from tests.support import naive_search
from tests.support.dice_archive import audit_of, give_luck, sql, store

pytestmark = pytest.mark.slow

DAYS = [None, (1, 5), (1, 20), (2, 3), (2, 25), (3, 1), (3, 9)]
PRIMED = make_board({24: 2, 23: 1, 6: 6, 5: 6}, {7: 2, 6: 3, 5: 3, 4: 3, 3: 2, 13: 1, 25: 1})


@pytest.fixture(scope="module")
def matches():
    """One of each kind of length, with hidden rolls, a 4-cube, a set position and a lost board."""
    found = []
    for seed, (length, day) in enumerate(zip((1, 0, 3, 5, 7, 9, 1), DAYS, strict=True)):
        start = day and datetime(2025, *day)
        found += g.generate(
            1, seed, g.repeated_rolls(0.04), lengths=(length,), start=start, resigns=0.3
        )
    game, rng = max(found[2].games, key=lambda game: len(game.turns)), random.Random(0)
    game.turns[12].steps = None
    late = next(turn for turn in game.turns[20:] if turn.kind == "roll" and turn.seat == 0)
    late.setup = Setup(PRIMED, 4, 0)
    late.steps = g.any_play(PRIMED, late.high, late.low, rng)[1]
    game.turns = game.turns[: game.turns.index(late) + 1]
    check_match(found[2])
    return found


@pytest.fixture(scope="module")
def db(tmp_path_factory, matches):
    db = store(tmp_path_factory.mktemp("search"), matches)
    give_luck(db)
    return db


@pytest.fixture(scope="module")
def cells(matches):
    return [naive_search.cells_of(match) for match in matches]


def test_the_evidence_equals_a_naive_count(db, cells):
    seen = {cell for each in cells for cell in each}
    assert [len(set(names)) for names in zip(*seen, strict=True)] == [11, 24, 13]
    search = audit_of(db).test("search")
    assert search.hidden > 0
    assert search.log_e == pytest.approx(naive_search.log_evidence(cells), abs=1e-9)
    at_months_ends = [naive_search.log_evidence(cells[:end]) for end in (3, 5, 7)]
    assert search.peak_log_e == pytest.approx(max(at_months_ends), abs=1e-9)


def test_an_audit_may_start_and_end_within_a_month(db, cells):
    audit = audit_of(db, until=datetime(2025, 2, 10), audit={"start": date(2025, 1, 10)})
    expected = naive_search.log_evidence([cells[0], *cells[2:4]])
    assert audit.test("search").log_e == pytest.approx(expected, abs=1e-9)


def test_an_upgrade_finds_from_the_stored_plays_what_ingest_did(db, tmp_path):
    with duckdb.connect(shutil.copy(db, tmp_path)) as connection:
        at_ingest = connection.sql("from prospects order by all").fetchall()
        connection.execute("delete from prospects")
        connection.execute("insert into missing_prospects select match_key from stored_matches")
        past_prospects.catch_up(connection)
        assert connection.sql("from prospects order by all").fetchall() == at_ingest
        assert not connection.sql("from missing_prospects").fetchall()


def unpacked(rigs, name, folder):
    with tarfile.open(rigs / f"{name}.tar.xz") as archive:
        archive.extractall(folder / "exports", filter="data")
    ingest(Settings(db=folder / "archive.duckdb"), [folder / "exports"])
    return folder / "archive.duckdb"


@pytest.mark.usefixtures("real_game_lengths")
@pytest.mark.parametrize(
    ("name", "cell", "is_too_often"),
    [("deck", "lately/any/everyone", False), ("lag3", "same-3/any/everyone", True)],
)
def test_a_rig_is_found_and_described(rigs, tmp_path, golden, name, cell, is_too_often):
    audit = audit_of(unpacked(rigs, name, tmp_path))
    found = audit.incidents[0]
    assert (audit.verdict, found.test, found.measure) == ("problem", "search", cell)
    assert (found.figure.rate > found.figure.expected_rate) == is_too_often
    other = next(question for question in audit.questions if question.name == "other")
    golden(f"audit/search-{name}", {"other": other.answer})


@pytest.mark.usefixtures("real_game_lengths")
def test_the_first_matches_of_a_turn_based_site_convict_nobody(rigs, tmp_path, golden):
    db = unpacked(rigs, "turn-based", tmp_path)
    assert sql(db, "select sum(games), round(sum(pips) / sum(games)) from day_games") == [(60, 373)]
    audit = audit_of(db)
    assert audit.verdict == "review"
    golden("audit/short-games", {"summary": audit.summary, "reason": audit.test("pips").reason})
