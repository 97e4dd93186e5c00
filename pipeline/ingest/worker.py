"""A reading process: pickled jobs in on standard input, parcels out on standard output.

It ends when its input does, so it never outlives the run that started it.
"""

import gc
import os
import pickle
import sys

from pipeline.ingest.reading import read_items


def _serve() -> None:
    jobs, parcels = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.set_threshold(100_000)  # Turns form no cycles, and collecting takes a fifth of the time.
    try:
        while True:
            pickle.dump(read_items(*pickle.load(jobs)), parcels, pickle.HIGHEST_PROTOCOL)
            parcels.flush()
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)


if __name__ == "__main__":
    _serve()
