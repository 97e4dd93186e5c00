"""Replace an erased account's name everywhere in the database, and keep the rolls."""

import difflib
import unicodedata
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from parsers.errors import quote
from pipeline.errors import PipelineError
from pipeline.names import Players, name_key
from pipeline.privacy import hashes_of, may_hold, needles
from pipeline.settings import Settings
from pipeline.store.connection import ensure_database, reading, rewrite, writing
from pipeline.store.erased import ErasedNames
from pipeline.store.lock import run_lock
from pipeline.store.matches import load_outlines
from pipeline.store.removed import load_notes, load_removed, save_removed
from pipeline.store.sums import mark_stale
from pipeline.store.tables import incoming, insert, key_list

_TEXT_COLUMNS = (
    ("stored_files", "path"),
    ("stored_files", "message"),
    ("left_out_matches", "message"),
    ("stored_warnings", "message"),
    ("stored_matches", "site_match_id"),
    ("removed_matches", "reason"),
    ("removed_files", "reason"),
    ("stored_seeds", "match_name"),
)
_MATCHES_AT_ONCE = 500


@dataclass(frozen=True)
class Forgotten:
    alias: str
    matches: int
    in_settings: bool
    """Whether the settings still name the player, and need the alias in that place."""


def forget(settings: Settings, player: str, *, wait: bool = False) -> Forgotten:
    """Give the player, under all their spellings, a name such as `Erased player 1`."""
    player = unicodedata.normalize("NFC", player)
    players = Players(settings.players.by_spelling, settings.players.shared)
    person = players.person(player.strip())
    if person is None:
        raise PipelineError(f"{quote(player)} is a shared name, not one person's")
    listed = (*settings.players.aliases, *settings.players.by_spelling)
    spellings = {player, *(name for name in listed if players.person(name) == person)}
    with reading(settings):
        pass  # Refuse a database that is not there, rather than create it.
    with run_lock(settings.db, "forget", wait=wait):
        ensure_database(settings)
        with writing(settings) as connection:
            alias, matches, names = _rename(connection, player, spellings)
            connection.execute("insert into pending_rewrites values (?)", [alias])
        finish_forgetting(settings)
    configured = settings.model_dump_json(include={"players", "audit"})
    return Forgotten(alias, matches, any(f'"{name}"' in configured for name in spellings | names))


def is_forgetting(connection: DuckDBPyConnection) -> bool:
    """Whether an erased name's bytes may still lie in the file's unused blocks."""
    return bool(connection.sql("from pending_rewrites limit 1").fetchall())


def finish_forgetting(settings: Settings) -> None:
    """Rewrite the database without them. Call it under the run lock."""
    rewrite(settings)
    with writing(settings) as connection:
        connection.execute("delete from pending_rewrites")


def _rename(
    connection: DuckDBPyConnection, player: str, spellings: set[str]
) -> tuple[str, int, set[str]]:
    """Returns the alias, the number of its matches, and the stored names that it replaced."""
    found = connection.sql(
        "select name from seats union select unnest(players) from removed_matches"
    )
    names = {name for (name,) in found.fetchall()}
    erased = ErasedNames.load(connection)
    if name_key(player) in map(name_key, erased.aliases.values()):
        raise PipelineError(f"{quote(player)} already stands for an erased name")
    theirs = set(filter(ErasedNames.standing_for("", spellings).covers, names))
    alias = next((erased.player(name) for name in spellings if erased.covers(name)), None)
    if alias is None and not theirs:
        close = ", ".join(map(quote, difflib.get_close_matches(player, names)))
        hint = f" Did you mean {close}?" if close else ""
        raise PipelineError(f"no player is called {quote(player)}.{hint}")
    if alias is None:
        taken = names | set(erased.aliases.values())
        numbered = (f"Erased player {number}" for number in range(1, len(taken) + 2))
        alias = next(name for name in numbered if name not in taken)

    hashes = {key: size for name in spellings | theirs for key, size in hashes_of(name).items()}
    insert(
        connection,
        "forgotten_names",
        [
            {"name_hash": key, "name_length": length, "alias": alias}
            for key, length in hashes.items()
            if key not in erased.aliases
        ],
    )
    erased = ErasedNames.load(connection)
    _rename_seats(connection, {name: erased.player(name) for name in names})
    _rename_removed(connection, erased)
    _scrub(connection, erased, needles(spellings | theirs))
    seated = connection.execute(
        "select count(distinct match_key) from seats where name = ?", [alias]
    )
    return alias, seated.fetchall()[0][0], theirs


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
    for start in range(0, len(keys), _MATCHES_AT_ONCE):
        matches = load_removed(connection, keys[start : start + _MATCHES_AT_ONCE])
        for match in matches.values():
            erased.scrub_match(match)
        save_removed(connection, matches, load_notes(connection, matches))


def _scrub(connection: DuckDBPyConnection, erased: ErasedNames, sought: set[str]) -> None:
    for table, column in _TEXT_COLUMNS:
        texts = connection.sql(f"select distinct {column} from {table}").fetchall()
        changes = [
            {"old": text, "new": scrubbed}
            for (text,) in texts
            if text and may_hold(text, sought) and (scrubbed := erased.scrub(text)) != text
        ]
        if changes:
            with incoming(connection, changes):
                connection.execute(
                    f"update {table} set {column} = new from incoming where {column} = old"
                )
