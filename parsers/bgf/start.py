"""The position from which a game of a .bgf file starts."""

from parsers.rules.board import BAR, Board, flip, make_board
from parsers.rules.model import Game
from parsers.rules.variants import plays_that_fit

_POINTS = 24


def start_board(points: list[int], game: Game) -> Board | None:
    """As seat 0 sees it, or None if it is not certain.

    No tested file shows whose checkers are the positive ones, so the game's plays must tell. Nor
    does any show the order of the bars and trays, which follow the points.
    """
    if len(points) < _POINTS or any(points[_POINTS:]) or not game.turns:
        return None
    numbered = list(enumerate(points[:_POINTS], 1))
    try:
        board = make_board(
            {BAR - point: count for point, count in numbered if count > 0},
            {point: -count for point, count in numbered if count < 0},
        )
    except ValueError:
        return None
    fitting = {view: plays_that_fit(game, view) for view in (board, flip(board))}
    best = [view for view in fitting if fitting[view] == max(fitting.values()) > 0]
    if len(best) != 1:
        return None
    return flip(best[0]) if game.turns[0].seat else best[0]
