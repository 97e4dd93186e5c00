"""The terms and tables of props. MWCs are Snowie's, as in "How to run a match proposition"."""

import random
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from parsers.rules.board import START, make_board
from parsers.rules.ids import gnubg_id
from parsers.rules.met import built_in_tables, load_met
from parsers.rules.position import Position, turn_round
from pipeline.props.payouts import payouts
from pipeline.props.plays import read_play
from pipeline.props.position import PropError
from tests.support.positions import ARTICLE, random_position

EXAMPLE = "--length 5 --score 2-1 --met snowie"
PLAYS = "--dispute play --dice 63 --play 13/4* --play 16/7"


@pytest.fixture
def prop(cli):
    return lambda options, ids=ARTICLE: cli("prop", ids, *shlex.split(options), "--json").json


def column(result, key, table=0):
    return [row[key] for row in result["tables"][table]["rows"]]


def test_the_articles_table(prop):
    result = prop(f"{EXAMPLE} --dispute too-good")
    assert (result["fee"], result["met"], result["engine"]) == (approx(0.328), "snowie", None)
    assert column(result, "points") == [3, 2, 1, -1, -2, -3, -4]
    assert column(result, "away") == [None, [1, 4], [2, 4], [3, 3], [3, 2], [3, 1], None]
    assert column(result, "mwc") == approx([1, 0.819, 0.664, 0.5, 0.406, 0.252, 0])
    assert column(result, "payment") == approx([1, 0.638, 0.328, 0, -0.188, -0.496, -1])
    assert column(result, "after_fee") == approx([0.672, 0.31, 0, -0.328, -0.516, -0.824, -1.328])


def test_the_text_stands_without_an_engine_or_a_database(cli, tmp_path):
    outcome = cli("prop", ARTICLE, *EXAMPLE.split(), "--dispute", "too-good", "--stake", 10)
    assert outcome.code == 0
    assert "play on pays the side that would cash a fee of 3.28" in outcome.out
    (row,) = (line for line in outcome.out.splitlines() if line.startswith("Loses 3"))
    assert " ".join(row.split()[3:]) == "25.20% Blue pays White 4.96 Blue pays White 8.24"
    assert "GNU Backgammon was not found" in outcome.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "fee", "starts", "blue"),
    [
        ("--dispute take", 1, [(2, "opponent")], "pass plays Blue"),
        ("--dispute take --cube 4 --stake 5", 20, [(8, "opponent")], "pass plays Blue"),
        ("--dispute too-good", 1, [(1, "centre")], "play on plays Blue"),
        ("--dispute too-good --own-cube", 1, [(1, "roller")], "play on plays Blue"),
        ("--dispute too-good --jacoby --cube 2", 2, [(2, "roller")], "play on plays Blue"),
        ("--dispute beaver --cube 2", 0, [(8, "opponent")], "not beaver plays Blue"),
        ("--dispute double", 0, [(2, "opponent"), (1, "centre")], "in pairs"),
        (f"{PLAYS} --cube 2 --owner opponent", 0, [(2, "opponent")] * 2, "in pairs"),
        (f"--dispute take {EXAMPLE} --cube 2", 0.638, [(4, "opponent")], "pass plays Blue"),
    ],
)
def test_the_terms_of_each_dispute(prop, options, fee, starts, blue):
    result = prop(options)
    assert result["fee"] == approx(fee)
    assert [(table["cube"], table["owner"]) for table in result["tables"]] == starts
    assert blue in result["terms"][0]


def test_a_negative_fee_is_paid_the_other_way(prop):
    result = prop("--length 5 --score 1-3 --met snowie --dispute take")
    assert result["fee"] == approx(-0.188)
    assert "would take pays the side that would pass a fee of 0.188" in result["terms"][-1]
    assert column(result, "after_fee") == approx([1.188, 0.188, -0.812])


@pytest.mark.parametrize(
    ("options", "wins", "losses"),
    [
        ("", [1, 2, 3, 4, 6, 8, 12], None),
        ("--jacoby", [1, 2, 4, 6, 8, 12], None),
        ("--jacoby --cube 2", [2, 4, 6, 8, 12, 16, 24], None),
        ("--length 1", [1], [1]),
        ("--length 9 --score 0-8 --crawford", [1, 2, 3], [1]),
        ("--length 9 --score 0-8", [1, 2, 3, 4, 6], [1]),
        ("--length 9 --score 0-7 --cube 2 --owner opponent", [2, 4, 6], [2]),
        ("--length 9 --score 0-7 --cube 2 --owner roller", [2, 4, 6, 8, 12], [2]),
        ("--length 11", [1, 2, 3, 4, 6, 8, 12], None),
    ],
)
def test_only_results_that_the_cube_and_score_allow(prop, options, wins, losses):
    points = column(prop(f"{PLAYS} {options}"), "points")
    assert points == wins[::-1] + [-lost for lost in losses or wins]


def test_crawford_and_post_crawford_scores_use_their_parts_of_the_table(prop):
    before = prop("--length 5 --score 2-2 --met snowie --dispute take")
    assert column(before, "mwc")[1:3] == approx([0.748, 0.252])
    assert column(before, "leads_to")[2] == "2-4 (3-away, 1-away, Crawford)"
    during = prop(f"--length 5 --score 1-4 --crawford --met snowie {PLAYS}")
    assert (column(during, "mwc")[0], column(during, "mwc")[2]) == approx((0.5, 0.315))
    after = prop("--length 5 --score 1-4 --met snowie --dispute take")
    assert after["post_crawford"]
    assert after["fee"] == approx(2 * 0.315 - 1)


@given(st.integers(), st.sampled_from(built_in_tables()), st.floats(-1, 1), st.floats(0.01, 100))
def test_swapping_the_sides_negates_every_payment(seed, table, fee, stake):
    position, met = random_position(random.Random(seed), START), load_met(table)
    ours = payouts(position, met, fee=fee, stake=stake)
    theirs = payouts(turn_round(position), met, fee=-fee, stake=stake)
    for mine, other in zip(ours, reversed(theirs), strict=True):
        assert mine.points == -other.points
        assert (mine.payment, mine.after_fee) == approx(
            (-other.payment, -other.after_fee), abs=1e-9
        )


def test_flags_override_the_id(prop):
    crawford = gnubg_id(Position(START, 5, (4, 1), crawford=True))
    assert prop("--dispute take --score 2-1", crawford)["crawford"] is False
    assert prop("--dispute take --score 1-4 --no-crawford", crawford)["post_crawford"]
    assert prop("--dispute beaver --length 0", crawford)["score"] == [0, 0]
    owned = gnubg_id(Position(START, 0, (40, 3), 4, "opponent", jacoby=True))
    result = prop("--dispute double --cube 1 --length 3", owned)
    assert (result["owner"], result["jacoby"], result["score"]) == ("centre", False, [0, 0])


def test_an_xgid_may_start_with_dashes(prop):
    for board in ("-b-BaBCB----bD-AAcbe------", "--bBaBCB----bD-AAcbe------"):
        result = prop("--dispute take", f"{board}:0:0:1:00:2:1:0:5:10")
        assert result["xgid"].startswith(f"XGID={board}")


def test_the_table_comes_from_a_file_or_the_settings(prop, tmp_path):
    (tmp_path / "club.xml").write_bytes(load_met("snowie").xml)
    result = prop(f"--length 5 --score 2-1 --dispute take --met {tmp_path}/club.xml")
    assert (result["met"], result["fee"]) == ("club", approx(0.328))
    assert prop("--length 5 --score 2-1 --dispute take")["fee"] == approx(0.3374)
    (tmp_path / "pipeline.toml").write_text('analysis.met = "snowie"')
    assert prop("--length 5 --score 2-1 --dispute take")["fee"] == approx(0.328)


@pytest.mark.parametrize(
    ("text", "dice", "mover", "opponent"),
    [
        ("Bar/22, 13/7*", (6, 3), {22: 1, 13: 1, 7: 1}, {25: 1, 6: 2}),
        ("bar/22/16", (6, 3), {16: 1, 13: 2}, {18: 1, 6: 2}),
        ("25/16", (6, 3), {16: 1, 13: 2}, {18: 1, 6: 2}),
        ("bar/22 13/7*/4", (3, 3), {22: 1, 13: 1, 4: 1}, {25: 1, 6: 2}),
        ("bar/23 13/11 (2) 23/21", (2, 2), {21: 1, 11: 2}, {18: 1, 6: 2}),
    ],
)
def test_plays_as_people_write_them(text, dice, mover, opponent):
    board = make_board({25: 1, 13: 2}, {18: 1, 6: 2})
    assert read_play(text, board, dice) == make_board(mover, opponent)


def test_a_play_cannot_hit_on_a_point_that_the_dice_miss():
    with pytest.raises(PropError, match="illegal play"):
        read_play("13/9*/4", make_board({13: 2}, {16: 1}), (6, 3))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--dispute double --length 5 --score 1-4 --crawford", "in the Crawford game"),
        ("--dispute take --length 1", "1-point match"),
        ("--dispute take --length 5 --score 4-2", "cube is dead"),
        ("--dispute too-good --length 5 --score 3-0 --cube 2", "cube is dead"),
        ("--dispute double --cube 2 --owner opponent", "opponent owns the cube"),
        ("--dispute beaver --length 5", "beavers are for money"),
        ("--dispute too-good --jacoby --own-cube", "Jacoby"),
        ("--dispute take --own-cube", "too-good dispute only"),
        ("--dispute take --play 13/4", "takes no plays"),
        ("--dispute take --length 5 --score 5-0", "impossible score"),
        ("--dispute take --length 5 --score 2-1 --crawford", "no Crawford game"),
        ("--dispute take --length 5 --score two", "not a score"),
        ("--dispute take --length 5 --jacoby", "Jacoby rule is for money"),
        ("--dispute take --length 5 --cube 2 --owner centre", "has an owner"),
        ("--dispute take --length 17 --met snowie", "beyond the table"),
        ("--dispute take --length 27", "ends at 25-away"),
        ("--dispute take --cube 6", "power of two"),
        ("--dispute take --owner me", "cannot own"),
        ("--dispute take --sides Ann ' Ann'", "two different names"),
        ("--dispute take --rollout 5", "takes 36 to 46,656 games"),
        ("--dispute take --seed 5", "none was asked for"),
        ("--dispute take --stake -1", "stake"),
        ("--dispute take --stake inf", "stake"),
        ("--dispute take --met nonesuch", "built-in table"),
        ("--dispute take --game 1", "both a game and a turn"),
        ("--dispute play --play 13/4 --play 16/7", "needs the dice"),
        ("--dispute play --dice 73", "not a roll"),
        ("--dispute play --dice 63 --play 13/4", "two plays, not 1"),
        ("--dispute play --dice 63 --play 13/4 --play 13/7/4*", "the same play"),
        ("--dispute play --dice 63 --play 13/4 --play 13/7", '"13/7" is not a legal play of 6-3'),
        ("--dispute play --dice 63 --play 13/4 --play '7/1 13/10'", "illegal play"),
        ("--dispute play --dice 63 --play 13/4 --play 16/7*", "no blot to hit on 7"),
        ("--dispute play --dice 63 --play 13/4 --play 7/16", "illegal play"),
        ("--dispute play --dice 63 --play 13/4 --play run", "not a play"),
    ],
)
def test_what_cannot_be_says_which(cli, options, cause):
    outcome = cli("prop", ARTICLE, *shlex.split(options))
    assert (outcome.code, outcome.out) == (1, "")
    assert cause in outcome.err


CLOSED = {25: 1} | dict.fromkeys(range(1, 7), 2)


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (make_board({}, {6: 2}), "the game is over"),
        (make_board(CLOSED, CLOSED), "both sides are on the bar"),
        (make_board({1: 2}, {6: 2}), "leaves no choice"),
    ],
)
def test_boards_that_allow_no_dispute(cli, board, cause):
    outcome = cli("prop", gnubg_id(Position(board)), *PLAYS.split())
    assert outcome.code == 1
    assert cause in outcome.err


def test_a_play_is_written_as_in_a_file():
    assert read_play("b/22 6/5", make_board({25: 1, 6: 1}, {1: 1}), (3, 1))[22] == 1
    assert read_play("6/o 3/o", make_board({6: 1, 3: 2}, {1: 1}), (6, 3))[0] == 14
