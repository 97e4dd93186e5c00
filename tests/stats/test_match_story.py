"""A match's story, on small logs whose values are set by hand, and on real files."""

import re
from pathlib import Path

import duckdb
import pytest

from parsers.rules.ids import read_id, turn_ids
from pipeline.engine.equities import hinted_board
from pipeline.settings import Settings
from pipeline.store.connection import reading
from pipeline.store.matches import load_match
from pipeline.store.tables import fill_standings
from tests.support import oracle
from tests.support.dice_archive import sql
from tests.support.golden import page_text

DB = "archive.duckdb"
PLAYS = ";W[31hefe];B[31qtst];W[42hdfd];B[42qusu];W[65xrrm];B[65aggl];W[21mkxw];B[43lplo]"
ANALYSED = """update turns set luck = 0, move_error = 0 where kind = 'roll';
              update stored_games set plies = 0, has_luck = true, has_luck_range = true;"""


def log(length, result, plays=PLAYS, score=(0, 0), game=0):
    info = f"MI[length:{length}][game:{game}][ws:{score[0]}][bs:{score[1]}]"
    return f"(;FF[4]GM[6]{info}PW[ann]PB[bob]RU[Crawford]RE[{result}]{plays})\n"


def stored(cli, text, *changes):
    """The id of that log, with no luck and no errors but for the changes, each by turn."""
    Path("match.sgf").write_text(text)
    assert cli("ingest", "match.sgf").code == 0
    updates = (f"update turns set {values} where turn = {turn};" for turn, values in changes)
    sql(DB, ANALYSED + "".join(updates))
    return sql(DB, "select match_id from matches")[0][0]


def test_a_double_missed_turn_after_turn_counts_for_what_it_lost(cli):
    """Money play at a cube of 1, so that an EMG is a point. Ann can cash at turns 3, 5 and 7."""
    missed = "no_double = 0.8, double_take = 1.3, cube_error = 0.2"
    match_id = stored(
        cli,
        log(0, "B+1R"),
        (3, missed),
        (5, f"{missed}, luck = -0.1"),
        (6, "luck = 0.05"),
        (7, "no_double = 0.6, double_take = 0.7, cube_error = 0.1"),
    )
    # Nothing is lost by turn 5. By turn 7 the value is down 0.3, of which 0.15 is dice. Turn 7 has
    # no turn after it to go by.
    review = cli("match", match_id, "--json").json
    assert review["story"]["own_cube"] == pytest.approx(0 + 0.15 + 0.1)
    assert review["story"]["dice"] == pytest.approx(-0.15)
    assert review["story"]["rest"] == pytest.approx(-1 + 0.25 + 0.15)
    (point,) = (each for each in review["turning_points"] if each["kind"] == "no double")
    assert (point["turn"], point["times"]) == (5, 3)
    assert sql(DB, "select error_emg from match_players where player = 'ann'") == [(0.5,)]


def test_each_wrong_double_has_its_own_cost_and_none_past_what_the_game_paid(cli):
    """Ann doubles to 2 at turn 3 and to 8 at turn 9, and Bob to 4 between, at an EMG of 1 and 4."""
    plays = PLAYS.split(";")[1:]
    turns = [*plays[:2], "W[double];B[take]", plays[2], "B[double];W[take]", plays[3]]
    turns += ["W[double];B[take]", plays[4]]
    wrong = "no_double = 0.5, double_take = 0.2, cube_error = 0.3"
    text = log(0, "B+8R", ";" + ";".join(turns))
    match_id = stored(cli, text, (3, wrong), (9, wrong))

    def costs():
        review = cli("match", match_id, "--json").json
        (point,) = (each for each in review["turning_points"] if each["kind"] == "double")
        return point["turn"], point["worth"], review["story"]["own_cube"]

    assert costs() == pytest.approx((9, -1.2, 1.5))
    sql(DB, "update stored_games set points = 4")
    assert costs() == pytest.approx((3, -0.3, 0.3))


def test_the_story_begins_at_the_logs_score_and_a_resignation_is_not_its_rest(cli):
    """In the default table 4-away against 2-away is 33.130%, 3-away 40.053%, and 4-away against
    1-away 18.564%. Ann resigns the match with a 60% chance in the game."""
    text = log(5, "B+2R", score=(1, 3))
    match_id = stored(cli, text, (8, "win_chance = 0.4"))
    with duckdb.connect(DB) as connection:
        connection.execute("update stored_games set loser_chance = 0.6, standing_before = null")
        fill_standings(connection)
    sql(DB, "update turns set luck = luck")
    story = cli("match", match_id, "--json").json["story"]
    given_up = 0.6 * 0.40053 + 0.4 * 0.18564
    assert (story["start"], story["own_resignations"], story["rest"]) == pytest.approx(
        (0.3313, given_up, given_up - 0.3313), abs=1e-5
    )
    assert not story["has_gaps"]


def test_the_replys_figures_add_up(cli):
    """-36.4, -34.4 and a rest of +20.8 would not, if each were rounded."""
    match_id = stored(cli, log(1, "B+1R"), (3, "luck = -0.728, move_error = 0.688"))
    reply = cli("match", match_id, "--format", "plain").out.replace("−", "-")
    assert re.findall(r" ([-+]?\d+)%", reply.split("\n\n")[1]) == ["50", "0", "-36", "-34", "+20"]


def test_each_kind_of_ending_is_named(cli, golden):
    texts = {}
    for title, text, *changes in (
        ("both causes", log(1, "B+1R"), (3, "luck = -0.72, move_error = 0.68")),
        ("even errors", log(1, "B+1R"), (3, "luck = -0.9, move_error = 0.002")),
        ("a forfeit", log(3, "B+3R", plays="")),
        ("a late forfeit", log(3, "W+1R") + log(3, "B+3R", "", (1, 0), 1)),
        ("a missing game", log(5, "W+1R") + log(5, "B+2R", PLAYS[:20], (1, 3), 2)),
        (
            "a wrong pass",
            log(3, "B+1", f"{PLAYS[:30]};B[double];W[drop]", (1, 2)),
            (5, "no_double = 0.1, double_take = 0.1, cube_error = 0.9"),
        ),
    ):
        match_id = stored(cli, text, *changes)
        texts[title] = cli("match", match_id, "--format", "plain").out.split("\n\n")[1]
        Path(DB).unlink()
    golden("match/endings", texts)


def test_real_matches_are_lost_as_their_logs_show(cli, query, gnubg, real_matches):
    hub = max(real_matches.glob("backgammon-hub/*.sgf"))
    cli("ingest", hub, real_matches / "galaxy/07.txt")
    cli("analyse", "--jobs", 1)
    resigned = cli("match", real_matches / "galaxy/07.txt", "--json").json
    assert 0.4 < resigned["story"]["own_resignations"] < 0.6
    assert resigned["turning_points"][-1]["ends_match"]

    review = cli("match", hub, "--page", "--json").json
    story = review["story"]
    assert abs(story["rest"]) < 0.15
    assert story["dice"] > 0
    assert not story["has_gaps"]
    page = page_text(Path("reports", review["page"]))
    plays = re.findall(r"Backgammon plays (.*?) \(0-ply\)\. Game (\d+), turn (\d+)", page)
    assert plays
    with reading(Settings()) as connection:
        match = load_match(connection, review["match_id"])
    for play, game, turn in plays:
        position = turn_ids(match, int(game), int(turn))
        depth = "set evaluation chequerplay evaluation plies 0"
        hint = oracle.drive(gnubg, Path.cwd(), [depth, f"set gnubgid {position}", "y", "hint 1"])
        best = re.search(r"1\. Cubeful 0-ply +(\S.*?) +Eq", hint)[1]
        ours, theirs = (hinted_board(read_id(position), each) for each in (play, best))
        assert ours
        assert ours == theirs
