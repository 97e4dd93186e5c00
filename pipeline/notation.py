"""Checker plays as players write them.

>>> from parsers.rules.board import make_board
>>> board = make_board({25: 1, 13: 2}, {18: 1})
>>> write_play(board, ((25, 22), (13, 10), (10, 7), (7, 4)))
'bar/22 13/7*/4'
>>> write_play(board, ((25, 19), (13, 7), (13, 7), (19, 13)))
'bar/7* 13/7'
>>> write_play(make_board({6: 2}, {1: 1}), ((6, 3), (6, 3), (3, 0), (3, 0)))
'6/off(2)'
"""

from collections import Counter
from functools import lru_cache

from parsers.rules.board import BAR, OFF, SIDE, Board, Steps

_NAMES = {BAR: "bar", OFF: "off"}


def write_play(board: Board, steps: Steps) -> str:
    """The steps of a legal play from `board`, joined by checker, with a star for each hit."""
    return _written(steps, frozenset([to for _, to in steps if to and board[SIDE + BAR - to] == 1]))


@lru_cache(maxsize=1 << 16)
def _written(steps: Steps, hit: frozenset[int]) -> str:
    paths: list[list[int]] = []
    for source, target in sorted(steps, reverse=True):
        if path := next((path for path in paths if path[-1] == source), None):
            path.append(target)
        else:
            paths.append([source, target])
    blots = set(hit)
    moves = Counter(
        (path[0], *(point for point in path[1:-1] if point in blots), path[-1]) for path in paths
    )
    written = []
    for points, count in moves.items():
        names = (f"{_NAMES.get(point, point)}{'*' * (point in blots)}" for point in points)
        written.append("/".join(names) + (f"({count})" if count > 1 else ""))
        blots -= set(points)
    return " ".join(written) or "no move"
