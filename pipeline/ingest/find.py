"""Find the files to read, without opening any."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import PipelineError

_OUR_SUFFIXES = ("", ".wal", ".lock", ".new", ".new.wal")


class Source(NamedTuple):
    """A file on disk. `problem` says why it cannot be read, if it cannot."""

    path: str
    key: str
    size: int = -1
    mtime_ns: int = -1
    problem: str | None = None
    is_special: bool = False


def path_key(path: str) -> str:
    """What the database knows a path by."""
    return hashlib.sha256(path.encode(errors="surrogatepass")).hexdigest()[:32]


def find_sources(paths: Iterable[Path], db: Path, reports: Path) -> list[Source]:
    """Every file at or under the paths, once, however links lead to it, and none of our own."""
    roots = []
    for path in paths:
        if not os.path.lexists(path):
            raise PipelineError(f"{path}: no such file or folder")
        # A file keeps the name it was given, which may hold the match's time.
        folder, name = (path, "") if path.is_dir() else (path.parent, path.name)
        roots.append(os.path.join(os.path.realpath(folder), name).rstrip("/") or "/")
    ours = {os.path.realpath(db) + suffix for suffix in _OUR_SUFFIXES}
    ours |= {os.path.realpath(reports)} - set(roots)
    return list({source.path: source for source in _walk(roots, ours)}.values())


def _walk(roots: list[str], ours: set[str]) -> Iterator[Source]:
    visited = set()
    waiting = roots[::-1]
    while waiting:
        path = waiting.pop()
        if path in ours:
            continue
        try:
            facts = os.stat(path)
            if stat.S_ISREG(facts.st_mode):
                yield Source(path, path_key(path), facts.st_size, facts.st_mtime_ns)
            elif not stat.S_ISDIR(facts.st_mode):
                problem = "a pipe, socket or device, not a regular file"
                yield Source(path, path_key(path), problem=problem, is_special=path not in roots)
            elif (real := os.path.realpath(path)) not in visited and real not in ours:
                visited.add(real)
                names = sorted(set(os.listdir(real)) - {".git"}, reverse=True)
                waiting += (f"{real.rstrip('/')}/{name}" for name in names)
        except OSError as error:
            link = "a link that leads nowhere: " if os.path.islink(path) else ""
            yield Source(path, path_key(path), problem=f"{link}{error.strerror}")
