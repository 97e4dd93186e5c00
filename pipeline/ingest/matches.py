"""Store the matches of some files: pass over the known, correct the revised and add the new."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Note
from pipeline.ingest.changes import Changes
from pipeline.ingest.duplicates.candidates import FEW
from pipeline.ingest.duplicates.reconcile import Effect, Reconciler
from pipeline.ingest.revisions import RevisedMatch, apply_revisions
from pipeline.names import Players
from pipeline.privacy import private_accounts
from pipeline.readers.read import ParsedFile, Revision
from pipeline.scrubber import Scrubber
from pipeline.settings import Settings
from pipeline.store.rows import Row, Rows, join_rows, to_rows
from pipeline.store.tables import incoming, insert, insert_matches

_REVISIONS_AT_ONCE = 200


@dataclass
class Outcome:
    """What came of one match that was read."""

    effect: Effect = "same"
    warnings: list[Row] = field(default_factory=list)
    differences: list[Note] = field(default_factory=list)
    is_counted: bool = False


def known_players(settings: Settings, erased: Scrubber) -> Players:
    players = settings.players
    return Players(
        players.by_spelling, players.shared, private_accounts(settings), erased.resembles
    )


def store_matches(
    connection: DuckDBPyConnection,
    files: Mapping[str, ParsedFile],
    rows: Rows,
    revisions: Mapping[str, Revision],
    changes: Changes,
    players: Players,
    met: MatchEquityTable,
) -> dict[str, Outcome]:
    """Store the matches of files, given by their paths' keys. The outcomes are by digest."""
    links = list(dict.fromkeys((key, d) for key, file in files.items() for _, d in file.matches))
    if not links:
        return {}
    revised_matches = _revised_matches(files, revisions, changes, _earlier_links(connection, links))
    corrected = apply_revisions(connection, revised_matches, players, met)
    earlier = _earlier_links(connection, links)
    # A record that was read before, under any name, needs no second look.
    keys = {digest: key for _, digest, key in earlier} | corrected.keys
    outcomes = {digest: Outcome("removed") for digest, key in keys.items() if key < 0}
    for digest, effect in corrected.effects.items():
        outcomes[digest] = Outcome(effect, differences=corrected.differences.get(digest, []))
    changed = {*corrected.moved.values(), *corrected.keys.values()}
    changed |= {keys[digest] for _, digest in links if changes.again and digest in keys}

    fresh: dict[str, int] = {}
    for file in files.values():
        for index, digest in file.matches:
            if index is not None and digest not in keys:
                fresh.setdefault(digest, index)
    others = [
        revised
        for revised in revised_matches
        if revised.digest not in keys and revised.digest not in fresh
    ]
    fresh |= {revised.digest: index for index, revised in enumerate(others, rows.count)}
    rows = join_rows([rows, *_rows_of(others, met)]) if others else rows
    offset = insert_matches(connection, rows, set(range(rows.count)) - set(fresh.values()))
    keys |= {digest: offset + index for digest, index in fresh.items()}
    known = {(path, digest) for path, digest, _ in earlier}
    insert(
        connection,
        "file_matches",
        [
            {"path_key": path, "digest": digest, "match_key": keys[digest]}
            for path, digest in links
            if (path, digest) not in known
        ],
    )

    reconciler = Reconciler(connection, players, met)
    for revised in others if len(others) <= FEW or changes.again else ():
        for key in sorted(revised.former)[-FEW:]:
            reconciler.same_file.add((keys[revised.digest], corrected.moved.get(key, key)))
    reconciler.run([keys[digest] for digest in fresh], changed)
    warnings = defaultdict(list)
    for note in rows.small.get("stored_warnings", ()):
        warnings[note["match_key"]].append(note)
    for digest, index in fresh.items():
        differences = reconciler.differences.get(offset + index, [])
        outcomes[digest] = Outcome(reconciler.effects[offset + index], warnings[index], differences)
    return outcomes


def _earlier_links(
    connection: DuckDBPyConnection, links: Sequence[tuple[str, str]]
) -> list[tuple[str, str, int]]:
    """The path, digest and match of all that is known of these paths and digests."""
    with incoming(connection, [{"path_key": path, "digest": digest} for path, digest in links]):
        return connection.sql(
            """select path_key, digest, match_key from file_matches
               where digest in (select digest from incoming)
                  or path_key in (select path_key from incoming)"""
        ).fetchall()


def _revised_matches(
    files: Mapping[str, ParsedFile],
    revisions: Mapping[str, Revision],
    changes: Changes,
    earlier: Sequence[tuple[str, str, int]],
) -> list[RevisedMatch]:
    paths_of = defaultdict(set)
    for path, file in files.items():
        for _, digest in file.matches:
            paths_of[digest].add(path)
    held, still_held = defaultdict(set), defaultdict(set)
    for path, digest, key in earlier:
        held[path].add(key)
        if path in paths_of.get(digest, ()):
            still_held[path].add(key)
    former: dict[frozenset[str], frozenset[int]] = {}
    revised_matches = []
    for digest, revision in revisions.items():
        paths = frozenset(paths_of[digest])
        if paths not in former:
            former[paths] = frozenset(k for path in paths for k in held[path] - still_held[path])
        is_edit = any(files[path].source_key not in changes.unedited for path in paths)
        revised_matches.append(RevisedMatch(digest, revision, paths, former[paths], is_edit))
    return revised_matches


def _rows_of(revised_matches: Sequence[RevisedMatch], met: MatchEquityTable) -> list[Rows]:
    starts = range(0, len(revised_matches), _REVISIONS_AT_ONCE)
    parts = (revised_matches[start : start + _REVISIONS_AT_ONCE] for start in starts)
    return [to_rows([revised.revision.match() for revised in part], met) for part in parts]
