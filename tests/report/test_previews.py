"""Link previews say what the page says, and an old page says that it is old."""

import json
from datetime import datetime, timedelta

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from pipeline.ingest import ingest
from pipeline.report import write_report
from pipeline.settings import Settings
from tests.support.browser import browser  # noqa: F401
from tests.support.generator import generate, write_matches

SITE = {"name": 'The "Club" <b>', "report_url": "https://example.org/dice"}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("previews")
    settings = Settings(db=folder / "archive.duckdb", site=SITE, report={"out": folder / "out"})
    matches = generate(1, seed=1, lengths=(1,), players=('A"><script>', "Bo & Co"))
    ingest(settings, write_matches(folder / "exports", matches))
    return write_report(settings)


def read(path):
    page = BeautifulSoup(path.read_text(), "html.parser")
    tags = {tag["property"]: tag["content"] for tag in page.select("head meta[property]")}
    return page, tags, " ".join(page.main.get_text().split())


def test_each_page_has_a_preview_in_its_own_words(written):
    pages = [written.index, written.report, *written.index.parent.glob("[pm]*/*.html")]
    assert len(pages) == 5
    for path in pages:
        page, tags, text = read(path)
        assert page.title.string.startswith(tags["og:title"])
        assert tags["og:site_name"] == SITE["name"]
        sentences = tags["og:description"].rstrip(". ").split(". ")
        assert [each for each in sentences if not each or each not in text] == [], path


def test_only_the_live_page_has_the_picture_of_the_live_verdict(written):
    tags = read(written.index)[1]
    assert tags["og:image"].startswith("https://example.org/dice/verdict.png?")
    assert written.headline in tags["og:image:alt"]
    with Image.open(written.index.with_name("verdict.png")) as picture:
        assert picture.size == (int(tags["og:image:width"]), int(tags["og:image:height"]))
    assert "og:image" not in read(written.report)[1]


@pytest.mark.slow
def test_the_top_says_that_the_matches_are_old_and_later_that_the_page_is(written, browser):  # noqa: F811
    results = json.loads(written.index.with_name("results.json").read_text())
    made_at, page, shown = datetime.fromisoformat(results["made_at"]), browser.new_page(), []
    for days in (1, 40):
        page.clock.set_fixed_time(made_at + timedelta(days, hours=2))
        page.goto(written.index.as_uri())
        shown.append(page.locator(".stale:visible").all_inner_texts())
    ((matches,), (age, _)) = shown
    assert f"1 January 2025, {(made_at - datetime(2025, 1, 1)).days:,} days" in matches
    assert "40 days ago" in age
