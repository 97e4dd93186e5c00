"""After new matches are written: fold copies into one, mark repeated games, and settle ids."""

import pickle
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Literal

from duckdb import DuckDBPyConnection

from parsers.errors import ParseError
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from pipeline.ingest.duplicates.merge import merge
from pipeline.ingest.duplicates.sameness import find_overlap, find_repeats
from pipeline.store.matches import load_matches, load_outlines
from pipeline.store.outline import Outline, seat_first_actor_first
from pipeline.store.rows import to_rows
from pipeline.store.sums import mark_stale
from pipeline.store.tables import delete_matches, incoming, insert_matches, key_list

Effect = Literal["new", "extended", "completed", "same"]
"""What a match did for the archive: `completed` adds analysis or a date to a stored match."""


@dataclass
class _Group:
    """Stored matches that are one match. The first key is the earliest to have come."""

    keys: list[int]
    outline: Outline
    match: Match | None = None


def reconcile(
    connection: DuckDBPyConnection,
    new_keys: Collection[int],
    same_file: set[tuple[int, int]],
    met: MatchEquityTable,
) -> dict[int, Effect]:
    """Reconcile the new matches, which have the highest keys, and say what became of each.

    `same_file` pairs a new key with that of a match which its file held before it changed.
    """
    effects: dict[int, Effect] = dict.fromkeys(new_keys, "new")
    if not effects:
        return effects
    first_new = min(new_keys)
    sharing = connection.sql(
        f"""select list(match_key) from match_clues
            where clue in (select clue from match_clues where match_key >= {first_new})
            group by clue having count(*) > 1 and bool_or(kind <> 'label')"""
    ).fetchall()
    candidate_groups = _connect([*(keys for (keys,) in sharing), *map(list, same_file)])
    outlines = load_outlines(
        connection, [key for candidates in candidate_groups for key in candidates]
    )

    candidate_groups = [
        part for candidates in candidate_groups for part in _by_day(candidates, outlines)
    ]
    suspects = {
        key for c in candidate_groups for key in _with_copies(c, first_new, outlines, same_file)
    }
    matches = load_matches(connection, suspects) if suspects else {}
    merged = [
        group
        for candidates in candidate_groups
        for group in _fold(
            [k for k in candidates if k in suspects], outlines, matches, same_file, effects
        )
        if len(group.keys) > 1
    ]
    _replace(connection, merged, outlines, first_new, met)
    _mark_repeats(connection, outlines)
    _settle_ids(connection, first_new)
    return effects


def _connect(links: Iterable[list[int]]) -> list[list[int]]:
    """The sets of keys that are linked, however indirectly, each in order."""
    group_of: dict[int, set[int]] = {}
    for keys in links:
        touched = {id(c): c for c in (group_of.setdefault(key, {key}) for key in keys)}
        largest, *others = sorted(touched.values(), key=len, reverse=True)
        for other in others:
            largest |= other
            group_of.update(dict.fromkeys(other, largest))
    return sorted(
        map(sorted, {id(candidates): candidates for candidates in group_of.values()}.values())
    )


def _by_day(candidates: list[int], outlines: dict[int, Outline]) -> Iterable[list[int]]:
    """Matches abandoned at once all look alike, but those of different days need no comparing."""
    days = defaultdict(list)
    for key in candidates:
        outline = outlines[key]
        if outline.started_at is None or outline.is_telling:
            return [candidates]
        days[outline.site_match_id or outline.started_at.date()].append(key)
    has_ids = {outlines[key].site_match_id is not None for key in candidates}
    return days.values() if len(has_ids) == 1 else [candidates]


def _with_copies(
    candidates: list[int],
    first_new: int,
    outlines: dict[int, Outline],
    same_file: set[tuple[int, int]],
) -> list[int]:
    """The keys that overlap another, found without pairing up a thousand copies of one match."""

    def overlap(old: int, new: int) -> bool:
        return find_overlap(outlines[old], outlines[new], (new, old) in same_file) is not None

    alone = [key for key in candidates if key < first_new]
    copied: list[int] = []
    for new in candidates[len(alone) :]:
        found = [old for old in alone if overlap(old, new)]
        if found or any(overlap(old, new) for old in copied):
            alone = [old for old in alone if old not in found] if found else alone
            copied += [*found, new]
        else:
            alone.append(new)
    return copied


def _copy(match: Match) -> Match:
    copy: Match = pickle.loads(pickle.dumps(match))  # Several times as fast as deepcopy.
    return copy


def _fold(
    keys: list[int],
    outlines: dict[int, Outline],
    matches: dict[int, Match],
    same_file: set[tuple[int, int]],
    effects: dict[int, Effect],
) -> list[_Group]:
    groups: list[_Group] = []
    for key in keys:
        current = _Group([key], outlines[key], matches[key])
        for group in list(groups):
            related = any((key, old) in same_file for old in group.keys)
            overlap = find_overlap(group.outline, current.outline, related)
            if overlap is None or group.match is None or current.match is None:
                continue
            try:
                match = merge(_copy(group.match), _copy(current.match), overlap)
            except ParseError:  # Together they run past the end of the match.
                continue
            seat_first_actor_first(match)
            if key in effects:
                effects[key] = _gain(group.match, match)
            groups.remove(group)
            current = _Group(sorted(group.keys + current.keys), Outline.of(match), match)
        groups.append(current)
    return groups


def _gain(before: Match, after: Match) -> Effect:
    def extent(match: Match) -> object:
        return [len(game.turns) for game in match.games], match.ending

    def analysis_and_date(match: Match) -> object:
        known = [(g.plies, sum(turn.luck is not None for turn in g.turns)) for g in match.games]
        return known, match.header.started_at

    if extent(before) != extent(after):
        return "extended"
    return "completed" if analysis_and_date(before) != analysis_and_date(after) else "same"


def _replace(
    connection: DuckDBPyConnection,
    groups: list[_Group],
    outlines: dict[int, Outline],
    first_new: int,
    met: MatchEquityTable,
) -> None:
    """Store each group's match in the place of its members, in `outlines` too."""
    if not groups:
        return
    members = [key for group in groups for key in group.keys]
    ids = dict(
        connection.sql(
            f"select match_key, match_id from stored_matches where {key_list(members)}"
        ).fetchall()
    )
    rows = to_rows([group.match for group in groups if group.match], met)
    for group, row in zip(groups, rows.small["stored_matches"], strict=True):
        if group.keys[0] < first_new:
            row["match_id"] = ids[group.keys[0]]
    offset = insert_matches(connection, rows)
    delete_matches(connection, members)
    moves = [
        {"old": key, "new": new, "changed": outlines[key].fingerprint != group.outline.fingerprint}
        for new, group in enumerate(groups, offset)
        for key in group.keys
    ]
    with incoming(connection, moves):
        connection.execute(
            """delete from analysis_failures using incoming where match_key = old and changed;
               update analysis_failures set match_key = new from incoming where match_key = old;
               update file_matches set match_key = new from incoming where match_key = old"""
        )
    for key in members:
        del outlines[key]
    outlines.update((new, group.outline) for new, group in enumerate(groups, offset))


def _mark_repeats(connection: DuckDBPyConnection, outlines: dict[int, Outline]) -> None:
    """Mark repeats among these matches and all that share a clue with them."""
    if not outlines:
        return
    neighbours = connection.sql(
        f"""select distinct match_key from match_clues
            where clue in (select clue from match_clues
                           where kind = 'rolls' and {key_list(outlines)})"""
    ).fetchall()
    around = load_outlines(connection, [key for (key,) in neighbours if key not in outlines])
    repeats = find_repeats(outlines | around)
    marks = [
        {"key": key, "number": number, "repeated": (key, number) in repeats}
        for key, outline in outlines.items()
        for number in range(1, len(outline.games) + 1)
    ]
    with incoming(connection, marks):
        changed = connection.execute(
            """update stored_games set is_repeat = repeated from incoming
               where match_key = key and game = number and is_repeat <> repeated
               returning match_key"""
        ).fetchall()
    mark_stale(connection, (key for (key,) in changed))


def _settle_ids(connection: DuckDBPyConnection, first_new: int) -> None:
    """Where different matches open alike, the one that has been stored longest keeps the id."""
    clashes = connection.sql(
        f"""with shared as (
                select match_key, match_id, fingerprint from stored_matches
                where match_id in (select match_id from stored_matches
                                   where match_key >= {first_new})
                qualify count(*) over (partition by match_id) > 1
            )
            select match_id, match_key from shared
            join (select match_key, min(rowid) as arrival from file_matches
                  where match_key in (select match_key from shared) group by match_key)
            using (match_key)
            order by arrival"""
    ).fetchall()
    holders = defaultdict(list)
    for match_id, key in clashes:
        holders[match_id].append(key)
    losers = [key for keys in holders.values() for key in keys[1:]]
    if not losers:
        return
    taken = {row[0] for row in connection.sql("select match_id from stored_matches").fetchall()}
    renames = []
    for key, outline in load_outlines(connection, losers).items():
        free = next(i for i in map(outline.match_id, count(1)) if i not in taken)
        taken.add(free)
        renames.append({"key": key, "free": free})
    with incoming(connection, renames):
        connection.execute(
            "update stored_matches set match_id = free from incoming where match_key = key"
        )
