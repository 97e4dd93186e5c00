"""Matches played with given dice, as a site with seeds would deal them."""

import random
from datetime import datetime

from parsers.rules.board import START, flip
from parsers.rules.model import Claim, Game, Header, Match, Turn
from parsers.rules.playthrough import check_match
from parsers.seeds.schemes import read_seed, rolls
from tests.support.generator import choose_play

SEED = "07" * 32
COMMITMENT = "4bb06f8e4e3a7715d201d573d0aa423762e55dabd61a2c02278fa56cc6d294e0"


def dice_of(*seed, count=200):
    stream = rolls(read_seed(*seed))
    return [next(stream) for _ in range(count)]


def played(dice, games=((14, "passed"), (14, "passed")), first_die=0, **header):
    """A money session. Each game is its number of played rolls, and how it ends.

    It is "passed", "resigned", or resigned after a roll that is "hidden" or "shown".
    """
    dice, rng, score, done = iter(dice), random.Random(0), [0, 0], []
    for count, ending in games:
        game, board = Game(tuple(score)), START
        roll = next(roll for roll in dice if roll[0] != roll[1])
        seat = first_die if roll[0] > roll[1] else 1 - first_die
        for number in range(count):
            roll = next(dice) if number else roll
            board, steps = choose_play(board, max(roll), min(roll), rng)
            game.turns.append(Turn("roll", seat, max(roll), min(roll), steps))
            board, seat = flip(board), 1 - seat
        if ending == "passed":
            game.turns += Turn("double", seat), Turn("drop", 1 - seat)
        elif ending != "resigned":
            roll = next(dice) if count else roll
            if ending == "shown":
                game.turns.append(Turn("roll", seat, max(roll), min(roll), play="unplayed"))
        game.claim = Claim(seat if ending == "passed" else 1 - seat, 1)
        score[game.claim.winner] += 1
        done.append(game)
    facts = {"players": ("ana", "bob"), "length": 0, "started_at": datetime(2025, 3, 4)}
    return check_match(Match(Header(**facts | header), done, "sgf"))


def altered(dice, at):
    """The same dice but for one roll."""
    return [*dice[:at], (6, 6) if dice[at] != (6, 6) else (1, 1), *dice[at + 1 :]]
