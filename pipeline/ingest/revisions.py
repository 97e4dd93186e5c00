"""Let the matches of a changed file correct those that it held before."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from parsers.errors import ParseError
from parsers.rules.cube_limit import renew_cubeless_warning
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match, Note
from pipeline.ingest.duplicates.candidates import FEW
from pipeline.ingest.duplicates.corrections import correct, find_correction
from pipeline.ingest.duplicates.merge import COPIES_DIFFER
from pipeline.ingest.duplicates.reconcile import Effect, copy_of, gain
from pipeline.ingest.duplicates.repeats import mark_repeats, neighbours
from pipeline.ingest.duplicates.replace import Replacement, any_matches, any_outlines, replace
from pipeline.names import Players
from pipeline.readers.read import Revision
from pipeline.store.outline import Outline, record_digest
from pipeline.store.tables import incoming, key_list

RETIRED = ""
"""In place of a path's key: the digest is of a record that a later reading has replaced."""
_AT_ONCE = 200


class RevisedMatch(NamedTuple):
    """A revision, and the files that it was read from."""

    digest: str
    revision: Revision
    paths: frozenset[str]
    former: frozenset[int]
    """The matches that those files held before, and no longer hold as they were."""
    is_edit: bool


@dataclass
class Corrected:
    """What came of the revised matches, by digest. One that is not here corrects nothing."""

    keys: dict[str, int] = field(default_factory=dict)
    effects: dict[str, Effect] = field(default_factory=dict)
    differences: dict[str, list[Note]] = field(default_factory=dict)
    moved: dict[int, int] = field(default_factory=dict)
    """The new key of each match that changed."""


def apply_revisions(
    connection: DuckDBPyConnection,
    revised_matches: Sequence[RevisedMatch],
    players: Players,
    met: MatchEquityTable,
) -> Corrected:
    """Correct the stored matches, and retire the digests that no longer describe their files."""
    corrected = Corrected()
    formers = {key for former in {revised.former for revised in revised_matches} for key in former}
    if not formers:
        return corrected
    candidates = list(_candidates(revised_matches, any_outlines(connection, formers)))
    records = _records(connection, formers)
    changed: dict[int, Replacement] = {}
    taken: set[tuple[frozenset[str], int]] = set()
    found: dict[tuple[str, int], list[Note]] = {}
    for start in range(0, len(candidates), _AT_ONCE):
        part = candidates[start : start + _AT_ONCE]
        stored = any_matches(connection, {key for _, keys in part for key in keys})
        for revised, keys in part:
            for key in keys:
                is_second = revised.digest in corrected.keys
                if (revised.paths, key) in taken or (is_second and key < 0):
                    continue
                before = changed[key].match if key in changed else stored[key]
                others = {d for d, paths in records[key].items() if paths.isdisjoint(revised.paths)}
                if (match := _corrected(before, revised, len(others), players)) is None:
                    continue
                taken.add((revised.paths, key))
                corrected.keys.setdefault(revised.digest, key)
                corrected.effects.setdefault(revised.digest, "same" if key >= 0 else "removed")
                if record_digest(match) == record_digest(before):
                    continue
                is_counted = key in changed
                keeps_id = sum(match.games[0].score) >= sum(stored[key].games[0].score)
                changed[key] = Replacement(match, [key], key if keeps_id else None)
                if key >= 0 and not is_counted:
                    corrected.effects[revised.digest] = _effect(before, match)
                found[revised.digest, key] = [
                    n for n in match.notes if n.code == COPIES_DIFFER and n not in before.notes
                ]
    for (digest, key), notes in found.items():  # The other copy may have been corrected as well.
        corrected.differences[digest] = [n for n in notes if n in changed[key].match.notes]
    _retire(connection, taken)
    around = neighbours(connection, changed) - changed.keys() if changed else set()
    moved = corrected.moved = replace(connection, list(changed.values()), met)
    mark_repeats(connection, around)
    corrected.keys = {digest: moved.get(key, key) for digest, key in corrected.keys.items()}
    return corrected


def _corrected(stored: Match, revised: RevisedMatch, copies: int, players: Players) -> Match | None:
    read = revised.revision.match()
    overlap = find_correction(stored, read, players, revised.is_edit)
    if overlap is None:
        return None
    try:
        match = correct(
            copy_of(stored), read, overlap, players, is_edit=revised.is_edit, copies=copies
        )
    except ParseError:
        return None
    renew_cubeless_warning(match)
    return match


def _effect(before: Match, after: Match) -> Effect:
    old, new = Outline.of(before), Outline.of(after)
    effect = gain(before, after)
    has_grown = effect == "extended" and new.dice.startswith(old.dice)
    is_alike = (old.players, old.games) == (new.players, new.games)
    has_gained = effect == "completed" and is_alike and old.started_at in (None, new.started_at)
    return effect if has_grown or has_gained else "corrected"


def _signs(outline: Outline) -> list[Hashable]:
    """What a match may share with its former self: all, or else its play, its dice or its time."""
    names = frozenset(outline.names)
    when = outline.started_at, outline.site_match_id
    return [
        (outline.fingerprint, names, when),
        outline.fingerprint,
        (names, when),
        *outline.stretches(),
    ]


def _candidates(
    revised_matches: Sequence[RevisedMatch], outlines: dict[int, Outline]
) -> Iterator[tuple[RevisedMatch, list[int]]]:
    """Each one with the former matches to try. Those that have a twin come first, with it.

    They come again last, as edits, with the matches that are nobody's twin: an older release
    stored a corrected file beside what it held before.
    """
    holders: dict[frozenset[int], dict[Hashable, list[int]]] = {}
    unmatched: list[tuple[RevisedMatch, list[int]]] = []
    matched: list[tuple[RevisedMatch, list[int]]] = []
    twinned: set[int] = set()
    for revised in revised_matches:
        if revised.former not in holders:
            holders[revised.former] = defaultdict(list)
            for key in sorted(revised.former):
                for sign in _signs(outlines[key]):
                    holders[revised.former][sign].append(key)
        twins, *others = (
            holders[revised.former][sign] for sign in _signs(revised.revision.outline)
        )
        alike = [key for keys in others if len(keys) <= FEW for key in keys]
        alike += sorted(revised.former) if len(revised.former) <= FEW else ()
        (matched if twins else unmatched).append((revised, list(dict.fromkeys(alike))))
        if twins:
            twinned.update(twins[:FEW])
            yield revised, twins[:FEW]
    yield from unmatched
    for revised, alike in matched:
        if doubles := [key for key in alike if key not in twinned]:
            yield revised._replace(is_edit=True), doubles


def _records(connection: DuckDBPyConnection, keys: set[int]) -> dict[int, dict[str, set[str]]]:
    """For each match, the paths that hold each record of it, leaving out the replaced records."""
    records: dict[int, dict[str, set[str]]] = {key: {} for key in keys}
    found = connection.execute(
        f"""select match_key, digest, list(path_key) from file_matches where {key_list(keys)}
            group by match_key, digest having not bool_or(path_key = ?)""",
        [RETIRED],
    )
    for key, digest, paths in found.fetchall():
        records[key][digest] = set(paths)
    return records


def _retire(connection: DuckDBPyConnection, taken: set[tuple[frozenset[str], int]]) -> None:
    """A replaced record stays known, so that a backup of the old file changes nothing."""
    if links := [{"path": path, "key": key} for paths, key in taken for path in paths]:
        with incoming(connection, links):
            connection.execute(
                """update file_matches set path_key = ? from incoming
                   where path_key = path and match_key = key""",
                [RETIRED],
            )
