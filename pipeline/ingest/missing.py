"""What was on disk when it was last read, and no longer is."""

import os
from pathlib import Path

from duckdb import DuckDBPyConnection

from pipeline.formats import one_line
from pipeline.ingest.find import Found, is_within, path_key
from pipeline.store.erased import ErasedNames
from pipeline.store.parser_version import PARSER_VERSION
from pipeline.store.tables import incoming


def as_recorded(text: str, erased: ErasedNames) -> str:
    """A path or a message as it is stored: one line of valid Unicode, without an erased name."""
    return one_line(erased.scrub(text.encode(errors="backslashreplace").decode()))


def is_gone(path: str, key: str) -> bool:
    """Whether a recorded file, or the packed file that held it, is surely not there."""
    if path_key(path) != key or os.path.lexists(path):
        return False
    return not any(map(os.path.isfile, Path(path).parents))


def emptied_folders(connection: DuckDBPyConnection, found: Found, erased: ErasedNames) -> list[str]:
    """The empty folders that matches or tables were read from before."""
    if not found.empty_folders:
        return []
    folders = [{"folder": as_recorded(folder, erased)} for folder in found.empty_folders]
    with incoming(connection, folders):
        emptied = connection.sql(
            """with filled as (
                   select distinct regexp_replace(path, '[^/]*$', '') as within from stored_files
                   where status in ('ingested', 'duplicate')
               )
               select folder from incoming semi join filled on starts_with(within, folder || '/')
               order by folder"""
        )
        return [folder for (folder,) in emptied.fetchall()]


def lapsed_rejections(
    connection: DuckDBPyConnection, found: Found, erased: ErasedNames
) -> list[str]:
    """The keys of what stands rejected, whole or in part, but is gone or now a readable folder."""
    present = {source.key for source in found.sources}
    roots = [as_recorded(root, erased) for root in found.roots]
    rejected = connection.sql(
        """select path_key, source_key, path from stored_files
           where status = 'rejected' or path_key in (select path_key from left_out_matches)"""
    ).fetchall()
    return [
        key
        for key, source, path in rejected
        if source not in present
        and (
            is_gone(path, key)
            or (os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK))
            # A path that has lost an erased name cannot be looked up, but the walk would find it.
            or (path_key(path) != key and any(is_within(path, root) for root in roots))
        )
    ]


def drop_records(connection: DuckDBPyConnection, keys: list[str]) -> None:
    """Of the faults in these files. One that returns is read again."""
    chosen = "path_key in (select unnest($1::varchar[]))"
    for statement in (
        f"""update scanned_files set size = -1
            where source_key in (select source_key from stored_files where {chosen})""",
        f"delete from stored_files where status = 'rejected' and {chosen}",
        f"delete from left_out_matches where {chosen}",
    ):
        connection.execute(statement, [keys])


def retire_gone_files(connection: DuckDBPyConnection) -> None:
    """Stop asking for files to be read again that are not there. One that returns is read."""
    outdated = connection.sql(
        f"""select source_key, any_value((path, path_key))
            from scanned_files join stored_files using (source_key)
            where parser_version <> {PARSER_VERSION} and size >= 0
            group by source_key"""
    ).fetchall()
    if gone := [{"key": key} for key, file in outdated if is_gone(*file)]:
        with incoming(connection, gone):
            connection.execute(
                "update scanned_files set size = -1 where source_key in (select key from incoming)"
            )
