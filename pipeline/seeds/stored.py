"""Seeds in the archive: storing a table's rows, and reading the results of their checks."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date

from duckdb import DuckDBPyConnection

from parsers.export import SeedRow
from pipeline.seeds.verification import UNDECIDED, SeedCount, SeedFault, Verification
from pipeline.store import queries
from pipeline.store.erased import ErasedNames
from pipeline.store.outline import digest
from pipeline.store.tables import incoming, insert

_SEED_COLUMNS = ("scheme", "seed", "commitment", "mixed_key", "first_roll")


def store_seeds(
    connection: DuckDBPyConnection, path_key: str, rows: Sequence[SeedRow], erased: ErasedNames
) -> int:
    """Store a file's rows, which correct those that it held before. Returns how many are new."""
    records = [
        {
            "path_key": path_key,
            "match_name": erased.scrub_label(match),
            "seed_id": digest(*seed),
            **dict(zip(_SEED_COLUMNS, seed, strict=True)),
        }
        for match, seed in dict.fromkeys(rows)
    ]
    with incoming(connection, records):
        new: int = queries.value(connection, "seeds/new")
        queries.run(connection, "seeds/drop_corrected", path_key=path_key)
    insert(connection, "stored_seeds", records)
    return new


def drop_seeds(connection: DuckDBPyConnection, path_keys: Collection[str]) -> None:
    """Take out the seeds that these files gave."""
    connection.execute(
        "delete from stored_seeds where list_contains(?::varchar[], path_key)", [list(path_keys)]
    )


def follow_ids(connection: DuckDBPyConnection, new_ids: Mapping[str, object]) -> None:
    """Keep seeds with their matches, when a merge has given those other ids."""
    changes = [{"old": old, "new": new} for old, new in new_ids.items() if old != new]
    if changes:
        with incoming(connection, changes):
            queries.run(connection, "seeds/follow_ids")


def _verification(result: str, reuses: str | None, is_spent: bool = False) -> Verification:
    others = {"reuses_seed_of": reuses, "may_serve_others": not is_spent}
    return Verification.model_validate_json(result).model_copy(update=others)


def seed_checks(
    connection: DuckDBPyConnection, match_ids: Collection[str] | None = None
) -> dict[str, Verification]:
    """By match id, the results of those matches, or of all, that have a seed.

    Any call reads all seeds, so ask for many matches at once.
    """
    if not queries.value(connection, "seeds/any"):
        return {}
    ids = None if match_ids is None else "\n".join(match_ids)
    found = queries.rows(connection, "seeds/results", ids=ids)
    return {match_id: _verification(*stored) for match_id, *stored in found}


def count_seeds(
    connection: DuckDBPyConnection, start: date | None, until: date | None
) -> SeedCount | None:
    """Of the matches between those days, and the undated. None if none of them has a seed."""
    if not queries.value(connection, "seeds/any"):
        return None
    found = queries.rows(connection, "seeds/in_audit", start=start, until=until)
    if not found:
        return None
    outcomes = [outcome for _, _, outcome, _, _ in found]
    return SeedCount(
        matches=len(found),
        reproduced=outcomes.count("agrees"),
        not_fitting=sum(map(outcomes.count, UNDECIDED)),
        waiting=queries.value(connection, "seeds/waiting"),
        faults=[
            SeedFault(match_id=match_id, day=day, check=_verification(result, reuses))
            for match_id, day, _, reuses, result in found
            if result
        ],
    )
