"""Run the commands as real processes, and watch them."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

from tests.support import oracle

PIPELINE = [sys.executable, "-m", "pipeline"]
MATCHES = oracle.samples(1)[:6] + oracle.samples(3)[:4]
MANY = oracle.samples(3)[:60]  # Enough for two tasks of the readers.


@contextmanager
def running(*command, **options):
    process = psutil.Popen(
        [*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.communicate()


def until(condition, pause=0.01):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(pause)
    return found


def children(process, word):
    found = []
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            if word in " ".join(child.cmdline()):
                found.append(child)
    return found


def heed_ctrl_c():
    """A test run in a shell's background would pass on its deafness to it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
