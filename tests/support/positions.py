"""Seeded positions of every kind of score and cube, on boards reached by random legal play."""

import random

from parsers.rules.board import CHECKERS, OFF, START, flip, legal_plays
from parsers.rules.dice import ROLLS
from parsers.rules.position import Position

ARTICLE = "4NvBADHMbuApAA"
RACE = "xi4AAJhNAAAAAA"  # Short enough to roll out in a moment, and too long for the exact tables.


def random_board(rng):
    board = START
    for _ in range(rng.randrange(110)):
        after = rng.choice(sorted(legal_plays(board, *rng.choice(ROLLS))))
        if after[OFF] == CHECKERS:
            break
        board = flip(after)
    return board


def random_position(rng, board):
    length = rng.choice((0, 0, 1, 2, 3, 5, 7, 11, 15))
    score = (rng.randrange(length), rng.randrange(length)) if length else (0, 0)
    crawford = score.count(length - 1) == 1 and rng.random() < 0.5
    cube = 1 if crawford or length == 1 else rng.choice((1, 1, 2, 4, 16))
    return Position(
        board,
        length,
        score,
        cube,
        "centre" if cube == 1 else rng.choice(("roller", "opponent")),
        crawford=crawford,
        jacoby=not length and rng.random() < 0.5,
        dice=rng.choice((None, rng.choice(ROLLS))),
        seat=rng.randrange(2),
    )


def random_positions(count, seed):
    rng = random.Random(seed)
    return [random_position(rng, random_board(rng)) for _ in range(count)]
