"""The docs keep up with the product. `--update-golden` rewrites the output in the guide."""

import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from typer.main import get_command

from pipeline.cli import app
from pipeline.questions import OWN_QUESTIONS, QUESTIONS, TRUST
from pipeline.settings import Settings
from scripts.command_reference import pages
from tests.support.dice_archive import fortnight, store
from tests.support.paths import ROOT

PAGES = {path: path.read_text() for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"))}
GUIDE = ROOT / "docs/guide.md"
REFERENCE = ROOT / "docs/reference"
EXAMPLE = re.compile(r"^```console\n\$ pipeline ((?:.*\\\n)*.*)\n((?s:.*?))^```$", re.MULTILINE)


def test_the_generated_pages_are_current():
    for page, text in pages().items():
        assert PAGES[page] == text, "run scripts/command_reference.py"
    commands = re.findall(r"^`pipeline (\w+)", PAGES[REFERENCE / "commands.md"], re.MULTILINE)
    assert commands[0] == "run"
    assert {*commands, "analyze"} == set(get_command(app).commands)


def test_every_column_of_the_public_views_is_documented(cli, query, tmp_path):
    cli("ingest", tmp_path)
    sections = {s.split()[0]: s for s in PAGES[REFERENCE / "views.md"].split("\n## ")[1:]}
    assert set(sections) == {path.stem for path in ROOT.glob("sql/views/public/*.sql")}
    sections["study_candidates"] += sections["match_luck"]
    for view, text in sections.items():
        columns = [row["column_name"] for row in query(f"describe {view}")]
        assert [name for name in columns if f"`{name}`" not in text] == [], view


def test_every_question_has_its_row_in_the_guide():
    for name in (*QUESTIONS, *OWN_QUESTIONS, TRUST):
        assert f"--about {name}`" in PAGES[GUIDE]


@pytest.mark.parametrize("release", ["b43ecec", "49a9f16"])
def test_what_a_release_promised_stays_documented(release):
    surface = json.loads((ROOT / f"tests/releases/{release}/surface.json").read_text())
    manual = "".join(text for page, text in PAGES.items() if page.parent == REFERENCE)
    names = json.dumps([surface["json"], surface["settings"]])
    promised = set(re.findall(r"\b[a-z]\w*", names))  # Not the settings' private classes.
    assert promised - set(re.findall(r"\w+", manual)) == set()


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            file = (page.parent / target).resolve() if target else page
            assert file.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", PAGES.get(file, ""), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert not anchor or anchor in slugs, (page.name, anchor)


def test_the_pages_that_the_code_names_exist():
    for folder in ("pipeline", "parsers", "templates", "sql", "benchmarks", "sample_matches"):
        for file in (ROOT / folder).rglob("*"):
            if file.suffix in (".py", ".jinja", ".html", ".sql", ".toml", ".md"):
                for page in re.findall(r"docs/[\w/]+\.md", file.read_text()):
                    assert ROOT / page in PAGES, file


def test_the_example_settings_are_valid():
    examples = re.findall(r"```toml\n(.*?)```", "".join(PAGES.values()), re.DOTALL)
    assert examples
    for example in examples:
        if "[[dispute]]" not in example:
            Settings.model_validate(tomllib.loads(example))


def as_on_any_machine(output, folder):
    """With the guide's paths, and without `init`'s checks, which depend on what is installed."""
    output = output.replace(str(folder), "/srv")
    output = re.sub(r"\S+/bin/pipeline|\S+ -P -m pipeline", "/opt/pipeline/bin/pipeline", output)
    output = re.sub(r"\S*\b(flock|rsync) ", r"/usr/bin/\1 ", output)
    output = re.sub(r"(?:^(?:ok|TO DO) .*\n)+", "[its checks]\n", output, flags=re.MULTILINE)
    return re.sub(" +$", "", output, flags=re.MULTILINE)


@pytest.mark.slow
def test_the_guide_shows_real_output(cli, request, tmp_path, monkeypatch):
    """No engine runs, so every figure is exact. `incident` reads an archive with a made fault."""
    folder = tmp_path.resolve()
    shutil.copytree(ROOT / "sample_matches", folder / "exports")
    faulty = store(folder, fortnight(2025, [f"bot-{n}" for n in range(12)]))

    def shown(example):
        line, _, count = example[1].replace("\\\n", "").partition(" | head -")
        arguments = shlex.split(line.replace("/srv", str(folder)))
        outcome = cli(*arguments, *(["--db", faulty] if arguments[0] == "incident" else []))
        assert outcome.code == 0, outcome
        if arguments[0] == "init":
            monkeypatch.chdir(Path(arguments[1]))
        lines = as_on_any_machine(outcome.out, folder).splitlines(keepends=True)
        output = "".join(lines[: int(count)] if count else lines)
        return f"```console\n$ pipeline {example[1]}\n{output}```"

    guide, examples = EXAMPLE.subn(shown, PAGES[GUIDE])
    assert examples == PAGES[GUIDE].count("```console") > 0
    if request.config.getoption("--update-golden"):
        GUIDE.write_text(guide)
    assert guide == GUIDE.read_text(), "if it is right, use --update-golden"
