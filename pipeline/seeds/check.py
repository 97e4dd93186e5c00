"""Check the stored matches whose seeds or rolls are new."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from duckdb import DuckDBPyConnection

from parsers.seeds.schemes import Seed
from pipeline.seeds.compare import compare, dice_fit
from pipeline.seeds.stored import seed_checks
from pipeline.seeds.verification import Verification
from pipeline.seeds.words import summary
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import reading, writing
from pipeline.store.matches import load_matches
from pipeline.store.tables import incoming, insert

_MATCHES_AT_ONCE = 1000


@dataclass
class SeedsChecked:
    """What came of the matches that were checked in one ingest."""

    matches: int = 0
    reproduced: int = 0
    warnings: list[str] = field(default_factory=list)


def check_seeds(settings: Settings) -> SeedsChecked:
    """Check the seeded matches that are new or changed. Call it under the run lock."""
    with reading(settings) as connection:
        has_seeds = queries.value(connection, "seeds/any")
        pending = queries.rows(connection, "seeds/unchecked") if has_seeds else []
    if not pending:
        return SeedsChecked()
    by_match = [list(pairs) for _, pairs in groupby(pending, key=lambda pair: pair[0])]
    for start in range(0, len(by_match), _MATCHES_AT_ONCE):
        with writing(settings) as connection:
            part = by_match[start : start + _MATCHES_AT_ONCE]
            _check(connection, [pair for pairs in part for pair in pairs])
    with reading(settings) as connection:
        checks = seed_checks(connection, [match_id for _, match_id, *_ in pending])
    return SeedsChecked(
        len(checks),
        sum(check.agrees for check in checks.values()),
        [
            f"match {match_id}: {summary(check)}"
            for match_id, check in sorted(checks.items())
            if check.reuses_seed_of or not check.agrees
        ],
    )


def _check(connection: DuckDBPyConnection, pairs: list[tuple[Any, ...]]) -> None:
    matches = load_matches(connection, {key for key, *_ in pairs})
    records = []
    for key, match_id, state, seed_id, *seed in pairs:
        check, drawn = compare(matches[key], Seed(*seed))
        records.append(
            {
                "match_id": match_id,
                "seed_id": seed_id,
                "match_state": state,
                "outcome": check.outcome,
                "dice_fit": dice_fit(check),
                "drawn": drawn,
                "result": check.model_dump_json(include=set(Verification.model_fields)),
            }
        )
    with incoming(connection, records):
        queries.run(connection, "seeds/drop_checks")
    insert(connection, "seed_checks", records)
