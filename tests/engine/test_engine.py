"""Analysis and self-play with the real engine, and with one that misbehaves."""

import sys

import pytest

from pipeline.engine import backlog
from pipeline.settings import Settings
from tests.support import oracle
from tests.support.archive import contents
from tests.support.dice_archive import sql

SHORT = oracle.samples(1)
ROOT = "(;FF[4]GM[6]MI[length:3][game:0][ws:0][bs:0]PW[ann]PB[bob]RU[Crawford]"

# Passes commands on to the real engine, but for the match that opens with a marked move.
WRAPPER = """#!{python}
import os, subprocess, sys, time
engine = subprocess.Popen([{gnubg!r}, *sys.argv[1:]], stdin=subprocess.PIPE, text=True)
for line in sys.stdin:
    if line.startswith("load match"):
        sent = open("in.sgf").read()
        open({log!r}, "a").write(sent)
        if {marked!r} in sent:
            {fault}
    engine.stdin.write(line)
    engine.stdin.flush()
"""
FAULTS = {
    "stopped with status": "engine.kill(); os._exit(139)",
    "gave no answer": "time.sleep(600)",
    "did not load or save": "line = 'load match nothing.sgf\\n'",
    "does not hold the dice": "open('in.sgf', 'w').write(sent.replace('[65xrrm]', '[64xrrn]'))",
}


@pytest.fixture
def wrap(gnubg, tmp_path, monkeypatch):
    def install(fault="pass", marked="[65xrrm])"):
        script, log = tmp_path / "wrapped-gnubg", tmp_path / "sent.log"
        facts = {"python": sys.executable, "gnubg": gnubg, "log": str(log), "marked": marked}
        script.write_text(WRAPPER.format(fault=fault, **facts))
        script.chmod(0o755)
        monkeypatch.setenv("PIPELINE_GNUBG", str(script))
        return log

    return install


def test_deeper_analysis_replaces_shallower_and_never_the_reverse(cli, query, gnubg):
    cli("ingest", SHORT[0])
    cli("analyse")
    shallow = query("select pr, luck, plies from match_players order by seat")
    assert cli("analyze", "--plies", 1, "--json").json["deepened"] == 1
    deep = query("select pr, luck, plies from match_players order by seat")
    assert [row["plies"] for row in shallow + deep] == [0, 0, 1, 1]
    assert deep[0]["pr"] != shallow[0]["pr"]
    assert deep[0]["luck"] == shallow[0]["luck"]
    cli("analyse", "--plies", 0)
    assert query("select pr, luck, plies from match_players order by seat") == deep
    assert query("select engine from matches")[0]["engine"].startswith("GNU Backgammon 1.")
    assert query("from rolls where steps <> '' and win_chance is null") == []


def test_the_hidden_rolls_range_is_that_of_the_rolls_when_shown(cli, query, gnubg, tmp_path):
    game = ROOT + "RE[W+1R];W[61xrxw];B[double];W[take];B[21lnst]"
    (tmp_path / "hidden.sgf").write_text(game + ")")
    cli("ingest", "hidden.sgf")
    cli("analyse")
    shown = []
    for roll in [f"{high}{low}" for high in range(1, 7) for low in range(1, high + 1)]:
        shown.append(tmp_path / f"{roll}.sgf")
        shown[-1].write_text(game + f";PL[W]DI[{roll}])")
    files = oracle.analyse(gnubg, tmp_path / "shown", shown)
    lucks = [float(file.read_text().rpartition("LU[")[2].partition("]")[0]) for file in files]
    assert query("select luck_min, luck_max from turns where kind = 'hidden'") == [
        {"luck_min": min(lucks), "luck_max": max(lucks)}
    ]


def test_rolls_after_an_illegal_play_get_luck_while_the_board_is_known(cli, query, gnubg, tmp_path):
    (tmp_path / "m.sgf").write_text(ROOT + ";W[31mg];B[31qtst];W[21bagf];B[42qusu])")
    cli("ingest", "m.sgf")
    assert cli("analyse", "--json").json["analysed"] == 1
    rows = query("select play, luck is not null as lucky from rolls order by turn")
    assert [tuple(row.values()) for row in rows] == [
        ("illegal", True),
        ("legal", True),
        ("illegal", True),
        ("unchecked", False),
    ]
    assert query("select luck from match_players where player = 'bob'") == [{"luck": None}]


def test_no_name_reaches_the_engine(cli, query, wrap, tmp_path):
    log = wrap()
    name = "x\\]\n>open('made', 'w')"
    (tmp_path / "m.sgf").write_text(ROOT.replace("ann", name) + ";W[31hefe])")
    cli("ingest", "m.sgf")
    assert cli("analyse", "--json").json["analysed"] == 1
    assert "W[31hefe]" in log.read_text()
    assert "open(" not in log.read_text()
    assert "bob" not in log.read_text()


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_costs_one_match_and_is_not_retried(cli, query, wrap, tmp_path, cause):
    wrap(FAULTS[cause])
    (tmp_path / "pipeline.toml").write_text(f"analysis.timeout = {5 if 'answer' in cause else 60}")
    (tmp_path / "bad.sgf").write_text(ROOT + ";W[65xrrm])")
    (tmp_path / "good.sgf").write_text(ROOT + ";W[42hdfd])")
    cli("ingest", "bad.sgf", "good.sgf")
    first = cli("analyse", "--jobs", 1)
    assert (first.code, cause in first.err) == (0, True)
    assert sorted(row["analysis"] for row in query("from matches")) == ["analysed", "failed"]
    assert cause in cli("status").out
    assert cli("analyse", "--quiet") == (0, "", "")
    assert "1 failed earlier" in cli("analyse").out
    wrap()
    assert cli("analyse", "--retry-failed", "--json").json["analysed"] == 1


def test_an_engine_that_fails_on_everything_marks_no_match(cli, query, wrap):
    wrap(FAULTS["did not load or save"], marked="(")
    cli("ingest", *SHORT[:2])
    outcome = cli("analyse")
    assert (outcome.code, "cannot be used" in outcome.err) == (1, True)
    assert {row["analysis"] for row in query("from matches")} == {"waiting"}


@pytest.mark.slow
def test_without_an_engine_all_else_works(cli, tmp_path):
    outcome = cli("run", *SHORT[:3])
    assert (outcome.code, "apt-get install gnubg" in outcome.err) == (0, True)
    assert (tmp_path / "reports" / "index.html").exists()
    assert cli("analyse").code == cli("simulate", "out").code == 1
    assert "apt-get install gnubg" in cli("status").out


def test_simulate_repeats_with_its_seed(cli, query, gnubg, tmp_path):
    for folder, seed, jobs in (("a", 38, 1), ("b", 38, 2), ("c", 197, 2)):  # Short matches.
        options = ("--matches", 2, "--seed", seed, "--jobs", jobs, "--mat", 1)
        assert cli("simulate", folder, *options).code == 0
    a, b, c = ({f.name: f.read_text() for f in (tmp_path / x).iterdir()} for x in "abc")
    assert a == b
    assert not set(a.values()) & set(c.values())
    cli("ingest", "a", "--strict")
    assert [row["ending"] for row in query("from matches")] == ["finished"] * 2
    assert contents("archive.duckdb")["warnings"] == []


def test_older_analyses_are_redone_as_deeply_as_they_were(cli, query, gnubg):
    cli("ingest", SHORT[0])
    cli("analyse", "--plies", 1)
    cli("ingest", *SHORT[1:3])
    cli("analyse")
    right = contents("archive.duckdb")
    sql(
        "archive.duckdb",
        """update stored_games set engine = 'GNU Backgammon 1.02.000' where match_key < 2;
           update turns set move_error = move_error + 1 where match_key < 2""",
    )
    assert "GNU Backgammon 1.02.000 for 2 matches" in cli("analyse").out
    assert cli("analyse", "--redo-older", "--json").json["redone"] == 2
    assert contents("archive.duckdb") == right
    assert "mixed" not in cli("analyse").out
    sql("archive.duckdb", "update stored_games set engine = 'GNU Backgammon 1.100.0'")
    assert cli("analyse", "--redo-older", "--json").json["redone"] == 0


def test_the_first_pass_takes_the_newest_first(cli, query):
    for index in (1, 2, 0):
        cli("ingest", SHORT[index])
    newest_first = query("select match_key from stored_matches order by started_at desc")
    assert [row["match_key"] for row in newest_first] == [1, 0, 2]
    assert backlog.lacking(Settings(), 0).keys == [1, 0, 2]
