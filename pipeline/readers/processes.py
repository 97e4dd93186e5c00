"""Start and end the readers' processes. It imports little, so they can start first."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from pipeline.progress import usable_cores

Worker = subprocess.Popen[bytes]

_MOST_WORKERS = 6  # The one process that writes keeps up with no more.
_MANY_FILES = 100
_early: list[Worker] = []


def how_many(jobs: int | None) -> int:
    return min(jobs or usable_cores(), _MOST_WORKERS)


@contextmanager
def starting_early(paths: Sequence[Path]) -> Iterator[Callable[[int | None], None]]:
    """For many files, let the workers load their libraries while this process loads its own.

    One starts at once. The function starts the others, once the settings give their number.
    """
    found = (name for path in paths for _, _, names in os.walk(path) for name in names)
    has_many = len(paths) + len(list(islice(found, _MANY_FILES))) > _MANY_FILES

    def start(jobs: int | None) -> None:
        while has_many and len(_early) < how_many(jobs):
            _early.append(_start())

    try:
        start(1)
        yield start
    finally:
        end_unused()


def take() -> Worker:
    try:
        return _early.pop()
    except IndexError:
        return _start()


def end_unused() -> None:
    while _early:
        end(_early.pop())


def end(worker: Worker) -> None:
    worker.kill()
    with suppress(BrokenPipeError):
        worker.__exit__(None, None, None)
    worker.wait()


def _start() -> Worker:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "pipeline.readers.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={
            **os.environ,
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "OPENBLAS_NUM_THREADS": "1",
            # Or the memory of each file goes back to the system, and is fetched again for the next.
            "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20),
            "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20),
        },
        start_new_session=True,  # Ctrl-C is for the main process to handle.
    )
