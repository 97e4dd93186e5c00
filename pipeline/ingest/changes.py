"""Which files need reading: the new, the changed, and those refused by other parsers than these."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

from duckdb import DuckDBPyConnection

import parsers
from parsers.formats import IN_PARTS, family
from pipeline.ingest import unpack
from pipeline.ingest.find import Source


@cache
def parser_version() -> int:
    """A checksum of the parsers' source, which changes without anyone having to remember."""
    parts = [*sorted(Path(parsers.__file__).parent.rglob("*.py")), Path(unpack.__file__)]
    return crc32(b"".join(path.read_bytes() for path in parts)) >> 1


def find_changes(
    connection: DuckDBPyConnection, sources: Sequence[Source]
) -> tuple[list[Source], int]:
    """The files to read, and the number of standing rejections among the others."""
    known = {
        key: (size, mtime_ns, rejected, is_part)
        for key, size, mtime_ns, rejected, is_part in connection.execute(
            f"""select source_key, size, mtime_ns, rejected, is_part
                from scanned_files left join (
                    select source_key,
                           count(*) filter (status = 'rejected') as rejected,
                           bool_or(status in ('rejected', 'skipped')) as is_refused,
                           bool_or(list_contains($in_parts, format)) as is_part
                    from stored_files group by source_key
                ) using (source_key)
                where size >= 0
                  and (parser_version = {parser_version()} or is_refused is not true)""",
            {"in_parts": list(IN_PARTS)},
        ).fetchall()
    }
    changed = {s.key for s in sources if known.get(s.key, ())[:2] != (s.size, s.mtime_ns)}
    if changed:
        # The parts of a match are read together, or a late one would be a match of its own.
        touched = {family(source.path) for source in sources if source.key in changed}
        changed |= {
            s.key
            for s in sources
            if s.key not in changed and known[s.key][3] and family(s.path) in touched
        }
    rejections = sum(known[s.key][2] or 0 for s in sources if s.key not in changed)
    return [source for source in sources if source.key in changed], rejections


def opened_folders(connection: DuckDBPyConnection, sources: Sequence[Source]) -> list[str]:
    """The keys of the folders that stand rejected as unreadable, but no longer are."""
    faulty = {source.key for source in sources if source.problem}
    rejected = connection.sql(
        """select path_key, path from stored_files join scanned_files using (source_key)
           where status = 'rejected' and size < 0"""
    ).fetchall()
    return [
        key
        for key, path in rejected
        if key not in faulty and os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK)
    ]
