"""From the front page to one's own name and one's last match, in real Chromium on a phone."""

import pytest

from pipeline.content import gather
from pipeline.content.addresses import player_address
from tests.support.browser import browser  # noqa: F401
from tests.support.pages import JAPANESE, copy_club, dead_links, pages, reuse_charts
from tests.support.reports import FAVOURED, loaded_report

pytestmark = pytest.mark.slow

UNFOLD = "document.querySelectorAll('details').forEach((details) => { details.open = true; })"


@pytest.fixture
def visit(browser):  # noqa: F811
    """Open a file or an address in a browser of its own. It may request nothing but pages."""
    requests, contexts = [], []

    def open_page(place, **options):
        contexts.append(browser.new_context(viewport={"width": 320, "height": 640}, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request))
        page.goto(place if isinstance(place, str) else place.absolute().as_uri())
        return page

    yield open_page
    assert {request.resource_type for request in requests} == {"document"}
    for context in contexts:
        context.close()


@pytest.fixture
def out(cli, tmp_path_factory, monkeypatch, no_engine):
    reuse_charts(monkeypatch)
    return copy_club(tmp_path_factory)


def follow(page, address):
    page.locator(f'a[href="{address}"]').first.dispatch_event("click")
    page.wait_for_url(f"**/{address}")


def test_a_player_reaches_their_last_match_and_shares_a_turn_of_it(cli, out, visit):
    """From the report on an earlier day, which must not narrow the pages."""
    assert cli("report", "--period", "2026-03-02").code == 0
    page = visit(out / "index.html")
    follow(page, player_address("Ann"))
    assert page.locator("#answer").inner_text().startswith("Your dice have been normal, as far as")
    assert page.locator("#matches tbody th").all_inner_texts() == ["3 Mar 2026", "2 Mar 2026"]
    page.get_by_text("See your latest match").click()
    assert sorted(page.locator("h1 a").all_inner_texts()) == ["Ann", "ann"]
    page.locator("#turning-points .note a").last.click()
    friend = visit(page.url, java_script_enabled=False)
    assert friend.locator("tr:target").is_visible()
    assert friend.locator("tr:target").inner_text() == page.locator("tr:target").inner_text()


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


def test_with_a_problem_no_page_says_that_the_dice_were_normal(tmp_path_factory, visit):
    out = loaded_report(tmp_path_factory.getbasetemp()).settings.report.out
    page = visit(out / "index.html")
    follow(page, player_address(FAVOURED))
    assert page.locator("#answer").inner_text().startswith("We found a problem")
    assert "by chance" in page.locator(".unusual").first.inner_text()
    assert not any("been normal" in path.read_text() for path in out.glob("players/*"))


@pytest.mark.parametrize(
    ("verdict", "words"),
    [("review", "the site's dice needs review"), ("consistent", "consistent with fair dice")],
)
def test_the_other_verdicts(cli, out, visit, monkeypatch, verdict, words):
    """An archive that earns them is large, so the audit's verdict is replaced."""
    audit_up_to = gather.audit_up_to
    monkeypatch.setattr(
        gather,
        "audit_up_to",
        lambda *given: audit_up_to(*given).model_copy(update={"verdict": verdict}),
    )
    assert cli("report").code == 0
    page = visit(out / "index.html")
    follow(page, player_address("ann"))
    assert words in page.locator(f"#answer.{verdict}").inner_text()
    page.get_by_text("See your latest match").click()
    assert page.locator("#course svg").is_visible()


def test_an_anonymous_front_page_leads_to_nobody(cli, out, visit):
    assert cli("report", "--anonymise").code == 0
    assert (pages(out), dead_links(out)) == ({}, [])
    page = visit(out / "index.html")
    assert page.locator('a[href^="players/"], a[href^="matches/"]').count() == 0
    assert page.get_by_text("Player 1", exact=True).count()
