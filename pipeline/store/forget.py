"""Replace an erased account's name everywhere in the database, and keep the rolls."""

import difflib
import unicodedata
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from parsers.errors import quote
from pipeline.errors import PipelineError
from pipeline.settings import Settings
from pipeline.store.connection import ensure_database, reading, rewrite, writing
from pipeline.store.erased import ErasedNames, in_text, name_hash
from pipeline.store.lock import run_lock
from pipeline.store.matches import load_outlines
from pipeline.store.outline import shorten
from pipeline.store.tables import incoming, insert, key_list

_TEXT_COLUMNS = (
    ("stored_files", "path"),
    ("stored_files", "message"),
    ("stored_warnings", "message"),
    ("stored_matches", "site_match_id"),
)


@dataclass(frozen=True)
class Forgotten:
    alias: str
    matches: int
    in_settings: bool
    """Whether the settings still name the player, and need the alias in that place."""


def forget(settings: Settings, player: str, *, wait: bool = False) -> Forgotten:
    """Give the player, under all their spellings, a name such as `Erased player 1`."""
    player = unicodedata.normalize("NFC", player)
    player = settings.players.by_spelling.get(player, player)
    if not player.strip() or player in settings.players.shared:
        raise PipelineError(f"{quote(player)} is a shared name, not one person's")
    spellings = {player, *settings.players.aliases.get(player, ())}
    with reading(settings):
        pass  # Refuse a database that is not there, rather than create it.
    with run_lock(settings.db, "forget", wait=wait):
        ensure_database(settings)
        with writing(settings) as connection:
            alias, matches = _rename(connection, player, spellings)
        rewrite(settings)  # The old bytes would stay in the file's unused blocks.
    configured = settings.model_dump_json(include={"players", "audit"})
    return Forgotten(alias, matches, any(f'"{name}"' in configured for name in spellings))


def _rename(connection: DuckDBPyConnection, player: str, spellings: set[str]) -> tuple[str, int]:
    names = {name for (name,) in connection.sql("select distinct name from seats").fetchall()}
    erased = ErasedNames.load(connection)
    if player in erased.aliases.values():
        raise PipelineError(f"{quote(player)} already stands for an erased name")
    alias = next((erased.player(name) for name in spellings if erased.player(name) != name), None)
    if alias is None and not spellings & names:
        close = ", ".join(map(quote, difflib.get_close_matches(player, names)))
        hint = f" Did you mean {close}?" if close else ""
        raise PipelineError(f"no player is called {quote(player)}.{hint}")
    if alias is None:
        taken = names | set(erased.aliases.values())
        numbered = (f"Erased player {number}" for number in range(1, len(taken) + 2))
        alias = next(name for name in numbered if name not in taken)

    # Other programs' copies of a match may cut the name, or write its spaces as underscores.
    written = {form for name in spellings for form in (shorten(name), name.replace(" ", "_"))}
    forms = spellings | (written - names)
    hashes = {name_hash(form): len(form) for form in forms}
    hashes |= {name_hash(in_text(form)): len(form) for form in forms}
    insert(
        connection,
        "forgotten_names",
        [
            {"name_hash": key, "name_length": length, "alias": alias}
            for key, length in hashes.items()
            if key not in erased.aliases
        ],
    )
    connection.execute(
        "update seats set name = ? where list_contains(?, name)", [alias, sorted(spellings)]
    )
    seated = connection.execute("select match_key from seats where name = ?", [alias]).fetchall()
    keys = {key for (key,) in seated}
    connection.execute(f"delete from match_clues where {key_list(keys)}")
    clues = [
        {"match_key": key, **clue._asdict()}
        for key, outline in load_outlines(connection, keys).items()
        for clue in outline.clues()
    ]
    insert(connection, "match_clues", clues)
    _scrub(connection, {in_text(form)[1:] for form in forms})
    return alias, len(keys)


def _scrub(connection: DuckDBPyConnection, needles: set[str]) -> None:
    erased = ErasedNames.load(connection)
    for table, column in _TEXT_COLUMNS:
        texts = connection.sql(f"select distinct nfc_normalize({column}) from {table}").fetchall()
        changes = [
            {"old": text, "new": erased.scrub(text)}
            for (text,) in texts
            if text and any(needle in in_text(text) for needle in needles)
        ]
        if changes:
            with incoming(connection, changes):
                connection.execute(
                    f"""update {table} set {column} = new from incoming
                        where nfc_normalize({column}) = old"""
                )
