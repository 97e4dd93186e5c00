"""Legal matches, quickly, from a replaceable dice source. The play is legal but not good.

    matches = generate(200, seed=1, dice=extra_doubles(0.1))
    write_matches(tmp_path / "exports", matches)

A match to 3 has about 140 rolls. A dice source is a function of a `random.Random` and a
`Situation`; it gives every roll but the opening.
"""

import random
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from parsers.rules.board import BAR, CHECKERS, SIDE, START, flip, legal_plays, pips, win_multiplier
from parsers.rules.model import Claim, Game, Header, Match, Turn
from parsers.rules.playthrough import check_match
from parsers.sgf.writer import write_sgf

PLAYERS = ("ann", "bob", "cyd", "dee", "eli", "fay")
_FACING = 2 * SIDE - 1


class Situation(NamedTuple):
    """What is known before a roll, from the roller's side."""

    player: str
    board: bytes
    lead: int
    previous: tuple[int, int] | None
    """The game's previous roll after the opening."""
    number: int
    """Of this roll in its game; the opening is 0."""
    started_at: datetime | None
    cube_side: int
    """1 owns the cube, -1 the opponent does, 0 centred."""
    opponent: str


Dice = Callable[[random.Random, Situation], tuple[int, int]]


def fair(rng, situation=None):
    outcome = rng.randrange(36)
    return outcome // 6 + 1, outcome % 6 + 1


def extra_doubles(share):
    """That share of the rolls is turned into a double."""
    return lambda rng, _: (rng.randint(1, 6),) * 2 if rng.random() < share else fair(rng)


def heavy_face(face, share):
    """That share of the dice is turned to one face."""
    return lambda rng, _: tuple(face if rng.random() < share else die for die in fair(rng))


def repeated_rolls(share):
    """That share of the rolls copies the one before."""
    return lambda rng, s: s.previous if s.previous and rng.random() < share else fair(rng)


def worse_entries(share):
    """That share of the rolls that enter from the bar is rolled again."""

    def dice(rng, situation):
        roll = fair(rng)
        enters = situation.board[BAR] and any(situation.board[SIDE + die] < 2 for die in roll)
        return fair(rng) if enters and rng.random() < share else roll

    return dice


def better_of_two(share):
    """That share of the rolls is the larger of two, in pips."""

    def dice(rng, _):
        rolls = [fair(rng) for _ in range(2 if rng.random() < share else 1)]
        return max(rolls, key=lambda roll: sum(roll) * (2 if roll[0] == roll[1] else 1))

    return dice


def only_when(condition, dice):
    """Use `dice` where `condition(situation)` holds, and fair dice elsewhere."""
    return lambda rng, situation: (dice if condition(situation) else fair)(rng, situation)


def reused_seed(seed):
    """Every game gets the same rolls after its opening."""
    return lambda _, situation: fair(random.Random(f"{seed}/{situation.number}"))


def generate(
    count: int,
    seed: int = 0,
    dice: Dice = fair,
    *,
    players: Sequence[str] = PLAYERS,
    lengths: Sequence[int] = (1, 3, 5),
    start: datetime | None = datetime(2025, 1, 1),
    days: float = 90,
    ratings: dict[str, float] | None = None,
    resigns: float = 0.0,
    shows_last_roll: bool = False,
    opener: str | None = None,
    careless: str | None = None,
) -> list[Match]:
    """Replayed matches, spread evenly over `days` from `start`, or undated without one.

    Length 0 is a money session of three games. A player far behind in the bear-off who rolls a
    non-double resigns with chance `resigns`; the log omits that roll unless `shows_last_roll`.
    The player `opener` wins every opening roll, and the player `careless` plays at random.
    """
    rng = random.Random(seed)
    matches = []
    for index in range(count):
        first, second = rng.sample(list(players), 2)
        header = Header(
            players=(first, second),
            length=rng.choice(lengths),
            started_at=start and start + timedelta(days=int(days * index / count)),
            ratings=((ratings or {}).get(first), (ratings or {}).get(second)),
        )
        matches.append(play_match(header, rng, dice, resigns, shows_last_roll, opener, careless))
    return matches


def write_matches(folder: Path, matches: Sequence[Match], prefix: str = "match") -> list[Path]:
    """Write one SGF file a match."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{prefix}-{number:05}.sgf" for number in range(len(matches))]
    for path, match in zip(paths, matches, strict=True):
        path.write_text(write_sgf(match), encoding="utf-8")
    return paths


def play_match(
    header, rng, dice=fair, resigns=0.0, shows_last_roll=False, opener=None, careless=None
) -> Match:
    """Play one match to its end, and replay it."""
    games, score, had_crawford = [], [0, 0], False
    while max(score) < header.length if header.length else len(games) < 3:
        crawford = header.length > 1 and header.length - 1 in score and not had_crawford
        had_crawford |= crawford
        game = Game(score=(score[0], score[1]), crawford=crawford)
        game.claim = _play_game(header, game, rng, dice, resigns, shows_last_roll, opener, careless)
        score[game.claim.winner] += game.claim.points
        games.append(game)
    return check_match(Match(header, games, "sgf"))


def _play_game(header, game, rng, dice, resigns, shows_last_roll, opener, careless) -> Claim:
    board, seat, cube, owner, previous, number = START, rng.randrange(2), 1, -1, None, 0
    seat = header.players.index(opener) if opener in header.players else seat
    has_cube = not game.crawford and header.length != 1
    while True:
        may_double = has_cube and number and owner != 1 - seat and cube < (header.length or 8)
        if may_double and rng.random() < 0.1 and pips(board)[0] < 0.85 * pips(board)[1]:
            game.turns.append(Turn("double", seat))
            if rng.random() < 0.4:
                game.turns.append(Turn("drop", 1 - seat))
                return Claim(seat, cube)
            game.turns.append(Turn("take", 1 - seat))
            cube, owner = 2 * cube, 1 - seat
        if number:
            lead = game.score[seat] - game.score[1 - seat]
            side = 0 if owner < 0 else 1 if owner == seat else -1
            player, date = header.players[seat], header.started_at
            other = header.players[1 - seat]
            roll = dice(rng, Situation(player, board, lead, previous, number, date, side, other))
            high, low = previous = max(roll), min(roll)
        else:
            high, low = sorted(rng.sample(range(1, 7), 2), reverse=True)
        if high != low and board[SIDE] > board[0] + 4 and rng.random() < resigns:
            if shows_last_roll:
                game.turns.append(Turn("roll", seat, high, low, play="unplayed"))
            return Claim(1 - seat, cube)
        choose = any_play if header.players[seat] == careless else choose_play
        board, steps = choose(board, high, low, rng)
        game.turns.append(Turn("roll", seat, high, low, steps))
        if board[0] == CHECKERS:
            return Claim(seat, cube * win_multiplier(board))
        board, seat, number = flip(board), 1 - seat, number + 1


def any_play(board, high, low, rng):
    return rng.choice(list(legal_plays(board, high, low).items()))


def choose_play(board, high, low, rng):
    """Play die by die, liking points and hits. Only a blocked roll needs the full list of plays."""
    moved, steps = bytearray(board), []
    for die in (high,) * 4 if high == low else (high, low):
        rear = len(moved[1:SIDE].rstrip(b"\0"))
        if 0 < rear <= 6 and moved[min(die, rear)]:
            source, target = min(die, rear), 0
        else:
            sources = [
                point
                for point in ((BAR,) if moved[BAR] else range(die + 1, rear + 1))
                if moved[point] and moved[_FACING - point + die] < 2
            ]
            if not sources:
                return any_play(board, high, low, rng)
            source = max(
                sources,
                key=lambda point: (
                    rng.random() + (point > 6) + (moved[point - die] == 1) - (moved[point] == 2) / 2
                ),
            )
            target = source - die
        moved[source] -= 1
        moved[target] += 1
        if target and moved[_FACING - target]:
            moved[_FACING - target] = 0
            moved[SIDE + BAR] += 1
        steps.append((source, target))
    return bytes(moved), tuple(steps)
