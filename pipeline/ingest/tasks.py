"""Cut the changed files into tasks for the readers, and keep them supplied."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from parsers.errors import NotAMatchError, ParseError
from parsers.formats import family
from pipeline.ingest.changes import Changes
from pipeline.ingest.find import Source, path_key
from pipeline.ingest.unpack import is_packed, members
from pipeline.readers.pool import ReaderPool
from pipeline.readers.read import (
    FileToRead,
    ParsedBatch,
    ReadOptions,
    read_items,
)

_TASK_ITEMS = 48
_TASK_BYTES = 4 * 2**20
_WAITING_BYTES = 32 * _TASK_BYTES
_INLINE_BYTES = 200_000  # Less than this is read sooner than a worker starts.


@dataclass
class _Task:
    """One job for a worker, and the files on disk that are read to the end once it is done."""

    items: list[FileToRead] = field(default_factory=list)
    finished: list[Source] = field(default_factory=list)
    size: int = 0

    def add(self, item: FileToRead, source: Source) -> None:
        self.items.append(item)
        if item.data is None:
            self.size += source.size
        elif isinstance(item.data, bytes):
            self.size += len(item.data)

    @property
    def is_full(self) -> bool:
        return len(self.items) >= _TASK_ITEMS or self.size >= _TASK_BYTES


def items_of(source: Source) -> Iterator[FileToRead]:
    """The file itself or, if it is packed, its members."""
    if source.problem is not None:
        kind = NotAMatchError if source.is_special else ParseError
        yield FileToRead(source.path, source.key, kind(source.problem), retry=True)
        return
    try:
        with open(source.path, "rb", buffering=0) as file:
            packed = is_packed(file.read(512))
    except OSError:
        packed = False  # The worker meets the same error, and reports it.
    if not packed:
        yield FileToRead(source.path, source.key)
        return
    for name, data in members(Path(source.path)):
        yield FileToRead(f"{source.path}/{name}" if name else source.path, source.key, data)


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


def read_changes(
    changes: Changes, options: ReadOptions, jobs: int | None
) -> Generator[tuple[list[ParsedBatch], list[Source]], None, None]:
    """Each task's batches and finished files, in order. Close it to end the workers."""
    sources = changes.sources
    if len(sources) <= _TASK_ITEMS and sum(source.size for source in sources) < _INLINE_BYTES:
        for task in _tasks(changes):
            yield [read_items(task.items, options)], task.finished
        return
    waiting: deque[tuple[Future[list[ParsedBatch]], list[Source], int]] = deque()
    with closing(ReaderPool(jobs, options)) as pool:
        for task in _tasks(changes):
            waiting.append((pool.submit(task.items), task.finished, task.size))
            # Enough tasks wait to keep the workers busy while a batch is written.
            while len(waiting) > 16 * pool.size or sum(job[2] for job in waiting) > _WAITING_BYTES:
                future, finished, _ = waiting.popleft()
                yield future.result(), finished
        for future, finished, _ in waiting:
            yield future.result(), finished
