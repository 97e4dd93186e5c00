"""The front page in real Chromium, at a phone's width."""

import re
from datetime import date

import pytest

from pipeline.addresses import player_address
from pipeline.report import front_page, gather, write_report
from pipeline.settings import Acknowledgement, Settings
from tests.support.browser import browser  # noqa: F401
from tests.support.generator import generate, reused_seed
from tests.support.pages import JAPANESE, copy_club, dead_links
from tests.support.reports import FAVOURED, archive, loaded_report

pytestmark = pytest.mark.slow

ROWS = "#player-table tbody tr:visible"
FOUND = "#player-found a"
UNFOLD = "document.querySelectorAll('details').forEach((details) => { details.open = true; })"
HIDE_TABLES_AND_CHARTS = "table, svg { display: none }"
METHODS_WORDS = r"(?i)e-value|hidden roll|no call|\bpipeline (?:run|analyse)|\b(?:audit|site)\.\w"
SPILLS = """(all) => all
    .filter((each) => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.innerText.slice(0, 60))"""


@pytest.fixture
def loaded(tmp_path_factory):
    return loaded_report(tmp_path_factory.getbasetemp())


@pytest.fixture
def index(loaded):
    return loaded.settings.report.out / "index.html"


@pytest.fixture
def club(tmp_path_factory, tmp_path, monkeypatch):
    """Write the small club's report again, with these `report` settings."""
    monkeypatch.chdir(tmp_path)
    copy_club(tmp_path_factory)
    return lambda **report: write_report(Settings().override("report", **report)).index


@pytest.fixture(scope="module")
def tabs(browser):  # noqa: F811
    """One with JavaScript and one without, since opening a tab costs more than a test."""
    events = []
    opened = {scripts: browser.new_page(java_script_enabled=scripts) for scripts in (True, False)}
    for page in opened.values():
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda found: events.append(found))
        page.on("request", lambda each: each.is_navigation_request() or events.append(each.url))
    return opened, events


@pytest.fixture
def visit(tabs):
    """Open a file or an address. A console message, dialog or further request fails the test,
    but for the two files that matches' pages share.
    """
    opened, events = tabs
    events.clear()

    def open_page(place, anchor="", scripts=True, color_scheme="light"):
        page = opened[scripts]
        address = (place if isinstance(place, str) else place.absolute().as_uri()) + anchor
        if "#" in address:
            page.goto("about:blank")  # Or the page might not load afresh.
        page.set_viewport_size({"width": 375, "height": 700})
        page.emulate_media(media="screen", color_scheme=color_scheme)
        page.goto(address)
        return page

    yield open_page
    assert [each for each in events if not re.match(r"file:.*/match\.(css|js)\?", str(each))] == []


def find(page, typed):
    page.get_by_label("Find a player").fill(typed)
    return page.locator(FOUND).all_inner_texts()


def assert_is_short(page, headline):
    assert headline in page.locator(".verdict h2").inner_text()
    assert page.locator(".verdict h2").bounding_box()["y"] < 250
    style = page.add_style_tag(content=HIDE_TABLES_AND_CHARTS)
    shown = page.inner_text("body")
    style.evaluate("(style) => style.remove()")
    assert 300 < len(shown.split()) <= 900
    assert not re.findall(METHODS_WORDS, shown)


def follow_to_last_match(page, visit, name):
    """From the search to that player's latest match, which then opens for someone else.

    Gives the class and the text of the answer on the player's page.
    """
    find(page, name)
    page.get_by_label("Find a player").press("Enter")
    page.wait_for_url("**/players/*")
    assert name in page.inner_text("h1")
    answer = f"{page.get_attribute('#answer', 'class')}: {page.inner_text('#answer')}"
    page.locator('#matches a[href*="matches/"]').first.click()
    page.wait_for_url("**/matches/*")
    assert name in page.inner_text("h1")
    assert visit(page.url, scripts=False).inner_text("h1") == page.inner_text("h1")
    return answer


def test_with_a_problem_the_page_is_short_and_leads_to_the_favoured_player(visit, index):
    page = visit(index)
    assert_is_short(page, "Dice problem found")
    assert "answer problem: " in follow_to_last_match(page, visit, FAVOURED)
    assert not any("been normal" in path.read_text() for path in index.parent.glob("players/*"))
    assert visit(index.parent / player_address(FAVOURED)).locator(".unusual").count()


@pytest.mark.parametrize(
    ("verdict", "headline", "period"),
    [
        ("insufficient", "Not enough data", "2026-03-03"),
        ("consistent", "Consistent with fair dice", "all"),
    ],
)
def test_so_it_is_without_one(visit, club, monkeypatch, verdict, headline, period):
    """An archive that earns "consistent" is large, so the audit's verdict is replaced."""
    audit_up_to = gather.audit_up_to
    monkeypatch.setattr(
        gather,
        "audit_up_to",
        lambda *given: audit_up_to(*given).model_copy(update={"verdict": verdict}),
    )
    page = visit(club(period=period))
    assert_is_short(page, headline)
    answer = follow_to_last_match(page, visit, "CON")  # Who did not play on 3 March.
    assert answer.startswith("answer insufficient: ")  # No green for so few rolls of their own.
    assert headline.lower() in answer
    assert page.locator("#board svg").first.is_visible()


@pytest.mark.parametrize("headline", ["Needs review", "otherwise too early to tell"])
def test_the_admins_long_texts_and_many_disputes_stay_folded(
    visit, tmp_path, monkeypatch, headline
):
    essay = "we looked into it " * 60 + "at last"
    disputes = tmp_path / "disputes.toml"
    disputes.write_text(
        "".join(
            f'[[dispute]]\ntitle = "Round {number} of the cup, which we still argue about"\n'
            'position = "4NvBADHMbuApAA"\nkind = "take"\n'
            for number in range(30)
        )
    )
    review = Acknowledgement(review="replays", reason=essay, until=date(2030, 1, 1))
    settings = (
        archive(tmp_path, generate(2, 1, reused_seed(1), lengths=[1], players=["ann", "bob"]))
        .override("report", disputes=disputes, period="2025")
        .override("site", verify_url="https://example.test/verify")
        .override("audit", notice=essay)
        .override("audit", acknowledged=[] if headline == "Needs review" else [review])
    )
    page = visit(write_report(settings).index)
    assert_is_short(page, headline)
    page.locator(".verdict > .notice summary").click()
    assert essay in page.inner_text(".verdict")
    answer = follow_to_last_match(page, visit, "ann")
    assert answer.startswith("answer review: ") == (headline == "Needs review")


def test_an_anonymous_player_gets_a_link_to_their_row(visit, club):
    index = club(anonymise=True)
    assert (list(index.parent.glob("*/*.html")), dead_links(index.parent)) == ([], [])
    page = visit(index)
    assert page.locator('a[href^="players/"], a[href^="matches/"]').count() == 0
    assert_is_short(page, "Not enough data")
    assert find(page, "ann") == []
    page.click("#question-entry summary")
    page.click("#funnel-entry a")
    assert find(page, "player3") == ["Player 3"]
    assert page.inner_text("#player-found .asked").startswith("Entries from the bar: ")
    page.click(FOUND)
    page.locator("tr:target").wait_for()
    for scripts in (True, False):
        each = visit(page.url, scripts=scripts)
        assert each.locator("tr:target th").inner_text() == "Player 3"
        heading = "(cell) => getComputedStyle(cell, '::before').content"
        assert each.locator("tr:target .test").evaluate(heading) == '"Dice test"'
        assert 40 < each.locator("tr:target").bounding_box()["y"] < 700


def test_search_goes_past_the_tables_cap_and_puts_an_exact_name_first(visit, club, monkeypatch):
    monkeypatch.setattr(front_page, "_MAX_PLAYERS", 2)
    page = visit(club())
    assert page.locator("#player-table tbody tr").count() == 2
    assert find(page, "ann") == ["ann", "Ann"]
    assert find(page, "@Ann ") == ["Ann", "ann"]
    assert find(page, "山") == [JAPANESE]
    assert page.get_attribute(FOUND, "href").startswith("players/")


def test_search_ignores_case_accents_spaces_and_at_signs(visit, index):
    page = visit(index)
    for typed, name in (("@ZOE", "Zoë"), ("<scr", FAVOURED), ("山田 太郎", "山田太郎")):
        assert find(page, typed) == [name]
    assert find(page, "Régular17") == ["regular 17"]
    assert find(page, "nobody") == []
    assert "No such name" in page.inner_text("#player-count")


def test_search_ignores_punctuation_finds_aliases_and_survives_back(visit, club):
    players = {"aliases": {"Mary-Jane O’Brien": ["CON"], "Hidden": ["ann"]}, "private": ["Hidden"]}
    index = write_report(Settings.model_validate({"players": players})).index
    assert "<bdi>ann</bdi>" not in index.read_text()
    page = visit(index)
    for typed in ("o'brien", "obrien", "mary jane", "con"):
        assert find(page, typed) == ["Mary-Jane O’Brien also CON"]
    assert "Over 2 analysed matches" in page.inner_text("#player-found")
    page.click(FOUND)
    page.wait_for_url("**/players/*")
    page.go_back()
    assert page.get_by_label("Find a player").input_value() == "con"
    assert page.locator(FOUND).count() == 1


def test_the_table_sorts_by_number_both_ways_and_shows_all(visit, index, loaded):
    page = visit(index, "#all-players")
    counts = sorted(player["matches"] for player in loaded.results["players"])
    for expected in (counts, counts[::-1]):
        page.get_by_role("button", name="Matches").click()
        cells = page.locator(f"{ROWS} td:first-of-type").all_inner_texts()
        assert [int(cell.split()[0]) for cell in cells] == expected[:20]
    page.click("#player-more")
    assert page.locator(ROWS).count() == len(counts)


@pytest.mark.parametrize("scripts", [True, False])
def test_a_link_opens_what_is_folded(visit, index, loaded, scripts):
    page = visit(index, scripts=scripts)
    for anchor, inside in (
        ("question-entry", "#funnel-entry svg"),
        ("data", "#fingerprint"),
        ("tests-shots", "#tests-shots"),
        ("all-players", "#player-table"),
    ):
        assert not page.locator(inside).is_visible()
        page.goto(f"{index.as_uri()}#{anchor}")
        page.locator(inside).wait_for()
        assert page.locator("nav").bounding_box()["y"] == 0
    if not scripts:
        assert page.locator(ROWS).count() == len(loaded.results["players"])
        assert page.locator("button:visible, input:visible").count() == 0


def test_unfolded_it_is_legible_fits_a_phone_and_keeps_jargon_to_the_method(visit, index):
    page = visit(index, color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 25, 31)"
    page.evaluate(UNFOLD)
    for section in ("verdict", "players", "questions", "feels", "study", "props"):
        assert not re.findall(METHODS_WORDS, page.inner_text(f"#{section}"))
    assert page.locator(".scroll").evaluate_all(SPILLS) == []
    texts = page.locator(".chart text, .plot text").evaluate_all(
        """(all) => all.map((text) => {
            const box = text.getBoundingClientRect();
            const scale = text.ownerSVGElement.getScreenCTM().a;
            const size = parseFloat(getComputedStyle(text).fontSize) * scale;
            return [text.textContent, size, box.left >= 0 && box.right <= innerWidth];
        })"""
    )
    assert len(texts) > 300
    assert [text for text, size, is_inside in texts if size < 10 or not is_inside] == []

    page.set_viewport_size({"width": 320, "height": 700})
    page.add_style_tag(content="html { font-size: 200% }")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator("h1, h2, h3, p, li, summary, th, td, dt, dd").evaluate_all(SPILLS) == []


def test_paper_has_what_is_folded_and_says_when_the_table_is_filtered(visit, index, loaded):
    page = visit(index, color_scheme="dark")
    page.emulate_media(media="print")
    assert page.get_by_text("accepts a resignation").evaluate("(cell) => cell.checkVisibility()")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    players = len(loaded.results["players"])
    assert page.locator(ROWS).count() == players
    page.emulate_media(media="screen")
    find(page, "zoe")
    page.emulate_media(media="print")
    assert page.inner_text("#player-table caption") == f"Filtered by “zoe”: 1 of {players} players"


def test_an_interim_report_links_only_to_files_that_exist(tmp_path, monkeypatch):
    index = write_report(archive(tmp_path, generate(1, lengths=[1])), interim=True).index
    files = re.findall(r'<a href="([^"#:]+)"', index.read_text(encoding="utf-8"))
    assert "results.json" in files
    assert [name for name in files if not (index.parent / name).exists()] == []
