"""The page in real Chromium, at a phone's width."""

import pytest

from tests.support.browser import browser  # noqa: F401
from tests.support.reports import FAVOURED, loaded_report

pytestmark = pytest.mark.slow

ROWS = "#player-table tbody tr:visible"
UNFOLD = "document.querySelectorAll('details').forEach((details) => { details.open = true; })"


@pytest.fixture
def loaded(tmp_path_factory):
    return loaded_report(tmp_path_factory.getbasetemp())


@pytest.fixture
def visit(browser, loaded):  # noqa: F811
    """Open the page. Any console message, dialog or further request fails the test."""
    url = (loaded.settings.report.out / "index.html").as_uri()
    events, pages = [], []

    def open_page(**options):
        page = browser.new_page(viewport={"width": 375, "height": 700}, **options)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda found: events.append(found))
        page.on("request", lambda request: request.url == url or events.append(request.url))
        page.goto(url)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert events == []


def test_the_verdict_is_on_the_first_screen_and_nothing_scrolls_sideways(visit):
    page = visit()
    assert page.locator(".summary").bounding_box()["y"] < 300
    page.evaluate(UNFOLD)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    overflows = (
        "(all) => all.filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.innerText)"
    )
    assert page.locator(".scroll").evaluate_all(overflows) == []


def test_chart_text_is_legible_and_stays_within_its_card(visit):
    page = visit()
    page.evaluate(UNFOLD)
    texts = page.locator(".chart text").evaluate_all(
        """(all) => all.map((text) => {
            const box = text.getBoundingClientRect();
            const card = text.closest(".card").getBoundingClientRect();
            const scale = text.ownerSVGElement.getScreenCTM().a;
            const size = parseFloat(getComputedStyle(text).fontSize) * scale;
            return [text.textContent, size, box.left >= card.left && box.right <= card.right];
        })"""
    )
    assert len(texts) > 300
    assert [text for text, size, is_inside in texts if size < 10 or not is_inside] == []


def test_search_reaches_every_player_and_ignores_case_and_accents(visit, loaded):
    page = visit()
    assert page.locator(ROWS).count() == 20
    for wanted, name in (("ZOE", "Zoë"), ("<scr", FAVOURED), ("太郎", "山田太郎")):
        page.get_by_label("Find a player").fill(wanted)
        assert page.locator(f"{ROWS} th").all_inner_texts() == [name]
    page.get_by_label("Find a player").fill("")
    page.get_by_role("button", name="Show all").click()
    assert page.locator(ROWS).count() == len(loaded.results["players"])


def test_a_column_sorts_by_number_both_ways(visit, loaded):
    page = visit()
    counts = sorted(player["matches"] for player in loaded.results["players"])
    for expected in (counts, counts[::-1]):
        page.get_by_role("button", name="Matches").click()
        cells = page.locator(f"{ROWS} td:first-of-type").all_inner_texts()
        assert [int(cell.split()[0]) for cell in cells] == expected[:20]


def test_without_javascript_all_players_show_and_no_dead_control_does(visit, loaded):
    page = visit(java_script_enabled=False)
    assert page.locator(ROWS).count() == len(loaded.results["players"])
    assert page.locator("button:visible, input:visible").count() == 0


def test_what_is_folded_is_printed(visit, loaded):
    page = visit()
    setting = page.get_by_text("study.resign_chance")
    assert not setting.is_visible()
    page.emulate_media(media="print")
    assert setting.evaluate("(cell) => cell.checkVisibility()")
    assert page.locator(ROWS).count() == len(loaded.results["players"])
