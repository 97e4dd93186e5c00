"""Read in several processes, and outlive any of them.

Pebble's pool and the standard library's share one pipe for results, and stall for good if a worker
is killed with a result half sent. Here each worker has its own pipes, and a thread to mind them.
"""

import pickle
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from parsers.errors import ParseError
from pipeline.readers import processes
from pipeline.readers.read import Context, Item, ParsedBatch, read_items


class ReaderPool:
    """Workers that start when first needed, unless they started early. Close it to end them."""

    def __init__(self, jobs: int | None) -> None:
        self.size = processes.how_many(jobs)
        self._threads = ThreadPoolExecutor(self.size)
        self._workers: dict[int, processes.Worker] = {}
        self._closed = False

    def submit(self, items: Sequence[Item], context: Context) -> Future[list[ParsedBatch]]:
        return self._threads.submit(self._read, items, context)

    def close(self) -> None:
        self._closed = True
        for worker in list(self._workers.values()):
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            processes.end(worker)
        processes.end_unused()

    def _read(self, items: Sequence[Item], context: Context) -> list[ParsedBatch]:
        if batch := self._attempt(items, context):
            return [batch]
        return [self._attempt([item], context) or _give_up(item, context) for item in items]

    def _attempt(self, items: Sequence[Item], context: Context) -> ParsedBatch | None:
        if self._closed:
            return None
        thread = threading.get_ident()
        if thread not in self._workers:
            self._workers[thread] = processes.take()
        worker = self._workers[thread]
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            pickle.dump((items, context), worker.stdin, pickle.HIGHEST_PROTOCOL)
            worker.stdin.flush()
            batch: ParsedBatch = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            processes.end(self._workers.pop(thread))
            return None
        return batch


def _give_up(item: Item, context: Context) -> ParsedBatch:
    error = ParseError("the process that read it died; it will be tried again on the next run")
    batch = read_items([item._replace(data=error)], context)
    batch.files[0].retry = True
    return batch
