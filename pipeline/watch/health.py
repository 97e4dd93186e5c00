"""Whether the job runs, is backed up, and gets new matches."""

from datetime import date, datetime, timedelta
from typing import Literal

from duckdb import DuckDBPyConnection

from pipeline.result import Result
from pipeline.settings import Settings
from pipeline.stats.answers.pace import read_pace
from pipeline.store.notes import read_notes
from pipeline.watch.notify import Outbox
from pipeline.watch.runs import Runs, falling_behind

_RUN_IS_OLD = timedelta(days=2)
_BACKUP_IS_OLD = timedelta(days=8)

Trouble = Literal["failed", "run", "backup", "matches", "analysis", "messages"]


class Health(Result):
    is_well: bool
    troubles: list[Trouble]
    last_good_run: datetime | None
    last_backup: datetime | None
    newest_match: date | None


def read_health(connection: DuckDBPyConnection, settings: Settings, now: datetime) -> Health:
    runs, pace = Runs.load(settings), read_pace(connection, settings, now.date())
    backup = read_notes(settings.db).last_backup
    found: dict[Trouble, bool] = {
        "failed": runs.has_failed,
        "run": runs.last_good is None or now - runs.last_good > _RUN_IS_OLD,
        "backup": backup is None or now - backup > _BACKUP_IS_OLD,
        "matches": pace.newest is None or pace.has_stopped,
        "analysis": falling_behind(runs) is not None,
        "messages": bool(Outbox.load(settings).messages),
    }
    return Health(
        is_well=not any(found.values()),
        troubles=[trouble for trouble, is_there in found.items() if is_there],
        last_good_run=runs.last_good,
        last_backup=backup,
        newest_match=pace.newest,
    )
