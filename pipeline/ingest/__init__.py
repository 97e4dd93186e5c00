"""Find files, parse them in parallel, recognise duplicates and write batches."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from parsers.rules.met import load_met
from pipeline.ingest.changes import Changes, find_changes
from pipeline.ingest.find import Found, find_sources
from pipeline.ingest.flow import store_sources
from pipeline.ingest.missing import (
    drop_records,
    emptied_folders,
    lapsed_rejections,
    retire_gone_files,
)
from pipeline.ingest.restored import repeat_decisions
from pipeline.ingest.summary import IngestResult
from pipeline.progress import Progress, no_progress
from pipeline.readers.read import ReadOptions
from pipeline.seeds.check import check_seeds
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import ensure_database, reading_to_write, writing
from pipeline.store.decisions import note_decisions
from pipeline.store.erased import ErasedNames
from pipeline.store.forget import finish_forgetting, is_forgetting
from pipeline.store.lock import run_lock
from pipeline.store.notes import read_notes

__all__ = ["IngestResult", "ingest"]


def ingest(
    settings: Settings,
    paths: Iterable[Path],
    *,
    again: bool = False,
    wait: bool = False,
    progress: Progress = no_progress,
) -> IngestResult:
    """Store the matches in files, folders and packed files. A bad file is recorded and left out.

    With `again`, unchanged files are read too, and correct what was stored from them.
    """
    load_met(settings.analysis.met)
    with run_lock(settings.db, "ingest", wait=wait):
        found = find_sources(map(Path, paths), settings.db, settings.report.out)
        result = IngestResult()
        if read_notes(settings.db).has_decisions:
            ensure_database(settings)
            result.repeated_decisions = repeat_decisions(settings)
        archive = _consult_archive(settings, found, again, result)
        if archive.changes.sources:
            options = ReadOptions(settings.analysis.met, archive.erased, settings.ingest.encoding)
            store_sources(settings, archive.changes, options, result, progress)
            result.repeated_decisions |= repeat_decisions(settings)
        if archive.has_seeds or result.seeds_added:
            result.seeds_checked = check_seeds(settings)
        return result


class _Archive(NamedTuple):
    """What the database says before any file is read."""

    changes: Changes
    erased: ErasedNames
    has_seeds: bool


def _consult_archive(
    settings: Settings, found: Found, again: bool, result: IngestResult
) -> _Archive:
    """It also drops the records that no longer hold, and finishes a `forget` that was stopped."""
    with reading_to_write(settings) as connection:
        note_decisions(connection, settings.db)
        changes = find_changes(connection, found.sources, again, settings.ingest.encoding)
        erased = ErasedNames.load(connection)
        lapsed = lapsed_rejections(connection, found, erased)
        result.emptied_folders = emptied_folders(connection, found, erased)
        was_stopped = is_forgetting(connection)
        has_seeds = queries.value(connection, "seeds/any")
    if was_stopped:
        finish_forgetting(settings)
    if lapsed or again:
        with writing(settings) as connection:
            drop_records(connection, lapsed)
            if again:
                retire_gone_files(connection)
    result.unchanged, result.still_rejected = changes.unchanged, changes.rejections
    return _Archive(changes, erased, has_seeds)
