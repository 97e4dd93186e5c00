"""Settling a position, against exact arithmetic in fractions and the article's exercise."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from pytest import approx  # noqa: PT013

from parsers.rules.board import CHECKERS, OFF, legal_plays, make_board, win_multiplier
from parsers.rules.dice import ROLLS
from parsers.rules.ids import gnubg_id
from parsers.rules.met import load_met
from parsers.rules.position import Position, turn_round, value, why_no_double
from pipeline.props.price import depth_for, value_position
from pipeline.props.referee import Referee
from pipeline.props.words.price import make_price
from pipeline.settings import Settings
from tests.support.positions import ARTICLE

EXERCISE = ("AwAAcAAAAAAAAA", "--cube", 8, "--owner", "roller")
MET = load_met()


@cache
def exact(position):
    """The whole game tree: every roll, play, double and take."""
    if why_no_double(position):
        return rolling(position)
    taken = rolling(replace(position, cube=2 * position.cube, owner="opponent"))
    return max(rolling(position), min(taken, Fraction(value(position, MET, position.cube))))


def rolling(position):
    return sum(Fraction(roll.ways, 36) * playing(position, roll) for roll in ROLLS)


def playing(position, dice):
    def worth(after):
        if after[OFF] < CHECKERS:
            return -exact(turn_round(replace(position, board=after)))
        times = win_multiplier(after) if position.gammons else 1
        return Fraction(value(position, MET, times * position.cube))

    return max(map(worth, legal_plays(position.board, *dice)))


BOARDS = [
    make_board({5: 1, 2: 1}, {1: 1}),  # Last rolls: a double and take,
    make_board({2: 1, 3: 1}, {1: 2}),  # a close one,
    make_board({1: 2, 2: 1}, {1: 1}),  # and a long shot.
    make_board({1: 4}, {1: 4}),  # Two rolls each.
    make_board({2: 2, 1: 2}, {2: 1, 3: 1}),
    make_board({6: 1}, {6: 1}),
]
STATES = [
    {},
    {"cube": 64, "owner": "roller"},
    {"cube": 4, "owner": "opponent"},
    {"jacoby": True},
    {"length": 7, "score": (2, 3)},
    {"length": 7, "score": (1, 3), "cube": 2, "owner": "roller"},
    {"length": 5, "score": (1, 4), "crawford": True},
    {"length": 5, "score": (1, 4)},
    {"dice": (2, 1), "cube": 2, "owner": "opponent"},
]


def test_last_rolls_and_two_roll_positions_equal_exact_arithmetic(gnubg):
    with Referee(Settings()) as referee:
        for position in (Position(board, **state) for board in BOARDS for state in STATES):
            referee.plies = depth_for(position)
            wanted = playing(position, position.dice) if position.dice else exact(position)
            found = make_price(value_position(position, MET, referee, stake=3))
            assert found.equity == approx(3 * wanted, abs=3e-4 * position.cube), gnubg_id(position)


def test_the_articles_first_exercise(cli, gnubg):
    result = cli("settle", *EXERCISE, "--json").json
    assert (result["payer"], result["amount"]) == ("player", approx(8 * 13 / 18))
    assert (result["article"]["rolls"], result["article"]["amount"]) == approx((5, 8 * 13 / 18))
    text = cli("settle", *EXERCISE, "--sides", "Ann", "Bob", "--stake", 10).out
    assert "The fair settlement: Ann pays Bob 57.78." in text
    assert "(17 − 5) × 80/16 = 60.00" in text


@pytest.mark.parametrize(
    ("position", "equity", "why"),
    [
        (Position(BOARDS[0], cube=4, owner="opponent"), 4 * 2 / 36, None),
        (Position(BOARDS[0], cube=4, owner="roller"), 8 * 2 / 36, "leaves out the cube"),
        (Position(BOARDS[0], 1), 2 / 36, "for money play"),
        (Position(make_board({1: 1}, {6: 15}), dice=(2, 1)), 2, "gammons are possible"),
        # One checker of fifteen must come off, from the 6-point: 17 rolls save the gammon.
        (Position(make_board({6: 15}, {1: 1})), -2 + 17 / 36, "gammons are possible"),
        (Position(make_board({13: 15}, {1: 1})), -2, None),
    ],
)
def test_the_articles_figure_stands_only_where_it_holds(gnubg, position, equity, why):
    with Referee(Settings()) as referee:
        result = make_price(value_position(position, MET, referee))
    assert result.equity == approx(equity, abs=1e-4)
    if why:
        assert (result.article, why in result.summary[1]) == (None, True)
    else:
        assert result.article.equity == approx(equity)


def test_at_a_score_a_pass_settles_for_the_match_equity_after_it(cli, gnubg):
    result = cli("settle", ARTICLE, "--length", 5, "--score", "2-1", "--json").json
    assert (result["mwc"], result["cube_action"]) == (approx(0.6687), "double, pass")
    assert (result["payer"], result["amount"]) == ("opponent", approx(2 * 0.6687 - 1))


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ((*EXERCISE, "--rolls", 5), 2, "a position or --rolls"),
        ((*EXERCISE, "--gammon-rate", 0), 2, "a position or --gammon-rate"),
        (("--rolls", 5, "--owner", "roller"), 2, "--owner needs a position"),
        (("--rols", "--cube", 2), 2, "no such option: --rols"),
        ((*EXERCISE, "--json", "--format", "plain"), 2, "either --json or --format"),
        ((*EXERCISE, "--page", "sheet.pdf"), 2, ".html"),
        ((*EXERCISE, "--page", "nowhere/sheet.html"), 2, "no folder"),
        (("AwAA",), 1, "malformed position ID"),
        (EXERCISE, 1, "GNU Backgammon was not found"),
    ],
)
def test_bad_input_says_which(cli, options, code, cause):
    outcome = cli("settle", *options)
    assert (outcome.code, outcome.out) == (code, "")
    assert cause in outcome.err
