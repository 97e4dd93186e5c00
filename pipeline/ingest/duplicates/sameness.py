"""Whether two outlines are the same match, and which games stand in two different ones."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from pipeline.store.outline import (
    TELLING_ROLLS,
    TOKEN,
    UNKNOWN_BOARD,
    GameOutline,
    Outline,
    dice_of,
    first_rolls,
)

_GALAXY_MONEY = {0, 16}  # Its money games are headed as matches to 16, which others take literally.


class Overlap(NamedTuple):
    """How two exports lie on each other: for each game, its index in each that holds it."""

    games: list[tuple[int | None, int | None]]
    swapped: bool


def find_overlap(first: Outline, second: Outline, same_file: bool = False) -> Overlap | None:
    """Line up two exports of one match, or return None if these are different matches.

    Every game that both hold must agree. A few shared rolls prove nothing, so then the two must
    also be whole copies, or come from one file, or carry one start time or id.
    """
    if first.length != second.length and {first.length, second.length} != _GALAXY_MONEY:
        return None
    for swapped in (False, True):
        if first.names != (second.names[::-1] if swapped else second.names):
            continue
        games = tuple(map(_swapped, second.games)) if swapped else second.games
        aligned = _align(first.games, games)
        pairs = [(first.games[i], games[j]) for i, j in aligned if i is not None and j is not None]
        if not pairs or not all(_agree(*pair) for pair in pairs):
            continue
        shared = sum(_shared_rolls(*pair) for pair in pairs)
        is_copy = len(pairs) == len(aligned) and all(
            a.winner == b.winner and (a.winner is not None or a.trail == b.trail) for a, b in pairs
        )
        if shared >= TELLING_ROLLS or _circumstances_agree(first, second, is_copy or same_file):
            return Overlap(aligned, swapped)
    return None


def _align(
    first: Sequence[GameOutline], second: Sequence[GameOutline]
) -> list[tuple[int | None, int | None]]:
    """Pair the games by the points scored before them, since either export may lack some."""
    aligned: list[tuple[int | None, int | None]] = []
    i = j = 0
    while i < len(first) or j < len(second):
        ours = sum(first[i].score) if i < len(first) else math.inf
        theirs = sum(second[j].score) if j < len(second) else math.inf
        aligned.append((i if ours <= theirs else None, j if theirs <= ours else None))
        i, j = i + (ours <= theirs), j + (theirs <= ours)
    return aligned


def _shared_rolls(first: GameOutline, second: GameOutline) -> int:
    return sum(takewhile(bool, map(eq, dice_of(first.trail), dice_of(second.trail))))


def _swapped(game: GameOutline) -> GameOutline:
    starter, winner = (None if seat is None else 1 - seat for seat in (game.starter, game.winner))
    return GameOutline(game.score[::-1], starter, winner, game.trail)


def _agree(first: GameOutline, second: GameOutline) -> bool:
    short, long = sorted((first, second), key=lambda game: len(game.trail))
    if short.score != long.score or (short.trail and short.starter != long.starter):
        return False
    # A game that has a result may lack only its unplayed last roll, which some programs drop.
    is_short = short.winner is not None and len(long.trail) - len(short.trail) > TOKEN
    if is_short and UNKNOWN_BOARD not in short.trail + long.trail:
        return False
    return _continues(short.trail, long.trail)


def _continues(short: str, long: str) -> bool:
    """Compare up to the first illegal play: GNU Backgammon's import drops turns after one."""
    ends = [trail.index(UNKNOWN_BOARD) - 1 for trail in (short, long) if UNKNOWN_BOARD in trail]
    return long.startswith(short[: min(ends, default=None)])


def _circumstances_agree(first: Outline, second: Outline, otherwise: bool) -> bool:
    if first.site_match_id and second.site_match_id:
        return first.site_match_id == second.site_match_id
    if first.started_at and second.started_at:
        if first.has_time and second.has_time:
            return first.started_at == second.started_at
        return otherwise and first.started_at.date() == second.started_at.date()
    return otherwise


def find_repeats(outlines: Mapping[int, Outline]) -> set[tuple[int, int]]:
    """The (key, game) of each game that another match of the same players holds at least as fully.

    Of equal games the earliest is kept, whatever the order in which they came.
    """
    groups = defaultdict(list)
    for key, outline in outlines.items():
        when = (outline.started_at is None, str(outline.started_at), outline.fingerprint)
        for number, game in enumerate(outline.games, 1):
            if opening := first_rolls(game.trail, TELLING_ROLLS):
                names = outline.names[::-1] if game.starter else outline.names
                groups[names, opening].append((-len(game.trail), when, number, key, game.trail))
    repeats = set()
    for group in groups.values():
        kept: list[tuple[int, str]] = []
        for _, _, number, key, trail in sorted(group):
            if any(other != key and _continues(trail, fuller) for other, fuller in kept):
                repeats.add((key, number))
            else:
                kept.append((key, trail))
    return repeats
