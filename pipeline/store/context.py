"""What was known before each turn, worked out for many matches at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from parsers.rules.board import BAR, SIDE, Board

Column = NDArray[np.generic]
_POINTS = np.arange(SIDE, dtype=np.int32)
_NO_BOARD = bytes(2 * SIDE)


def board_context(boards: Sequence[Board | None]) -> dict[str, Column]:
    """The columns of `turns` that come from the board, as floats with NaN where it is lost."""
    joined = b"".join([board or _NO_BOARD for board in boards])
    counts = np.frombuffer(joined, np.uint8).reshape(-1, 2 * SIDE)
    own, other = counts[:, :SIDE], counts[:, SIDE:]
    occupied = (own > 0) @ (1 << _POINTS)
    rear = np.frexp(occupied)[1] - 1
    other_rear = np.frexp((other > 0) @ (1 << _POINTS))[1] - 1
    on_bar = own[:, BAR] > 0

    blots = (other[:, 1:BAR] == 1) @ (1 << (BAR - _POINTS[1:BAR]))  # On the roller's numbering.
    shots = np.zeros(len(counts), np.int32)
    for die in range(1, 7):
        shots |= (((occupied >> die) & blots) != 0) << (die - 1)
    columns = {
        "phase": np.where(rear + other_rear > BAR, 0, np.where(rear <= 6, 2, 1)),
        "pips": own @ _POINTS,
        "opponent_pips": other @ _POINTS,
        "on_bar": on_bar,
        "closed_points": (other[:, 1:7] > 1) @ (1 << _POINTS[:6]),
        "shot_dice": np.where(on_bar, 0, shots),
    }
    return {
        name: np.where(occupied > 0, values, np.nan).astype(np.float32)
        for name, values in columns.items()
    }


def dice_context(
    game: NDArray[np.intp],
    seat: NDArray[np.int8],
    roll: NDArray[np.int8],
    is_roll: NDArray[np.bool_],
    is_opening: NDArray[np.bool_],
) -> dict[str, Column]:
    """The columns of `turns` that come from earlier rolls. `roll` is 10 × high + low."""

    def follows(among: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The turns that have an earlier one of these in their game, and that earlier one."""
        rows = np.flatnonzero(among)
        same_game = game[rows[1:]] == game[rows[:-1]]
        return rows[1:][same_game], rows[:-1][same_game]

    is_double = roll % 11 == 0
    ordinary = is_roll & ~is_opening
    previous = np.full(len(roll), np.nan, np.float32)
    opening = previous.copy()
    after_opponent = np.zeros(len(roll), bool)
    after_own = after_opponent.copy()

    now, before = follows(ordinary)
    previous[now] = roll[before]
    after_opponent[now] = is_double[before] & (seat[before] != seat[now])
    for player in (0, 1):
        now, before = follows(ordinary & (seat == player))
        after_own[now] = is_double[before]
    now, before = follows(is_roll)
    opening[now] = np.where(is_opening[before], roll[before], np.nan)
    return {
        "previous_roll": previous,
        "after_opponent_double": after_opponent,
        "after_own_double": after_own,
        "opening_roll": opening,
    }
