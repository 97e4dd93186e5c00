"""Where jobs run: threads that each mind an engine, or a Dask cluster."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from pipeline.engine.jobs import stop_engines
from pipeline.errors import EngineError

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 60


class Pool(NamedTuple):
    executor: Executor
    capacity: Callable[[], int]
    """How many jobs can run at once, now. Raises EngineError if none ever will."""


@contextmanager
def local_pool(run_id: str, jobs: int) -> Iterator[Pool]:
    """Leaving it abandons the jobs that are not done, and ends their engines."""
    executor = ThreadPoolExecutor(jobs)
    try:
        yield Pool(executor, lambda: jobs)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        stop_engines(run_id)
        executor.shutdown()


@contextmanager
def cluster_pool(run_id: str, address: str) -> Iterator[Pool]:
    """The same on a Dask cluster, which itself reruns the jobs of a worker that dies."""
    try:
        from distributed import Client
    except ImportError as error:
        raise EngineError(
            "--scheduler needs Dask: in the project's folder, run `pip install '.[cluster]'`"
        ) from error
    for name in ("distributed", "distributed.client"):  # They warn of every job that is rerun.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EngineError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    threads, asked_at, staffed_at = 0, 0.0, time.monotonic()

    def capacity() -> int:
        nonlocal threads, asked_at, staffed_at
        now = time.monotonic()
        if now - asked_at > 2:
            try:
                threads, asked_at = sum(client.nthreads().values()), now
            except Exception as error:
                raise EngineError(f"lost the Dask scheduler at {address}") from error
        if threads:
            staffed_at = now
        elif now - staffed_at > _NO_WORKER_SECONDS:
            raise EngineError(f"the Dask scheduler at {address} has no workers")
        return max(threads, 1)

    executor = client.get_executor(pure=False)
    try:
        yield Pool(executor, capacity)
    finally:
        with suppress(Exception):  # The cluster may be what failed.
            executor.shutdown(wait=False)
            client.run(stop_engines, run_id, on_error="ignore", callback_timeout=_CONNECT_SECONDS)
        client.close()
