"""Repeat the erasures and removals that a database has lost, as one from a backup has."""

from duckdb import DuckDBPyConnection

from pipeline.ingest.remove import set_files, take_out
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import reading, writing
from pipeline.store.decisions import known_decisions, note_decisions
from pipeline.store.forget import lacks_erasures, repeat_erasures
from pipeline.store.lock import run_lock
from pipeline.store.notes import Notes, changing_notes, read_notes
from pipeline.store.removed import RemovalNote
from pipeline.store.tables import incoming


def repeat_decisions(settings: Settings) -> bool:
    """Says whether any was lost. Only then does it take the run lock, or write."""
    if not (read_notes(settings.db).has_decisions and _lacks_any(settings)):
        return False
    with run_lock(settings.db, "restore"):
        repeat_erasures(settings)
        with writing(settings) as connection:
            notes = note_decisions(connection, settings.db)
            lost = _lost_matches(connection, notes)
            labels = {
                key: RemovalNote(match_id, noted.reason, noted.removed_at)
                for noted_id, key, match_id in lost
                for noted in [notes.removed_matches[noted_id]]
            }
            if labels:
                take_out(connection, labels)
            for key in _lost_files(connection, notes):
                set_files(connection, [key], notes.removed_files[key].reason)
        with changing_notes(settings.db) as saved:
            for noted_id, _, match_id in lost:
                saved.removed_matches.pop(noted_id, None)
                saved.removed_matches[match_id] = notes.removed_matches[noted_id]
    return True


def _lacks_any(settings: Settings) -> bool:
    with reading(settings) as connection:
        notes = known_decisions(connection, settings.db)
        lost = _lost_matches(connection, notes) or _lost_files(connection, notes)
        return bool(lost) or lacks_erasures(connection, notes)


def _lost_matches(connection: DuckDBPyConnection, notes: Notes) -> list[tuple[str, int, str]]:
    noted = [
        {"match_id": match_id, "fingerprint": each.fingerprint, "started_at": each.started_at}
        for match_id, each in notes.removed_matches.items()
        if not each.is_undone
    ]
    if not noted:
        return []
    with incoming(connection, noted):
        return queries.rows(connection, "removals/lost_matches")


def _lost_files(connection: DuckDBPyConnection, notes: Notes) -> list[str]:
    keys = [key for key, each in notes.removed_files.items() if not each.is_undone]
    return queries.column(connection, "removals/lost_files", keys=keys) if keys else []
