"""The rules of moving, on boards small enough to work out by hand."""

import random

import pytest

from parsers.rules.board import (
    START,
    find_play,
    flip,
    has_contact,
    legal_plays,
    make_board,
    pips,
    win_multiplier,
)
from parsers.rules.dice import ROLLS


def routes(board, high, low):
    return {tuple(sorted(steps, reverse=True)) for steps in legal_plays(board, high, low).values()}


def test_the_opening_position():
    assert pips(START) == (167, 167)
    assert len(legal_plays(START, 6, 5)) == 7


def test_the_bar_comes_first():
    board = make_board({25: 1, 13: 1}, {6: 2, 5: 2})
    assert routes(board, 6, 5) == {()}
    assert routes(board, 6, 1) == {((25, 24), (24, 18)), ((25, 24), (13, 7))}


def test_the_higher_die_when_only_one_can_be_played():
    assert routes(make_board({24: 1}, {12: 2}), 6, 5) == {((24, 18),)}


def test_both_dice_when_any_order_allows_it():
    # After 13/8 no 6 can be played.
    board = make_board({24: 1, 13: 1}, {7: 2, 11: 2, 23: 2})
    assert find_play(board, 6, 5, ((13, 8),)) is None
    assert routes(board, 6, 5) == {((24, 19), (13, 7)), ((24, 19), (19, 13))}


def test_a_high_die_bears_off_only_the_rearmost():
    board = make_board({5: 1, 2: 2}, {1: 1})
    assert find_play(board, 6, 4, ((5, 0), (2, 0)))
    assert find_play(board, 4, 3, ((2, 0), (2, 0))) is None


def test_no_bearing_off_with_a_checker_outside():
    assert find_play(make_board({9: 1, 2: 2}, {1: 1}), 2, 1, ((2, 0), (9, 8))) is None


def test_a_long_step_hits_on_its_way_only_if_it_must():
    open_route = make_board({13: 1}, {18: 1})
    assert find_play(open_route, 6, 4, ((13, 3),))[1] == ((13, 9), (9, 3))
    after, steps = find_play(make_board({13: 1}, {18: 1, 16: 2}), 6, 4, ((13, 3),))
    assert steps == ((13, 7), (7, 3))
    assert pips(after) == (3, 25 + 32)


@pytest.mark.parametrize(
    ("loser", "points"), [({6: 14}, 1), ({18: 15}, 2), ({19: 1, 6: 14}, 3), ({25: 1, 6: 14}, 3)]
)
def test_gammons(loser, points):
    assert win_multiplier(make_board({}, loser)) == points


def test_contact_ends_when_the_rearmost_checkers_have_passed():
    assert has_contact(make_board({13: 1}, {13: 1}))
    assert not has_contact(make_board({12: 1}, {12: 1}))


@pytest.mark.parametrize(
    ("board", "dice", "ways"),
    [
        (START, (5, 3), [((13, 8), (8, 5)), ((13, 10), (10, 5)), ((13, 5),)]),
        (make_board({6: 1, 2: 1}, {1: 1}), (4, 2), [((6, 2), (2, 0)), ((6, 4), (4, 0))]),
        (make_board({4: 1}, {1: 1}), (6, 1), [((4, 3), (3, 0)), ((4, 0),)]),
    ],
)
def test_a_play_has_the_same_steps_however_it_is_written(board, dice, ways):
    assert {find_play(board, *dice, way)[1] for way in ways} == {ways[0]}


def test_the_quick_check_agrees_with_the_full_list_of_plays():
    chance = random.Random(1)
    accepted = refused = 0
    board = START
    for _ in range(1500):
        high, low = chance.choice(ROLLS)
        plays = legal_plays(board, high, low)
        after, steps = chance.choice(list(plays.items()))
        assert find_play(board, high, low, steps[::-1]) == (after, steps)
        sources = [point for point in range(1, 26) if board[point]]
        dice = [high] * 4 if high == low else [high, low]
        guess = tuple((s := chance.choice(sources), max(s - die, 0)) for die in dice)
        found = find_play(board, high, low, guess)
        assert found is None or plays[found[0]] == found[1]
        accepted, refused = accepted + bool(found), refused + (not found)
        board = START if after[0] == 15 else flip(after)
    assert min(accepted, refused) > 200
