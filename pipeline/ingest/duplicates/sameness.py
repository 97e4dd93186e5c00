"""Whether two outlines are the same match."""

import math
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from pipeline.names import Players
from pipeline.store.outline import (
    TELLING_ROLLS,
    TOKEN,
    UNKNOWN_BOARD,
    GameOutline,
    Outline,
    dice_of,
)

_GALAXY_MONEY = {0, 16}  # Its money games are headed as matches to 16, which others take literally.
_ROLLS_WITHOUT_A_NAME = 4

Aligned = list[tuple[int | None, int | None]]


class Overlap(NamedTuple):
    """How two exports lie on each other: for each game, its index in each that holds it."""

    games: Aligned
    swapped: bool

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The games that both hold."""
        return [(i, j) for i, j in self.games if i is not None and j is not None]


def seatings(first: Outline, second: Outline, players: Players) -> Iterator[tuple[bool, bool]]:
    """Each way in which the two could have the same players and length.

    It says whether the seats are swapped, and whether the names leave no doubt.
    """
    if first.length != second.length and {first.length, second.length} != _GALAXY_MONEY:
        return
    for swapped in (False, True):
        theirs = second.players[::-1] if swapped else second.players
        if likeness := min(map(players.likeness, first.players, theirs)):
            yield swapped, likeness == 2


def find_overlap(
    first: Outline, second: Outline, players: Players, same_file: bool = False
) -> Overlap | None:
    """Line up two exports of one match, or return None if these are different matches.

    Every game that both hold must agree. A few shared rolls prove nothing, so then the two must
    also be whole copies, or come from one file, or carry one start time or id.
    """
    for swapped, is_named in seatings(first, second, players):
        games = tuple(map(_swapped, second.games)) if swapped else second.games
        overlap = Overlap(align(first.games, games), swapped)
        pairs = [(first.games[i], games[j]) for i, j in overlap.pairs]
        if not pairs or not all(_agree(*pair) for pair in pairs):
            continue
        shared = sum(_shared_rolls(*pair) for pair in pairs)
        is_copy = len(pairs) == len(overlap.games) and all(
            a.winner == b.winner and (a.winner is not None or a.trail == b.trail) for a, b in pairs
        )
        is_likely = (is_copy or same_file) and (is_named or shared >= _ROLLS_WITHOUT_A_NAME)
        if shared >= TELLING_ROLLS or circumstances_agree(first, second, is_likely):
            return overlap
    return None


def align(first: Sequence[GameOutline], second: Sequence[GameOutline]) -> Aligned:
    """Pair the games by the points scored before them, since either export may lack some."""
    aligned: Aligned = []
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
    # GNU Backgammon's .mat gives an opening roll that was not played to the left player.
    shows_starter = bool(short.trail) and len(long.trail) > TOKEN
    if short.score != long.score or (shows_starter and short.starter != long.starter):
        return False
    # A game that has a result may lack only its unplayed last roll, which some programs drop.
    is_short = short.winner is not None and len(long.trail) - len(short.trail) > TOKEN
    if is_short and UNKNOWN_BOARD not in short.trail + long.trail:
        return False
    return all(map(eq, trusted(short.trail), trusted(long.trail)))


def trusted(trail: str) -> str:
    """A trail up to its first illegal play: GNU Backgammon's import drops turns after one."""
    return trail[: trail.index(UNKNOWN_BOARD) - 1] if UNKNOWN_BOARD in trail else trail


def circumstances_agree(first: Outline, second: Outline, otherwise: bool) -> bool:
    """By the site's number or else the time, and `otherwise` where neither tells."""
    if first.site_match_id and second.site_match_id:
        return first.site_match_id == second.site_match_id
    if first.started_at and second.started_at:
        if first.has_time and second.has_time:
            return first.started_at == second.started_at
        return otherwise and first.started_at.date() == second.started_at.date()
    return otherwise
