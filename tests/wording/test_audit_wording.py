"""The verdict in the terminal, in replies and on the front page."""

from pathlib import Path

import pytest

from tests.support.golden import page_text

ACKNOWLEDGED = """
audit.notice = "We changed our dice on 1 May."
audit.acknowledged = [{ review = "replays", reason = "A duplicate event.", until = 2030-01-01 }]
audit.start = 2024-01-01
"""


@pytest.mark.parametrize(
    ("name", "archive", "settings"),
    [
        ("empty", "empty", ""),
        ("insufficient", "analysed", ""),
        ("one-player", "favoured", ""),
        ("fortnight", "fortnight", ""),
        ("replay", "replayed", ""),
        ("acknowledged", "replayed", ACKNOWLEDGED),
    ],
)
def test_each_kind_of_verdict(story, said, golden, name, archive, settings):
    story(archive, f"report.pages = false\n{settings}")
    texts = said("audit", "audit --reply", "audit --about entry --reply", "audit --about doubles")
    texts |= said("incident", "incident --reply", "report")
    if name != "insufficient":
        texts["pipeline audit"] = texts["pipeline audit"].partition("What people ask")[0]
    sections = ("verdict", "questions") if name in ("insufficient", "fortnight") else ("verdict",)
    golden(
        f"audit/{name}", texts | {"index.html": page_text(Path("reports/index.html"), *sections)}
    )
