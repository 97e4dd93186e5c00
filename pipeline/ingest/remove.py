"""Take matches and tables out of the archive, for a reason that the report gives, and undo that."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from duckdb import DuckDBPyConnection
from more_itertools import chunked

from parsers.errors import quote
from parsers.rules.met import load_met
from pipeline.errors import PipelineError
from pipeline.ingest.duplicates.reconcile import Reconciler
from pipeline.ingest.duplicates.repeats import mark_repeats, neighbours
from pipeline.ingest.duplicates.replace import relink
from pipeline.ingest.find import full_path, path_key
from pipeline.ingest.matches import known_players
from pipeline.ingest.missing import as_recorded
from pipeline.ingest.results_tables import count_results
from pipeline.ingest.write import REMOVED
from pipeline.seeds.check import check_seeds
from pipeline.seeds.stored import drop_seeds
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import ensure_database, reading, writing
from pipeline.store.decisions import note_decisions, note_undone
from pipeline.store.erased import ErasedNames
from pipeline.store.lock import run_lock
from pipeline.store.matches import load_matches
from pipeline.store.removed import (
    RemovalNote,
    delete_removed,
    load_notes,
    load_removed,
    next_removed_key,
    save_removed,
)
from pipeline.store.rows import to_rows
from pipeline.store.tables import delete_matches, incoming, insert_matches, key_list

_MATCHES_AT_ONCE = 500
_MAX_REASON_CHARS = 500


@dataclass(frozen=True)
class ChosenMatch:
    match_id: str
    players: list[str]
    started_at: datetime | None


@dataclass
class Removal:
    """What was taken out or put back, or in a dry run would be."""

    is_undo: bool
    is_dry_run: bool
    matches: list[ChosenMatch] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """Tables and rejected files."""
    held_elsewhere: int = 0
    """The matches, chosen by a path, of which another file has a copy."""


def remove(
    settings: Settings,
    targets: Sequence[str],
    reason: str,
    *,
    dry_run: bool = False,
    wait: bool = False,
) -> Removal:
    """Take out the matches with these ids, and all that was read from these files and folders."""
    if len(reason) > _MAX_REASON_CHARS:
        raise PipelineError(f"the reason is over the limit of {_MAX_REASON_CHARS} characters")
    return _change(settings, targets, " ".join(reason.split()), Removal(False, dry_run), wait)


def put_back(
    settings: Settings, targets: Sequence[str], *, dry_run: bool = False, wait: bool = False
) -> Removal:
    """Undo `remove`. The matches return with their ids and their analysis."""
    return _change(settings, targets, "", Removal(True, dry_run), wait)


def _change(
    settings: Settings, targets: Sequence[str], reason: str, result: Removal, wait: bool
) -> Removal:
    with reading(settings) as connection:  # It refuses a database that is not there.
        if result.is_dry_run:
            _choose(connection, targets, result)
            return result
    with run_lock(settings.db, "remove", wait=wait):
        ensure_database(settings)
        with writing(settings) as connection:
            matches, files = _choose(connection, targets, result)
            reason = as_recorded(reason, ErasedNames.load(connection))
            if result.is_undo:
                note_decisions(connection, settings.db)
                note_undone(settings.db, set(matches.values()), files)
                for keys in chunked(sorted(matches), _MATCHES_AT_ONCE):
                    _restore(connection, keys, settings)
            else:
                now = datetime.now().replace(microsecond=0)
                take_out(connection, {k: RemovalNote(matches[k], reason, now) for k in matches})
            if files:
                set_files(connection, files, None if result.is_undo else reason)
        with reading(settings) as connection:
            note_decisions(connection, settings.db)
        check_seeds(settings)
    return result


def _choose(
    connection: DuckDBPyConnection, targets: Sequence[str], result: Removal
) -> tuple[dict[int, str], list[str]]:
    """The ids of the matches by their keys, and the keys of the other files. Fills in `result`."""
    erased = ErasedNames.load(connection)
    rows = []
    for target in targets:
        path = full_path(Path(target))
        rows.append(
            {
                "target": as_recorded(target, ErasedNames()),
                "match_id": None if os.path.lexists(target) else target.strip().lower(),
                "path_key": path_key(path),
                "folder": as_recorded(path, erased).rstrip("/") + "/" if target else None,
            }
        )
    with incoming(connection, rows):
        found = queries.rows(connection, "ingest/targets")
    for row in rows:
        states = {is_removed for target, is_removed, *_ in found if target == row["target"]}
        if result.is_undo not in states:
            raise PipelineError(_nothing_at(str(row["target"]), bool(states), result.is_undo))
    matches: dict[int, str] = {}
    files: dict[str, str] = {}
    for _, is_removed, key, name, players, started_at, is_elsewhere, file_key in found:
        if is_removed != result.is_undo or key in matches:
            continue
        if key is None:
            files[file_key] = name
        else:
            matches[key] = name
            result.matches.append(ChosenMatch(name, players, started_at))
            result.held_elsewhere += is_elsewhere and not result.is_undo
    result.files = list(files.values())
    return matches, list(files)


def _nothing_at(target: str, is_known: bool, is_undo: bool) -> str:
    if is_known:
        cause = "was not removed" if is_undo else "is removed already"
    else:
        cause = "is neither a match's id nor a path that anything was read from"
    listing = 'query "from removals"' if is_undo else "matches"
    return f"{quote(target, 200)} {cause}, so nothing was changed. `pipeline {listing}` lists ids."


def take_out(connection: DuckDBPyConnection, labels: dict[int, RemovalNote]) -> None:
    """The stored matches with these keys."""
    for keys in chunked(sorted(labels), _MATCHES_AT_ONCE):
        first = next_removed_key(connection)
        moved = {key: first - number for number, key in enumerate(keys)}
        matches = {moved[key]: match for key, match in load_matches(connection, keys).items()}
        around = neighbours(connection, keys) - set(keys)
        save_removed(connection, matches, {moved[key]: labels[key] for key in keys})
        delete_matches(connection, keys)
        relink(connection, moved)
        mark_repeats(connection, around)


def _restore(connection: DuckDBPyConnection, keys: list[int], settings: Settings) -> None:
    met = load_met(settings.analysis.met)
    matches, labels = load_removed(connection, keys), load_notes(connection, keys)
    rows = to_rows([matches[key] for key in keys], met)
    for key, row in zip(keys, rows.small["stored_matches"], strict=True):
        row["match_id"] = labels[key].match_id
    moved = {key: new for new, key in enumerate(keys, insert_matches(connection, rows))}
    delete_removed(connection, keys)
    relink(connection, moved)
    connection.execute(
        f"""update stored_files set status = 'ingested', message = null where message = ?
            and path_key in (select path_key from file_matches where {key_list(moved.values())})""",
        [REMOVED],
    )
    mark_repeats(connection, neighbours(connection, moved.values()))
    # The rest of a match, or a copy that was corrected since, may have come in while it was out.
    erased = ErasedNames.load(connection)
    players = known_players(settings, erased)
    Reconciler(connection, players, met).run([], moved.values())


def set_files(connection: DuckDBPyConnection, keys: list[str], reason: str | None) -> None:
    """Take out files that hold no matches or, without a reason, let them in again."""
    with incoming(connection, [{"path_key": key} for key in keys]):
        chosen = "path_key in (select path_key from incoming)"
        if reason is None:
            connection.execute(
                f"""delete from removed_files where {chosen};
                    update scanned_files set size = -1
                    where source_key in (select source_key from stored_files where {chosen})"""
            )
        else:
            queries.run(connection, "ingest/remove_files", reason=reason, now=datetime.now())
            connection.execute(
                f"update stored_files set status = 'skipped', message = ?, line = null "
                f"where {chosen}",
                [REMOVED],
            )
            drop_seeds(connection, keys)
    count_results(connection)
