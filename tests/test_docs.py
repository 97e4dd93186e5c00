"""The docs keep up with the product."""

import re
import tomllib

from typer.main import get_command

from pipeline.cli import app
from pipeline.settings import Settings
from scripts.command_reference import reference
from tests.support.paths import ROOT

PAGES = {path: path.read_text() for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"))}


def test_every_command_and_option_is_documented(cli):
    commands = re.findall(r"^  (\w+)  ", cli("--help").out.split("Options:")[1], re.MULTILINE)
    assert commands[0] == "run"
    assert {*commands, "analyze"} == set(get_command(app).commands)
    for command in commands:
        assert f"`pipeline {command}" in PAGES[ROOT / "docs/commands.md"]
    assert PAGES[ROOT / "docs/options.md"] == reference(), "run scripts/command_reference.py"


def test_every_column_of_the_public_views_is_documented(cli, query, tmp_path):
    cli("ingest", tmp_path)
    sections = PAGES[ROOT / "docs/views.md"].split("\n## ")[1:]
    public = {path.stem for path in ROOT.glob("sql/views/public/*.sql")}
    assert {section.split()[0] for section in sections} == public
    for section in sections:
        view = section.split()[0]
        columns = [row["column_name"] for row in query(f"describe {view}")]
        text = section + PAGES[ROOT / "docs/views.md"] * (view == "study_candidates")
        text += PAGES[ROOT / "docs/study.md"] * (view in ("match_luck", "study_candidates"))
        assert [name for name in columns if f"`{name}`" not in text] == [], view


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            file = (page.parent / target).resolve() if target else page
            assert file.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", PAGES.get(file, ""), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert not anchor or anchor in slugs, (page.name, anchor)


def test_the_example_settings_are_valid():
    (example,) = re.findall(r"```toml\n(.*?)```", PAGES[ROOT / "docs/operations.md"], re.DOTALL)
    assert Settings.model_validate(tomllib.loads(example)).analysis.plies == 2
