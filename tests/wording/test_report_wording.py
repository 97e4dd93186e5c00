"""The rest of the front page, the study, and the archive's status."""

from pathlib import Path

import pytest

from tests.support.golden import page_text


@pytest.mark.parametrize("archive", ["analysed", "results", "empty"])
def test_the_study(story, cli, said, golden, archive):
    story(archive, "report.pages = false")
    cli("report")
    page = page_text(Path("reports/index.html"), "study")
    golden(f"study/{archive}", said("stats", "stats --reply") | {"index.html": page})


def test_the_other_sections(story, cli, said, golden):
    story("analysed", "report.pages = false")
    cli("report")
    page = page_text(Path("reports/index.html"), "players", "feels", "props", "data")
    golden("report", {"index.html": page.partition("▸ Every test")[0]} | said("status"))
