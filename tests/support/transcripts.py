"""Small matches and the ways in which their copies differ, for the tests of ingest."""

import random
from copy import deepcopy
from datetime import datetime

from parsers.rules.board import CHECKERS, START, flip, legal_plays
from parsers.rules.model import Game, Header, Match, Turn
from parsers.rules.playthrough import check_match
from parsers.sgf.writer import write_sgf
from tests.support.generator import play_match

DAY = datetime(2025, 3, 14)


def played(seed, length=1, players=("ana", "bob"), started_at=DAY):
    header = Header(players=players, length=length, started_at=started_at)
    return play_match(header, random.Random(seed))


def changed(match, games=None, **header):
    copy = deepcopy(match)
    copy.games = deepcopy(games) if games else copy.games
    copy.header = copy.header.model_copy(update=header)
    return check_match(copy)


def with_wrong_die(match, turn, game=1):
    copy = deepcopy(match)
    wrong = copy.games[game - 1].turns[turn - 1]
    wrong.high, wrong.low = (6, 5) if wrong.high < 6 else (2, 1)
    return check_match(copy)


def with_wrong_play(match, turn):
    """Another legal play, after which the written plays go on as they were."""
    copy = deepcopy(match)
    wrong = copy.games[0].turns[turn - 1]
    plays = legal_plays(wrong.board, wrong.high, wrong.low)
    right = flip(copy.games[0].turns[turn].board)
    wrong.steps = next(steps for after, steps in plays.items() if after != right)
    return check_match(copy)


def played_on(match, kept, seed, *, same_dice, turns=None, **header):
    """The first game as it was for `kept` turns, and with random plays from there."""
    chance, board, result = random.Random(seed), START, []
    for number, turn in enumerate(match.games[0].turns[:turns]):
        dice, steps = (turn.high, turn.low), turn.steps
        if number >= kept and not same_dice:
            dice = sorted((chance.randint(1, 6), chance.randint(1, 6)), reverse=True)
        plays = list(legal_plays(board, *dice).items())
        if number < kept:
            after = flip(match.games[0].turns[number + 1].board)
        else:
            after, steps = chance.choice(plays)
        result.append(Turn("roll", turn.seat, *dice, steps))
        if after[0] == CHECKERS:
            break
        board = flip(after)
    header = match.header.model_copy(update=header)
    return check_match(Match(header, [Game((0, 0), result)], "sgf"))


def save(folder, **matches):
    folder.mkdir(exist_ok=True)
    for name, match in matches.items():
        (folder / f"{name}.sgf").write_text(write_sgf(match))
    return [folder / f"{name}.sgf" for name in matches]


def roll_count(*matches):
    return sum(t.kind == "roll" for match in matches for game in match.games for t in game.turns)
