"""Keep a large archive's verdict beside it, so that one player's answer needs no whole audit.

The file's first line has a key made of the archive's state, the settings and this code. Under any
other key it is ignored, so it cannot be stale, and it may be deleted at any time. It holds no name.
"""

import hashlib
import json
from contextlib import suppress
from datetime import date
from typing import Self

from duckdb import DuckDBPyConnection
from pydantic import BaseModel

from pipeline.code_digest import code_digest
from pipeline.files import replacement
from pipeline.result import Result
from pipeline.settings import Settings
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.results import Audit, Verdict
from pipeline.stats.audit.timeline import timeline
from pipeline.store import queries
from pipeline.store.files import beside

_SUFFIX = ".verdict"
_FEWEST_MATCHES = 2000  # A smaller archive is audited in less time than the program takes to start.


class Standing(Result):
    """The site's verdict, and one player's tests."""

    verdict: Verdict
    has_faults: bool = False
    """Whether anything has been found, acknowledged or not."""
    faulty_from: date | None = None
    faulty_until: date | None = None
    """None if the findings reach the archive's last day, which moves every night."""
    since: date | None = None
    """The audit's start, if that leaves matches out."""
    test: PlayerTest | None = None

    @classmethod
    def of_site(cls, audit: Audit) -> Self:
        faulty, coverage = timeline(audit).faulty, audit.coverage
        return cls(
            verdict=audit.verdict,
            has_faults=bool(audit.findings),
            faulty_from=faulty[0][0] if faulty else None,
            faulty_until=faulty[-1][1] if faulty and faulty[-1][1] != audit.last_date else None,
            since=coverage.start if coverage.before_start else None,
        )

    def with_test(self, test: PlayerTest | None) -> Self:
        return self.model_copy(update={"test": test})


def keep_standing(
    connection: DuckDBPyConnection, settings: Settings, day: date, audit: Audit
) -> None:
    """Write the file for an audit of all matches made on that day, where that is possible."""
    if audit.matches < _FEWEST_MATCHES:
        return
    key, path = _key(connection, settings, day), beside(settings.db, _SUFFIX)
    with suppress(OSError), path.open("rb") as file:
        if file.readline().startswith(key.encode()):
            return
    with (
        suppress(OSError),
        replacement(path, settings.db) as draft,
        draft.open("w", encoding="ascii") as out,
    ):
        draft.chmod(settings.db.stat().st_mode & 0o666)
        out.write(f"{key} {Standing.of_site(audit).model_dump_json()}\n")
        for test in audit.players:
            fields = json.dumps(vars(test) | {"name": ""}, default=_fields)
            out.write(f"{_hash(key, test.name)} {fields}\n")
        out.write("end\n")


def kept_standing(
    connection: DuckDBPyConnection, settings: Settings, player: str
) -> Standing | None:
    """None unless the file is whole, and is for the archive and the settings as they are."""
    path = beside(settings.db, _SUFFIX)
    with suppress(OSError, ValueError), path.open(encoding="ascii") as file:
        key, _, head = file.readline().partition(" ")
        if key != _key(connection, settings, date.today()):
            return None
        wanted = _hash(key, player)
        for line in file:
            if line.startswith(wanted):
                test = PlayerTest(**json.loads(line.removeprefix(wanted)) | {"name": player})
                return Standing.model_validate_json(head).with_test(test)
            if line == "end\n":
                return Standing.model_validate_json(head)
    return None


def _fields(value: object) -> object:
    """Unlike a dump, this keeps the fields that only the sentences read."""
    return vars(value) if isinstance(value, BaseModel) else str(value)


def _hash(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()


def _key(connection: DuckDBPyConnection, settings: Settings, day: date) -> str:
    return _hash(
        queries.value(connection, "audit/state"),
        settings.model_dump_json(include={"audit", "players"}),
        str(day) if settings.audit.settle_days else "",
        code_digest(),
    )
