"""Move changed files through the readers and into the database, in bounded memory."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from parsers.errors import NotAMatchError, ParseError
from parsers.formats import family
from pipeline.ingest.containers import is_container, members
from pipeline.ingest.find import Source
from pipeline.ingest.pool import ReaderPool
from pipeline.ingest.reading import Context, HeldPart, Item, Parcel, join_held, read_items
from pipeline.ingest.result import IngestResult
from pipeline.progress import Progress, usable_cores
from pipeline.settings import Settings

_LOT_ITEMS = 48
_LOT_BYTES = 8 * 2**20
_INLINE_BYTES = 200_000  # Less than this is read sooner than a worker starts.
_MAX_READERS = 6  # The one process that writes keeps up with no more.
_BATCH_TURNS = 120_000
_BATCH_FILES = 10_000
_BATCH_SECONDS = 20


@dataclass
class _Lot:
    """One job for a worker, and the files on disk that are read to the end once it is done."""

    items: list[Item] = field(default_factory=list)
    finished: list[Source] = field(default_factory=list)
    size: int = 0

    def add(self, item: Item) -> None:
        self.items.append(item)
        if item.data is None:
            self.size += item.source.size
        elif isinstance(item.data, bytes):
            self.size += len(item.data)

    @property
    def is_full(self) -> bool:
        return len(self.items) >= _LOT_ITEMS or self.size >= _LOT_BYTES


def _items(source: Source) -> Iterator[Item]:
    if source.problem is not None:
        kind = NotAMatchError if source.is_special else ParseError
        yield Item(source.path, source, kind(source.problem))
        return
    try:
        with open(source.path, "rb", buffering=0) as file:
            packed = is_container(file.read(512))
    except OSError:
        packed = False  # The worker meets the same error, and reports it.
    if not packed:
        yield Item(source.path, source)
        return
    for name, data in members(Path(source.path)):
        yield Item(f"{source.path}/{name}" if name else source.path, source, data)


def _lots(sources: Sequence[Source]) -> Iterator[_Lot]:
    """Cut the work into lots. The files of one text export finish together."""
    families: dict[str, list[Source]] = {}
    for source in sources:
        families.setdefault(family(source.path), []).append(source)
    lot = _Lot()
    for kin in families.values():
        for source in kin:
            for item in _items(source):
                if lot.is_full:
                    yield lot
                    lot = _Lot()
                lot.add(item)
        lot.finished += kin
    yield lot


def _read(
    sources: Sequence[Source], context: Context, jobs: int
) -> Iterator[tuple[list[Parcel], list[Source]]]:
    """Each lot's parcels and finished files, in order."""
    if len(sources) <= _LOT_ITEMS and sum(source.size for source in sources) < _INLINE_BYTES:
        for lot in _lots(sources):
            yield [read_items(lot.items, context)], lot.finished
        return
    with closing(ReaderPool(jobs, context)) as pool:
        waiting: deque[tuple[Future[list[Parcel]], list[Source], int]] = deque()
        for lot in _lots(sources):
            waiting.append((pool.submit(lot.items), lot.finished, lot.size))
            if len(waiting) == jobs:
                import pipeline.ingest.batch  # noqa: F401  Load pandas while the workers start.
            # Enough lots wait to keep the workers busy while a batch is written.
            while len(waiting) > 5 * jobs or sum(job[2] for job in waiting) > 16 * _LOT_BYTES:
                future, finished, _ = waiting.popleft()
                yield future.result(), finished
        for future, finished, _ in waiting:
            yield future.result(), finished


def store_sources(
    settings: Settings,
    sources: Sequence[Source],
    context: Context,
    result: IngestResult,
    progress: Progress,
) -> None:
    """Read the files and write them, a batch to a transaction, counting in `result`."""
    parcels: list[Parcel] = []
    finished: list[Source] = []
    held: list[HeldPart] = []
    retry: set[str] = set()
    done, written_at = 0, time.monotonic()

    def write() -> None:
        from pipeline.ingest.batch import write_batch

        write_batch(settings, parcels, finished, retry, context, result)
        parcels.clear()
        finished.clear()

    jobs = min(settings.analysis.jobs or usable_cores(), _MAX_READERS)
    with closing(_read(sources, context, jobs)) as outcomes:  # type: ignore[type-var]
        for arrived, ended in outcomes:
            for parcel in arrived:
                held += parcel.parts
                parcel.parts = []
                retry.update(reading.source_key for reading in parcel.readings if reading.retry)
            parcels += arrived
            finished += ended
            keys = {source.key for source in ended}
            if keys and (whole := [part for part in held if part.reading.source_key in keys]):
                held = [part for part in held if part.reading.source_key not in keys]
                parcels.append(join_held(whole, context))
            done += len(ended)
            progress("Reading files", done, len(sources))
            if (
                sum(parcel.rows.size for parcel in parcels) >= _BATCH_TURNS
                or sum(len(r.results) + 1 for p in parcels for r in p.readings) >= _BATCH_FILES
                or time.monotonic() - written_at > _BATCH_SECONDS
            ):
                write()
                written_at = time.monotonic()
    if parcels:
        write()
