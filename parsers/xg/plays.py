"""The positions and the steps of a roll's record."""

import struct
from collections import Counter
from itertools import takewhile

from parsers.rules.board import (
    BAR,
    OFF,
    SIDE,
    Board,
    Steps,
    find_play,
    flip,
    force_play,
    legal_plays,
    make_board,
)


def read_board(record: bytes, at: int) -> Board | None:
    """Seen by the side whose checkers are positive. None if it is empty or impossible."""
    counts = struct.unpack_from("26b", record, at)
    mover = {point: count for point, count in enumerate(counts) if count > 0}
    opponent = {BAR - point: -count for point, count in enumerate(counts) if count < 0}
    try:
        return make_board(mover, opponent) if mover or opponent else None
    except ValueError:
        return None


def has_steps(record: bytes) -> bool:
    """An unplayed roll has zeros, and a dance ends its list at once."""
    return any(record[68:100]) and struct.unpack_from("<i", record, 68) != (-1,)


def seen_by_mover(before: Board, after: Board, high: int, low: int, written: Steps | None) -> Board:
    """The position after a play. Some programs write it as the other player sees it."""
    followed = None if written is None else force_play(before, written)
    if followed in (after, flip(after)):
        return followed
    plays = legal_plays(before, high, low)
    return flip(after) if after not in plays and flip(after) in plays else after


def read_steps(record: bytes) -> Steps | None:
    """The file counts points from 0. None if a step is on no point."""
    numbers = struct.unpack_from("<8i", record, 68)
    pairs = takewhile(lambda pair: pair[0] != -1, zip(numbers[::2], numbers[1::2], strict=True))
    steps = tuple((source + 1, max(target + 1, OFF)) for source, target in pairs)
    return steps if all(OFF < source <= BAR > target for source, target in steps) else None


def steps_between(
    before: Board, after: Board, high: int, low: int, written: Steps | None
) -> Steps | None:
    """Steps that lead from one position to the other, legal ones if there are any.

    The written steps can leave out a hit on the way, and need not describe an illegal play.
    """
    found = None if written is None else find_play(before, high, low, written)
    if found and found[0] == after:
        return found[1]
    if (legal := legal_plays(before, high, low).get(after)) is not None:
        return legal
    had, has = (Counter(dict(enumerate(board[:SIDE]))) for board in (before, after))
    sources, targets = (sorted(n.elements(), reverse=True) for n in (had - has, has - had))
    for steps in (written, tuple(zip(sources, targets, strict=True))):
        is_true = steps is not None and force_play(before, steps) == after
        if steps is not None and is_true and not find_play(before, high, low, steps):
            return steps
    return None
