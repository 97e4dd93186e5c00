"""Read in several processes, and outlive any of them.

The standard library's process pool gives up on all jobs when one worker dies, and hangs if that
happens while a result is half sent. Here each worker has its own pipes, and a thread to mind them.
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
from pipeline.ingest.reading import Context, Item, Parcel, read_items


class ReaderPool:
    """Workers that start when first needed. Close it to end them."""

    def __init__(self, size: int, context: Context) -> None:
        self._context = context
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._closed = False

    def submit(self, items: Sequence[Item]) -> Future[list[Parcel]]:
        return self._threads.submit(self._read, items)

    def close(self) -> None:
        self._closed = True
        for worker in list(self._workers.values()):
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _end(worker)

    def _read(self, items: Sequence[Item]) -> list[Parcel]:
        if parcel := self._attempt(items):
            return [parcel]
        return [self._attempt([item]) or self._give_up(item) for item in items]

    def _give_up(self, item: Item) -> Parcel:
        error = ParseError("the process that read it died; it will be tried again on the next run")
        parcel = read_items([item._replace(data=error)], self._context)
        parcel.readings[0].retry = True
        return parcel

    def _attempt(self, items: Sequence[Item]) -> Parcel | None:
        if self._closed:
            return None
        thread = threading.get_ident()
        if thread not in self._workers:
            self._workers[thread] = subprocess.Popen(
                [sys.executable, "-P", "-m", "pipeline.ingest.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={
                    **os.environ,
                    "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
                    "OPENBLAS_NUM_THREADS": "1",
                },
                start_new_session=True,  # Ctrl-C is for the main process to handle.
            )
        worker = self._workers[thread]
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            pickle.dump((items, self._context), worker.stdin, pickle.HIGHEST_PROTOCOL)
            worker.stdin.flush()
            parcel: Parcel = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            _end(self._workers.pop(thread))
            return None
        return parcel


def _end(worker: "subprocess.Popen[bytes]") -> None:
    worker.kill()
    with suppress(BrokenPipeError):
        worker.__exit__(None, None, None)
    worker.wait()
