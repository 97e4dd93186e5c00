"""A position in plain characters, for a terminal or a forum. It holds no text from any file."""

from parsers.rules.board import BAR, OFF, SIDE, Board, pips
from parsers.rules.dice import Roll
from parsers.rules.position import Position

_STACK = 5
_TOP, _BOTTOM = range(13, 25), range(12, 0, -1)


def text_board(position: Position) -> str:
    """Blue is X, is on roll and bears off at the bottom right. The point numbers are Blue's."""
    board = position.board
    top = [
        _row(board, _TOP, height, _checker("X", board[BAR], _STACK - 1 - height))
        for height in range(_STACK)
    ]
    bottom = [
        _row(board, _BOTTOM, height, _checker("O", board[SIDE + BAR], _STACK - 1 - height))
        for height in range(_STACK)
    ]
    middle = f"|{'':18}|BAR|{'':18}|"
    lines = [_edge(_TOP), *top, middle, *bottom[::-1], _edge(_BOTTOM)]

    blue, white = pips(board)
    beside = {
        0: "O is White",
        1: f"{white} pips, {board[SIDE + OFF]} off",
        11: f"{blue} pips, {board[OFF]} off",
        12: "X is Blue, " + (f"to play {Roll(*position.dice)}" if position.dice else "on roll"),
    }
    if position.length:
        beside[10], beside[2] = (f"Score {own} of {position.length}" for own in position.score)
    if not position.crawford and position.length != 1:
        beside[{"opponent": 3, "centre": 6, "roller": 9}[position.owner]] = f"Cube {position.cube}"
    return "\n".join(f"{line}  {beside.get(at, '')}".rstrip() for at, line in enumerate(lines))


def _edge(points: range) -> str:
    numbers = [f"{point:->2}-" for point in points]
    return f"+{''.join(numbers[:6])}+---+{''.join(numbers[6:])}+"


def _row(board: Board, points: range, height: int, bar: str) -> str:
    cells = [
        _checker("X", board[point], height)
        if board[point]
        else _checker("O", board[SIDE + BAR - point], height)
        for point in points
    ]
    return f"|{''.join(cells[:6])}|{bar}|{''.join(cells[6:])}|"


def _checker(mark: str, count: int, height: int) -> str:
    """Where a stack does not fit, its last place shows the number of checkers."""
    if count > _STACK and height == _STACK - 1:
        return f"{count:>2} "
    return f" {mark} " if count > height else "   "
