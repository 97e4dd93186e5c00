"""Rollouts against GNU Backgammon's own, and whether a prop is worth playing against arithmetic."""

import math
from dataclasses import replace

import pytest
from pytest import approx  # noqa: PT013

from parsers.rules.board import make_board
from parsers.rules.ids import position_id, read_id
from parsers.rules.met import load_met
from parsers.rules.position import Position
from pipeline.engine.rollouts import RolledEquity, Trials
from pipeline.props.disputes import make_dispute
from pipeline.props.opinion import judge_cube
from pipeline.props.referee import Referee
from pipeline.props.rollouts import KeptRollouts, Sample
from pipeline.settings import Settings
from tests.support.gnubg_script import ask_gnubg
from tests.support.positions import RACE

AT_A_SCORE = f"{RACE}:cAmgABAAEAAE"
TO_PLAY = f"{RACE}:cAkTAAAAAAAE"
NINETEEN = Position(make_board({5: 1, 2: 1}, {1: 1}))  # Blue wins with 19 rolls, or loses.
ROLLOUT = ("--rollout", 150, "--seed", 7, "--json")


@pytest.fixture(scope="module")
def own(gnubg):
    """Each rollout in one go, as the engine exports it: each equity with its standard error."""
    script = r"""
        import re
        for command in ('set output digits 6', 'set rollout trials 150', 'set rollout seed 7',
                        'set rollout chequerplay plies 0', 'set rollout cubedecision plies 0',
                        # In 1.08 what a deeper hint leaves in the cache changes a rollout.
                        'set evaluation chequerplay evaluation plies 0',
                        'set evaluation cubedecision evaluation plies 0'):
            gnubg.command(command)
        answer = []
        for ids, subject in given:
            for command in ('set gnubgid ' + ids, 'hint', 'analyse rollout ' + subject,
                            'export position text out.txt'):
                gnubg.command(command)
            numbers = [float(n) for n in re.findall(r'CF +(\S*\d)', open('out.txt').read())]
            answer.append([numbers[:2], numbers[2:4]])
    """
    return ask_gnubg(gnubg, script, [(AT_A_SCORE, "cube"), (TO_PLAY, "move 1 3")])


def figures(view):
    return [approx([each["equity"], each["standard_error"]], abs=2e-5) for each in view["choices"]]


def test_a_cube_rollout_equals_the_engines_own(cli, own):
    view = cli("prop", AT_A_SCORE, "--dispute", "double", *ROLLOUT).json["engine"]
    assert own[0][::-1] == figures(view)
    error = approx(math.hypot(own[0][0][1], own[0][1][1]), abs=2e-5)
    assert view["rollout"] == {"games": 150, "seed": 7, "standard_error": error}


def test_a_rollout_of_plays_equals_the_engines_own(cli, own):
    plays = ("--play", "8/2 6/2", "--play", "8/4 6/off")
    view = cli("prop", TO_PLAY, "--dispute", "play", *plays, *ROLLOUT).json["engine"]
    assert (own[1][::-1], view["right"]) == (figures(view), "play 8/4 6/off")


def test_a_settlement_after_a_take_is_rolled_out(cli, own):
    taken = cli("settle", AT_A_SCORE, "--cube", 2, "--owner", "opponent", *ROLLOUT).json
    (equity, error), unit = own[0][1], 0.6687 - 0.5
    assert taken["mwc"] == approx(0.5 + unit * (1 + equity) / 2, abs=1e-5)
    assert taken["rollout"]["standard_error"] == approx(unit * error, abs=1e-5)


@pytest.mark.parametrize(
    ("situation", "won", "lost"),
    [
        (("--length", 1), 1, 0),
        (("--length", 2, "--score", "1-0", "--crawford"), 1, 0.5),
        (("--length", 5, "--score", "3-3", "--cube", 2), 1, 0),
    ],
    ids=["one point", "Crawford", "dead"],
)
def test_a_settlement_without_a_cube_to_turn_is_rolled_out(gnubg, cli, situation, won, lost):
    price = cli("settle", position_id(NINETEEN.board), *situation, *ROLLOUT).json
    assert price["mwc"] == approx(lost + (won - lost) * 19 / 36, abs=1e-4)
    assert (price["rollout"]["games"], price["cube_action"]) == (150, None)


def test_a_rollout_reports_its_progress(gnubg):
    seen = []
    with Referee(Settings(), progress=lambda _, *counts: seen.append(counts)) as referee:
        referee.roll_out(NINETEEN, load_met(), (), Trials(150, 1))
    assert seen == [(0, 150), (72, 150), (144, 150), (150, 150)]


def test_a_rollout_stops_at_the_end_of_the_game(gnubg):
    # White saves the gammon with 17 rolls, unless Blue takes both checkers off.
    position = Position(make_board({2: 1, 1: 1}, {6: 15}), dice=(2, 1))
    plays = make_board({}, {6: 15}), make_board({1: 1}, {6: 15})
    jacoby = Position(make_board({1: 1}, {6: 15}), jacoby=True)
    with Referee(Settings()) as referee:
        sample = referee.roll_out(position, load_met(), plays, Trials(36, 1))
        assert sample.equities == approx((2, 2 - 17 / 36), abs=1e-4)
        assert referee.roll_out(jacoby, load_met(), (), Trials(36, 1)).equities == (1, 4)


@pytest.mark.parametrize(
    ("take", "error", "right"),
    [
        (0.99, 0.004, "take"),
        (0.99, 0.006, None),
        (1.1, 0.06, None),
        (1.1, 0.04, "pass"),
        (1, 0, None),
    ],
)
def test_the_verdict_respects_the_standard_error(take, error, right):
    sample = Sample(1296, 1, (RolledEquity(0.8, 0.5), RolledEquity(take, error)))
    dispute = make_dispute("take", NINETEEN, load_met())
    assert judge_cube(dispute, 0.8, take, engine="", plies=0, rolled=sample).right == right


def test_the_swing_of_a_last_roll_and_the_games_that_it_takes(gnubg):
    one_point = 2 * math.sqrt(19 * 17) / 36  # Winning or losing a point.
    at_a_score = replace(NINETEEN, length=5, score=(2, 1))
    with Referee(Settings()) as referee:
        for kind, position, swing in (
            ("take", NINETEEN, 2 * one_point),
            ("too-good", NINETEEN, one_point),
            ("beaver", NINETEEN, 4 * one_point),
            ("double", NINETEEN, math.sqrt((1 + 4) / 2) * one_point),
            ("take", at_a_score, (0.819 - 0.406) * one_point),
        ):
            view = referee.opinion(make_dispute(kind, position, load_met("snowie"), stake=5))
            assert view.swing == approx(5 * swing, rel=1e-4), kind
            games = (1.28155 * 5 * swing / view.worth_per_game) ** 2
            assert games - 0.5 < view.games_needed < games + 2.5, kind


def test_a_kept_rollout_is_named_after_all_that_determines_it(tmp_path):
    position = read_id(AT_A_SCORE)
    facts = ["1.07", load_met(), position, (), Trials(36, 1)]
    changes = [
        (0, "1.08"),
        (1, load_met("snowie")),
        (2, replace(position, score=(1, 2))),
        (3, (position.board,)),
        *((4, each) for each in (Trials(72, 1), Trials(36, 2), Trials(36, 1, keeps_luck=True))),
    ]
    variants = [facts, *([*facts[:at], other, *facts[at + 1 :]] for at, other in changes)]
    assert len({KeptRollouts(tmp_path / "a").place(*each) for each in variants}) == len(variants)
