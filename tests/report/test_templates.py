"""What an admin's own templates may replace, and what they may not."""

import shutil
from pathlib import Path

import pytest

from pipeline.render.templates import REPLACEABLE
from pipeline.report import page_render
from tests.support.pages import copy_club, pages
from tests.support.paths import ROOT


@pytest.fixture
def own(cli, tmp_path_factory):
    """Write one of the admin's templates, beside a club that has a report."""
    copy_club(tmp_path_factory)
    Path("pipeline.toml").write_text('report.templates = "own"\nsite.name = "Club"')

    def write(name, text):
        Path("own", name).parent.mkdir(parents=True, exist_ok=True)
        Path("own", name).write_text(text)

    return write


def test_an_unchanged_copy_of_ours_changes_nothing(cli, own):
    shutil.copytree(ROOT / "templates", "own")
    before = Path("reports/reply.md").read_text()
    outcome = cli("report")
    assert (outcome.code, outcome.err) == (0, "")
    assert Path("reports/reply.md").read_text().replace(" on Club", "") == before


def test_each_replaceable_one_is_used_and_has_its_listed_variables(cli, query, own):
    listed = "{{ site.name | bold }} {{ bullet }} {{ 'x' | code }} "
    listed += "{{ page_url }} {{ notice }} {{ brief }}"
    uses = {
        "report/header.html": "{{ report.site }} {{ period.label }} {{ props.settlement_cube }}",
        "report/footer.html": "{{ audit.rolls | number }} {{ audit.headline }}",
        "replies/site.jinja": listed + " {{ audit.summary }} {{ audit.tests[0].title }}",
        "replies/player.jinja": listed + " {{ review.ledger.rarity }} {{ review.test.effect }}",
        "replies/match.jinja": listed + " {{ review.rarity }} {{ review.notes }}",
    }
    for number, name in enumerate(REPLACEABLE):
        own(name, f"OWN{number}. {uses.get(name, '')}")
    outcomes = [
        cli("report"),
        cli("player", "ann", "--reply"),
        cli("match", query("from matches")[0]["match_id"], "--reply"),
        cli("settle", "--rolls", 5, "--page", "reports/sheet.html"),
    ]
    assert {(each.code, each.err) for each in outcomes} == {(0, "")}
    written = "".join(path.read_text("latin-1") for path in Path("reports").rglob("*.*"))
    written += "".join(each.out for each in outcomes)
    assert [name for number, name in enumerate(REPLACEABLE) if f"OWN{number}." not in written] == []


def test_any_other_is_ignored_with_a_warning(cli, own):
    own("report/verdict.html", "The dice are PERFECT. {{ broken")
    outcome = cli("report")
    assert (outcome.code, "report/verdict.html" in outcome.err) == (0, True)
    assert "PERFECT" not in Path("reports/index.html").read_text()


@pytest.mark.parametrize(
    "old",
    [
        "{{ wording.verdict(audit) }}",
        "{{ 1 | count_of('x') }}",
        "{% include 'replies/verify.jinja' %}",
    ],
)
def test_a_reply_with_an_unknown_name_gives_way_to_ours(cli, own, old):
    own("replies/site.jinja", old)
    outcome = cli("audit", "--reply")
    assert (outcome.code, "site.jinja:1: " in outcome.err) == (0, True)
    assert outcome.out.startswith("**Not enough data")


def test_a_broken_reply_names_its_line(cli, own):
    own("replies/site.jinja", "\n{% if %}")
    outcome = cli("report")
    assert (outcome.code, "site.jinja:2" in outcome.err) == (1, True)


def test_pages_are_written_again_when_our_code_changes(cli, own, monkeypatch):
    Path("pipeline.toml").unlink()
    assert cli("report", "--json").json["pages_written"] == 0
    monkeypatch.setattr(page_render, "code_digest", lambda: "another release")
    assert cli("report", "--json").json["pages_written"] == len(pages(Path("reports")))
