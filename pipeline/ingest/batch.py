"""Write what the readers returned, in one transaction: matches, results, and the files' record."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from parsers.met import load_met
from pipeline.ingest.changes import parser_version
from pipeline.ingest.find import Source, path_key
from pipeline.ingest.reading import Context, Parcel, Reading
from pipeline.ingest.reconcile import Fate, reconcile
from pipeline.ingest.result import FileMessage, IngestResult
from pipeline.ingest.results_tables import store_results
from pipeline.settings import Settings
from pipeline.store.connection import writing
from pipeline.store.rows import Row, Rows, join_rows
from pipeline.store.tables import incoming, insert, insert_matches

_MESSAGES: dict[Fate, str | None] = {
    "new": None,
    "longer": "a fuller export of a stored match, which it replaces",
    "richer": "a stored match, to which it adds analysis or a date",
    "same": "already stored",
}


@dataclass
class _File:
    reading: Reading
    key: str
    fate: Fate = "same"


def write_batch(
    settings: Settings,
    parcels: Sequence[Parcel],
    finished: Sequence[Source],
    retry: set[str],
    context: Context,
    result: IngestResult,
) -> None:
    """Store the parcels, and mark the finished files as read unless they are in `retry`."""
    files = []
    start = 0
    for parcel in parcels:
        for reading in parcel.readings:
            reading.matches = [(start + key, digest) for key, digest in reading.matches]
            files.append(_File(reading, path_key(reading.path)))
        start += parcel.rows.count
    rows = join_rows([parcel.rows for parcel in parcels])

    with writing(settings) as connection:
        _store_matches(connection, files, rows, context, result)
        for file in files:
            if file.reading.format == "results" and file.reading.status == "read":
                added = store_results(connection, file.key, file.reading.results)
                file.fate = "new" if added else "same"
                result.result_rows += added
        _record_files(connection, files, context, result)
        _record_sources(connection, finished, retry, result)


def _store_matches(
    connection: DuckDBPyConnection,
    files: list[_File],
    rows: Rows,
    context: Context,
    result: IngestResult,
) -> None:
    claims = [
        {"path_key": file.key, "digest": digest}
        for file in files
        for _, digest in file.reading.matches
    ]
    if not claims:
        return
    with incoming(connection, claims):
        earlier = connection.sql(
            """select path_key, digest, match_key from file_matches
               where digest in (select digest from incoming)
                  or path_key in (select path_key from incoming)"""
        ).fetchall()
    keys = {digest: key for _, digest, key in earlier}
    links = {(path, digest) for path, digest, _ in earlier}
    held_before = defaultdict(list)
    for path, _, key in earlier:
        held_before[path].append(key)

    # Bytes that were read before, under any name, need no second look.
    fresh: dict[str, int] = {}
    for file in files:
        for index, digest in file.reading.matches:
            if digest not in keys:
                fresh.setdefault(digest, index)
    wanted = set(fresh.values())
    offset = insert_matches(connection, rows, set(range(rows.count)) - wanted)
    keys |= {digest: offset + index for digest, index in fresh.items()}
    new_links = dict.fromkeys((claim["path_key"], claim["digest"]) for claim in claims)
    insert(
        connection,
        "file_matches",
        [
            {"path_key": path, "digest": digest, "match_key": keys[digest]}
            for path, digest in new_links
            if (path, digest) not in links
        ],
    )
    same_file = {
        (offset + index, old)
        for file in files
        if len(file.reading.matches) == 1
        for index, _ in file.reading.matches
        for old in held_before[file.key]
        if index in wanted
    }
    fates = reconcile(connection, [offset + i for i in wanted], same_file, load_met(context.met))

    result.matches_added += sum(fate == "new" for fate in fates.values())
    result.matches_updated += sum(fate in ("longer", "richer") for fate in fates.values())
    notes: dict[object, list[Row]] = defaultdict(list)
    for note in rows.small["stored_warnings"]:
        notes[note["match_key"]].append(note)
    for file in files:
        for index, _ in file.reading.matches:
            fate = fates.get(offset + index, "same")
            file.fate = min(file.fate, fate, key=list(_MESSAGES).index)
            for note in notes.pop(index, ()) if fate != "same" else ():
                result.warnings += 1
                if note["code"] == "met":
                    path = _shown(file.reading.path, context)
                    result.other_table.append(FileMessage(path, None, str(note["message"])))


def _shown(text: str, context: Context) -> str:
    """Text as it is stored: valid Unicode, whatever bytes a file's name has, and no erased name."""
    return context.erased.scrub(text.encode(errors="backslashreplace").decode())


def _record_files(
    connection: DuckDBPyConnection, files: list[_File], context: Context, result: IngestResult
) -> None:
    if not files:
        return
    with incoming(connection, [{"path_key": file.key} for file in files]):
        before = connection.sql(
            """delete from stored_files where path_key in (select path_key from incoming)
               returning path_key, status, message"""
        ).fetchall()
    was = {key: (status, message) for key, status, message in before}
    records = {}
    for file in files:
        reading = file.reading
        path = _shown(reading.path, context)
        status: str = reading.status
        message = reading.message and _shown(reading.message, context)
        if status == "read":
            status = "ingested" if file.fate in ("new", "longer") else "duplicate"
            message = _MESSAGES[file.fate]
        if status == "rejected" and was.get(file.key) == (status, message) and reading.retry:
            result.still_rejected += 1
        else:
            setattr(result, status, getattr(result, status) + 1)
            if status == "rejected":
                result.rejections.append(FileMessage(path, reading.line, message or ""))
        if status == "duplicate" and was.get(file.key, ("",))[0] == "ingested":
            status, message = was[file.key]  # A file is no duplicate of itself.
        records[file.key] = {
            "path_key": file.key,
            "source_key": reading.source_key,
            "path": path,
            "status": status,
            "message": message,
            "line": reading.line,
            "format": reading.format,
            "seen_at": result.started_at,
        }
    insert(connection, "stored_files", list(records.values()))


def _record_sources(
    connection: DuckDBPyConnection,
    sources: Sequence[Source],
    retry: set[str],
    result: IngestResult,
) -> None:
    if not sources:
        return
    scans = [
        {"source_key": s.key, "size": -1 if s.key in retry else s.size, "mtime_ns": s.mtime_ns}
        for s in sources
    ]
    with incoming(connection, scans):
        # What an archive was rejected for, when it was still being written, no longer holds.
        connection.execute(
            """delete from stored_files
               where source_key in (select source_key from incoming)
                 and seen_at <> ? and status in ('rejected', 'skipped')""",
            [result.started_at],
        )
        connection.execute(
            f"""delete from scanned_files where source_key in (select source_key from incoming);
                insert into scanned_files by name
                select *, {parser_version()} as parser_version from incoming"""
        )
