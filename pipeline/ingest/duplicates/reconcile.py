"""After matches are written: fold copies and pieces into one, mark repeats, and settle ids."""

import pickle
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from duckdb import DuckDBPyConnection

from parsers.errors import ParseError
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match, Note
from pipeline.ingest.duplicates.candidates import (
    CandidateFilter,
    candidate_groups,
    sharing_a_stretch,
)
from pipeline.ingest.duplicates.merge import disagreements, merge
from pipeline.ingest.duplicates.pieces import find_chains, join_pieces
from pipeline.ingest.duplicates.repeats import mark_repeats
from pipeline.ingest.duplicates.replace import (
    Replacement,
    any_matches,
    any_outlines,
    replace,
    settle_ids,
)
from pipeline.ingest.duplicates.sameness import find_overlap, seatings
from pipeline.ingest.duplicates.slips import compare, find_slip
from pipeline.names import Players
from pipeline.store.outline import Outline, seat_first_actor_first

Effect = Literal["new", "extended", "corrected", "completed", "same", "removed"]
"""What a match did for the archive. `completed` adds analysis or a date to a stored match, and
`removed` is a copy of one that was taken out."""


def gain(before: Match, after: Match) -> Effect:
    def extent(match: Match) -> object:
        return [len(game.turns) for game in match.games], match.ending

    def analysis_and_date(match: Match) -> object:
        known = [(g.plies, sum(turn.luck is not None for turn in g.turns)) for g in match.games]
        return known, match.header.started_at

    if extent(before) != extent(after):
        return "extended"
    if Outline.of(before).dice != Outline.of(after).dice:
        return "corrected"
    return "completed" if analysis_and_date(before) != analysis_and_date(after) else "same"


def copy_of(match: Match) -> Match:
    copy: Match = pickle.loads(pickle.dumps(match))  # Several times as fast as deepcopy.
    return copy


@dataclass(eq=False)
class _Group:
    """Matches that are one match."""

    keys: list[int]
    match: Match
    outline: Outline
    has_stored: bool
    """Whether one of them was in the archive before."""


@dataclass
class Reconciler:
    """Makes one match of each set of copies, for one transaction."""

    connection: DuckDBPyConnection
    players: Players
    met: MatchEquityTable
    same_file: set[tuple[int, int]] = field(default_factory=set)
    """Pairs of a new key and that of a match which its file held before it changed."""
    effects: dict[int, Effect] = field(default_factory=dict)
    """What became of each new match, by the key that it came with."""
    differences: dict[int, list[Note]] = field(default_factory=dict)
    """Where a match differs from the copy that it was merged with."""
    _new: dict[int, int] = field(default_factory=dict)
    """For each match that is new to the archive, the key that it came with."""

    def run(self, new_keys: Collection[int], changed_keys: Collection[int] = ()) -> None:
        """Compare the new matches, and the stored ones that changed, with all others."""
        self.effects = dict.fromkeys(new_keys, "new")
        self._new = {key: key for key in new_keys}
        examined = {*new_keys, *(key for key in changed_keys if key >= 0)}
        if not examined:
            return
        groups = candidate_groups(self.connection, examined, self.same_file)
        outlines = any_outlines(self.connection, [key for group in groups for key in group])
        pairs = [pair for group in groups for pair in self._pairs(group, outlines, examined)]
        moved = self._store(self._fold([*pairs, *sorted(self.same_file)], outlines))
        examined = {moved.get(key, key) for key in examined}
        chains = find_chains(self.connection, examined, self._new.keys())
        joined = self._store(list(self._join(chains)))
        alike = {moved.get(key, key) for key, outline in outlines.items() if outline.is_telling}
        stored = {key for key in (*alike, *joined.values()) if key >= 0}
        mark_repeats(self.connection, stored, None if moved or joined else outlines)
        settle_ids(self.connection, {joined.get(key, key) for key in examined})

    def _pairs(
        self, group: list[int], outlines: dict[int, Outline], examined: set[int]
    ) -> Iterator[tuple[int, int]]:
        """Each match with the earlier ones that it may be a copy of, or a slip away from."""
        keys = sorted(group, key=lambda key: key in examined)
        candidate_filter = CandidateFilter([outlines[key] for key in keys], self.players)
        for index, key in enumerate(keys):
            ours = outlines[key]
            for earlier in candidate_filter.before(index) if key in examined else ():
                theirs = outlines[keys[earlier]]
                if find_overlap(theirs, ours, self.players):
                    yield key, keys[earlier]
                    if (theirs.games, theirs.players) == (ours.games, ours.players):
                        candidate_filter.is_wanted[index] &= not ours.is_telling
        wanted = {
            key: outlines[key]
            for key, keep in zip(keys, candidate_filter.is_wanted, strict=True)
            if keep
        }
        for first, second in dict.fromkeys(sharing_a_stretch(wanted)):
            if second in examined and any(seatings(wanted[first], wanted[second], self.players)):
                yield second, first

    def _fold(self, pairs: list[tuple[int, int]], outlines: dict[int, Outline]) -> list[_Group]:
        matches = any_matches(self.connection, {key for pair in pairs for key in pair})
        group_of = {
            key: _Group([key], match, outlines[key], key >= 0 and key not in self._new)
            for key, match in matches.items()
        }
        # A copy of both a stored and a removed match belongs to the stored one.
        for key, earlier in sorted(dict.fromkeys(pairs), key=lambda pair: pair[1] < 0):
            group, current = group_of[earlier], group_of[key]
            if group is not current and self._absorb(group, current, key, earlier):
                group_of.update(dict.fromkeys(current.keys, group))
        return [group for group in dict.fromkeys(group_of.values()) if len(group.keys) > 1]

    def _absorb(self, group: _Group, other: _Group, key: int, earlier: int) -> bool:
        """Merge `other`, which has `key`, into the group, if the two are one match."""
        has_stored = group.has_stored or other.has_stored
        if has_stored and min(*group.keys, *other.keys) < 0:
            return False
        outlines = group.outline, other.outline
        overlap = find_overlap(*outlines, self.players, (key, earlier) in self.same_file)
        overlap = overlap or find_slip(group.match, other.match, outlines, self.players)
        if overlap is None:
            return False
        comparison = compare(group.match, other.match, overlap)
        if comparison.is_other_match:
            return False
        notes = disagreements(comparison)
        try:
            match = merge(copy_of(group.match), copy_of(other.match), overlap, self.players, notes)
        except ParseError:  # Together they run past the end of the match.
            return False
        seat_first_actor_first(match)
        if self.effects.get(key) == "new":
            self.effects[key] = gain(group.match, match)
        if notes:
            self.differences.setdefault(key, notes)
        group.keys += other.keys
        group.match, group.outline, group.has_stored = match, Outline.of(match), has_stored
        return True

    def _join(self, chains: list[list[int]]) -> Iterator[_Group]:
        pieces = any_matches(self.connection, [key for chain in chains for key in chain])
        for chain in chains:
            with suppress(ParseError):
                match = join_pieces([pieces[key] for key in chain], self.players)
                yield _Group(chain, match, Outline.of(match), bool({*chain} - self._new.keys()))

    def _store(self, groups: list[_Group]) -> dict[int, int]:
        """Put each group's match in the place of its members, and return their keys now."""
        if not groups:
            return {}
        old = [key for group in groups for key in group.keys if key not in self._new]
        starts = {
            key: sum(outline.games[0].score)
            for key, outline in any_outlines(self.connection, old).items()
        }
        replacements = []
        for group in groups:
            # An id comes from the first rolls, so a piece that lacked them does not keep its own.
            start = sum(group.match.games[0].score)
            keeper = min((key for key in group.keys if starts.get(key) == start), default=None)
            replacements.append(Replacement(group.match, group.keys, keeper))
        moved = replace(self.connection, replacements, self.met)
        for group in groups:
            now = moved[group.keys[0]]
            came = sorted(self._new.pop(key) for key in group.keys if key in self._new)
            for key in came:
                if now < 0 or self.effects[key] == "new":
                    self.effects[key] = "removed" if now < 0 else "extended"
            if len(came) == len(group.keys):
                self.effects[came[0]], self._new[now] = "new", came[0]
        return moved
