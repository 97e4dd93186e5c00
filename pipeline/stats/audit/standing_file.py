"""Keep a large archive's verdict beside it, so that one player's answer needs no whole audit.

The file's first line has a key made of the archive's state, the settings and this code. Under any
other key it is ignored, so it cannot be stale, and it may be deleted at any time. It holds no name.
"""

import hashlib
import json
import os
from contextlib import suppress
from datetime import date
from functools import cache
from importlib.resources import files
from itertools import chain

from duckdb import DuckDBPyConnection
from pydantic import BaseModel

from pipeline.ownership import give_to_owner_of
from pipeline.settings import Settings
from pipeline.stats import Result
from pipeline.stats.audit.results import Audit, PlayerTest, Verdict
from pipeline.store import queries
from pipeline.store.definitions import digests
from pipeline.store.files import beside

_SUFFIX = ".verdict"
_FEWEST_MATCHES = 2000  # A smaller archive is audited in less time than the program takes to start.


class Standing(Result):
    verdict: Verdict
    has_faults: bool
    """Whether anything has been found, acknowledged or not."""
    test: PlayerTest | None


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
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    with suppress(OSError):
        try:
            with draft.open("w", encoding="ascii") as out:
                draft.chmod(settings.db.stat().st_mode & 0o666)
                head = {"verdict": audit.verdict, "has_faults": bool(audit.findings)}
                out.write(f"{key} {json.dumps(head)}\n")
                for test in audit.players:
                    fields = json.dumps(vars(test) | {"name": ""}, default=_fields)
                    out.write(f"{_hash(key, test.name)} {fields}\n")
                out.write("end\n")
            give_to_owner_of(settings.db, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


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
                return Standing(**json.loads(head), test=test)
            if line == "end\n":
                return Standing(**json.loads(head), test=None)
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
        _code(),
    )


@cache
def _code() -> str:
    """The audit's, and that of the seeds, whose faults ask for a review."""
    package = files("pipeline")
    found = [*package.joinpath("stats/audit").iterdir(), *package.joinpath("seeds").iterdir()]
    modules = sorted(each.read_text("utf-8") for each in found if each.name.endswith(".py"))
    scripts = [queries.scripts_in(f"queries/{name}").values() for name in ("audit", "seeds")]
    return _hash(*modules, *chain(*scripts), *digests())
