"""Which files need reading: the new, the changed, and those that might now be read otherwise."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from parsers.formats import IN_PARTS, family
from pipeline.ingest.find import Source, file_at, path_key
from pipeline.store import queries
from pipeline.store.parser_version import PARSER_VERSION
from pipeline.store.tables import incoming


class _Scan(NamedTuple):
    """A file on disk, as it was when last read."""

    size: int
    mtime_ns: int
    parser_version: int
    encoding: str
    rejections: int
    is_refused: bool
    is_part: bool


@dataclass
class Changes:
    sources: list[Source]
    """The files to read."""
    again: bool = False
    unchanged: int = 0
    rejections: int = 0
    """Those that stand, among the files that are not read."""
    unedited: set[str] = field(default_factory=set)
    """The keys of the sources that are read although they are as they were."""
    held: dict[str, frozenset[str]] = field(default_factory=dict)
    """By a path's key, the digests of the matches that it has held."""


def find_changes(
    connection: DuckDBPyConnection, sources: Sequence[Source], again: bool, encoding: str
) -> Changes:
    """With `again`, every file is to be read. So is one that was read under another `encoding`."""
    scans = queries.rows(connection, "ingest/scans", in_parts=list(IN_PARTS))
    known = {key: _Scan(*scan) for key, *scan in scans}

    def is_unedited(source: Source) -> bool:
        return source.key in known and known[source.key][:2] == (source.size, source.mtime_ns)

    def is_settled(source: Source) -> bool:
        if again or source.size < 0 or not is_unedited(source):
            return False
        scan = known[source.key]
        may_be_accepted = scan.is_refused and scan.parser_version != PARSER_VERSION
        return scan.encoding == encoding and not may_be_accepted

    wanted = {source.key: source for source in sources if not is_settled(source)}
    if parts := {key for key, scan in known.items() if scan.is_part}:
        wanted = {part.key: part for part in _other_parts(list(wanted.values()), parts)} | wanted
    others = [known[source.key] for source in sources if source.key not in wanted]
    changes = Changes(list(wanted.values()), again, len(others))
    changes.rejections = sum(scan.rejections for scan in others)
    changes.unedited = {source.key for source in wanted.values() if is_unedited(source)}
    if read_before := [{"source_key": key} for key in wanted if key in known]:
        with incoming(connection, read_before):
            held = queries.rows(connection, "ingest/held")
        changes.held = {key: frozenset(digests) for key, digests in held}
    return changes


def _other_parts(sources: Sequence[Source], parts: set[str]) -> Iterator[Source]:
    """The files of the same exports that were read before. A late part is read with them."""
    families = defaultdict(set)
    for source in sources:
        families[os.path.dirname(source.path)].add(family(source.path))
    for folder, names in families.items():
        with suppress(OSError):
            for path in sorted(os.path.join(folder, name) for name in os.listdir(folder)):
                if family(path) in names and path_key(path) in parts and os.path.isfile(path):
                    yield file_at(path, os.stat(path))
