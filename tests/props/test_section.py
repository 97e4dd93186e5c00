"""The report's props: the disputes file, the nominations, the drawn board and the section."""

import json
import os
import shutil
import zipfile
from collections import Counter
from datetime import date
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pytest import approx  # noqa: PT013

from parsers.rules.board import BAR, SIDE, force_play, pips
from parsers.rules.ids import read_id, turn_ids
from parsers.rules.met import load_met
from parsers.sgf.reader import read_sgf
from parsers.sgf.writer import write_sgf
from pipeline.engine.rollouts import Estimate, roll_out
from pipeline.ingest import ingest
from pipeline.period import ALL_TIME, resolve_period
from pipeline.props.listed import read_listed
from pipeline.props.plays import read_play
from pipeline.props.position import PropError
from pipeline.props.rollouts import KeptRollouts
from pipeline.props.section import build_props
from pipeline.props.stored import stored_turn
from pipeline.report.board import draw_board
from pipeline.report.pages import with_boards
from pipeline.settings import Settings
from pipeline.store import sums
from pipeline.store.connection import ensure_database, reading, writing
from pipeline.store.lock import run_lock
from pipeline.templating import environment
from tests.support.generator import generate
from tests.support.gnubg_script import ask_gnubg
from tests.support.paths import ROOT, SAMPLES
from tests.support.positions import ARTICLE, RACE, random_positions

SAMPLE = SAMPLES / "disputes.toml"
GOOD = f'[[dispute]]\nposition = "{ARTICLE}"\nkind = "take"\n'
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def folder(gnubg, tmp_path_factory):
    """Badly played matches, one a month, analysed at 0-ply and stored in archive.duckdb."""
    folder = tmp_path_factory.mktemp("props")
    script = """
        gnubg.command('set analysis chequerplay evaluation plies 0')
        gnubg.command('set analysis cubedecision evaluation plies 0')
        answer = []
        for text in given:
            open('in.sgf', 'w').write(text)
            for command in ('load match in.sgf', 'analyse match', 'save match out.sgf'):
                gnubg.command(command)
            answer.append(open('out.sgf').read())
    """
    matches = generate(8, seed=3, lengths=(0, 3, 5, 7), days=248, players=("Zelda", "Quincy"))
    for number, text in enumerate(ask_gnubg(gnubg, script, list(map(write_sgf, matches)))):
        (folder / f"{number}.sgf").write_text(text)
    ingest(Settings(db=folder / "archive.duckdb"), sorted(folder.glob("*.sgf")))
    return folder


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


def section(settings, period=ALL_TIME):
    with reading(settings) as connection:
        return build_props(connection, settings, period)


def nominations(folder, **period):
    return section(Settings(db=folder / "archive.duckdb"), resolve_period(**period)).nominations


def render(props):
    return environment().get_template("props/section.html").render(props=with_boards(props))


def arguable(folder, months, actions):
    """The modest cube errors of these kinds, straight from the files: what was at stake, by ID."""
    stakes, met = {}, load_met()
    for month in months:
        match = read_sgf((folder / f"{month}.sgf").read_text(), met)
        length = match.header.length
        for number, game in enumerate(match.games, 1):
            for at, turn in enumerate(game.turns, 1):
                if turn.kind in actions and 0.04 <= (turn.cube_error or 0) <= 0.16:
                    needs = length - game.score[0], length - game.score[1]
                    won, lost = (met.mwc_after(*needs, sign * turn.cube) for sign in (1, -1))
                    if 1 not in needs:
                        stake = length * (won - lost) if length else turn.cube
                        stakes[turn_ids(match, number, at)[:14]] = stake
    return stakes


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
def test_one_bad_dispute_does_not_stop_the_rest(no_engine, listed, bad, cause):
    props = listed(f"{GOOD}[[dispute]]\n{bad}\n{GOOD}")
    assert [shown.title for shown in props.disputes] == ["Dispute 1", "Dispute 3"]
    (warning,) = props.warnings
    assert "Dispute 2" in warning
    assert cause in warning
    assert "Dispute 2 in zelda-disputes.toml is left out" in render(props)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "No such file"), ("[[dispute]\n", "line 1"), ("kind = 'take'", "[[dispute]]")],
)
def test_an_unreadable_file_is_a_warning(no_engine, listed, text, cause):
    (warning,) = listed(text).warnings
    assert "zelda-disputes.toml" in warning
    assert cause in warning
    (warning,) = listed(text, anonymise=True).warnings
    assert "zelda" not in warning


def test_values_as_people_type_them(no_engine, listed):
    (shown,) = listed(
        f'[[dispute]]\ntitle = ""\nposition = " {ARTICLE} "\nkind = "Too good"\n'
        'length = "5"\nscore = [2, 1]\nstake = "10"\ntable = "SNOWIE"\ndice = 63\n'
    ).disputes
    assert (shown.title, shown.prop.fee) == ("Dispute 1", approx(3.28))


def test_names_stay_text(no_engine, listed):
    html = render(listed(f'{GOOD}title = "<script>x</script>"\nsides = ["<b>{{{{ 1 }}}}", "将棋"]'))
    assert "<script>" not in html
    assert "&lt;b&gt;{{ 1 }}, who would take" in html
    assert "将棋 pays" in html


def test_anonymise_leaves_no_name(no_engine, listed, tmp_path):
    (tmp_path / "zelda.xml").write_bytes(load_met("snowie").xml)
    text = (
        f'{GOOD}title = "ZELDA v Q-man"\nsides = ["Zelda", "Quincy"]\n'
        'length = 5\nscore = "2-1"\ntable = "zelda.xml"\n'
        f'{GOOD}title = "Zelda again"\nowner = "Quincy"\n'
        f'{GOOD}zelda = 1\n{GOOD}table = "quincy.xml"\n'
    )
    assert "Quincy pays Zelda a fee of 0.328" in render(listed(text))
    props = listed(text, anonymise=True)
    written = (render(props) + props.model_dump_json()).lower()
    assert (len(props.disputes), len(props.warnings)) == (1, 3)
    assert "a fee of 0.328" in written
    assert [name for name in ("zelda", "quincy", "q-man") if name in written] == []


def test_without_the_engine_the_modest_cube_error_with_most_at_stake_is_nominated(
    folder, no_engine
):
    for months, period in (
        (range(8), {}),
        ([1, 2], {"since": date(2025, 2, 1), "until": date(2025, 4, 3)}),
    ):
        shown = nominations(folder, **period)
        stakes = arguable(folder, months, ("roll", "double"))
        first = next(n for n in shown if n.prop.dispute != "take")
        assert stakes[first.prop.position_id] == approx(max(stakes.values()))
        assert {(n.mistake.plies, n.mistake.rechecked, n.prop.engine) for n in shown} == {
            (0, False, None)
        }
    assert nominations(folder, since=date(2030, 1, 1)) == []


def test_nominations_are_checked_again_at_2_ply(folder, gnubg):
    props = section(Settings(db=folder / "archive.duckdb"))
    script = """
        answer = []
        for ids in given:
            gnubg.command('set gnubgid ' + ids)
            context = {'cubeful': 1, 'plies': 2, 'deterministic': 1, 'prune': 1, 'noise': 0.0}
            answer.append(gnubg.cfevaluate(gnubg.board(), gnubg.cubeinfo(), context)[:3])
    """
    ids = [f"{n.prop.position_id}:{n.prop.match_id}" for n in props.nominations]
    play, *cubes = props.nominations
    assert len({n.prop.dispute for n in props.nominations}) == 3
    assert len({n.title for n in props.nominations}) == 3
    assert all(0.03 <= n.mistake.error <= 0.16 for n in props.nominations)
    assert (play.mistake.action, play.prop.engine.right) == ("play", f"play {play.mistake.best}")
    assert play.prop.engine.margin == approx(play.mistake.error)
    for shown, (best, roll, take) in zip(cubes, ask_gnubg(gnubg, script, ids[1:]), strict=True):
        errors = {
            "no double": best - roll,
            "double": best - min(take, 1),
            "take": take - 1,
            "pass": 1 - take,
        }
        assert shown.mistake.error == approx(errors[shown.mistake.action], abs=1e-4)
        assert shown.mistake.rechecked
        assert shown.prop.engine.margin == approx(shown.mistake.error, abs=1e-4)
    html = render(props)
    assert "checked again at 2-ply" in html
    assert f"Blue played {play.mistake.played} where the engine plays" in html
    assert f"{play.mistake.date:%B %Y}</small></summary>" in html
    assert "Zelda" not in html + props.model_dump_json()


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ("update stored_matches set has_cube = false", set()),
        (
            "update stored_matches set match_length = 7; update stored_games set score_0 = 6",
            {"play"},
        ),
    ],
    ids=["no cube", "match point"],
)
def test_no_cube_decision_is_a_candidate_where_nobody_disputes_it(folder, tmp_path, change, left):
    settings = Settings(db=Path(shutil.copy(folder / "archive.duckdb", tmp_path)))
    actions = "select distinct action from prop_candidates"
    with writing(settings) as connection:
        assert {("play",), ("no double",)} <= set(connection.sql(actions).fetchall())
        connection.execute(change)
        sums.mark_stale(connection, range(100))
    with reading(settings) as connection:
        assert {action for (action,) in connection.sql(actions).fetchall()} == left


def test_a_cube_dispute_needs_a_match_with_a_cube(folder):
    match = read_sgf((folder / "0.sgf").read_text(), load_met())
    match.header = match.header.model_copy(update={"has_cube": False})
    with pytest.raises(PropError, match="had no cube"):
        stored_turn(match, "double", 1, 2)


def test_on_a_stored_turn_the_play_that_was_made_meets_the_engines(folder, cli, monkeypatch):
    match = read_sgf((folder / "0.sgf").read_text(), load_met())
    turns = match.games[0].turns
    at = max(range(5), key=lambda at: turns[at].move_error or 0)
    options = ("--db", folder / "archive.duckdb", "--game", 1, "--turn", at + 1, "--plies", 0)
    command = ("prop", folder / "0.sgf", "--dispute", "play", *options, "--json")
    view = cli(*command).json["engine"]
    made = read_play(view["choices"][0]["name"], turns[at].board, (turns[at].high, turns[at].low))
    assert made == force_play(turns[at].board, turns[at].steps)
    assert (view["favours"], view["margin"]) == (1, approx(turns[at].move_error, abs=1e-4))
    assert "two plays, not 0" in cli(*command, "--dice", "11").err
    assert (
        cli("settle", folder / "0.sgf", *options, "--json").json["best_play"]
        == view["choices"][1]["name"]
    )
    monkeypatch.setenv("PIPELINE_GNUBG", "/nonexistent")
    assert "give two plays" in cli(*command).err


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
    kept.write(kept.folder / "one.json", (Estimate(0, 0), Estimate(0, 0)))
    assert [path.stat().st_uid for path in tmp_path.rglob("*")] == [65534] * 3


def test_nominations_do_not_depend_on_the_order_of_ingestion(folder, tmp_path, no_engine):
    paths = sorted(folder.glob("*.sgf"))
    for batch in (paths[4:], paths[:4]):
        ingest(Settings(db=tmp_path / "archive.duckdb"), batch)
    assert nominations(tmp_path) == nominations(folder)


def test_a_position_from_a_stored_match(folder, cli, tmp_path, no_engine):
    shown = nominations(folder)[0]
    place, kind = shown.mistake, shown.prop.dispute
    options = ("--dispute", kind, "--db", folder / "archive.duckdb", "--game", place.game)
    result = cli("prop", place.match_id, *options, "--turn", place.turn, "--json").json
    assert (result["position_id"], result["score"]) == (shown.prop.position_id, [*shown.prop.score])
    assert "opening roll" in cli("prop", place.match_id, *options, "--turn", 1).err
    assert "a game and a turn" in cli("prop", place.match_id, "--dispute", kind).err
    assert "no turn 999" in cli("prop", place.match_id, *options, "--turn", 999).err

    path = tmp_path / "disputes.toml"
    name = os.path.relpath(folder / "0.sgf", tmp_path)
    path.write_text(f'[[dispute]]\nposition = "{name}"\ngame = 1\nturn = 2\nkind = "double"')
    settings = Settings(db=folder / "archive.duckdb").override("report", disputes=path)
    match = read_sgf((folder / "0.sgf").read_text(), load_met())
    assert section(settings).disputes[0].prop.position_id == turn_ids(match, 1, 2)[:14]


def drawn_checkers(svg, colour):
    """Count a side's checkers by the point number printed above or below each stack."""
    numbers = {
        (text.get("x"), float(text.get("y")) < 170): int(text.text)
        for text in svg.findall(f"{SVG}text")
        if text.text.isdigit()
    }
    group = svg.find(f"{SVG}g[@class='{colour}']")
    counts = Counter((c.get("cx"), float(c.get("cy")) < 166) for c in group.iter(f"{SVG}circle"))
    for label in group.iter(f"{SVG}text"):
        if (place := (label.get("x"), float(label.get("y")) < 170)) in counts:
            counts[place] = int(label.text)
    points = {numbers.get(place, "bar"): count for place, count in counts.items()}
    return points | {"off": len(group.findall(f"{SVG}rect"))}


def test_the_board_shows_the_position():
    crowded = read_id("XGID=eG--A--------------cg----E:2:-1:1:21:6:2:0:7:10")
    for position in [crowded, *random_positions(25, seed=3)]:
        svg = ElementTree.fromstring(draw_board(position))
        for colour, start in (("blue", 0), ("white", SIDE)):
            counts = position.board[start : start + SIDE]
            expected = {
                "bar" if point == BAR else BAR - point if start else point: count
                for point, count in enumerate(counts)
                if point and count
            }
            assert drawn_checkers(svg, colour) == expected | {"off": counts[0]}
        dice = [len(die.findall(f"{SVG}circle")) for die in svg.findall(f"{SVG}g[@class='die']")]
        assert tuple(dice) == (position.dice or ())
        words = " ".join(svg.itertext())
        assert "Blue, on roll: {} pips".format(*pips(position.board)) in words
        if position.length:
            assert f"Score {position.score[0]} of {position.length}" in words
        if position.cube > 1:
            cube = svg.find(f"{SVG}g[@class='cube']/{SVG}text")
            assert cube.text == str(position.cube)
            assert (float(cube.get("y")) > 170) == (position.owner == "roller")


def test_a_released_prop_template_still_takes_a_checker_play(folder, gnubg, tmp_path):
    with zipfile.ZipFile(ROOT / "tests/releases/b43ecec/templates.zip") as packed:
        packed.extract("props/prop.html", tmp_path)
    props = with_boards(section(Settings(db=folder / "archive.duckdb")))
    html = environment(tmp_path).get_template("props/section.html").render(props=props)
    assert "Which play?" in html
    assert html.count("Blue's result") == sum(len(each.prop.tables) for each in props.nominations)


def test_the_section_fits_a_phone(no_engine, listed):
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
