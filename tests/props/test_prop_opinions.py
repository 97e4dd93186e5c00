"""The engine's view of a prop, against GNU Backgammon's own hints and arithmetic by hand."""

import shlex
from dataclasses import replace

import pytest
from pytest import approx  # noqa: PT013

from parsers.rules.board import START, legal_plays, make_board
from parsers.rules.ids import gnubg_id
from parsers.rules.met import load_met
from parsers.rules.position import Position, why_no_double
from pipeline.engine.equities import best_play, cube_equities, play_equity
from pipeline.engine.process import start_engine
from pipeline.notation import write_play
from pipeline.props.plays import read_play
from tests.support.gnubg_script import ask_gnubg
from tests.support.positions import ARTICLE, random_positions

# Blue's last roll: checkers on the 5- and 2-points come off with 19 rolls, on the 6 and 1 with 15.
NINETEEN = gnubg_id(Position(make_board({5: 1, 2: 1}, {1: 1})))
FIFTEEN = gnubg_id(Position(make_board({6: 1, 1: 1}, {1: 1})))


@pytest.fixture
def view(cli, gnubg):
    return lambda ids, options: cli("prop", ids, *shlex.split(options), "--json").json["engine"]


def test_the_articles_position_depends_on_the_table(view):
    example = "--length 5 --score 2-1 --dispute too-good"
    snowie, default = view(ARTICLE, f"{example} --met snowie"), view(ARTICLE, example)
    expected = (1.003, 0.970) if " 1.07" in default["engine"] else (1.0077, 0.9807)
    assert snowie["choices"][0]["equity"] == approx(expected[0], abs=5e-4)
    assert (snowie["too_close"], snowie["right"], snowie["plies"]) == (True, None, 2)
    assert default["choices"][0]["equity"] == approx(expected[1], abs=5e-4)
    assert default["right"] == ("cash" if expected[1] < 0.98 else None)  # 0.02 is the least.
    margin = 1 - default["choices"][0]["equity"]
    assert default["worth_per_game"] == approx(margin * (0.6687 - 0.5), abs=1e-4)


def test_handing_over_the_cube_changes_the_position(view):
    options = "--length 5 --score 2-1 --dispute too-good --met snowie --plies 3"
    equities = [view(ARTICLE, options + own)["choices"][0]["equity"] for own in ("", " --own-cube")]
    assert equities[1] - equities[0] > 0.005


@pytest.mark.parametrize(
    ("ids", "options", "right", "worth"),
    [
        (NINETEEN, "--dispute take", "take", 1 - 2 * 2 / 36),
        (NINETEEN, "--dispute take --cube 4 --stake 3", "take", 12 * (1 - 2 * 2 / 36)),
        (NINETEEN, "--dispute double", "double", (4 / 36 - 2 / 36) / 2),
        (FIFTEEN, "--dispute double", "not double", (12 / 36 - 6 / 36) / 2),
        (NINETEEN, "--dispute beaver", "not beaver", 4 * 2 / 36),
        (FIFTEEN, "--dispute beaver --cube 2", "beaver", 8 * 6 / 36),
        (NINETEEN, "--dispute too-good", "cash", 1 - 2 / 36),
        (
            NINETEEN,
            "--dispute take --length 5 --score 2-1 --met snowie",
            "take",
            0.328 - (19 * 0.638 - 17 * 0.188) / 36,
        ),
        (
            FIFTEEN,
            "--dispute take --length 5 --score 2-4 --met snowie",
            "take",
            (2 * load_met("snowie").mwc(2, 1, post_crawford=True) - 1) + 21 / 36,
        ),
    ],
)
def test_worth_is_the_expected_payment_of_a_last_roll(view, ids, options, right, worth):
    opinion = view(ids, options)
    assert (opinion["right"], opinion["worth_per_game"]) == (right, approx(worth, abs=2e-3))


def test_a_play_prop_is_worth_half_the_difference_a_game(view):
    # White is off at once with 17 rolls. After the other 19, a checker on the 4-point comes off
    # with 34 rolls, and two on the 4- and 1-points with 29.
    board = make_board({5: 1, 4: 1, 1: 1}, {4: 1, 3: 1})
    ids = gnubg_id(Position(board, 1))
    options = "--dispute play --dice 61 --play '5/4 4/off' --play '5/off 1/off' --stake 3"
    opinion = view(ids, options)
    gain = 2 * 19 / 36 * (34 - 29) / 36  # Less 0.001, for when White fails twice.
    assert (opinion["favours"], opinion["margin"]) == (1, approx(gain, abs=2e-3))
    assert opinion["worth_per_game"] == approx(3 * gain / 2, abs=3e-3)


def test_equities_equal_the_engines_hints_at_every_kind_of_score(gnubg):
    positions = [replace(p, dice=p.dice or (4, 2), seat=1) for p in random_positions(50, seed=2)]
    last = make_board({2: 1, 1: 1}, {6: 15})
    positions += [
        Position(last, dice=(2, 1)),
        Position(last, jacoby=True, dice=(2, 1)),
        Position(last, 7, (1, 3), 2, "opponent", dice=(2, 1)),
    ]
    positions = [p for p in positions if len(legal_plays(p.board, *p.dice)) > 1]
    script = """
        gnubg.command('set evaluation chequerplay evaluation plies 2')
        gnubg.command('set evaluation cubedecision evaluation plies 2')
        gnubg.command('set evaluation movefilter 2 0 2 0 0')
        gnubg.command('set cache 0')
        answer = []
        for before, rolled in given:
            gnubg.command('set gnubgid ' + before)
            context = {'cubeful': 1, 'plies': 2, 'deterministic': 1, 'prune': 1, 'noise': 0.0}
            cube = gnubg.cfevaluate(gnubg.board(), gnubg.cubeinfo(), context)[1:3]
            gnubg.command('set gnubgid ' + rolled)
            answer.append([cube, [(h['move'], h['equity']) for h in gnubg.hint(2)['hint'][:2]]])
    """
    ids = [(gnubg_id(replace(p, dice=None)), gnubg_id(p)) for p in positions]
    answers = ask_gnubg(gnubg, script, ids)
    assert len(answers) > 20
    met = load_met()
    with start_engine(gnubg, met) as engine:
        engine.run(["set cache 0"])  # In 1.08 it can move a 2-ply equity by 0.002.
        for position, ((no_double, take), hints) in zip(positions, answers, strict=True):
            ours = cube_equities(engine, position, 2)
            assert (ours.double_take is None) == bool(why_no_double(position)), gnubg_id(position)
            if ours.double_take is not None:
                assert ours == approx((no_double, take), abs=1e-4), gnubg_id(position)
            for play, equity in hints:
                after = read_play(play, position.board, position.dice)
                found = play_equity(engine, met, position, after, 2)
                assert found == approx(equity, abs=1e-4), (gnubg_id(position), play)


def test_the_best_play_is_the_one_in_the_books(gnubg):
    with start_engine(gnubg, load_met()) as engine:
        for dice, play in (((3, 1), "8/5 6/5"), ((6, 5), "24/13"), ((6, 6), "24/18(2) 13/7(2)")):
            best = best_play(engine, Position(START, 7, dice=dice, seat=0), 2)
            assert best == (read_play(play, START, dice), play)


def test_every_written_play_reads_back_as_itself():
    for position in random_positions(20, seed=5):
        for dice in ((6, 3), (2, 1), (2, 2)):
            for after, steps in legal_plays(position.board, *dice).items():
                assert read_play(write_play(position.board, steps), position.board, dice) == after


def test_a_failing_engine_leaves_the_table(cli, monkeypatch):
    monkeypatch.setenv("PIPELINE_GNUBG", "false")
    outcome = cli("prop", ARTICLE, "--dispute", "take", "--json")
    assert (outcome.json["fee"], outcome.json["engine"]) == (1, None)
    assert "GNU Backgammon failed" in outcome.err
