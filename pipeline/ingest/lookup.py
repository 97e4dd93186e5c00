"""Read a file, or find its matches in the database, without storing anything."""

from pathlib import Path

from pipeline.ingest.find import Source, find_sources, path_key
from pipeline.ingest.tasks import items_of
from pipeline.readers.read import (
    FileToRead,
    ParsedBatch,
    ReadOptions,
    join_parts_of_matches,
    read_items,
)
from pipeline.settings import Settings
from pipeline.store.connection import reading
from pipeline.store.erased import ErasedNames
from pipeline.store.rows import join_rows


def read_file(settings: Settings, path: Path) -> ParsedBatch:
    """All that a file holds, as ingest would read it."""
    options = ReadOptions(settings.analysis.met, ErasedNames(), settings.ingest.encoding)
    source = Source(str(path), path_key(str(path)))
    whole = read_items(list(items_of(source)), options)
    joined = join_parts_of_matches(whole.parts, options)
    return ParsedBatch(whole.files + joined.files, join_rows([whole.rows, joined.rows]))


def stored_ids(settings: Settings, path: Path) -> list[str]:
    """By the file's record if it is unchanged since it was ingested, and else by its content."""
    if not (settings.db.exists() and path.is_file()):
        return []
    sources = find_sources([path], settings.db, settings.report.out).sources
    if not sources:
        return []
    source = sources[0]
    with reading(settings) as connection:
        found = connection.execute(
            """select match_id
               from scanned_files join stored_files using (source_key)
               join file_matches using (path_key) join stored_matches using (match_key)
               where source_key = ? and size = ? and mtime_ns = ? and status <> 'rejected'
               order by file_matches.rowid""",
            [source.key, source.size, source.mtime_ns],
        ).fetchall()
        ids = list(dict.fromkeys(match_id for (match_id,) in found))
        if len(ids) == 1:
            return ids
        # A file that was written over has held several matches; only its content tells which.
        erased = ErasedNames.load(connection)
        options = ReadOptions(settings.analysis.met, erased, settings.ingest.encoding)
        batch = read_items([FileToRead(source.path, source.key)], options)
        if not batch.rows.count:
            return ids
        ids = []
        for index, digest in batch.files[0].matches:
            assert index is not None
            row = batch.rows.small["stored_matches"][index]
            match = connection.execute(
                """select match_id from stored_matches
                   where match_key in (select match_key from file_matches where digest = ?)
                      or (match_id = ? and fingerprint = ?)""",
                [digest, row["match_id"], row["fingerprint"]],
            ).fetchall()
            ids += match[0] if match else ()
        return ids
