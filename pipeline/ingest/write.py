"""Write what the readers returned, in one transaction: matches, results, and the files' record."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from parsers.rules.met import load_met
from pipeline.ingest.changes import parser_version
from pipeline.ingest.duplicates.reconcile import Effect, reconcile
from pipeline.ingest.find import Source, path_key
from pipeline.ingest.results_tables import store_results
from pipeline.ingest.summary import FileMessage, IngestResult
from pipeline.readers.read import Context, ParsedBatch, ParsedFile
from pipeline.settings import Settings
from pipeline.store.connection import writing
from pipeline.store.rows import Row, Rows, join_rows
from pipeline.store.tables import incoming, insert, insert_matches

_MESSAGES: dict[Effect, str | None] = {
    "new": None,
    "extended": "a fuller export of a stored match, which it replaces",
    "completed": "a stored match, to which it adds analysis or a date",
    "same": "already stored",
}


@dataclass
class _File:
    parsed: ParsedFile
    key: str
    effect: Effect = "same"


def write_batch(
    settings: Settings,
    batches: Sequence[ParsedBatch],
    finished: Sequence[Source],
    retry: set[str],
    context: Context,
    result: IngestResult,
) -> None:
    """Store the batches, and mark the finished files as read unless they are in `retry`."""
    files = []
    start = 0
    for batch in batches:
        for parsed in batch.files:
            parsed.matches = [(start + key, digest) for key, digest in parsed.matches]
            files.append(_File(parsed, path_key(parsed.path)))
        start += batch.rows.count
    rows = join_rows([batch.rows for batch in batches])

    with writing(settings) as connection:
        _store_matches(connection, files, rows, context, result)
        for file in files:
            if file.parsed.results:
                added = store_results(connection, file.key, file.parsed.results)
                file.effect = "new" if added else "same"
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
        for _, digest in file.parsed.matches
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
        for index, digest in file.parsed.matches:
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
        if len(file.parsed.matches) == 1
        for index, _ in file.parsed.matches
        for old in held_before[file.key]
        if index in wanted
    }
    effects = reconcile(connection, [offset + i for i in wanted], same_file, load_met(context.met))

    result.matches_added += sum(effect == "new" for effect in effects.values())
    result.matches_updated += sum(
        effect in ("extended", "completed") for effect in effects.values()
    )
    notes: dict[object, list[Row]] = defaultdict(list)
    for note in rows.small["stored_warnings"]:
        notes[note["match_key"]].append(note)
    for file in files:
        for index, _ in file.parsed.matches:
            effect = effects.get(offset + index, "same")
            file.effect = min(file.effect, effect, key=list(_MESSAGES).index)
            for note in notes.pop(index, ()) if effect != "same" else ():
                result.warnings += 1
                if note["code"] == "met":
                    path = _shown(file.parsed.path, context)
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
        parsed = file.parsed
        path = _shown(parsed.path, context)
        status: str = parsed.status
        message = parsed.message and _shown(parsed.message, context)
        if status == "read":
            status = "ingested" if file.effect in ("new", "extended") else "duplicate"
            message = _MESSAGES[file.effect]
        if status == "rejected" and was.get(file.key) == (status, message) and parsed.retry:
            result.still_rejected += 1
        else:
            setattr(result, status, getattr(result, status) + 1)
            if status == "rejected":
                result.rejections.append(FileMessage(path, parsed.line, message or ""))
        if status == "duplicate" and was.get(file.key, ("",))[0] == "ingested":
            status, message = was[file.key]  # A file is no duplicate of itself.
        records[file.key] = {
            "path_key": file.key,
            "source_key": parsed.source_key,
            "path": path,
            "status": status,
            "message": message,
            "line": parsed.line,
            "format": parsed.format,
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
        # What a packed file was rejected for, when it was still being written, no longer holds.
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
