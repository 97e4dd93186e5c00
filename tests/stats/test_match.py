"""`pipeline match`, for matches in the archive and out of it."""

import re
from datetime import datetime
from pathlib import Path

import pytest

from parsers.rules.ids import turn_ids
from parsers.sgf.writer import write_sgf
from pipeline.engine.analysis import analyse
from pipeline.settings import Settings
from pipeline.stats.answers.ledger import BOTS_SCALE
from pipeline.stats.answers.match import review_matches
from pipeline.stats.answers.match_story import course
from pipeline.stats.answers.streaks import RunsByMatch
from pipeline.store.connection import reading
from tests.support import generator as g
from tests.support.dice_archive import enters, entry_chance, ordinary_rolls, sql, store

(MATCH,) = g.generate(1, 13, lengths=(5,))


@pytest.fixture(scope="module")
def analysed(tmp_path_factory, gnubg):
    db = store(tmp_path_factory.mktemp("match"), [MATCH])
    analyse(Settings(db=db).override("analysis", jobs=1))
    return db, sql(db, "select match_id from matches")[0][0]


@pytest.fixture
def file(tmp_path):
    return g.write_matches(tmp_path, [MATCH])[0]


def test_a_file_needs_neither_database_nor_engine(cli, tmp_path, file):
    review = cli("match", file, "--json").json
    assert (review["is_stored"], review["net_luck"], review["swings"]) == (False, None, [])
    assert any("not found" in note for note in review["notes"])
    for side in review["players"]:
        rolls = [turn for *_, turn in ordinary_rolls([MATCH], side["name"])]
        seat = MATCH.header.players.index(side["name"])
        assert side["doubles"]["observed"] == sum(turn.high == turn.low for turn in rolls)
        assert side["entries"]["observed"] == sum(enters(t) for t in rolls if entry_chance(t))
        assert (side["score"], side["won"]) == (MATCH.score[seat], MATCH.winner == seat)
        first_game = [t for t in MATCH.games[0].turns if t.kind == "roll" and t.seat == seat]
        assert side["dice"][0] == [f"{turn.high}-{turn.low}" for turn in first_game]
    assert list(tmp_path.iterdir()) == [file]


def test_luck_and_swings_are_the_engines(cli, analysed):
    db, match_id = analysed
    review = cli("match", match_id, "--db", db, "--json").json
    luck = dict(sql(db, "select player, sum(luck) from rolls where not is_opening group by all"))
    for side in review["players"]:
        assert side["luck"]["observed"] == pytest.approx(luck[side["name"]])
        assert side["luck"]["usual_high"] == pytest.approx(1.96 * 0.85 * 5**0.5)
    largest = sql(db, "select game, turn from rolls order by abs(luck_mwc) desc limit 5")
    assert [(swing["game"], swing["turn"]) for swing in review["swings"]] == largest


def test_cube_errors_are_ready_for_prop(cli, analysed):
    db, match_id = analysed
    errors = cli("match", match_id, "--db", db, "--json").json["cube_errors"]
    stored = sql(db, "select game, turn from turns where cube_error >= 0.0005 order by all")
    assert [(error["game"], error["turn"]) for error in errors] == stored
    kinds = {"missed double": "roll", "wrong take": "take", "wrong pass": "drop"}
    for error in errors:
        turn = MATCH.games[error["game"] - 1].turns[error["turn"] - 1]
        assert turn.kind == kinds.get(error["mistake"], "double")
    by_dispute = {error["dispute"]: error for error in errors}
    dead_cube = by_dispute.pop(None)
    assert cli("prop", dead_cube["position"], "--dispute", "double").code == 1
    assert {"double", "take"} <= set(by_dispute)
    largest = max(errors, key=lambda error: error["error"])
    text = cli("match", match_id, "--db", db).out
    assert f"pipeline prop {largest['position']} --dispute {largest['dispute']}" in text
    assert text.count("costing") <= 6 < len(errors)
    for dispute, error in by_dispute.items():
        # A match ID holds the seats, which the archive may have swapped.
        position = turn_ids(MATCH, error["game"], error["turn"]).split(":")[0]
        assert error["position"].startswith(position)
        assert cli("prop", error["position"], "--dispute", dispute).code == 0


def test_a_match_reads_the_same_stored_waiting_or_not_stored(cli, tmp_path, file, analysed):
    db, match_id = analysed
    stored = cli("match", file, "--db", db, "--json").json
    assert (stored["is_stored"], stored["match_id"]) == (True, match_id)
    loose = cli("match", file, "--json").json
    waiting = cli("match", match_id, "--json", "--db", store(tmp_path, [MATCH])).json
    for review in (loose, waiting):
        assert review["swings"] == stored["swings"]
        assert review["cube_errors"] == stored["cube_errors"]
    assert sql(tmp_path / "archive.duckdb", "select analysis from matches") == [("waiting",)]


def test_what_is_not_one_match_is_refused_with_the_cause(cli, tmp_path, file):
    store(tmp_path, [])
    (tmp_path / "cut.sgf").write_text(file.read_text()[:60])
    (tmp_path / "two.sgf").write_text("".join(map(write_sgf, g.generate(2))))
    for target, cause in (
        ("0123456789ab", "no stored match"),
        ("gone.sgf", "no such file"),
        (tmp_path, "Name one file"),
        ("cut.sgf", "cut.sgf:"),
        ("two.sgf", "holds 2 matches"),
    ):
        outcome = cli("match", target)
        assert (outcome.code, outcome.out) == (1, "")
        assert cause in outcome.err


def test_the_page_tells_the_match_as_the_engine_does(cli, analysed):
    db, match_id = analysed
    review = cli("match", match_id, "--db", db, "--page", "--json").json
    page = Path("reports", review["page"]).read_text()
    rolls = sql(db, "select high_die || '-' || low_die from rolls order by game, turn")
    assert re.findall(r"-turn-[^>]*>(\d-\d):", page) == [roll for (roll,) in rolls]
    ((luck,),) = sql(db, "select sum(if(won, -luck_mwc, luck_mwc)) from match_players")
    assert f"both players’</th><td>{100 * luck:+.0f}%".replace("-", "−") in page
    assert 'id="cube-error-1"' in page

    with reading(Settings(db=db)) as connection:
        (found,) = review_matches(connection, [0], BOTS_SCALE, {})
    games = course(found.games, 5)
    assert (games[0][0], games[-1][-1]) == (0.5, review["players"][0]["won"])
    assert [game[0] for game in games[1:]] == [game[-1] for game in games[:-1]]


def test_long_runs_are_those_of_the_stored_sums(tmp_path):
    db = store(tmp_path, g.generate(6, 3, g.extra_doubles(0.3)))
    with reading(Settings(db=db)) as connection:
        reviews = [each.review for each in review_matches(connection, range(6), BOTS_SCALE, {})]
        shares = RunsByMatch(connection)
    for kind, length in (("doubles", 4), ("doubles", 5), ("dances", 5)):
        holding = sum(
            any(run.kind == kind and run.length >= length for run in review.runs)
            for review in reviews
        )
        assert shares.share(kind, length) == (holding, 6)
    assert shares.share("doubles", 4).holding


def test_a_match_is_found_by_the_sites_number_and_by_its_players(cli, query, tmp_path):
    first = g.generate(2, 1, players=("ann", "bob"), lengths=(1,))
    second = g.generate(1, 2, players=("ann", "cyd"), lengths=(1,), start=datetime(2025, 6, 1))
    db = store(tmp_path, first + second)
    sql(db, "update stored_matches set site_match_id = if(month(started_at) = 6, 'Ab.7', '12')")
    sql(db, "update stored_matches set is_simulated = site_match_id = 'Ab.7'")
    (found,) = cli("matches", "--player", "cyd", "--vs", "ann", "--json").json
    assert cli("match", "#Ab.7", "--json").json["match_id"] == found["match_id"]
    assert cli("prop", "Ab.7", "--game", 1, "--turn", 2, "--dispute", "double").err.count("1-point")
    assert "2 matches have the number" in cli("match", "12").err
    lines = cli("matches", "--player", "ann").out.splitlines()
    assert ["simulated" in line for line in lines] == [True, False, False]
    assert len(cli("matches", "--until", "2025-05-31", "--json").json) == 2
    assert cli("matches", "--player", "bob", "--vs", "cyd", "--json").json == []
    (row,) = query("from matches join match_files using (match_id) where site_match_id = 'Ab.7'")
    assert row["path"].endswith("match-00002.sgf")


def test_the_page_shows_where_a_roll_is_unknown(cli, file):
    file.write_text(file.read_text().replace(";B[55", ";B[75", 1))
    cli("ingest", file)
    page = Path("reports", cli("match", file, "--page", "--json").json["page"]).read_text()
    assert re.search(r"cannot be read.\n<tr><th>6\b", page)
