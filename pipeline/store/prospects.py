"""What each of the 21 rolls could have done, worked out before each roll for the audit's search.

"Reaches" needs no move generator: any function of what is known before a roll is a valid bet.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parsers.rules.board import BAR, SIDE, Board
from parsers.rules.dice import ROLLS
from parsers.rules.met import load_met

Columns = dict[str, NDArray[Any]]
Ints = NDArray[np.int32]

PROSPECT_COLUMNS = (
    "roll_number",
    "hitting_rolls",
    "stuck_rolls",
    "escaping_rolls",
    "checkers",
    "has_indirect_shot",
    "is_primed",
    "opponent_on_bar",
    "lately_score",
    "lately_ways",
    "lately_total",
    "lately_squares",
    "lately_most",
    "allows_large_luck",
)
LUCK_BOUND = 6.25
"""The largest stake on luck, 0.16, would lose everything on a value this large."""

_LATELY = 18
_HIGH, _LOW = np.array(ROLLS, np.int32).T
_WAYS = np.array([roll.ways for roll in ROLLS], np.uint8)
_DOUBLES = np.flatnonzero(_HIGH == _LOW)
_POINT_BITS = 1 << np.arange(SIDE, dtype=np.int32)
_ON_BOARD = (1 << BAR) - 2
_ESCAPED = (1 << 18) - 1  # The 17-point and nearer.


def board_prospects(boards: Sequence[Board | None]) -> Columns:
    """As floats, with NaN where the board is lost. Bit p of a mask is the roller's point p."""
    joined = b"".join([board or bytes(2 * SIDE) for board in boards])
    counts = np.frombuffer(joined, np.uint8).reshape(-1, 2 * SIDE)
    own, facing = counts[:, :SIDE], counts[:, : SIDE - 1 : -1]
    occupied = (own > 0) @ _POINT_BITS
    closed, blots = ((each @ _POINT_BITS) & _ON_BOARD for each in (facing > 1, facing == 1))
    on_bar = own[:, BAR] > 0
    movers = np.where(on_bar, 1 << BAR, occupied & _ON_BOARD).astype(np.int32)
    reached = _reached(movers, _ON_BOARD & ~closed)
    from_behind = _reached(movers & ~_ESCAPED, _ON_BOARD & ~closed)

    def has_shot(distances: range) -> NDArray[np.bool_]:
        return np.asarray(np.any([(movers >> each) & blots for each in distances], axis=0))

    primes = closed & (closed >> 1) & (closed >> 2) & (closed >> 3)  # By their lowest points.
    columns = {
        "hitting_rolls": _roll_mask((reached & blots) != 0),
        "stuck_rolls": _roll_mask(reached == 0),
        "escaping_rolls": _roll_mask((from_behind & _ESCAPED) != 0),
        "checkers": own[:, 1:].sum(axis=1),
        "has_indirect_shot": ~on_bar & ~has_shot(range(1, 7)) & has_shot(range(7, 13)),
        "is_primed": (primes > 0) & (occupied > (primes & -primes)),
        "opponent_on_bar": facing[:, 0] > 0,
    }
    return {
        name: np.where(occupied > 0, values, np.nan).astype(np.float32)
        for name, values in columns.items()
    }


def _reached(movers: Ints, open_points: Ints) -> Ints:
    """A row for each of the 21 rolls: the points that it reaches."""

    def step(points: Ints, dice: Ints) -> Ints:
        return (points >> dice[:, np.newaxis]) & open_points

    by_high, by_low = step(movers, _HIGH), step(movers, _LOW)
    by_both = step(by_high, _LOW) | step(by_low, _HIGH)
    reached = by_high | by_low | by_both
    third = step(by_both[_DOUBLES], _HIGH[_DOUBLES])
    reached[_DOUBLES] |= third | step(third, _HIGH[_DOUBLES])
    return reached


def _roll_mask(holds: NDArray[np.bool_]) -> Ints:
    return np.asarray(np.bitwise_or.reduce(holds * _POINT_BITS[: len(ROLLS), np.newaxis]))


def dice_prospects(turns: Mapping[str, NDArray[Any]], is_ordinary: NDArray[np.bool_]) -> Columns:
    """What follows from the earlier rolls, for the written and hidden rolls after an opening.

    `turns` has whole matches in the order of play, with NaN for the dice of a hidden roll.
    """
    key, game = turns["match_key"].astype(np.int64), turns["game"]
    so_far: NDArray[np.int64] = np.cumsum(is_ordinary) - is_ordinary
    is_first = (np.diff(key, prepend=-1) != 0) | (np.diff(game, prepend=-1) != 0)
    columns = {"roll_number": so_far + 1 - np.maximum.accumulate(so_far * is_first)}

    rows = np.flatnonzero(is_ordinary)
    rollers = 2 * key[rows] + turns["seat"][rows]
    order = np.argsort(rollers, kind="stable")
    rows, rollers = rows[order], rollers[order]
    high, low = (np.nan_to_num(turns[die][rows]).astype(int) for die in ("high_die", "low_die"))
    roll, is_written = high * (high - 1) // 2 + low - 1, high > 0
    scores = _lately_scores(rollers, roll, is_written)
    for name, values in {
        "lately_score": np.where(is_written, scores[np.arange(len(rows)), roll], np.nan),
        "lately_ways": (scores > 0) @ _WAYS,
        "lately_total": scores @ _WAYS,
        "lately_squares": (scores * scores) @ _WAYS,
        "lately_most": scores.max(axis=1),
    }.items():
        columns[name] = np.full(len(key), np.nan, np.float32)
        columns[name][rows] = values
    return columns


def _lately_scores(
    rollers: NDArray[np.int64], roll: NDArray[np.int64], is_written: NDArray[np.bool_]
) -> NDArray[np.uint8]:
    """Before each roll, min(c/w, 2)/2 in quarters for each of the 21. Rollers come in turn."""
    shown = np.eye(len(ROLLS), dtype=np.uint8)[roll[is_written]]
    totals = np.zeros((len(shown) + 1, len(ROLLS)), np.uint8)
    np.cumsum(shown, axis=0, out=totals[1:])  # They wrap around, which a difference undoes.
    end: NDArray[np.int64] = np.cumsum(is_written) - is_written
    start = np.maximum(end - _LATELY, end[np.searchsorted(rollers, rollers)])
    return np.asarray(np.minimum((totals[end] - totals[start]) * (2 // _WAYS), 4), np.uint8)


@cache
def allows_large_luck(length: int, score: int, opponent_score: int, cube: int) -> bool:
    """Whether one roll could honestly have luck beyond the bound, at this score and cube.

    The widest swing is between a backgammon and a single game the other way, since whoever is
    about to win a backgammon has borne off a checker. The default table serves for every match, so
    that the choice of rolls does not change with the analysis.

    >>> allows_large_luck(11, 0, 9, 4), allows_large_luck(11, 0, 0, 1)
    (True, False)
    """
    if not length:
        return False
    won_big, won, lost, lost_big = (
        load_met().mwc_after(length - score, length - opponent_score, games * cube)
        for games in (3, 1, -1, -3)
    )
    swing = max(won_big - lost, won - lost_big)
    return swing * 35 / 36 >= LUCK_BOUND * (won - lost) / 2
