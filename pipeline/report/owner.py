"""Which archive a folder belongs to. No other may publish over it, nor one that was set back."""

import json
from contextlib import suppress
from typing import Any

from duckdb import DuckDBPyConnection

from pipeline.addresses import MATCHES
from pipeline.errors import PipelineError
from pipeline.formats import counted
from pipeline.names import is_erased
from pipeline.report.folder import RESULTS, Folder, Origin
from pipeline.scrubber import Scrubber
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import reading
from pipeline.store.decisions import known_decisions
from pipeline.store.identity import HOW_TO_RESTORE, Identity, read_identity


def read_origin(connection: DuckDBPyConnection) -> Origin:
    identity = read_identity(connection)
    (counts,) = queries.records(connection, "removals/counts")
    seats = queries.column(connection, "removals/erased_seats")
    return Origin(archive=identity.archive, state=identity.state, erased_seats=seats, **counts)


def check_owner(settings: Settings) -> None:
    """Raise PipelineError unless this database may write to the report's folder."""
    folder, db = Folder(settings.report.out), settings.db
    stamp = folder.latest()
    if stamp is None or not (stamp.matches or (stamp.origin and stamp.origin.archive)):
        return
    if not db.exists():
        raise _another_archives(settings, f"there is no database at {db}")
    with reading(settings) as connection:
        identity = read_identity(connection)
        if stamp.origin and stamp.origin.state in identity.states:
            return
        origin = stamp.origin or _inherited_origin(connection, identity, folder)
        if origin is None or origin.archive != identity.archive:
            raise _another_archives(settings, f"{db} is not the one that wrote it")
        notes = known_decisions(connection, db)
        seated = queries.column(connection, "removals/names_at", seats=origin.erased_seats)
    noted = Scrubber({key: alias for key, (alias, _) in notes.erased.items()})
    back = sum(not (is_erased(name) or noted.covers(name)) for name in seated)
    lacking = {
        "erased name": max(back, origin.erased - len(set(noted.aliases.values()))),
        "removal": origin.removed - len(notes.removed_matches) - len(notes.removed_files),
    }
    if lost := [counted(number, kind) for kind, number in lacking.items() if number > 0]:
        raise PipelineError(
            f"nothing was published: {db} is older than the report in {folder.path}, and lacks "
            f"{' and '.join(lost)}. Restore a later backup, or put back the .notes file that was "
            "beside the database, or repeat `pipeline forget` and `pipeline remove`. To publish "
            "without them, as after `remove --undo` in an earlier release, give --start-afresh "
            "once."
        )


def _another_archives(settings: Settings, cause: str) -> PipelineError:
    return PipelineError(
        f"nothing was published: {settings.report.out} holds an archive's report, and {cause}. "
        f"If the database was moved or its disk is not mounted, put it back. If it is lost, "
        f"{HOW_TO_RESTORE}. For a second archive, name another folder with --out. To replace the "
        "report on purpose, give --start-afresh once."
    )


def _inherited_origin(
    connection: DuckDBPyConnection, identity: Identity, folder: Folder
) -> Origin | None:
    """Releases before 0.3.0 named no archive, so their folder is known by the matches it shows."""
    results: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        results = json.loads(folder.read(RESULTS))
    data = results.get("data", {})
    shown = {
        "ids": " ".join(path.stem for path in (folder.path / MATCHES).glob("*.html")),
        "first": data.get("first_match"),
    }
    if not (identity.is_inherited and queries.value(connection, "pages/shows_archive", **shown)):
        return None
    erased = sum(is_erased(player["name"]) for player in results.get("players", []))
    return Origin(
        archive=identity.archive, state=None, erased=erased, removed=data.get("removed", 0)
    )
