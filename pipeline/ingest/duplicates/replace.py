"""Load matches, stored or removed, and put a merged or corrected one in their place."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from parsers.rules.cube_limit import drop_barred_doubles
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from pipeline.seeds.stored import follow_ids
from pipeline.store.matches import load_matches, load_outlines
from pipeline.store.outline import Outline
from pipeline.store.removed import delete_removed, load_notes, load_removed, save_removed
from pipeline.store.rows import to_rows
from pipeline.store.tables import delete_matches, incoming, insert_matches, key_list


class Replacement(NamedTuple):
    """A match and the keys of those that it replaces. If one of them is removed, so is it."""

    match: Match
    keys: list[int]
    id_from: int | None
    """The key of the match whose id it keeps. Without one, it gets its own."""


def any_matches(connection: DuckDBPyConnection, keys: Collection[int]) -> dict[int, Match]:
    stored, removed = [key for key in keys if key >= 0], [key for key in keys if key < 0]
    matches = load_matches(connection, stored) if stored else {}
    return matches | load_removed(connection, removed) if removed else matches


def any_outlines(connection: DuckDBPyConnection, keys: Collection[int]) -> dict[int, Outline]:
    stored, removed = [key for key in keys if key >= 0], [key for key in keys if key < 0]
    outlines = load_outlines(connection, stored) if stored else {}
    return outlines | {key: Outline.of(m) for key, m in any_matches(connection, removed).items()}


def replace(
    connection: DuckDBPyConnection, replacements: Sequence[Replacement], met: MatchEquityTable
) -> dict[int, int]:
    """Store the replacements, and return the key that each replaced key has become."""
    if not replacements:
        return {}
    for each in replacements:
        drop_barred_doubles(each.match)
    members = [key for each in replacements for key in each.keys]
    found = connection.sql(
        f"select match_key, match_id, fingerprint from stored_matches where {key_list(members)}"
    ).fetchall()
    ids = {key: match_id for key, match_id, _ in found}
    fingerprints = {key: fingerprint for key, _, fingerprint in found}

    stored = [each for each in replacements if min(each.keys) >= 0]
    rows = to_rows([each.match for each in stored], met)
    unchanged = set()
    new_ids: dict[str, object] = {}
    for each, row in zip(stored, rows.small.get("stored_matches", ()), strict=True):
        if each.id_from is not None:
            row["match_id"] = ids[each.id_from]
        new_ids |= {ids[key]: row["match_id"] for key in each.keys}
        unchanged |= {key for key in each.keys if fingerprints[key] == row["fingerprint"]}
    offset = insert_matches(connection, rows)
    delete_matches(connection, ids)
    follow_ids(connection, new_ids)
    moved = {key: new for new, each in enumerate(stored, offset) for key in each.keys}

    if removed := {min(each.keys): each for each in replacements if min(each.keys) < 0}:
        labels = load_notes(connection, removed)
        delete_removed(connection, [key for key in members if key < 0])
        save_removed(connection, {key: each.match for key, each in removed.items()}, labels)
        moved |= {key: new for new, each in removed.items() for key in each.keys}
    relink(connection, moved, unchanged)
    return moved


def relink(
    connection: DuckDBPyConnection, moved: dict[int, int], unchanged: Collection[int] = ()
) -> None:
    """Let the files follow their matches, and the engine's failures those that are unchanged."""
    moves = [
        {"old": old, "new": new, "changed": old not in unchanged} for old, new in moved.items()
    ]
    with incoming(connection, moves):
        connection.execute(
            """delete from analysis_failures using incoming where match_key = old and changed;
               update analysis_failures set match_key = new from incoming where match_key = old;
               update file_matches set match_key = new from incoming where match_key = old"""
        )


def settle_ids(connection: DuckDBPyConnection, keys: Collection[int]) -> None:
    """Where different matches open alike, the one that has been stored longest keeps the id."""
    clashes = connection.sql(
        f"""with named as (
                select match_key, match_id from stored_matches
                union all select match_key, match_id from removed_matches
            ),
            shared as (
                from named
                where match_id in (select match_id from stored_matches where {key_list(keys)})
                qualify count(*) over (partition by match_id) > 1
            )
            select match_id, match_key from shared
            join (select match_key, min(rowid) as arrival from file_matches
                  where match_key in (select match_key from shared) group by match_key)
            using (match_key)
            order by match_key >= 0, arrival"""
    ).fetchall()
    holders = defaultdict(list)
    for match_id, key in clashes:
        holders[match_id].append(key)
    losers = [key for holding in holders.values() for key in holding[1:] if key >= 0]
    if not losers:
        return
    ids = connection.sql(
        "select match_id from stored_matches union all select match_id from removed_matches"
    )
    taken = {match_id for (match_id,) in ids.fetchall()}
    renames = []
    for key, outline in load_outlines(connection, losers).items():
        free = next(i for i in map(outline.match_id, count(1)) if i not in taken)
        taken.add(free)
        renames.append({"key": key, "free": free})
    with incoming(connection, renames):
        connection.execute(
            "update stored_matches set match_id = free from incoming where match_key = key"
        )
