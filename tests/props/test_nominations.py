"""Props from stored matches: the report's nominations, and a turn that is asked for."""

import os
import shutil
from datetime import date
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013

from parsers.rules.board import force_play
from parsers.rules.ids import turn_ids
from parsers.rules.met import load_met
from parsers.sgf.reader import read_sgf
from parsers.sgf.writer import write_sgf
from pipeline.ingest import ingest
from pipeline.period import resolve_period
from pipeline.props.plays import read_play
from pipeline.props.position import PropError
from pipeline.props.stored import stored_turn
from pipeline.settings import Settings
from pipeline.store import sums
from pipeline.store.connection import reading, writing
from tests.support.generator import generate
from tests.support.gnubg_script import ask_gnubg
from tests.support.props_section import render, section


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
def no_engine(monkeypatch):
    monkeypatch.setenv("PIPELINE_GNUBG", "/nonexistent/gnubg")


def nominations(folder, **period):
    return section(Settings(db=folder / "archive.duckdb"), resolve_period(**period)).nominations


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
    count = len(props.nominations)
    assert count in (2, 3)  # Under 1.08 no candidate of a third kind keeps its margin.
    assert len({n.prop.dispute for n in props.nominations}) == count
    assert len({n.title for n in props.nominations}) == count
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
