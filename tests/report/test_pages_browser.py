"""From the front page to one's own name and one's last match, in real Chromium on a phone."""

import pytest

from pipeline.addresses import player_address
from tests.support.browser import browser  # noqa: F401
from tests.support.pages import JAPANESE, copy_club

pytestmark = pytest.mark.slow

UNFOLD = "document.querySelectorAll('details').forEach((details) => { details.open = true; })"


@pytest.fixture
def visit(browser):  # noqa: F811
    """Open a file or an address in a browser of its own. It may request only our own files."""
    requests, contexts = [], []

    def open_page(place, **options):
        contexts.append(browser.new_context(viewport={"width": 320, "height": 640}, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request))
        page.goto(place if isinstance(place, str) else place.absolute().as_uri())
        return page

    yield open_page
    loaded = {each.url.partition("?")[0] for each in requests if each.resource_type != "document"}
    assert {address.rpartition("/reports/")[2] for address in loaded} <= {"match.css", "match.js"}
    for context in contexts:
        context.close()


@pytest.fixture
def out(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_club(tmp_path_factory)


def follow(page, address):
    page.locator(f'a[href="{address}"]').first.dispatch_event("click")
    page.wait_for_url(f"**/{address}")


def test_a_player_reaches_their_last_match_and_shares_a_turn_of_it(out, visit):
    page = visit(out / "index.html")
    follow(page, player_address("Ann"))
    assert page.locator("#answer").inner_text().startswith("You won 1 of 2 matches.")
    assert page.locator("#matches tbody th").all_inner_texts() == ["3 Mar 2026", "2 Mar 2026"]
    page.get_by_text("See your latest match").click()
    assert sorted(page.locator("h1 a").all_inner_texts()) == ["Ann", "ann"]
    page.locator("#turning-points p a").last.click()
    friend = visit(page.url, java_script_enabled=False)
    marked = page.locator("td[aria-current]").text_content()
    assert friend.locator("td:target").is_visible()
    assert friend.locator("td:target").text_content() == marked


def test_nothing_scrolls_sideways_at_twice_the_text_size(out, visit):
    page = visit(out / player_address(JAPANESE), color_scheme="dark")
    for _ in ("player", "match"):
        page.evaluate(UNFOLD)
        page.add_style_tag(content="html { font-size: 200% }")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 25, 31)"
        if page.get_by_text("See your latest match").count():
            page.get_by_text("See your latest match").click()
    assert "/matches/" in page.url
