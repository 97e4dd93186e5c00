"""The report's props: the disputes file, its kept rollouts, and the section on a phone."""

import json
import os
import shutil

import pytest
from pytest import approx  # noqa: PT013

from parsers.rules.met import load_met
from pipeline.engine.rollouts import RolledEquity, roll_out
from pipeline.privacy import public_warning
from pipeline.props.rollouts import KeptRollouts
from pipeline.render.templates import environment
from pipeline.report.listed_disputes import read_listed
from pipeline.settings import Settings
from pipeline.store.connection import ensure_database
from pipeline.store.lock import run_lock
from tests.support.paths import SAMPLES
from tests.support.positions import ARTICLE, RACE
from tests.support.props_section import render, section

SAMPLE = SAMPLES / "disputes.toml"
GOOD = f'[[dispute]]\nposition = "{ARTICLE}"\nkind = "take"\n'
BROKEN_WORDS = """() => [...document.querySelectorAll('td.prop-paid')].flatMap(cell =>
    [...cell.textContent.matchAll(/\\S+/g)].filter(word => {
        const range = new Range();
        range.setStart(cell.firstChild, word.index);
        range.setEnd(cell.firstChild, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(word => word[0]))"""


@pytest.fixture
def listed(tmp_path):
    """Build the section from the text of a disputes file and an empty archive."""

    def build(text, **report):
        path = tmp_path / "zelda-disputes.toml"
        if text is not None:
            path.write_text(text, encoding="utf-8")
        settings = Settings(db=tmp_path / "empty.duckdb").override(
            "report", disputes=path, **report
        )
        ensure_database(settings)
        return section(settings)

    return build


def test_the_sample_file_has_the_articles_prop(gnubg, listed):
    props = listed(SAMPLE.read_text(encoding="utf-8"))
    html = render(props)
    assert props.warnings == []
    assert props.disputes[0].prop.fee == approx(0.328)
    for shown in (
        ARTICLE,
        "Blue, on roll: 131 pips",
        "Author pays Reader 0.638",
        "Reader pays Author 0.496",
        "too close to call",
    ):
        assert shown in html
    assert html.index("Reader pays Author") < html.index("15.11")
    assert len(json.loads(props.model_dump_json())["settlements"]) == 17


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('position = "4NvB"\nkind = "take"', "malformed position ID"),
        (f'position = "{ARTICLE}"\nkind = "beaver"\nlength = 5', "beavers are for money"),
        (f'position = "{ARTICLE}"\nkind = "redouble"', "kind"),
        (f'position = "{ARTICLE}"\nkind = "take"\nsteak = 2', "steak: no such key"),
        (f'position = "{ARTICLE}"\nkind = "take"\nstake = true', "stake"),
        (f'position = "{ARTICLE}"\nkind = "take"\nsides = ["one"]', "sides"),
        (f'position = "{ARTICLE}"\nkind = "take"\ntable = "none.xml"', "none.xml"),
        (f'position = "{ARTICLE}"\nkind = "take"\ntable = "{"x" * 300}\\u0000"', "table"),
        ('position = "0123abc"\nkind = "take"\ngame = 1\nturn = 2', "no stored match"),
        (f'position = "{"x" * 300}"\nkind = "take"\ngame = 1\nturn = 2', "no stored match"),
        ("title = 3", "position"),
    ],
    ids=range(11),
)
def test_one_bad_dispute_does_not_stop_the_rest(listed, bad, cause):
    props = listed(f"{GOOD}[[dispute]]\n{bad}\n{GOOD}")
    assert [shown.title for shown in props.disputes] == ["Dispute 1", "Dispute 3"]
    (warning,) = props.warnings
    assert "Dispute 2" in warning
    assert cause in warning
    assert "Dispute 2 in zelda-disputes.toml is left out" in warning
    assert "zelda" not in render(props)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "No such file"), ("[[dispute]\n", "line 1"), ("kind = 'take'", "[[dispute]]")],
)
def test_an_unreadable_file_is_a_warning(listed, text, cause):
    (warning,) = listed(text).warnings
    assert "zelda-disputes.toml" in warning
    assert cause in warning
    assert public_warning(warning) == "The disputes file cannot be read."


def test_values_as_people_type_them(listed):
    (shown,) = listed(
        f'[[dispute]]\ntitle = ""\nposition = " {ARTICLE} "\nkind = "Too good"\n'
        'length = "5"\nscore = [2, 1]\nstake = "10"\ntable = "SNOWIE"\ndice = 63\n'
    ).disputes
    assert (shown.title, shown.prop.fee) == ("Dispute 1", approx(3.28))


def test_names_stay_text(listed):
    html = render(listed(f'{GOOD}title = "<script>x</script>"\nsides = ["<b>{{{{ 1 }}}}", "将棋"]'))
    assert "<script>" not in html
    assert "&lt;b&gt;{{ 1 }}, who would take" in html
    assert "将棋 pays" in html


def test_anonymise_leaves_no_name(listed, tmp_path):
    (tmp_path / "zelda.xml").write_bytes(load_met("snowie").xml)
    text = (
        f'{GOOD}title = "ZELDA v Q-man"\nsides = ["Zelda", "Quincy"]\n'
        'length = 5\nscore = "2-1"\ntable = "zelda.xml"\n'
        f'{GOOD}title = "Zelda again"\nowner = "Quincy"\n'
        f'{GOOD}zelda = 1\n{GOOD}table = "quincy.xml"\n'
    )
    assert "Quincy pays Zelda a fee of 0.328" in render(listed(text))
    props = listed(text, anonymise=True)
    props = props.model_copy(update={"warnings": list(map(public_warning, props.warnings))})
    written = (render(props) + props.model_dump_json()).lower()
    assert (len(props.disputes), len(props.warnings)) == (1, 3)
    assert "a fee of 0.328" in written
    assert [name for name in ("zelda", "quincy", "q-man") if name in written] == []


def test_a_rollout_is_kept_until_what_determines_it_changes(gnubg, listed, monkeypatch, tmp_path):
    asked = []

    def counting(*arguments, **options):
        asked.append(arguments)
        return roll_out(*arguments, **options)

    monkeypatch.setattr("pipeline.engine.rollouts.roll_out", counting)
    text = f'[[dispute]]\nposition = "{RACE}"\nkind = "take"\nrollout = 36\n'
    with run_lock(tmp_path / "empty.duckdb", "analyse"):
        first = listed(text).disputes[0]
    assert (first.prop.engine.rollout.games, len(asked)) == (36, 2)
    again = listed(f'{text}title = "Renamed"').disputes[0]
    assert (again.prop, again.anchor, len(asked)) == (first.prop, first.anchor, 2)
    assert listed(f"{text}seed = 2").disputes[0].prop.engine.margin != first.prop.engine.margin
    assert len(asked) == 3

    kept = tmp_path / "empty.duckdb.rollouts"
    for path in kept.iterdir():
        path.write_text("[[")
    assert listed(text).disputes[0].prop.engine.margin == approx(first.prop.engine.margin, abs=1e-5)
    shutil.rmtree(kept)
    kept.touch()
    (warning,) = listed(text).warnings
    assert "will repeat it" in warning


def test_a_hurried_report_plays_no_games_but_uses_those_that_are_kept(gnubg, listed, tmp_path):
    text = f'[[dispute]]\nposition = "{RACE}"\nkind = "take"\nrollout = 36\n'
    (tmp_path / "d.toml").write_text(text)
    settings = Settings(db=tmp_path / "empty.duckdb").override(
        "report", disputes=tmp_path / "d.toml"
    )
    view = read_listed(settings, hurried=True).props[0].prop.engine
    assert (view.plies, view.rollout, view.swing) == (2, None, None)
    whole = listed(text).disputes[0].prop
    assert read_listed(settings, hurried=True).props[0].prop == whole


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_what_root_keeps_belongs_to_the_databases_owner(tmp_path):
    db = tmp_path / "archive.duckdb"
    db.touch()
    os.chown(db, 65534, 65534)
    kept = KeptRollouts(db)
    kept.write(kept.folder / "one.json", (RolledEquity(0, 0), RolledEquity(0, 0)))
    assert [path.stat().st_uid for path in tmp_path.rglob("*")] == [65534] * 3


def test_the_section_fits_a_phone(listed):
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    props = listed(f'{SAMPLE.read_text(encoding="utf-8")}\n{GOOD}title = "{"W" * 200}"')
    style = environment().get_template("props/style.css").render()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 375, "height": 800})
        page.set_content(f"<!doctype html><style>{style}</style>{render(props)}")
        assert page.locator("svg.prop-board").count() == 3
        assert len(page.inner_text(".props").split()) < 30
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        assert page.evaluate(BROKEN_WORDS) == []
