"""Why a match went as it did: the parts of its result, its course and its turning points.

Every worth here is a fraction of the match, or points in money play. The formulas are those of the
views `turn_worths`, `game_worths` and `match_stories`, which players' answers add up too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from parsers.rules.cube import ACTIONS, Action
from parsers.rules.model import Game, Match, Turn
from pipeline.result import Result

_ROLLS, _POINTS = 3, 5
_LEAST_SWING = 0.01
_LEAST_RESIGNATION = 0.03  # Less is the engine's doubt about a lost game.


class Story(Result):
    """For the seat that lost or is behind: start + dice - own + other + rest = result."""

    seat: int
    start: float
    """At the score where the log begins."""
    dice: float
    own_checker: float
    other_checker: float
    own_cube: float
    other_cube: float
    own_resignations: float
    other_resignations: float
    result: float | None
    """None, like `rest`, for an unfinished match."""
    rest: float | None
    has_gaps: bool
    """Whether the log lacks something, or holds a change that no legal play made."""

    @property
    def errors(self) -> float:
        return self.other_checker + self.other_cube - self.own_checker - self.own_cube

    @property
    def resignations(self) -> float:
        return self.other_resignations - self.own_resignations


class Step(NamedTuple):
    """A turn, with what its roll gained and its play and cube action cost. None is not analysed."""

    game: int
    number: int
    turn: Turn
    dice: float | None = None
    checker: float | None = None
    cube: float | None = None


class GameStory(NamedTuple):
    """`before` and `after` are seat 0's standing. `resignation` is what the loser gave up."""

    game: Game
    steps: list[Step]
    before: float
    after: float | None
    resignation: float


class TurningPoint(Result):
    kind: Literal["roll", "play", "resignation"] | Action
    game: int
    turn: int | None
    """None for a resignation."""
    seat: int
    worth: float
    """To that seat."""
    times: int = 1
    """How many doubles the seat missed in the game. `worth` is their sum, and `turn` the worst."""
    ends_match: bool = False


def has_gaps(match: Match) -> bool:
    for game, following in pairwise(match.games):
        won = [game.points * (game.winner == seat) for seat in (0, 1)]
        if following.score != (game.score[0] + won[0], game.score[1] + won[1]):
            return True
    return bool(match.gaps()) or any(
        turn.setup or turn.play in ("illegal", "missing", "unchecked")
        for game in match.games
        for turn in game.turns
    )


def course(games: Sequence[GameStory], length: int) -> list[list[float]]:
    """Seat 0's standing through each game: before it, after each turn, and at its end.

    The score fixes the ends, and the turns' worths give the way between. They miss the end by the
    game's share of the rest. So that the line joins up, that is shared among them by their size.
    """
    values = []
    for game, steps, start, end, resignation in games:
        moves = [
            ((dice or 0) - (checker or 0) - (cube or 0)) * (1 - 2 * turn.seat)
            for _, _, turn, dice, checker, cube in steps
        ]
        size = sum(map(abs, moves))
        if end is not None and size and game.ending != "unknown":
            rest = end + (resignation if game.winner else -resignation) - start - sum(moves)
            moves = [move + rest * abs(move) / size for move in moves]
        way = list(accumulate(moves, initial=start))
        way.append(way[-1] if end is None else end)
        values.append([min(max(value, 0), 1) for value in way] if length else way)
    return values


def turning_points(
    match: Match, games: Sequence[GameStory], loser: int | None
) -> list[TurningPoint]:
    """The largest rolls, decisions and resignations, and in any case the loser's worst play, in
    the order of play."""
    steps = [step for game in games for step in game.steps if step.turn.board]
    rolls = sorted(steps, key=lambda step: -abs(step.dice or 0))[:_ROLLS]
    found = [_point("roll", step, step.dice or 0) for step in rolls]
    for seat in (0, 1):
        if own := [step for step in steps if step.turn.seat == seat]:
            worst = max(own, key=lambda step: step.checker or 0)
            found.append(_point("play", worst, -(worst.checker or 0)))
            found += sorted(_cube_decisions(own), key=lambda point: point.worth)[:1]
    found += _resignations(match, games)
    found = [point for point in found if abs(point.worth) >= _LEAST_SWING]
    found.sort(key=lambda point: (point.kind != "play" or point.seat != loser, -abs(point.worth)))
    chosen = found[:_POINTS]
    return sorted(chosen, key=lambda point: (point.game, point.turn is None, point.turn))


def _point(
    kind: Literal["roll", "play"] | Action, step: Step, worth: float, times: int = 1
) -> TurningPoint:
    return TurningPoint(
        kind=kind, game=step.game, turn=step.number, seat=step.turn.seat, worth=worth, times=times
    )


def _cube_decisions(own: Sequence[Step]) -> Iterator[TurningPoint]:
    """One seat's. The doubles that it missed in a game are one decision."""
    alike = defaultdict(list)
    for step in own:
        if step.turn.cube_error:
            action = ACTIONS[step.turn.kind]
            alike[action, step.game, None if action == "no double" else step.number].append(step)
    for (action, *_), steps in alike.items():
        worst = max(steps, key=lambda step: step.cube or 0)
        yield _point(action, worst, -sum(step.cube or 0 for step in steps), len(steps))


def _resignations(match: Match, games: Sequence[GameStory]) -> Iterator[TurningPoint]:
    for number, (game, *_, resignation) in enumerate(games, 1):
        if game.winner is not None and resignation >= _LEAST_RESIGNATION:
            yield TurningPoint(
                kind="resignation",
                game=number,
                turn=None,
                seat=1 - game.winner,
                worth=-resignation,
                ends_match=match.ending == "finished" and number == len(games),
            )
