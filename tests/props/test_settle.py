"""The worked numbers of "Fair Settlement in Backgammon Play", and what goes beyond it."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from pipeline.props.settlement import settle, situation

ROUNDED = [15, 14, 13, 12, 12, 11, 10, 9, 8, 7, 6, 5, 4, 4, 3, 2, 1]
SNOWIE = ("--length", 5, "--met", "snowie")


@pytest.mark.parametrize(
    ("odds", "cube", "exact", "thumb"),
    [
        ("--rolls=5", 64, 46.22, 48),
        ("--rolls=1", 16, 15.11, 15),
        ("--rolls=7", 16, 9.78, 10),
        ("--rolls=13", 16, 4.44, 4),
        ("--chance=25%", 16, 8, 8),
        ("--chance=12.5%", 16, 12, 11.5),
        ("--chance=37.5", 16, 4, 4.5),
        ("--rolls=5", 8, 5.78, 6),
        ("--rolls=12", 32, 10.67, 10),
        ("--chance=40%", 64, 12.80, 14.4),
        ("--rolls=14.5", 64, 12.44, 14),
    ],
)
def test_the_articles_examples(cli, odds, cube, exact, thumb):
    result = cli("settle", odds, "--cube", cube, "--json").json
    assert (result["payer"], result["amount"]) == ("player", approx(exact, abs=0.005))
    assert result["rule_of_thumb"]["amount"] == approx(thumb)
    assert result["rule_of_thumb"]["error"] == approx(thumb - exact, abs=0.005)


def test_the_articles_table(cli):
    table = cli("settle", "--table", "--json").json["table"]
    assert [row["rolls"] for row in table] == list(range(1, 36))
    assert [round(row["amount"]) for row in table[:17]] == ROUNDED
    assert [row["rule_of_thumb"]["amount"] for row in table[:17]] == ROUNDED
    errors = [row["rule_of_thumb"]["relative_error"] for row in table[:17]]
    assert max(errors[:12]) == approx(0.0667, abs=1e-4)
    assert errors[12:] == approx([0.1111] * 5, abs=1e-4)
    for rolls, row in enumerate(table, 1):
        paid = [-case["equity"] for case in row["cases"]]
        assert paid == approx([16 - 8 * rolls / 9, 32 - 4 * rolls / 3])
    assert table[17]["cases"][0]["payer"] is table[23]["cases"][1]["payer"] is None


def test_the_text_says_who_pays_and_what_is_assumed(cli):
    out = cli("settle", "--rolls", 20, "--cube", 16).out
    assert "No gammons: the opponent pays the player 1.78" in out
    assert "Every loss a gammon: the player pays the opponent 5.33" in out
    assert "(18 − 16) × 16/16 = 2.00. Its error is +0.22" in out
    rows = [line.split() for line in cli("settle", "--table").out.splitlines()]
    assert ["7", "19.4%", "9.78", "10", "2.2%", "22.67"] in rows
    assert ["29", "80.6%", "-9.78", "-10", "2.2%", "-6.67"] in rows


def test_a_gammon_rate_lies_between_the_two_formulas(cli):
    result = cli("settle", "--rolls", 9, "--cube", 4, "--gammon-rate", 0.25, "--json").json
    assert [case["amount"] for case in result["cases"]] == approx([2, 2.75, 5])
    assert result["amount"] == approx(2.75)


@pytest.mark.parametrize(
    ("rolls", "gammon_rate", "equity", "action"),
    [
        (23, 0, 20 / 9, "double, take"),
        (13, 0, -20 / 9, "double, take"),
        (27, 0, 4, "double, take"),
        (30, 0, 4, "double, pass"),
        (18, 0, 0, "no double"),
        (6, 1, -6, "no double"),
    ],
)
def test_the_favourites_double_on_a_last_roll(rolls, gammon_rate, equity, action):
    result = settle(rolls, situation(4), gammon_rate=gammon_rate, can_double=True)
    (case,) = (case for case in result.cases if case.gammon_rate == gammon_rate)
    assert (result.equity, case.cube_action, result.rule_of_thumb) == (approx(equity), action, None)


@pytest.mark.parametrize(
    ("options", "mwc"),
    [
        ("--rolls 9 --score 2-1", 0.25 * 0.664 + 0.75 * 0.5),
        ("--rolls 9 --score 2-1 --cube 2", 0.25 * 0.819 + 0.75 * 0.406),
        ("--rolls 9 --score 2-1 --cube 2 --gammon-rate 1", 0.25 * 0.819),
        ("--rolls 9 --score 1-4 --crawford", 0.25 * 0.315),
        ("--rolls 22 --score 2-1 --can-double", (22 * 0.819 + 14 * 0.406) / 36),
        ("--rolls 24 --score 2-1 --can-double", 0.664),
        ("--rolls 24 --score 3-3 --cube 2 --can-double", 2 / 3),
    ],
)
def test_at_a_score_it_is_match_equity(cli, options, mwc):
    result = cli("settle", *SNOWIE, *options.split(), "--stake", 10, "--json").json
    assert (result["mwc"], result["equity"]) == approx((mwc, 10 * (2 * mwc - 1)))
    assert (result["met"], result["rule_of_thumb"]) == ("snowie", None)


@given(st.floats(0, 36), st.integers(0, 5), st.integers(0, 5), st.sampled_from([1, 2, 4]))
def test_swapping_the_players_negates_the_settlement(rolls, own, other, cube):
    for length, scores in ((None, (None, None)), (7, (f"{own}-{other}", f"{other}-{own}"))):
        mine = settle(rolls, situation(cube, length, scores[0]))
        theirs = settle(36 - rolls, situation(cube, length, scores[1]))
        assert mine.equity == approx(-theirs.equity, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ("--cube 2", 2, "--rolls, --chance or --table"),
        ("--rolls 5 --chance 10%", 2, "not both"),
        ("--rolls 37", 2, "--rolls"),
        ("--chance 101%", 2, "0% to 100%"),
        ("--chance 0.4", 2, "write 40% or 0.4%"),
        ("--rolls 5 --gammon-rate 25", 2, "--gammon-rate"),
        ("--rolls 5 --cube 3", 1, "power of two"),
        ("--rolls 5 --stake 0", 1, "stake"),
        ("--rolls 5 --score 2-1", 1, "needs a match length"),
        ("--rolls 5 --length 5 --score 5-1", 1, "the match is over"),
        ("--rolls 5 --length 5 --score 4-1 --crawford --cube 2", 1, "Crawford"),
        ("--rolls 5 --length 5 --score 4-1 --crawford --can-double", 1, "Crawford"),
        ("--rolls 5 --length 17 --met snowie", 1, "beyond the table"),
    ],
)
def test_bad_input_says_which(cli, options, code, cause):
    outcome = cli("settle", *options.split())
    assert (outcome.code, outcome.out) == (code, "")
    assert cause in outcome.err


def test_it_starts_without_the_heavy_libraries(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "pipeline", "settle", "--rolls", "5"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pipeline.props.settlement" in imported
    assert not imported & {"pandas", "numpy", "scipy", "duckdb", "matplotlib"}


def test_a_large_stake_is_written_out(cli):
    said = cli("settle", "--rolls", 5, "--cube", 64, "--stake", 1250000).out
    assert "the stake is 1250000." in said
    assert "(17 − 5) × 80000000/16" in said


def test_counted_rolls_take_the_sides_names(cli):
    options = "settle", "--rolls", 5, "--cube", 64, "--sides", "ann", "McBob"
    told = cli(*options, "--table").out
    assert "ann pays McBob 46.22" in told
    assert "player" not in told
    assert "opponent" not in told
    assert cli(*options, "--json").json["names"] == ["ann", "McBob"]
