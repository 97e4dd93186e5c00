"""Analyses made with other settings than ours, against the PR that GNU Backgammon gives."""

import re
from pathlib import Path

import pytest

from parsers.rules.met import load_met, parse_met
from parsers.sgf.reader import read_sgf
from pipeline.engine.evaluate import evaluate
from pipeline.engine.process import start_engine

QUIRKS = Path(__file__).with_name("quirks")
PLAIN = (QUIRKS / "plain.sgf").read_text()
TABLE = (Path(__file__).parents[2] / "parsers/rules/tables/Kazaross-XG2.xml").read_text()


@pytest.fixture(scope="module")
def engine(gnubg):
    with start_engine(gnubg, load_met()) as engine:
        yield engine


@pytest.fixture(scope="module")
def analysed(engine):
    (engine.folder / "in.sgf").write_text(PLAIN)
    depths = [f"set analysis {kind} evaluation plies 0" for kind in ("chequerplay", "cubedecision")]
    switches = [f"set analysis {kind} on" for kind in ("moves", "cube", "luck")]
    engine.run([*depths, *switches, "load match in.sgf", "analyse match", "save match out.sgf"])
    return (engine.folder / "out.sgf").read_text()


def ratings(match):
    """Each seat's decisions and PR."""
    found = []
    for seat in (0, 1):
        turns = [turn for game in match.games for turn in game.turns if turn.seat == seat]
        errors = [e for turn in turns for e in (turn.move_error, turn.cube_error) if e is not None]
        found.append((len(errors), round(500 * sum(errors) / len(errors), 2)))
    return found


@pytest.fixture(scope="module")
def engines_own(engine, analysed):
    """The installed engine's PR of each seat, which differs a little between processors."""
    said = engine.run(["load match out.sgf", "set output mwc off", "show statistics match"])
    rates = re.findall(r"Error rate mEMG.*?(-?[\d.]+) .*?\)\s+(-?[\d.]+)", said)[-1]
    return pytest.approx(sorted(abs(float(rate)) / 2 for rate in rates), abs=0.035)


def prs(match):
    return sorted(pr for _, pr in ratings(match))


def depths(text):
    return [game.plies for game in read_sgf(text, load_met()).games]


def test_a_match_without_a_cube_has_no_cube_decisions_and_the_next_one_has(engine, engines_own):
    cubeless, usual = (
        read_sgf(t, load_met()) for t in ((QUIRKS / "no-cube.sgf").read_text(), PLAIN)
    )
    for match in (cubeless, usual):
        evaluate(engine, match, 0, load_met(), 60)
    # The plays are 1.07's own, of which 1.08 thinks a little less.
    assert ratings(cubeless) == [(19, pytest.approx(0, abs=0.2))] * 2
    assert prs(usual) == engines_own


def test_the_depth_is_that_of_nearly_every_decision(analysed):
    first, rest = analysed.split(")\n", 1)
    assert depths(analysed.replace(" 0C ", " 3C ", 40)) == [0, 0, 0]
    assert depths(analysed.replace(" 0C ", " 2C ")) == [2, 2, 2]
    assert depths(first.replace(" 0C ", " 2C ") + ")\n" + rest) == [2, 0, 0]
    assert depths(analysed.replace("DA[E ver 3 0C", "DA[E ver 3 2C")) == [0, 0, 0]
    assert depths(analysed.replace(" 0C 0 1 ", " 2C 0 1 ")) == [0, 0, 0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (r"DA\[.*?\]", "", "cube decisions are not analysed"),
        (r"(?<!D)A(\[.*?\])+(?=MR)", "", "only some plays"),
        ("0C 0 1 0.000000", "0C 0 1 0.060000", "noise"),
        ("0C 1 0.000000", "0C 1 0.060000", "noise"),
        ("0C 0 1 ", "0 0 1 ", "without regard to the cube"),
    ],
)
def test_errors_that_would_not_compare_are_left_for_the_engine(
    engine, analysed, engines_own, old, new, cause
):
    match = read_sgf(re.sub(old, new, analysed), load_met())
    assert {(note.code, cause in note.message) for note in match.notes} == {
        ("partial_analysis", True)
    }
    evaluate(engine, match, 0, load_met(), 60)
    assert prs(match) == engines_own


@pytest.mark.parametrize(
    "xml",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.replace("Neil", "Néil").encode("latin-1"),
        re.sub("<length>.*</length>", "", TABLE).encode(),
    ],
    ids=["mark", "utf-16", "latin-1", "no-length"],
)
def test_the_engine_gets_the_same_table_however_it_was_saved(xml):
    assert parse_met(xml, "saved").xml == load_met().xml
