"""The archive and its settings for an auditor, who can repeat the audit but is told no name."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from duckdb import DuckDBPyConnection

from pipeline.errors import PipelineError
from pipeline.files import write_whole
from pipeline.period import ALL_TIME
from pipeline.settings import Settings
from pipeline.stats.audit.results import Audit
from pipeline.stats.audit.run import acknowledged_accounts, audit_up_to
from pipeline.store import queries
from pipeline.store.anonymous_copy import copy_anonymously, fill_sums
from pipeline.store.connection import reading
from pipeline.store.erased import ErasedNames
from pipeline.store.files import new_database_at

_NUMBERED = re.compile(r"player-\d+|replay-[0-9a-f]{10}")
_REASON = "The site has given a reason."
"""The admin's own words may name someone."""


@dataclass(frozen=True)
class ExportResult:
    file: Path
    settings: Path
    matches: int
    seed_faults: int
    """Findings that the export's audit lacks, since it has no seeds."""


def export_archive(settings: Settings, file: Path) -> ExportResult:
    """Write `file`, and beside it the settings. Raises PipelineError."""
    toml = file.parent / f"{file.stem}.toml"
    if file == toml:
        raise PipelineError(f"{file} would be its own settings. Name one such as audit.duckdb.")
    for path in (file, toml):
        if os.path.lexists(path):
            raise PipelineError(f"{path} exists already. Delete it, or name another file.")
    if not file.parent.is_dir():
        raise PipelineError(f"{file.parent}: no such folder")
    if file.resolve().is_relative_to(settings.report.out.resolve()):
        raise PipelineError(f"{file} would be published with the report. Name another folder.")
    with new_database_at(file) as draft:
        with reading(settings) as connection:
            audit = audit_up_to(connection, settings)
            members = _group(connection, settings)
            names, players = _numbered(connection, members)
            copy_anonymously(connection, names, draft)
            accounts = acknowledged_accounts(connection, settings, {t.name for t in audit.tests})
            matches = queries.value(connection, "matches/count", **ALL_TIME.days)
        fill_sums(draft)
        reviews = {review: players[each] for each in players for review in accounts(each)}
        shared = [players[each] for each in settings.players.shared if each in members]
        group = [players[each] for each in members]
        lines = _settings(settings, file.name, shared, group, _reviews(settings, audit, reviews))
        write_whole({toml: "".join(f"{line}\n" for line in lines).encode()}, draft)
    return ExportResult(file, toml, matches, len(audit.seeds.faults) if audit.seeds else 0)


def _group(connection: DuckDBPyConnection, settings: Settings) -> list[str]:
    """The player behind each member of `audit.group`."""
    erased, players = ErasedNames.load(connection), settings.players.by_spelling
    accounts = (erased.player(member.name) for member in settings.audit.group)
    return [players.get(account, account) for account in accounts]


def _numbered(
    connection: DuckDBPyConnection, members: list[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The new name of each stored spelling, and of each player.

    A shared name becomes empty, which needs no setting, unless the group has to refer to it.
    """
    players: dict[str, str] = {}
    names = {"": ""}
    for name, player, is_shared in queries.rows(connection, "export/players"):
        is_blank = is_shared and player not in members
        names[name] = "" if is_blank else players.setdefault(player, f"Player {len(players) + 1}")
    for member in members:
        players.setdefault(member, f"Player {len(players) + 1}")
    return names, players


def _reviews(settings: Settings, audit: Audit, accounts: Mapping[str, str]) -> dict[str, str]:
    """What each acknowledgement's `review` becomes. One that answers nothing here is dropped."""
    ours = {"replays", *(each.name for each in audit.tests)}
    ours |= {each.name for each in audit.findings if not each.name.startswith("seed-")}
    given = (each.review for each in settings.audit.acknowledged)
    kept = {each: each for each in given if each in ours or _NUMBERED.fullmatch(each)}
    return {review: f"player:{player}" for review, player in accounts.items()} | kept


def _settings(
    settings: Settings, db: str, shared: list[str], group: list[str], reviews: Mapping[str, str]
) -> Iterator[str]:
    audit = settings.audit
    yield "# The settings of the site's audit. Repeat it with: pipeline audit --config THIS-FILE"
    yield from _table("", {"db": f"./{db}"})
    yield from _table("[players]", {"shared": shared})
    yield from _table("[audit]", audit.model_dump(include={"start", "ratings", "settle_days"}))
    for name, member in zip(group, audit.group, strict=True):
        days = {"from": member.since, "until": member.until}
        yield from _table("[[audit.group]]", {"name": name, **days})
    for each in audit.acknowledged:
        if each.review in reviews:
            values = {"review": reviews[each.review], "reason": _REASON, "until": each.until}
            yield from _table("[[audit.acknowledged]]", values)


def _table(heading: str, values: Mapping[str, object]) -> Iterator[str]:
    yield from ["", heading] if heading else []
    for key, value in values.items():
        if value is not None:
            text = value if isinstance(value, date) else json.dumps(value, ensure_ascii=False)
            yield f"{key} = {text}"
