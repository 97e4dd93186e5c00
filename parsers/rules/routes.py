"""Which way a checker went, when a step of several dice could have hit a blot in passing."""

from collections.abc import Sequence

from parsers.rules.board import BAR, SIDE, Board, Steps, find_play, flip, force_play, legal_plays
from parsers.rules.model import Turn

_LOOKAHEAD = 30
_Play = tuple[Board, Steps]


def choose_route(board: Board, turn: Turn, usual: _Play, turns: Sequence[Turn], at: int) -> _Play:
    """The route that the turns from index `at` fit best; `usual` unless they speak against it."""
    steps = turn.steps or ()
    passed = (point for source, target in steps for point in range(target + 1, source))
    if not any(board[SIDE + BAR - point] == 1 for point in passed):
        return usual
    written = force_play(board, steps) or board
    plays = [usual] + [
        (after, route)
        for after, route in sorted(legal_plays(board, turn.high, turn.low).items())
        if after != usual[0]
        and after[:SIDE] == usual[0][:SIDE]
        and not any(map(int.__gt__, after[SIDE:-1], written[SIDE:-1]))
    ]
    alive = [(play, flip(play[0])) for play in plays]
    seat = turn.seat
    for later in turns[at : at + _LOOKAHEAD]:
        if later.kind != "roll":
            continue
        if len(alive) == 1 or later.seat == seat or later.setup or later.play == "unplayed":
            break
        if later.steps is None and later is turns[-1]:
            break
        seat = later.seat
        fitting = [
            (play, flip(found[0]))
            for play, position in alive
            if (found := find_play(position, later.high, later.low, later.steps or ()))
        ]
        if not fitting:
            break
        alive = fitting
    return alive[0][0]
