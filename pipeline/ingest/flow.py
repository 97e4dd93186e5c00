"""Move changed files through the readers and into the database, in bounded memory."""

import time
from contextlib import closing

from pipeline.ingest.changes import Changes
from pipeline.ingest.find import Source
from pipeline.ingest.summary import IngestResult
from pipeline.ingest.tasks import read_changes
from pipeline.ingest.write import write_batch
from pipeline.progress import Progress
from pipeline.readers.read import ParsedBatch, ReadOptions, WaitingPart, join_parts_of_matches
from pipeline.settings import Settings

_BATCH_TURNS = 240_000
_BATCH_FILES = 10_000
_BATCH_SECONDS = 20


def store_sources(
    settings: Settings,
    changes: Changes,
    options: ReadOptions,
    result: IngestResult,
    progress: Progress,
) -> None:
    """Read the files and write them, a batch to a transaction, counting in `result`."""
    batches: list[ParsedBatch] = []
    finished: list[Source] = []
    parts: list[WaitingPart] = []
    retry: set[str] = set()
    done, written_at = 0, time.monotonic()

    def write() -> None:
        write_batch(settings, batches, finished, retry, changes, options, result)
        batches.clear()
        finished.clear()

    with closing(read_changes(changes, options, settings.analysis.jobs)) as arrivals:
        for arrived, ended in arrivals:
            for batch in arrived:
                parts += batch.parts
                batch.parts = []
                retry.update(parsed.source_key for parsed in batch.files if parsed.retry)
            batches += arrived
            finished += ended
            keys = {source.key for source in ended}
            if keys and (whole := [part for part in parts if part.parsed.source_key in keys]):
                parts = [part for part in parts if part.parsed.source_key not in keys]
                batches.append(join_parts_of_matches(whole, options))
            done += len(ended)
            progress("Reading files", done, len(changes.sources))
            files = (file for batch in batches for file in batch.files)
            if (
                sum(batch.size for batch in batches) >= _BATCH_TURNS
                or sum(len(file.results) + 1 for file in files) >= _BATCH_FILES
                or time.monotonic() - written_at > _BATCH_SECONDS
            ):
                write()
                written_at = time.monotonic()
    if batches:
        write()
