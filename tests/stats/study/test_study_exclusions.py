"""Which matches the study takes, on one stored match with an analysis set by hand."""

import shutil

import pytest

from pipeline.ingest import ingest
from pipeline.settings import Settings
from tests.stats.study.test_study import COLUMNS
from tests.support.dice_archive import sql
from tests.support.generator import generate, write_matches

# Seat 0 wins, with an error of 0.02 a play (PR 10) against 0.01 (PR 5), and luck on two rolls.
ANALYSIS = """
update stored_matches set winner = 0;
update stored_games set plies = 2, has_luck = true;
update turns set luck = 0, move_error = if(seat = 0, 0.02, 0.01) where kind = 'roll';
update turns set is_opening = true, luck = 0.25
where (game, turn) = (select (1, min(turn)) from turns where game = 1 and seat = 0);
update turns set is_opening = false, luck = -0.5
where (game, turn) = (select (1, min(turn)) from turns where game = 1 and seat = 1);
"""
WARNED = "insert into stored_warnings select match_key, 1, 2, '{}', '' from stored_matches"
RESIGNED = "update stored_games set ending = 'resigned', final_cube = 2, "


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_matches(folder / "exports", generate(1, lengths=[1]))
    settings = Settings(db=folder / "archive.duckdb")
    ingest(settings, [folder / "exports"])
    sql(settings.db, ANALYSIS)
    return settings.db


@pytest.fixture
def change(cli, analysed):
    shutil.copy(analysed, "archive.duckdb")

    return lambda statement: sql("archive.duckdb", statement)


@pytest.mark.usefixtures("change")
def test_luck_is_sorted_by_pr_and_not_by_seat(cli, query):
    (row,) = query(f"select {', '.join(COLUMNS)}, plies from match_luck")
    assert list(row.values()) == pytest.approx([1, 5, 10, -0.5, 0.25, False, True, 2])
    (study,) = cli("stats", "--json").json["studies"]
    assert study["depths"] == [{"plies": 2, "matches": 1}]
    assert study["quantities"]["high_pr_luck_without_openings"]["mean"] == 0
    assert study["quantities"]["low_pr_luck_without_openings"]["mean"] == -0.5


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("update stored_matches set match_length = 0", "money"),
        ("update stored_matches set ending = 'unfinished', winner = null", "unfinished"),
        ("update stored_games set score_0 = 1", "incomplete_log"),
        ("update stored_games set ending = 'unknown'", "incomplete_log"),
        (WARNED.format("unknown_roll"), "incomplete_log"),
        (WARNED.format("missing_games"), "incomplete_log"),
        (WARNED.format("illegal_play"), None),
        ("update stored_games set has_luck = false", "not_analysed"),
        ("update stored_games set plies = null", "not_analysed"),
        ("update turns set move_error = 0.01", "pr_tie"),
        (RESIGNED + "ends_in_contact = false, claimed_points = 7", "forfeit"),
        (RESIGNED + "ends_in_contact = false, claimed_points = 6, loser_chance = 0.9", None),
        (RESIGNED + "ends_in_contact = true, loser_chance = 0.2", None),
        (RESIGNED + "ends_in_contact = true, loser_chance = 0.21", "early_resignation"),
        (RESIGNED + "ends_in_contact = true, loser_chance = null", "early_resignation"),
    ],
)
@pytest.mark.slow
def test_a_match_that_did_not_end_naturally_is_counted_by_its_reason(cli, change, sql, reason):
    change(sql)
    (study,) = cli("stats", "--json").json["studies"]
    excluded = {each["reason"]: each["matches"] for each in study["excluded"]}
    assert (study["n"], excluded) == ((0, {reason: 1}) if reason else (1, {}))


def test_the_chance_at_which_resigning_is_natural_is_a_setting(cli, change, query, tmp_path):
    change(RESIGNED + "ends_in_contact = true, loser_chance = 0.3")
    assert query("select match_id from match_luck") == []
    (tmp_path / "pipeline.toml").write_text("study.resign_chance = 0.35")
    assert len(query("select match_id from match_luck")) == 1


@pytest.mark.usefixtures("change")
def test_results_tables_are_studied_apart_and_outside_any_period(cli, tmp_path):
    rows = ["3,4,6,1,-1,TRUE,TRUE"] * 2 + ["3,4,4,1,-1,TRUE,TRUE"]
    (tmp_path / "results.csv").write_text("\n".join([",".join(COLUMNS), *rows]))
    cli("ingest", "results.csv")

    def sizes(*options):
        return {s["source"]: s["n"] for s in cli("stats", "--json", *options).json["studies"]}

    assert sizes() == sizes("--until", "2025-01-01") == {"logged": 1, "results": 2}
    assert sizes("--since", "2025-01-02") == {"results": 2}
    printed = cli("stats").out
    assert "Left out: 1, both players had the same PR" in printed
    assert "nan" not in printed.lower().split()
