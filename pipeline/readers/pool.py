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
from pipeline.readers.read import Context, Item, ParsedBatch, read_items


class ReaderPool:
    """Workers that start when first needed, or on `start`. Close it to end them."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._waiting: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def start(self) -> None:
        """Let the workers load while the caller prepares their work."""
        self._waiting = [_start() for _ in range(self.size)]

    def submit(self, items: Sequence[Item], context: Context) -> Future[list[ParsedBatch]]:
        return self._threads.submit(self._read, items, context)

    def close(self) -> None:
        self._closed = True
        for worker in list(self._workers.values()):
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in [*self._workers.values(), *self._waiting]:
            _end(worker)

    def _read(self, items: Sequence[Item], context: Context) -> list[ParsedBatch]:
        if batch := self._attempt(items, context):
            return [batch]
        return [self._attempt([item], context) or _give_up(item, context) for item in items]

    def _attempt(self, items: Sequence[Item], context: Context) -> ParsedBatch | None:
        if self._closed:
            return None
        thread = threading.get_ident()
        if thread not in self._workers:
            self._workers[thread] = self._waiting.pop() if self._waiting else _start()
        worker = self._workers[thread]
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            pickle.dump((items, context), worker.stdin, pickle.HIGHEST_PROTOCOL)
            worker.stdin.flush()
            batch: ParsedBatch = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            _end(self._workers.pop(thread))
            return None
        return batch


def _give_up(item: Item, context: Context) -> ParsedBatch:
    error = ParseError("the process that read it died; it will be tried again on the next run")
    batch = read_items([item._replace(data=error)], context)
    batch.files[0].retry = True
    return batch


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "pipeline.readers.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={
            **os.environ,
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "OPENBLAS_NUM_THREADS": "1",
        },
        start_new_session=True,  # Ctrl-C is for the main process to handle.
    )


def _end(worker: "subprocess.Popen[bytes]") -> None:
    worker.kill()
    with suppress(BrokenPipeError):
        worker.__exit__(None, None, None)
    worker.wait()
