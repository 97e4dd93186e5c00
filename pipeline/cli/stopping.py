"""Make Ctrl-C and SIGTERM end a command soon and quietly, whatever it is doing."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pipeline.progress import on_stop

_EXIT_STOPPED = 130
_AGAIN_SECONDS = 0.1


@contextmanager
def stoppable() -> Iterator[None]:
    """Raise KeyboardInterrupt on either signal, so that all is tidied up, and exit with 130."""
    stopping = threading.Event()

    def stop(number: int, frame: object) -> None:
        stopping.set()
        for interrupt in on_stop.copy():
            with suppress(Exception):  # Its work may have ended since.
                interrupt()
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)
    sys.unraisablehook = _stop_again
    try:
        yield
    except (Exception, KeyboardInterrupt):
        if stopping.is_set():  # DuckDB and some imports turn the interrupt into their own error.
            sys.exit(_EXIT_STOPPED)
        raise


def _stop_again(event: "sys.UnraisableHookArgs") -> None:
    """Python drops an interrupt that lands in a finaliser."""
    if event.exc_type is KeyboardInterrupt:
        threading.Timer(_AGAIN_SECONDS, os.kill, (os.getpid(), signal.SIGTERM)).start()
    else:
        sys.__unraisablehook__(event)
