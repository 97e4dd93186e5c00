"""Replace an erased account's name everywhere in the database, and keep the rolls."""

import difflib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection
from more_itertools import chunked

from parsers.errors import quote
from pipeline.errors import PipelineError
from pipeline.names import is_blank, is_erased, next_erased_name
from pipeline.scrubber import Scrubber, hashes_of, may_hold, needles
from pipeline.settings import Settings, as_stored
from pipeline.store.connection import ensure_database, reading, rewrite, writing
from pipeline.store.decisions import known_decisions, note_decisions
from pipeline.store.erased import ErasedNames, account_names
from pipeline.store.lock import run_lock
from pipeline.store.matches import load_outlines
from pipeline.store.notes import Notes
from pipeline.store.removed import load_notes, load_removed, save_removed
from pipeline.store.sums import mark_stale
from pipeline.store.tables import incoming, insert, key_list

_TEXT_COLUMNS = (
    ("stored_files", "path"),
    ("stored_files", "message"),
    ("left_out_matches", "message"),
    ("stored_warnings", "message"),
    ("removed_matches", "reason"),
    ("removed_files", "reason"),
)
_LABEL_COLUMNS = (("stored_matches", "site_match_id"), ("stored_seeds", "match_name"))
_MATCHES_AT_ONCE = 500


@dataclass(frozen=True)
class Forgotten:
    """What was erased, or in a dry run would be."""

    alias: str
    matches: int
    in_settings: bool
    """Whether the settings still name the player, and need the alias in that place."""
    names: list[str]
    """The account's own, and its aliases."""
    similar: list[str]
    """Other accounts, which are left as they are."""
    is_dry_run: bool


def forget(
    settings: Settings, player: str, *, dry_run: bool = False, wait: bool = False
) -> Forgotten:
    """Give the account and its aliases a name such as `Erased player 1`."""
    player = as_stored(player)
    with reading(settings) as connection:  # It refuses a database that is not there.
        if dry_run:
            return _plan(connection, settings, player)[0]
    with run_lock(settings.db, "forget", wait=wait):
        ensure_database(settings)
        repeat_erasures(settings)
        with writing(settings) as connection:
            plan, ids = _plan(connection, settings, player)
            hashes = {key: size for name in plan.names for key, size in hashes_of(name).items()}
            forms = {key: (plan.alias, size) for key, size in hashes.items()}
            _erase(connection, forms, ids, needles(plan.names))
        with reading(settings) as connection:
            note_decisions(connection, settings.db)
        finish_forgetting(settings)
    return replace(plan, is_dry_run=False)


def lacks_erasures(connection: DuckDBPyConnection, notes: Notes) -> bool:
    return bool(notes.erased.keys() - ErasedNames.load(connection).aliases.keys())


def repeat_erasures(settings: Settings) -> None:
    """Those that the notes have and the database lacks. Call it under the run lock."""
    with reading(settings) as connection:
        notes = note_decisions(connection, settings.db)
        if not lacks_erasures(connection, notes):
            return
    with writing(settings) as connection:
        _erase(connection, notes.erased, notes.erased_ids, sought={""})
    finish_forgetting(settings)


def is_forgetting(connection: DuckDBPyConnection) -> bool:
    """Whether an erased name's bytes may still lie in the file's unused blocks."""
    return bool(connection.sql("from pending_rewrites limit 1").fetchall())


def finish_forgetting(settings: Settings) -> None:
    """Rewrite the database without them. Call it under the run lock."""
    rewrite(settings)
    with writing(settings) as connection:
        connection.execute("delete from pending_rewrites")


def _plan(
    connection: DuckDBPyConnection, settings: Settings, player: str
) -> tuple[Forgotten, set[str]]:
    """What is to be erased, and the ids that were made from it but whose matches lack it now."""
    if is_blank(player) or player in settings.players.shared:
        raise PipelineError(f"{quote(player)} is a shared name, not one person's")
    if is_erased(player):
        raise PipelineError(f"{quote(player)} already stands for an erased name")
    person = settings.players.by_spelling.get(player, player)
    listed = {player, person, *settings.players.aliases.get(person, ())}
    listed = {name for name in listed if not is_erased(name)}
    stored, erased = account_names(connection), ErasedNames.load(connection)
    sought = Scrubber.standing_for("?", listed)
    theirs = set(filter(sought.covers, stored))
    others = {name for name in stored - theirs if not is_erased(name)}
    similar = {*filter(sought.resembles, others), *difflib.get_close_matches(player, others)}
    ids = _ids_made_from(connection, listed | theirs)
    alias = next((erased.player(name) for name in sorted(listed) if erased.covers(name)), None)
    if not (alias or theirs or ids or _has_trace(connection, settings, listed, others)):
        hint = f" Did you mean {', '.join(map(quote, sorted(similar)))}?" if similar else ""
        raise PipelineError(f"no player is or was called {quote(player)}.{hint}")
    noted = known_decisions(connection, settings.db).erased.values()
    alias = alias or next_erased_name(stored | {name for name, _ in noted})
    ((matches,),) = connection.execute(
        "select count(distinct match_key) from seats where list_contains(?, name)",
        [[alias, *theirs]],
    ).fetchall()
    names = sorted(listed | theirs)
    in_settings = _are_quoted(names, settings.model_dump_json(include={"players", "audit"}))
    return Forgotten(alias, matches, in_settings, names, sorted(similar), is_dry_run=True), ids


def _are_quoted(names: Collection[str], text: str) -> bool:
    return any(json.dumps(name, ensure_ascii=False) in text for name in names)


def _has_trace(
    connection: DuckDBPyConnection, settings: Settings, names: set[str], others: set[str]
) -> bool:
    """Whether a name that no match holds stands anywhere else. If not, it is a slip of the hand."""
    sought = Scrubber.standing_for("?", names, others)
    texts = [settings.audit.notice or "", *(each.reason for each in settings.audit.acknowledged)]
    if not any(map(sought.resembles, others)):  # Or these texts could be about that account.
        texts += [text for place in _TEXT_COLUMNS for text in _texts(connection, *place)]
    spelt = needles(names)
    reports = settings.report.out.glob("*.json")
    return (
        len(names) > 1
        or any(may_hold(text, spelt) and sought.scrub(text) != text for text in texts)
        or any(_are_quoted(names, path.read_text("utf-8", "replace")) for path in reports)
    )


def _ids_made_from(connection: DuckDBPyConnection, names: Collection[str]) -> set[str]:
    """A match keeps its id when a name in it is corrected."""
    ids = dict(connection.sql("select match_key, match_id from stored_matches").fetchall())
    found = set()
    for keys in chunked(sorted(ids), 10 * _MATCHES_AT_ONCE):
        for key, outline in load_outlines(connection, keys).items():
            if outline.match_id() != ids[key]:
                first, second = outline.players
                pairs = [pair for name in names for pair in ((name, second), (first, name))]
                found |= {ids[key]} & {replace(outline, players=p).match_id() for p in pairs}
    return found


def _erase(
    connection: DuckDBPyConnection,
    forms: Mapping[str, tuple[str, int]],
    ids: set[str],
    sought: set[str],
) -> None:
    """`forms` has an alias and a length by hash. Only texts with one of `sought` are scrubbed."""
    known = ErasedNames.load(connection).aliases
    rows = [
        {"name_hash": key, "name_length": length, "alias": alias}
        for key, (alias, length) in forms.items()
        if key not in known
    ]
    insert(connection, "forgotten_names", rows)
    connection.execute(
        "insert into erased_ids select unnest(?::varchar[]) except from erased_ids", [sorted(ids)]
    )
    erased = ErasedNames.load(connection)
    _rename_seats(connection, {name: erased.player(name) for name in account_names(connection)})
    _rename_removed(connection, erased)
    _scrub(connection, erased, sought)
    connection.execute("insert into pending_rewrites values ('')")


def _rename_seats(connection: DuckDBPyConnection, names: dict[str, str]) -> None:
    changes = [{"old": old, "new": new} for old, new in names.items() if old != new]
    if not changes:
        return
    with incoming(connection, changes):
        renamed = connection.execute(
            "update seats set name = new from incoming where name = old returning match_key"
        ).fetchall()
    keys = {key for (key,) in renamed}
    mark_stale(connection, keys)
    connection.execute(f"delete from match_clues where {key_list(keys)}")
    clues = [
        {"match_key": key, **clue._asdict()}
        for key, outline in load_outlines(connection, keys).items()
        for clue in outline.clues()
    ]
    insert(connection, "match_clues", clues)


def _rename_removed(connection: DuckDBPyConnection, erased: ErasedNames) -> None:
    keys = [key for (key,) in connection.sql("select match_key from removed_matches").fetchall()]
    for part in chunked(keys, _MATCHES_AT_ONCE):
        matches = load_removed(connection, part)
        for match in matches.values():
            erased.scrub_match(match)
        save_removed(connection, matches, load_notes(connection, matches))


def _texts(connection: DuckDBPyConnection, table: str, column: str) -> list[str]:
    found = connection.sql(f"select distinct {column} from {table}").fetchall()
    return [text for (text,) in found if text]


def _scrub(connection: DuckDBPyConnection, erased: ErasedNames, sought: set[str]) -> None:
    for table, column in (*_TEXT_COLUMNS, *_LABEL_COLUMNS):
        scrub = erased.scrub_label if (table, column) in _LABEL_COLUMNS else erased.scrub
        changes = [
            {"old": text, "new": scrubbed}
            for text in _texts(connection, table, column)
            if may_hold(text, sought) and (scrubbed := scrub(text)) != text
        ]
        if changes:
            with incoming(connection, changes):
                connection.execute(
                    f"update {table} set {column} = new from incoming where {column} = old"
                )
