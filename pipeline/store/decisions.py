"""Copy the admin's erasures and removals to the notes, where a restore does not undo them."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from duckdb import DuckDBPyConnection
from more_itertools import chunked

from pipeline.errors import StoreError
from pipeline.names import next_erased_name
from pipeline.store import queries
from pipeline.store.erased import ErasedNames
from pipeline.store.notes import NotedRemoval, Notes, changing_notes, read_notes
from pipeline.store.outline import Outline
from pipeline.store.removed import load_removed

_MATCHES_AT_ONCE = 500


def note_decisions(connection: DuckDBPyConnection, db: Path) -> Notes:
    """The notes, with all that the database knows. Call it under the run lock.

    They are saved where that is possible: the database has them too.
    """
    notes = known_decisions(connection, db)
    if notes != read_notes(db):
        with suppress(StoreError), changing_notes(db) as saved:
            saved.erased, saved.erased_ids = notes.erased, notes.erased_ids
            saved.removed_matches, saved.removed_files = notes.removed_matches, notes.removed_files
    return notes


def known_decisions(connection: DuckDBPyConnection, db: Path) -> Notes:
    """The same, without saving them."""
    notes = read_notes(db)
    _add_erasures(connection, notes)
    _add_removals(connection, notes)
    return notes


def _add_erasures(connection: DuckDBPyConnection, notes: Notes) -> None:
    found = connection.sql("select name_hash, alias, name_length from forgotten_names").fetchall()
    stored = {key: (alias, length) for key, alias, length in found}
    # Two copies of an archive may have given one number to different people.
    taken = {alias for alias, _ in stored.values()}
    shared = {alias for key, (alias, _) in notes.erased.items() if key in stored}
    noted = {alias for alias, _ in notes.erased.values()}
    new: dict[str, str] = {}
    for alias in sorted(noted & taken - shared):
        new[alias] = next_erased_name({*taken, *noted, *new.values()})
    notes.erased = {key: (new.get(name, name), size) for key, (name, size) in notes.erased.items()}
    notes.erased |= stored
    notes.erased_ids |= {each for (each,) in connection.sql("from erased_ids").fetchall()}


def _add_removals(connection: DuckDBPyConnection, notes: Notes) -> None:
    matches = queries.rows(connection, "removals/matches")
    new = [key for key, match_id, *_ in matches if match_id not in notes.removed_matches]
    signs = {}
    for keys in chunked(new, _MATCHES_AT_ONCE):
        for key, match in load_removed(connection, keys).items():
            if (outline := Outline.of(match)).is_telling:
                signs[key] = {"fingerprint": outline.fingerprint, "started_at": outline.started_at}
    for key, match_id, reason, when in matches:
        known = dict(notes.removed_matches.get(match_id) or signs.get(key, {}))
        now = {"reason": reason, "removed_at": when, "is_undone": False}
        notes.removed_matches[match_id] = NotedRemoval(**known | now)
    for path_key, reason, when in queries.rows(connection, "removals/files"):
        notes.removed_files[path_key] = NotedRemoval(reason=reason, removed_at=when)
    removals = [*notes.removed_matches.values(), *notes.removed_files.values()]
    if removals and notes.erased:
        erased = ErasedNames.load(connection)
        reasons = {text: erased.scrub(text) for text in {each.reason for each in removals}}
        for each in removals:
            each.reason = reasons[each.reason]


def note_undone(db: Path, match_ids: Collection[str], path_keys: Collection[str]) -> None:
    """Before they are put back, so that they are not taken out again."""
    with changing_notes(db) as notes:
        for noted, keys in ((notes.removed_matches, match_ids), (notes.removed_files, path_keys)):
            for key in noted.keys() & keys:
                noted[key].is_undone = True
