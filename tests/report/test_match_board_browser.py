"""The board on a match's page, in real Chromium."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from parsers.rules.ids import read_id
from pipeline.lookup import look_up_match
from pipeline.render.board import draw_turn
from pipeline.report.single_page import keep_match_page
from tests.support import generator as g
from tests.support.browser import browser  # noqa: F401
from tests.support.dice_archive import give_luck, sql
from tests.support.gnubg_script import ask_gnubg
from tests.support.reports import archive

pytestmark = pytest.mark.slow

NAME = "</script><img src=x>{name}$&"
(MATCH,) = g.generate(1, 13, players=(NAME, "bob"), lengths=(5,))

EVERY_TURN = """() => {
    const found = {}, part = (selector) => document.querySelector(`#board ${selector}`);
    while (part("[name=next]").getAttribute("aria-disabled") === "false") {
        const side = (colour) => part(`.picture .${colour}`).outerHTML;
        found[part("h3").textContent] = [part("code").textContent, side("blue"), side("white")];
        dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", repeat: true }));
    }
    return found;
}"""
EXPORT = """
    import glob
    gnubg.command('load match "%s"' % given)
    gnubg.command('export match text m.txt')
    answer = [open(name, errors='replace').read() for name in sorted(glob.glob('m*.txt'))]
"""


def page_of(settings, file):
    return (
        settings.report.out / keep_match_page(settings, look_up_match(settings, str(file)))
    ).as_uri()


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Its file and its page. Only game 2 has luck, at turn 9, and an error, at turn 12."""
    folder = tmp_path_factory.mktemp("board")
    settings = archive(folder, [MATCH])
    give_luck(settings.db, "if(game = 2 and turn = 9, 0.9, 0)")
    errors = "update turns set move_error = if(game = 2 and turn = 12, 0.3, 0) where kind = 'roll'"
    sql(settings.db, f"{errors}; update stored_games set plies = 0")
    (file,) = folder.glob("exports/*")
    return file, page_of(settings.override("analysis", gnubg="/nonexistent/gnubg"), file)


@pytest.fixture
def page(browser):  # noqa: F811
    page, errors = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


def checkers(svg):
    """Where each checker of one colour is drawn, and the numbers on tall stacks."""
    places, x, y = set(), 0, 0
    for command, across, down, width in re.findall(r"([Mm])(-?\d+) ?(-?\d+)h(\d+)", svg):
        x, y = (0, 0) if command == "M" else (x, y)
        x, y = x + int(across), y + int(down)
        places.add((x, y))
        x += int(width)
    return places, sorted(re.findall(r">(\d+)</text>", svg))


def assert_every_turn_is_the_engines(page, address, file, gnubg):
    page.goto(address)
    shown = page.evaluate(EVERY_TURN)
    blue = page.locator(".player .seat-0").text_content()
    is_swapped = f"PW[{blue}]" not in Path(file).read_text()
    count = 0
    for game, text in enumerate(ask_gnubg(gnubg, EXPORT, str(file)), 1):
        ids = re.findall(r"Position ID: (\S+)\s+Match ID +: (\S+)", text)
        for turn, pair in enumerate(ids, 1):
            ours, *sides = shown[f"Game {game}, turn {turn}"]
            position = read_id(":".join(pair))
            position = replace(position, seat=position.seat ^ is_swapped)
            assert ours.startswith(pair[0])
            assert read_id(ours) == position
            still = re.findall(r'<g class="(?:blue|white)">.*?</g>', draw_turn(position))
            assert list(map(checkers, sides)) == list(map(checkers, still))
            count += 1
    assert count == sum("turn" in title for title in shown) > 50


def test_every_turn_is_the_engines(page, made, gnubg):
    file, address = made
    assert_every_turn_is_the_engines(page, address, file, gnubg)


def test_every_turn_of_the_real_hub_matches_is_the_engines(page, tmp_path, gnubg, real_matches):
    files = sorted(real_matches.glob("backgammon-hub/*.sgf"))
    settings = archive(tmp_path, files=files).override("analysis", gnubg="/nonexistent/gnubg")
    assert len(files) == 2
    for file in files:
        assert_every_turn_is_the_engines(page, page_of(settings, file), file, gnubg)


def test_keys_buttons_chart_list_and_back_move_the_board_and_the_address(page, made):
    def assert_at(game, turn):
        page.wait_for_function(
            "(title) => document.querySelector('.told h3').textContent === title",
            arg=f"Game {game}, turn {turn}",
        )
        assert page.evaluate("location.hash") == f"#game-{game}-turn-{turn}"

    page.goto(f"{made[1]}#game-1-turn-3")
    assert_at(1, 3)
    assert 0 < page.locator(".picture").bounding_box()["y"] < 200
    for key, turn in (("ArrowRight", 4), ("ArrowRight", 5), ("ArrowLeft", 4)):
        page.keyboard.press(key)
        assert_at(1, turn)
    for label, turn in (("Next big roll", 9), ("Next →", 10), ("Next error", 12), ("← Back", 11)):
        page.get_by_role("button", name=label).click()
        assert_at(2, turn)
    page.go_back()
    assert_at(2, 10)
    page.go_back()
    assert_at(1, 4)

    page.locator("#game-2 summary").click()
    page.locator('#rolls a[href="#game-2-turn-5"]').click()
    assert_at(2, 5)
    assert 0 < page.locator(".picture").bounding_box()["y"] < 200
    page.locator(".plot .mark").first.click()
    assert_at(2, 9)
    page.locator(".plot").click(position={"x": 3, "y": 50})
    assert_at(1, 1)
    page.evaluate("location.hash = '#game-2-turn-3'")
    assert_at(2, 3)


def test_a_name_stays_text_and_paper_has_the_still_boards(page, made):
    page.goto(made[1])
    told = []
    for _ in range(2):
        told.append(page.locator(".told p").text_content())
        page.keyboard.press("ArrowRight")
    assert sum(NAME in text for text in told) == 1
    assert page.locator("img").count() == 0
    page.emulate_media(media="print")
    assert not page.locator(".picture").is_visible()
    assert page.locator("#turning-points svg").first.is_visible()
    assert page.locator(".plot").is_visible()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("#rolls details[open]").count() == len(MATCH.games) > 1
