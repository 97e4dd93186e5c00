"""Which archive a database is, and which states it has been through."""

import hashlib
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

HOW_TO_RESTORE = (
    "copy its last backup to the database's path, with no .wal file beside it "
    "(see Restoring in the manual)"
)


@dataclass(frozen=True)
class Identity:
    """It is inside the database, so a moved or copied one is the same archive."""

    states: tuple[str, ...] = ()
    """Oldest first. They are hashes of the marks, and may be published."""
    is_inherited: bool = False
    """Whether a release before 0.3.0 began the archive."""

    @property
    def archive(self) -> str | None:
        """None until something is stored."""
        return self.states[0] if self.states else None

    @property
    def state(self) -> str | None:
        return self.states[-1] if self.states else None


def read_identity(connection: DuckDBPyConnection) -> Identity:
    """Of a database of any release up to this one."""
    if not has_table(connection, "archive_history"):
        return Identity(is_inherited=True)
    history = connection.sql("select step, mark from archive_history order by step").fetchall()
    states = (hashlib.sha256(mark.encode()).hexdigest()[:16] for _, mark in history)
    return Identity(tuple(states), is_inherited=any(step == 0 for step, _ in history[:1]))


def add_state(connection: DuckDBPyConnection) -> None:
    connection.execute(
        "insert into archive_history select coalesce(max(step), 0) + 1, uuid() from archive_history"
    )


def has_table(connection: DuckDBPyConnection, name: str) -> bool:
    return bool(connection.execute("from duckdb_tables() where table_name = ?", [name]).fetchall())
