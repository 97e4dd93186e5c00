"""Removed matches. Each is kept whole under a negative key, where no view or sum finds it."""

import zlib
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import cache
from typing import NamedTuple

from duckdb import DuckDBPyConnection
from pydantic import ConfigDict, TypeAdapter

from parsers.rules.model import Match
from pipeline.store.matches import check_again
from pipeline.store.outline import Outline
from pipeline.store.tables import insert, key_list


class RemovalNote(NamedTuple):
    """What is noted of a match when it is taken out."""

    match_id: str
    reason: str
    removed_at: datetime


@cache
def _json() -> TypeAdapter[list[Match]]:
    bytes_as_text = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    return TypeAdapter(list[Match], config=bytes_as_text)


def load_notes(connection: DuckDBPyConnection, keys: Collection[int]) -> dict[int, RemovalNote]:
    found = connection.sql(
        f"""select match_key, match_id, reason, removed_at
            from removed_matches where {key_list(keys)}"""
    )
    return {key: RemovalNote(*label) for key, *label in found.fetchall()}


def load_removed(connection: DuckDBPyConnection, keys: Collection[int]) -> dict[int, Match]:
    """The removed matches with these keys, checked, with their analysis."""
    found = connection.sql(f"select match_key, content from removed_matches where {key_list(keys)}")
    matches = {}
    for key, content in found.fetchall():
        (match,) = _json().validate_json(zlib.decompress(content))
        check_again(match, unfinished=match.ending == "unfinished")
        matches[key] = match
    return matches


def next_removed_key(connection: DuckDBPyConnection) -> int:
    """The first of the free keys, which count down."""
    lowest = connection.sql("select coalesce(min(match_key), 0) from removed_matches").fetchall()
    return int(lowest[0][0]) - 1


def save_removed(
    connection: DuckDBPyConnection, matches: Mapping[int, Match], labels: Mapping[int, RemovalNote]
) -> None:
    """Keep matches under these keys, in the place of what the keys held."""
    delete_removed(connection, matches)
    rows = [
        {
            "match_key": key,
            **labels[key]._asdict(),
            "players": list(match.header.players),
            "content": zlib.compress(_json().dump_json([match], exclude_defaults=True)),
        }
        for key, match in matches.items()
    ]
    insert(connection, "removed_matches", rows)
    clues = [
        {"match_key": key, **clue._asdict()}
        for key, match in matches.items()
        for clue in Outline.of(match).clues()
    ]
    insert(connection, "match_clues", clues)


def delete_removed(connection: DuckDBPyConnection, keys: Collection[int]) -> None:
    for table in ("removed_matches", "match_clues") if keys else ():
        connection.execute(f"delete from {table} where {key_list(keys)}")
