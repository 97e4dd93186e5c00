"""Why a match went as it did: its course and its turning points."""

from itertools import accumulate
from typing import Literal, NamedTuple

from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Game, Match, Turn
from parsers.rules.position import Position
from pipeline.stats.answers.match import Reviewed, known_position

_ROLLS = 3
_LEAST_SWING = 0.01


class Step(NamedTuple):
    """A turn, and what its roll, its play and its cube action were worth to its player.

    Those are fractions of the match, or points in money play, and None without analysis.
    """

    game: int
    number: int
    turn: Turn
    luck: float | None
    move_error: float | None
    cube_error: float | None

    @property
    def error(self) -> float:
        return (self.move_error or 0) + (self.cube_error or 0)


class TurningPoint(NamedTuple):
    kind: Literal["roll", "play"]
    step: Step
    position: Position


class BetterPlay(NamedTuple):
    notation: str
    plies: int


def steps_by_game(reviewed: Reviewed) -> list[list[Step]]:
    games = []
    for game_number, game in enumerate(reviewed.match.games, 1):
        steps, weights = [], reviewed.weights.get(game_number, [])
        for number, (turn, weight) in enumerate(zip(game.turns, weights, strict=True), 1):
            luck = None if turn.play == "unplayed" else turn.luck
            values = (luck, turn.move_error, turn.cube_error)
            weighed = (None if value is None else value * weight for value in values)
            steps.append(Step(game_number, number, turn, *weighed))
        games.append(steps)
    return games


def course(match: Match, games: list[list[Step]], met: MatchEquityTable) -> list[list[float]]:
    """Seat 0's chance to win the match, or its lead in money play, through each game.

    A game has a value before its first turn, one after each turn and, if it has a result, one after
    that. The score fixes the ends, and luck and errors give the way between. Their sum misses the
    end a little, as the engine is not quite consistent. Where the game was played out, that rest is
    shared among the turns by their size; a resignation keeps it as a last step.
    """
    length = match.header.length
    values = []
    for game, steps in zip(match.games, games, strict=True):
        start, end = _ends(game, length, met)
        moves = [((step.luck or 0) - step.error) * (1 - 2 * step.turn.seat) for step in steps]
        size = sum(map(abs, moves))
        if end is not None and size and game.ending in ("borne off", "passed"):
            rest = end - start - sum(moves)
            moves = [move + rest * abs(move) / size for move in moves]
        way = [*accumulate(moves, initial=start), *([] if end is None else [end])]
        values.append([min(max(value, 0), 1) for value in way] if length else way)
    return values


def _ends(game: Game, length: int, met: MatchEquityTable) -> tuple[float, float | None]:
    won = None if game.winner is None else game.points * (1 - 2 * game.winner)
    if not length:
        lead = game.score[0] - game.score[1]
        return lead, None if won is None else lead + won
    away = length - game.score[0], length - game.score[1]
    start = met.mwc(*away, post_crawford=1 in away and not game.crawford)
    return start, None if won is None else met.mwc_after(*away, won)


def turning_points(match: Match, games: list[list[Step]]) -> list[TurningPoint]:
    """The rolls that moved the chances most and each side's worst play, in the order of play."""
    steps = [step for game in games for step in game if step.turn.board]
    rolls = [step for step in steps if abs(step.luck or 0) >= _LEAST_SWING]
    plays = [step for step in steps if (step.move_error or 0) >= _LEAST_SWING]
    chosen: list[tuple[Literal["roll", "play"], Step]] = [
        ("roll", step) for step in sorted(rolls, key=lambda step: -abs(step.luck or 0))[:_ROLLS]
    ]
    for seat in (0, 1):
        if own := [step for step in plays if step.turn.seat == seat]:
            chosen.append(("play", max(own, key=lambda step: step.move_error or 0)))
    return [
        TurningPoint(kind, step, position)
        for kind, step in sorted(chosen, key=lambda pair: pair[1][:2])
        if (position := known_position(match, step.game, step.number))
    ]
