"""Any legal match, for property tests: wild play, beavers, resignations and unfinished ends."""

import random
from datetime import date, datetime

from hypothesis import strategies as st

from parsers.rules.board import CHECKERS, START, flip, legal_plays, win_multiplier
from parsers.rules.model import Claim, Game, Header, Match, Turn
from parsers.rules.playthrough import check_match

_WORDS = st.text("abZ019_-.:)(][\\\"'éøЖ日", min_size=1, max_size=12)
NAMES = st.lists(_WORDS, max_size=3).map(" ".join)


@st.composite
def matches(draw):
    length = draw(st.sampled_from((0, 1, 2, 3, 5)))
    day = draw(st.none() | st.dates(date(1990, 1, 1), date(2025, 1, 1)))
    header = Header(
        players=(draw(NAMES), draw(NAMES)),
        length=length,
        started_at=day and datetime(day.year, day.month, day.day),
        jacoby=not length and draw(st.booleans()),
    )
    return play(header, random.Random(draw(st.integers(0, 2**32))), may_stop=draw(st.booleans()))


def play(header, rng, may_stop=False):
    games, score, had_crawford = [], [0, 0], False
    while max(score) < header.length if header.length else len(games) < 2:
        crawford = header.length > 1 and header.length - 1 in score and not had_crawford
        had_crawford |= crawford
        game = Game(tuple(score), crawford=crawford)
        games.append(game)
        claim = _play_game(header, game, rng)
        if may_stop and rng.random() < 0.3 and len(game.turns) > 2:
            del game.turns[rng.randrange(1, len(game.turns) - 1) :]
            break
        game.claim = claim
        score[claim.winner] += claim.points
    return check_match(Match(header, games, "sgf"))


def _play_game(header, game, rng):
    board, seat, cube, owner = START, rng.randrange(2), 1, None
    dice = rng.sample(range(1, 7), 2)
    resigns = rng.choice((0, 0.05))
    while True:
        board, steps = rng.choice(list(legal_plays(board, max(dice), min(dice)).items()))
        game.turns.append(Turn("roll", seat, max(dice), min(dice), steps))
        if board[0] == CHECKERS:
            no_gammon = header.jacoby and owner is None
            return Claim(seat, cube * (1 if no_gammon else win_multiplier(board)))
        board, seat = flip(board), 1 - seat
        has_cube = header.length != 1 and not game.crawford and owner in (None, seat) and cube < 8
        if has_cube and rng.random() < 0.03:
            game.turns.append(Turn("double", seat))
            if rng.random() < 0.3:
                game.turns.append(Turn("drop", 1 - seat))
                return Claim(seat, cube)
            doubler = seat
            for _ in range(0 if header.length else rng.randrange(3)):
                doubler, cube = 1 - doubler, 2 * cube
                game.turns.append(Turn("double", doubler))
            game.turns.append(Turn("take", 1 - doubler))
            cube, owner = 2 * cube, 1 - seat
        dice = rng.randint(1, 6), rng.randint(1, 6)
        if rng.random() < resigns:
            if rng.random() < 0.5:
                game.turns.append(Turn("roll", seat, max(dice), min(dice), play="unplayed"))
            return Claim(1 - seat, cube * rng.randint(1, 3))


def rolls(match):
    """Every roll, with its game and its seat."""
    return [
        (number, turn.seat, turn.high, turn.low)
        for number, game in enumerate(match.games, 1)
        for turn in game.turns
        if turn.kind == "roll"
    ]


def essence(match):
    """All that a format must keep of a match."""
    games = [
        (
            (game.score, game.ending, game.winner, game.points, game.next_turn.board),
            [(t.kind, t.seat, t.high, t.low, t.play, t.board, t.cube, t.owner) for t in game.turns],
        )
        for game in match.games
    ]
    return match.header, match.ending, match.score, match.winner, games
