"""A reading process: pickled jobs in on standard input, batches out on standard output.

It ends when its input does, so it never outlives the run that started it.
"""

import gc
import os
import pickle
import sys

from pipeline.readers.read import read_items


def _serve() -> None:
    jobs, batches = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.disable()  # Turns form no cycles, and collecting takes a fifth of the time.
    gc.freeze()
    try:
        while True:
            pickle.dump(read_items(*pickle.load(jobs)), batches, pickle.HIGHEST_PROTOCOL)
            batches.flush()
            gc.collect(0)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)


if __name__ == "__main__":
    _serve()
