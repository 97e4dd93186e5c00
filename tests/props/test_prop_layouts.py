"""A prop in the terminal, in a post and on paper."""

import re
import shutil

import pytest

from parsers.rules.board import BAR, SIDE
from parsers.rules.ids import read_id
from parsers.rules.met import load_met
from pipeline.props.disputes import make_dispute
from pipeline.props.opinion import judge_cube
from pipeline.props.words.opinion import worded_opinion
from pipeline.render.text_board import text_board
from tests.support.positions import ARTICLE, random_positions

PLAYS = ("--dispute", "play", "--dice", "6-3", "--play", "13/4*", "--play", "16/7")
SIDES = ("--sides", "Ann", "Bob")


def rows(text, result):
    return [re.split(" {3,}", line) for line in text.splitlines() if line.startswith(result + " ")]


def test_the_text_board_shows_the_position():
    crowded = read_id("XGID=gG--A---------------g----F:2:-1:1:21:6:2:0:7:10")
    for position in [crowded, *random_positions(25, seed=3)]:
        lines, read = text_board(position).splitlines(), {}
        for edge, half, on_bar in ((lines[0], lines[1:6], "X"), (lines[12], lines[7:12], "O")):
            columns = {int(n[0]): n.end() for n in re.finditer(r"\d+", edge[:43])} | {on_bar: 22}
            for point, end in columns.items():
                cells = [line[end - 2 : end].strip("| ") for line in half]
                counts = [int(cell) for cell in cells if cell.isdigit()]
                if marks := [cell for cell in cells if cell.isalpha()]:
                    read[marks[0], point] = counts[0] if counts else len(marks)
        board = position.board
        expected = {("X", "X"): board[BAR], ("O", "O"): board[SIDE + BAR]}
        for point in range(1, BAR):
            expected |= {("X", point): board[point], ("O", BAR - point): board[SIDE + point]}
        assert read == {place: count for place, count in expected.items() if count}


def test_each_row_names_who_pays_whom(cli):
    take = cli("prop", ARTICLE, "--dispute", "take", *SIDES, "--stake", 5).out
    assert rows(take, "Wins 2")[0][2:] == ["Ann pays Bob 10", "Ann pays Bob 5"]
    assert rows(take, "Loses 2")[0][2:] == ["Bob pays Ann 10", "Bob pays Ann 15"]
    double = cli("prop", ARTICLE, "--dispute", "double", *SIDES).out
    assert [row[2:] for row in rows(double, "Wins 2")] == [["Bob pays Ann 2"], ["Ann pays Bob 2"]]


def test_no_column_or_table_repeats_another(cli):
    plain, named = (cli("prop", ARTICLE, *PLAYS, *sides).out for sides in ((), SIDES))
    assert [row[2:] for row in rows(plain, "Wins 2")] == [["White pays Blue 2"]]
    assert [row[2:] for row in rows(named, "Wins 2")] == [["Bob pays Ann 2", "Ann pays Bob 2"]]
    even = cli("prop", ARTICLE, "--dispute", "take", "--length", 5, "--score", "1-2").out
    assert "After fee" not in plain + named + even


@pytest.mark.parametrize(
    "command",
    [
        ("prop", ARTICLE, "--dispute", "take", "--length", 5, "--score", "2-1", "--stake", 10),
        ("prop", ARTICLE, "--dispute", "double", "--stake", 1.125),
        ("settle", "--rolls", 3.456, "--table", "--stake", 0.125),
        ("settle", "--rolls", 5, "--table", "--length", 5, "--score", "4-4", "--stake", 20),
    ],
)
def test_no_amount_reads_as_thousands(cli, command):
    told = cli(*command).out
    assert " pays " in told
    assert re.findall(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?!\d)", told) == []


def test_equities_show_their_margin():
    dispute = make_dispute("double", read_id(ARTICLE), load_met())
    verdict, figures = worded_opinion(
        judge_cube(dispute, 0.61238, 0.61249, engine="", plies=2), dispute
    ).summary
    assert "0.00011," in verdict
    assert re.findall(r"\+0[.\d]+\d", figures) == ["+0.61249", "+0.61238"]


@pytest.mark.parametrize(
    ("style", "block", "name"),
    [
        ("markdown", "```\n{}\n```", r"\[b\]\*Al\*"),
        ("bbcode", "[code]\n{}\n[/code]", "［b］*Al*"),
        ("plain", "\n{}\n", "[b]*Al*"),
    ],
)
def test_a_post_has_the_board_in_a_block_and_names_as_text(cli, style, block, name):
    options = ("--dispute", "beaver", "--sides", "[b]*Al*", "Bob", "--format", style)
    post = cli("prop", ARTICLE, *options).out
    assert block.format(text_board(read_id(ARTICLE))) in post
    assert f"Blue wins 4. {name} pays Bob 4." in post
    assert "the player pays the opponent 0.72" in cli("settle", "--rolls", 5, "--format", style).out


@pytest.mark.slow
def test_a_sheet_is_one_page_with_the_board_the_terms_and_a_score_card(cli, tmp_path):
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    sides = ("--sides", "<i>Annabel Leigh", "Robert the Second")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        for options in (PLAYS, ("--dispute", "double", "--length", 25), ("--dispute", "too-good")):
            assert cli("prop", ARTICLE, *options, *sides, "--page", "sheet.html").code == 0
            page.set_content((tmp_path / "sheet.html").read_text())
            assert "<i>Annabel Leigh pays" in page.inner_text("body")
            assert (page.locator("svg").count(), page.locator(".card tbody tr").count()) == (1, 20)
            for paper in ("A4", "Letter"):
                assert b"/Count 1\n" in page.pdf(format=paper), (options, paper)
