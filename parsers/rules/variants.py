"""Variants of backgammon, which are refused by name."""

from parsers.errors import UnsupportedError, quote
from parsers.rules.board import START, Board, find_play, flip, make_board
from parsers.rules.model import Game

_NACKGAMMON = {24: 2, 23: 2, 13: 4, 8: 3, 6: 4}
_HYPERGAMMON = {24: 1, 23: 1, 22: 1}
_STARTS = {
    "Nackgammon": make_board(_NACKGAMMON, _NACKGAMMON),
    "Hypergammon": make_board(_HYPERGAMMON, _HYPERGAMMON),
    "LongGammon": make_board({24: 15}, {24: 15}),
}
_STANDARD = ("", "backgammon", "standard", "standard backgammon", "normal", "regular", "classic")
_LEAST_LEAD = 6
"""How many more plays must fit a variant's start than the usual one."""


def check_variant_name(name: str, line: int | None) -> None:
    """Raise UnsupportedError unless a file's word for the game means standard backgammon."""
    if name.lower() not in _STANDARD:
        raise _refusal(quote(name), line)


def check_start(game: Game) -> None:
    """Raise UnsupportedError if a checked game shows a variant that its file does not name."""
    if all(turn.setup is None and turn.play in (None, "legal", "unplayed") for turn in game.turns):
        return
    fitting = plays_that_fit(game, START)
    for name, start in _STARTS.items():
        is_set_up = any(turn.board == start for turn in game.turns[:3])
        if is_set_up or plays_that_fit(game, start) >= fitting + _LEAST_LEAD:
            raise _refusal(name, game.line)


def plays_that_fit(game: Game, board: Board) -> int:
    """How many of the first plays are legal from a board, which the first to roll sees."""
    count = 0
    for turn in game.turns[:40]:
        if turn.kind == "roll":
            found = find_play(board, turn.high, turn.low, turn.steps or ())
            if found is None:
                break
            board = flip(found[0])
            count += 1
    return count


def _refusal(name: str, line: int | None) -> UnsupportedError:
    return UnsupportedError(f"{name} is a variant; only standard backgammon is read", line)
