"""`pipeline match`, for matches in the archive and out of it."""

import pytest

from parsers.rules.ids import turn_ids
from parsers.sgf.writer import write_sgf
from pipeline.engine.analysis import analyse
from pipeline.settings import Settings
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


def test_a_file_needs_neither_database_nor_engine(cli, tmp_path, file, no_engine):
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


def test_what_is_not_one_match_is_refused_with_the_cause(cli, tmp_path, file, no_engine):
    store(tmp_path, [])
    (tmp_path / "cut.sgf").write_text(file.read_text().replace("[5", "[7", 1))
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
