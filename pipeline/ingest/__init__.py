"""Find files, parse them in parallel, recognise duplicates and write batches."""

from collections.abc import Iterable
from pathlib import Path

from parsers.rules.met import load_met
from pipeline.ingest.changes import find_changes, opened_folders
from pipeline.ingest.find import find_sources
from pipeline.ingest.flow import store_sources
from pipeline.ingest.summary import IngestResult
from pipeline.progress import Progress, no_progress
from pipeline.readers.read import Context
from pipeline.settings import Settings
from pipeline.store.connection import ensure_database, reading, writing
from pipeline.store.erased import ErasedNames
from pipeline.store.lock import run_lock

__all__ = ["IngestResult", "ingest"]


def ingest(
    settings: Settings,
    paths: Iterable[Path],
    *,
    wait: bool = False,
    progress: Progress = no_progress,
) -> IngestResult:
    """Store the matches in files, folders and packed files. A bad file is recorded and left out."""
    load_met(settings.analysis.met)
    with run_lock(settings.db, "ingest", wait=wait):
        result = IngestResult()
        sources = find_sources(map(Path, paths), settings.db, settings.report.out)
        ensure_database(settings)
        with reading(settings) as connection:
            changed, result.still_rejected = find_changes(connection, sources)
            erased = ErasedNames.load(connection)
            opened = opened_folders(connection, sources)
        if opened:
            with writing(settings) as connection:
                connection.execute(
                    "delete from stored_files where list_contains(?, path_key)", [opened]
                )
        result.unchanged = len(sources) - len(changed)
        if changed:
            context = Context(settings.analysis.met, erased)
            store_sources(settings, changed, context, result, progress)
    return result
