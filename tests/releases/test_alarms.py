"""A release's templates on the night that matters, which its recorded database does not have."""

import zipfile
from datetime import date

import pytest

from tests.releases.test_releases import RELEASES
from tests.support.generator import extra_doubles, generate, only_when
from tests.support.reports import archive, written


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_released_templates_show_an_alarm(release, tmp_path):
    dice = only_when(lambda s: s.player == "cyd" and s.started_at.month > 1, extra_doubles(0.6))
    settings = archive(tmp_path, generate(40, 4, dice))
    with zipfile.ZipFile(release / "templates.zip") as packed:
        packed.extractall(tmp_path / "templates")
    settings = settings.override("report", templates=tmp_path / "templates", pages=False)
    report = written(settings, since=date(2025, 3, 1), until=date(2025, 3, 31))
    audit = report.results["audit"]
    assert audit["previous"]["verdict"] == "problem"
    reply = (settings.report.out / "reply.txt").read_text()
    for shown in (report.text, reply):
        assert "Dice problem found" in shown
        assert audit["findings"][0]["text"].removeprefix("Player 1") in shown
