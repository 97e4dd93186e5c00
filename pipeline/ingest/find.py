"""Find the files to read, without opening any."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline.dice_log.parts import CHECK_PAGE
from pipeline.dice_log.parts import FOLDER as LOG
from pipeline.errors import PipelineError
from pipeline.formats import one_line
from pipeline.ingest.own_reports import report_files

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


class Found(NamedTuple):
    roots: list[str]
    sources: list[Source]
    empty_folders: list[str]
    """The folders without an entry, and those of the roots with no file at any depth."""


def full_path(path: Path) -> str:
    """A path as it is recorded. A file keeps the name it was given, which may hold a time."""
    folder, name = (path, "") if path.is_dir() else (path.parent, path.name)
    return os.path.join(os.path.realpath(folder), name).rstrip("/") or "/"


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder.rstrip('/')}/")


def file_at(path: str, facts: os.stat_result) -> Source:
    return Source(path, path_key(path), facts.st_size, facts.st_mtime_ns)


def find_sources(paths: Iterable[Path], db: Path, reports: Path) -> Found:
    """Every file at or under the paths, once, however links lead to it, and none of our own."""
    roots = []
    for path in paths:
        if not os.path.lexists(path):
            raise PipelineError(f"{one_line(str(path))}: no such file or folder")
        roots.append(full_path(path))
    ours = {os.path.realpath(db) + suffix for suffix in _OUR_SUFFIXES}
    ours |= {os.path.realpath(reports)} - set(roots)
    sources: dict[str, Source] = {}
    empty: list[str] = []
    visited: set[str] = set()
    for root in roots:
        is_new = root not in visited
        found = list(_walk(root, ours, visited, empty))
        sources |= {source.path: source for source in found}
        if is_new and root in visited and all(map(_is_hidden, (source.path for source in found))):
            empty[:] = [*(folder for folder in empty if not is_within(folder, root)), root]
    return Found(roots, list(sources.values()), empty)


def _is_hidden(path: str) -> bool:
    return os.path.basename(path).startswith(".")


def _walk(root: str, ours: set[str], visited: set[str], empty: list[str]) -> Iterator[Source]:
    waiting = [(root, False)]
    while waiting:
        path, is_by_a_report = waiting.pop()
        if path in ours:
            continue
        try:
            facts = os.stat(path)
            if stat.S_ISREG(facts.st_mode):
                yield file_at(path, facts)
            elif not stat.S_ISDIR(facts.st_mode):
                problem = "a pipe, socket or device, not a regular file"
                yield Source(path, path_key(path), problem=problem, is_special=path != root)
            elif (real := os.path.realpath(path)) not in visited and real not in ours:
                names = set(os.listdir(real)) - {".git"}
                visited.add(real)
                if all(map(_is_hidden, names)):
                    empty.append(real)
                if report := report_files(names):
                    names -= report | ({LOG} if CHECK_PAGE in names else set())
                    is_by_a_report = True
                waiting += (
                    (f"{real.rstrip('/')}/{name}", is_by_a_report)
                    for name in sorted(names, reverse=True)
                    if not (is_by_a_report and name.endswith(".html"))
                )
        except OSError as error:
            link = "a link that leads nowhere: " if os.path.islink(path) else ""
            yield Source(path, path_key(path), problem=f"{link}{error.strerror}")
