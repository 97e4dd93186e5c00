"""Move changed files through the readers and into the database, in bounded memory."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path

from parsers.errors import NotAMatchError, ParseError
from parsers.formats import family
from pipeline.ingest.changes import Changes
from pipeline.ingest.find import Source, path_key
from pipeline.ingest.summary import IngestResult
from pipeline.ingest.unpack import is_packed, members
from pipeline.ingest.write import write_batch
from pipeline.progress import Progress
from pipeline.readers.pool import ReaderPool
from pipeline.readers.read import (
    Context,
    Item,
    ParsedBatch,
    WaitingPart,
    join_parts_of_matches,
    read_items,
)
from pipeline.settings import Settings

_TASK_ITEMS = 48
_TASK_BYTES = 4 * 2**20
_INLINE_BYTES = 200_000  # Less than this is read sooner than a worker starts.
_BATCH_TURNS = 240_000
_BATCH_FILES = 10_000
_BATCH_SECONDS = 20


@dataclass
class _Task:
    """One job for a worker, and the files on disk that are read to the end once it is done."""

    items: list[Item] = field(default_factory=list)
    finished: list[Source] = field(default_factory=list)
    size: int = 0

    def add(self, item: Item, source: Source) -> None:
        self.items.append(item)
        if item.data is None:
            self.size += source.size
        elif isinstance(item.data, bytes):
            self.size += len(item.data)

    @property
    def is_full(self) -> bool:
        return len(self.items) >= _TASK_ITEMS or self.size >= _TASK_BYTES


def items_of(source: Source) -> Iterator[Item]:
    """The file itself or, if it is packed, its members."""
    if source.problem is not None:
        kind = NotAMatchError if source.is_special else ParseError
        yield Item(source.path, source.key, kind(source.problem), retry=True)
        return
    try:
        with open(source.path, "rb", buffering=0) as file:
            packed = is_packed(file.read(512))
    except OSError:
        packed = False  # The worker meets the same error, and reports it.
    if not packed:
        yield Item(source.path, source.key)
        return
    for name, data in members(Path(source.path)):
        yield Item(f"{source.path}/{name}" if name else source.path, source.key, data)


def _tasks(changes: Changes) -> Iterator[_Task]:
    """Cut the work into tasks. The parts of one match finish together."""
    families: dict[str, list[Source]] = {}
    for source in changes.sources:
        families.setdefault(family(source.path), []).append(source)
    task = _Task()
    for same_family in families.values():
        for source in same_family:
            for item in items_of(source):
                if task.is_full:
                    yield task
                    task = _Task()
                held = changes.held.get(path_key(item.path), frozenset())
                task.add(item._replace(held=held), source)
        task.finished += same_family
    yield task


def _read(
    changes: Changes, context: Context, pool: ReaderPool
) -> Iterator[tuple[list[ParsedBatch], list[Source]]]:
    """Each task's batches and finished files, in order."""
    sources = changes.sources
    if len(sources) <= _TASK_ITEMS and sum(source.size for source in sources) < _INLINE_BYTES:
        for task in _tasks(changes):
            yield [read_items(task.items, context)], task.finished
        return
    waiting: deque[tuple[Future[list[ParsedBatch]], list[Source], int]] = deque()
    for task in _tasks(changes):
        waiting.append((pool.submit(task.items, context), task.finished, task.size))
        # Enough tasks wait to keep the workers busy while a batch is written.
        while len(waiting) > 16 * pool.size or sum(job[2] for job in waiting) > 32 * _TASK_BYTES:
            future, finished, _ = waiting.popleft()
            yield future.result(), finished
    for future, finished, _ in waiting:
        yield future.result(), finished


def store_sources(
    settings: Settings,
    changes: Changes,
    context: Context,
    pool: ReaderPool,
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
        write_batch(settings, batches, finished, retry, changes, context, result)
        batches.clear()
        finished.clear()

    for arrived, ended in _read(changes, context, pool):
        for batch in arrived:
            parts += batch.parts
            batch.parts = []
            retry.update(parsed.source_key for parsed in batch.files if parsed.retry)
        batches += arrived
        finished += ended
        keys = {source.key for source in ended}
        if keys and (whole := [part for part in parts if part.parsed.source_key in keys]):
            parts = [part for part in parts if part.parsed.source_key not in keys]
            batches.append(join_parts_of_matches(whole, context))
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
