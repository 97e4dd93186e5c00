"""Which pairs of matches are worth comparing, found without pairing up all that look alike."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from pipeline.ingest.duplicates.sameness import trusted
from pipeline.names import Players, has_lost_letters
from pipeline.store.outline import Outline
from pipeline.store.tables import key_list

FEW = 8
"""So many matches are simply compared in pairs."""


def candidate_groups(
    connection: DuckDBPyConnection, keys: Collection[int], pairs: Iterable[Sequence[int]]
) -> list[list[int]]:
    """The matches that clues or the given pairs link to these, in groups."""
    sharing = connection.sql(
        f"""select list(match_key) from match_clues
            where clue in (select clue from match_clues where {key_list(keys)})
            group by clue having count(*) > 1 and bool_or(kind <> 'label')"""
    ).fetchall()
    return connect([*(linked for (linked,) in sharing), *pairs])


def connect(links: Iterable[Sequence[int]]) -> list[list[int]]:
    """The sets of keys that are linked, however indirectly, each in order."""
    group_of: dict[int, set[int]] = {}
    for keys in links:
        touched = {id(group): group for group in (group_of.setdefault(key, {key}) for key in keys)}
        largest, *others = sorted(touched.values(), key=len, reverse=True)
        for other in others:
            largest |= other
            group_of.update(dict.fromkeys(other, largest))
    return sorted(map(sorted, {id(group): group for group in group_of.values()}.values()))


def sharing_a_stretch(outlines: Mapping[int, Outline]) -> Iterator[tuple[int, int]]:
    """Pairs that may differ in a slip. Dice that many matches share are no sign of that."""
    holders = defaultdict(list)
    for key, outline in outlines.items():
        for stretch in outline.stretches():
            holders[stretch].append(key)
    for keys in holders.values():
        if len(keys) <= FEW:
            yield from combinations(keys, 2)


def _codes(values: Iterable[Hashable]) -> NDArray[np.int32]:
    """Equal numbers for equal values, and -1 for None."""
    known: dict[Hashable, int] = {None: -1}
    return np.array([known.setdefault(value, len(known)) for value in values], np.int32)


def _may_equal(codes: NDArray[np.int32], code: int) -> NDArray[np.bool_]:
    return np.asarray((codes == code) | (codes < 0) | (code < 0))


class CandidateFilter:
    """For one of many outlines, the few among those before it that `find_overlap` could accept."""

    def __init__(self, outlines: Sequence[Outline], players: Players) -> None:
        self._outlines = outlines
        self.is_wanted = np.ones(len(outlines), bool)
        """Cleared for a match that an earlier one can stand for."""
        if len(outlines) <= FEW:
            return
        names = (name for outline in outlines for name in outline.players)
        people = (None if has_lost_letters(name) else players.person(name) for name in names)
        self._people = _codes(people).reshape(-1, 2).T.copy()
        self._numbers = _codes(outline.site_match_id for outline in outlines)
        self._times = _codes(each.started_at if each.has_time else None for each in outlines)
        self._days = _codes(each.started_at and each.started_at.date() for each in outlines)
        self._rolls = np.array([len(outline.dice) for outline in outlines], np.int32)
        self._is_telling = np.array([outline.is_telling for outline in outlines])

        # Among the sorted trails of the games at one score, those that continue a trail are a span.
        games: dict[int, dict[int, str]] = defaultdict(dict)
        for index, outline in enumerate(outlines):
            for game in outline.games:
                games[sum(game.score)].setdefault(index, trusted(game.trail))
        self._spans = {}
        for score, trails in games.items():
            ordered = sorted(trails.values())
            spans = self._spans[score] = np.full((2, len(outlines)), -1, np.int32)
            for index, trail in trails.items():
                spans[:, index] = bisect_left(ordered, trail), bisect_left(ordered, trail + "~")

    def before(self, index: int) -> list[int]:
        if len(self._outlines) <= FEW:
            return list(range(index))
        agree_somewhere, possible = np.zeros(index, bool), self.is_wanted[:index].copy()
        for game in self._outlines[index].games:
            spans = self._spans[sum(game.score)]
            (start, end), (starts, ends) = spans[:, index], spans[:, :index]
            agree = (starts < end) & (ends > start)
            agree_somewhere |= agree
            possible &= agree | (starts < 0)
        found = np.flatnonzero(possible & agree_somewhere)
        if len(found) > 1:
            is_long = self._is_telling[found] & self._is_telling[index]
            found = found[self._seated(index, found) & (is_long | self._at_once(index, found))]
        return list(map(int, found))

    def _seated(self, index: int, others: NDArray[np.intp]) -> NDArray[np.bool_]:
        (first, second), (firsts, seconds) = self._people[:, index], self._people[:, others]
        alike = _may_equal(firsts, first) & _may_equal(seconds, second)
        return alike | (_may_equal(firsts, second) & _may_equal(seconds, first))

    def _at_once(self, index: int, others: NDArray[np.intp]) -> NDArray[np.bool_]:
        """As `circumstances_agree`, for many."""
        agree = _may_equal(self._days[others], self._days[index])
        agree &= abs(self._rolls[others] - self._rolls[index]) <= 1
        for labels in (self._times, self._numbers):
            if labels[index] >= 0:
                agree = np.where(labels[others] >= 0, labels[others] == labels[index], agree)
        return agree
