"""The runs in one match that a loser would post about, counted as in `sql/sums/streak_sums.sql`."""

from collections.abc import Callable, Iterator
from itertools import groupby, product

from parsers.rules.board import BAR, SIDE
from parsers.rules.model import Match, Turn
from pipeline.result import Result
from pipeline.stats.answers.streaks import Kind


class Run(Result):
    """Doubles or dances in a row, from that turn on."""

    kind: Kind
    length: int
    seat: int
    game: int
    turn: int


def _dances(turn: Turn) -> bool | None:
    """None unless the roll is from the bar against one to five closed points."""
    if not turn.board or not turn.board[BAR]:
        return None
    closed = {die for die in range(1, 7) if turn.board[SIDE + die] > 1}
    return {turn.high, turn.low} <= closed if 0 < len(closed) < 6 else None


_LONG_RUNS: list[tuple[Kind, int, Callable[[Turn], bool | None]]] = [
    ("doubles", 4, lambda turn: turn.high == turn.low),
    ("dances", 5, _dances),
]


def long_runs(match: Match) -> Iterator[Run]:
    for game_number, game in enumerate(match.games, 1):
        for seat, (kind, least, happens) in product((0, 1), _LONG_RUNS):
            chances = (
                (outcome, number)
                for number, turn in enumerate(game.turns, 1)
                if turn.seat == seat and turn.kind == "roll" and not turn.is_opening
                if (outcome := happens(turn)) is not None
            )
            for happened, group in groupby(chances, key=lambda chance: chance[0]):
                turns = [number for _, number in group]
                if happened and len(turns) >= least:
                    yield Run(
                        kind=kind, length=len(turns), seat=seat, game=game_number, turn=turns[0]
                    )
