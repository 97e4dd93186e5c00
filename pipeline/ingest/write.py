"""Write what the readers returned, in one transaction: matches, tables, and the files' record."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from parsers.formats import IN_PARTS
from parsers.names import GARBLED_NAME
from parsers.rules.met import load_met
from pipeline.ingest.changes import Changes
from pipeline.ingest.duplicates.reconcile import Effect
from pipeline.ingest.find import Source, path_key
from pipeline.ingest.matches import Outcome, known_players, store_matches
from pipeline.ingest.missing import as_recorded
from pipeline.ingest.results_tables import count_results, store_results
from pipeline.ingest.summary import FileMessage, IngestResult
from pipeline.readers.read import ParsedBatch, ParsedFile, ReadOptions
from pipeline.seeds.stored import store_seeds
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import writing
from pipeline.store.parser_version import PARSER_VERSION
from pipeline.store.rows import join_rows
from pipeline.store.tables import incoming, insert

REMOVED = "taken out by `pipeline remove`"
_MESSAGES: dict[Effect, str | None] = {
    "new": None,
    "extended": "a fuller export of a stored match, which it replaces",
    "corrected": "a stored match, which it corrects",
    "completed": "a stored match, to which it adds analysis or a date",
    "same": "already stored",
    "removed": REMOVED,
}
_STATUSES = {
    "new": "ingested",
    "extended": "ingested",
    "corrected": "ingested",
    "removed": "skipped",
}


@dataclass
class _File:
    parsed: ParsedFile
    key: str
    path: str
    """As it is recorded."""
    effect: Effect = "same"


def write_batch(
    settings: Settings,
    batches: Sequence[ParsedBatch],
    finished: Sequence[Source],
    retry: set[str],
    changes: Changes,
    options: ReadOptions,
    result: IngestResult,
) -> None:
    """Store the batches, and mark the finished files as read unless they are in `retry`."""
    files = []
    by_key: dict[str, ParsedFile] = {}
    start = 0
    for batch in batches:
        for parsed in batch.files:
            parsed.matches = [(i if i is None else start + i, d) for i, d in parsed.matches]
            file = _File(parsed, path_key(parsed.path), as_recorded(parsed.path, options.erased))
            files.append(file)
            if by_key.setdefault(file.key, parsed) is not parsed:  # A name twice in a packed file.
                by_key[file.key].matches += parsed.matches
        start += batch.rows.count
    rows = join_rows([batch.rows for batch in batches])
    revisions = {digest: each for batch in batches for digest, each in batch.revisions.items()}
    players = known_players(settings, options.erased)

    with writing(settings) as connection:
        met = load_met(options.met)
        outcomes = store_matches(connection, by_key, rows, revisions, changes, players, met)
        _count_matches(connection, files, outcomes, result)
        _store_tables(connection, files, options, result)
        _record_files(connection, files, options, result)
        _record_sources(connection, finished, retry, options.encoding, result)


def _count_matches(
    connection: DuckDBPyConnection,
    files: list[_File],
    outcomes: dict[str, Outcome],
    result: IngestResult,
) -> None:
    """A match counts for the first file that holds it."""
    removed = {digest for digest, outcome in outcomes.items() if outcome.effect == "removed"}
    for file in files:
        digests = [digest for _, digest in file.parsed.matches]
        if digests and removed.issuperset(digests):
            file.effect = "removed"
        for digest in digests:
            if (outcome := outcomes.get(digest)) is None:
                continue
            if file.parsed.format not in IN_PARTS:
                del outcomes[digest]
            file.effect = min(file.effect, outcome.effect, key=list(_MESSAGES).index)
            if not outcome.is_counted:
                _count(connection, file, digest, outcome, result)
    if result.matches_added:
        result.simulated_among_real = queries.value(connection, "ingest/simulated_among_real")


def _count(
    connection: DuckDBPyConnection, file: _File, digest: str, outcome: Outcome, result: IngestResult
) -> None:
    outcome.is_counted = True
    result.matches_added += outcome.effect == "new"
    result.matches_updated += outcome.effect in ("extended", "completed")
    result.matches_corrected += outcome.effect == "corrected"
    result.kept_out += outcome.effect == "removed"
    for note in outcome.warnings if outcome.effect not in ("same", "removed") else ():
        result.warnings += 1
        told = {"met": result.other_table, GARBLED_NAME: result.garbled}.get(str(note["code"]))
        if told is not None:
            told.append(FileMessage(file.path, None, str(note["message"])))
    if outcome.differences and outcome.effect != "removed":
        result.warnings += len(outcome.differences)
        match_id = queries.value(connection, "ingest/match_of_digest", digest=digest)
        message = _disagreement(match_id, [(note.game, note.turn) for note in outcome.differences])
        result.disagreements.append(FileMessage(file.path, None, message))


def _store_tables(
    connection: DuckDBPyConnection, files: list[_File], options: ReadOptions, result: IngestResult
) -> None:
    removed = {key for (key,) in connection.sql("select path_key from removed_files").fetchall()}
    for file in files:
        parsed = file.parsed
        if parsed.results and store_results(connection, file.key, parsed.results):
            file.effect = "new"
        if file.key in removed and not parsed.matches:
            file.effect = "removed"
        elif parsed.seeds and (
            added := store_seeds(connection, file.key, parsed.seeds, options.erased)
        ):
            file.effect = "new"
            result.seeds_added += added
    if any(file.parsed.results for file in files):
        result.result_rows += count_results(connection)


def _record_files(
    connection: DuckDBPyConnection, files: list[_File], options: ReadOptions, result: IngestResult
) -> None:
    if not files:
        return
    with incoming(connection, [{"path_key": file.key} for file in files]):
        before = connection.sql(
            """delete from stored_files where path_key in (select path_key from incoming)
               returning path_key, status, message"""
        ).fetchall()
        connection.execute(
            "delete from left_out_matches where path_key in (select path_key from incoming)"
        )
    was = {key: (status, message) for key, status, message in before}
    records, left_out = {}, []
    for file in files:
        parsed = file.parsed
        status: str = parsed.status
        message = parsed.message and as_recorded(parsed.message, options.erased)
        if status == "read" or file.effect == "removed":
            status, message = _STATUSES.get(file.effect, "duplicate"), _MESSAGES[file.effect]
        if status == "rejected":
            result.rejections.append(FileMessage(file.path, parsed.line, message or ""))
        elif status == "skipped" and file.effect != "removed":
            result.passed_over.append(FileMessage(file.path, None, message or ""))
        if status == "rejected" and was.get(file.key) == (status, message) and parsed.retry:
            result.still_rejected += 1
        else:
            setattr(result, status, getattr(result, status) + 1)
        if status == "duplicate" and was.get(file.key, ("",))[0] == "ingested":
            status, message = was[file.key]  # A file is no duplicate of itself.
        for line, cause in parsed.left_out if file.effect != "removed" else ():
            cause = as_recorded(cause, options.erased)
            left_out.append({"path_key": file.key, "line": line, "message": cause})
            result.left_out.append(FileMessage(file.path, line, cause))
        records[file.key] = {
            "path_key": file.key,
            "source_key": parsed.source_key,
            "path": file.path,
            "status": status,
            "message": message,
            "line": parsed.line,
            "format": parsed.format,
            "seen_at": result.started_at,
        }
    insert(connection, "stored_files", list(records.values()))
    insert(connection, "left_out_matches", left_out)


def _record_sources(
    connection: DuckDBPyConnection,
    sources: Sequence[Source],
    retry: set[str],
    encoding: str,
    result: IngestResult,
) -> None:
    if not sources:
        return
    scans = [
        {"source_key": s.key, "size": -1 if s.key in retry else s.size, "mtime_ns": s.mtime_ns}
        | {"encoding": encoding}
        for s in sources
    ]
    with incoming(connection, scans):
        # What a packed file was rejected for, when it was still being written, no longer holds.
        connection.execute(
            """delete from stored_files
               where source_key in (select source_key from incoming)
                 and seen_at <> ? and status in ('rejected', 'skipped') and message <> ?""",
            [result.started_at, REMOVED],
        )
        connection.execute(
            f"""delete from scanned_files where source_key in (select source_key from incoming);
                insert into scanned_files by name
                select *, {PARSER_VERSION} as parser_version from incoming"""
        )


def _disagreement(match_id: str, places: Sequence[tuple[int | None, int | None]]) -> str:
    """Where a file differs from another copy of its match, by game and turn."""
    listed = "; ".join(
        f"game {game}, turn {turn}" if turn else f"the result of game {game}"
        for game, turn in places
    )
    return (
        f"this and another copy of match {match_id} differ at {listed}. They count as one match; "
        "if one has a slip, fix it and ingest again."
    )
