"""Read in several processes, and outlive any of them.

Pebble's pool and the standard library's share one pipe for results, and stall for good if a worker
is killed with a result half sent. Here each worker has its own pipes, and a thread to mind them.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from parsers.errors import ParseError
from pipeline.progress import usable_cores
from pipeline.readers.read import FileToRead, ParsedBatch, ReadOptions, read_items

_Worker = subprocess.Popen[bytes]
_MOST_WORKERS = 6  # The one process that writes keeps up with no more.


class ReaderPool:
    """Workers that start when first needed. Close it to end them."""

    def __init__(self, jobs: int | None, options: ReadOptions) -> None:
        self._options = options
        self.size = min(jobs or usable_cores(), _MOST_WORKERS)
        self._threads = ThreadPoolExecutor(self.size)
        self._workers: dict[int, _Worker] = {}
        self._closed = False

    def submit(self, items: Sequence[FileToRead]) -> Future[list[ParsedBatch]]:
        return self._threads.submit(self._read, items)

    def close(self) -> None:
        self._closed = True
        for worker in list(self._workers.values()):
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _end(worker)

    def _read(self, items: Sequence[FileToRead]) -> list[ParsedBatch]:
        if batch := self._attempt(items):
            return [batch]
        return [self._attempt([item]) or _give_up(item, self._options) for item in items]

    def _attempt(self, items: Sequence[FileToRead]) -> ParsedBatch | None:
        if self._closed:
            return None
        thread = threading.get_ident()
        if thread not in self._workers:
            self._workers[thread] = _start()
        worker = self._workers[thread]
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            pickle.dump((items, self._options), worker.stdin, pickle.HIGHEST_PROTOCOL)
            worker.stdin.flush()
            batch: ParsedBatch = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            _end(self._workers.pop(thread))
            return None
        return batch


def _give_up(item: FileToRead, options: ReadOptions) -> ParsedBatch:
    error = ParseError("the process that read it died; it will be tried again on the next run")
    batch = read_items([item._replace(data=error)], options)
    batch.files[0].retry = True
    return batch


def _start() -> _Worker:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "pipeline.readers.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # Ctrl-C is for the main process to handle.
    )


def _end(worker: _Worker) -> None:
    worker.kill()
    with suppress(BrokenPipeError):
        worker.__exit__(None, None, None)
    worker.wait()
