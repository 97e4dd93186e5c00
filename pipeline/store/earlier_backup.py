"""Whether a new backup may take the place of the last. Either may be of an earlier release."""

from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from pipeline.errors import DamageError, StoreError
from pipeline.formats import counted
from pipeline.store import schema
from pipeline.store.connection import connect
from pipeline.store.identity import HOW_TO_RESTORE, Identity, has_table, read_identity
from pipeline.store.notes import read_notes


@dataclass(frozen=True)
class _Holdings:
    matches: list[set[str]]
    """For each, its id and the digests of its exports. A digest outlasts merges and corrections."""
    erased: list[set[str]]
    """For each name, the hashes of its forms."""
    removed: set[str]


def check_replaceable(target: Path, copy: Path, db: Path) -> None:
    """Raise StoreError unless `target` is an earlier state of `copy`, which is made from `db`."""
    try:
        with connect(target, read_only=True) as old, connect(copy, read_only=True) as new:
            schema.is_current(old, target)  # Refuse another program's, or a later release's.
            cause = _what_is_lost(old, new, db)
    except DamageError:
        return  # It is no backup any more.
    if cause:
        raise StoreError(
            f"{target} {cause}, so it was not replaced. If the database was lost or set back, "
            f"{HOW_TO_RESTORE}. Otherwise name another file, or give --start-afresh once to "
            "replace this one."
        )


def _what_is_lost(old: DuckDBPyConnection, new: DuckDBPyConnection, db: Path) -> str | None:
    theirs, ours = read_identity(old), read_identity(new)
    if theirs.state in ours.states or _is_empty(old):
        return None
    if not _may_be_one(theirs, ours):
        return f"is a backup of another archive than {db}"
    if ours.state in theirs.states:
        return f"is a later state of the archive than {db}"
    # The two have gone their own ways, or one is from before states were recorded.
    there, here = _holdings(old), _holdings(new)
    undone = {key for key, each in read_notes(db).removed_matches.items() if each.is_undone}
    lacking = {
        "match": _missing(there.matches, here.matches),
        "erased name": _missing(there.erased, here.erased),
        "removal": len(there.removed - undone) - len(here.removed),
    }
    lost = [counted(number, kind) for kind, number in lacking.items() if number > 0]
    return f"has {' and '.join(lost)} that {db} lacks" if lost else None


def _missing(sought: list[set[str]], held: list[set[str]]) -> int:
    """How many have no sign in common with any that is held."""
    known = set().union(*held)
    return sum(signs.isdisjoint(known) for signs in sought)


def _may_be_one(first: Identity, second: Identity) -> bool:
    is_same = first.archive is not None and first.archive == second.archive
    return is_same or (first.is_inherited and second.is_inherited)


def _is_empty(connection: DuckDBPyConnection) -> bool:
    return not _column(connection, "file_matches", "1") | _column(connection, "file_results", "1")


def _column(connection: DuckDBPyConnection, table: str, column: str) -> set[str]:
    if not has_table(connection, table):
        return set()
    return {each for (each,) in connection.sql(f"select distinct {column} from {table}").fetchall()}


def _holdings(connection: DuckDBPyConnection) -> _Holdings:
    signs = connection.sql(
        """select list(sign) from (
               select match_key, digest as sign from file_matches
               union all select match_key, match_id from stored_matches
           ) group by match_key"""
    )
    erased = []
    if has_table(connection, "forgotten_names"):
        erased = connection.sql(
            "select list(name_hash) from forgotten_names group by alias"
        ).fetchall()
    return _Holdings(
        [set(each) for (each,) in signs.fetchall()],
        [set(each) for (each,) in erased],
        _column(connection, "removed_matches", "match_id"),
    )
