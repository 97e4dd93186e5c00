"""Tell a damaged database from one that is merely busy or out of room."""

import re
from pathlib import Path

import duckdb
import numpy as np
from duckdb import DuckDBPyConnection

from pipeline.errors import DamageError, StoreError

_WAY_OUT = "Restore the last copy made by `pipeline backup`, as docs/guide.md describes."
_CUT = "the file is cut short"
# DuckDB has no class of error for these, only its words.
_CAUSES = {
    "Could not read enough bytes from file": _CUT,
    "Corrupt database file": "a block fails its checksum",
    "Failure while replaying WAL|Corrupt WAL": "its .wal file cannot be replayed",
    "Failed to deserialize": "its contents make no sense",
    "Could not read from file.*Input/output error": "the disk cannot read it",
}
_MOST_CHECKED_BYTES = 2 * 2**30  # About a second's work. A night must not grow without end.
_HEADER_BYTES, _BLOCK_WORDS = 3 * 4096, 2**15
_CHECKSUM_START, _CHECKSUM_FACTOR = np.uint64(5381), np.uint64(0xBF58476D1CE4E5B9)


def damaged(path: Path, cause: str) -> DamageError:
    return DamageError(f"the database {path} is damaged: {cause}. It was left as it is. {_WAY_OUT}")


def raise_if_damage(path: Path, error: BaseException | None) -> None:
    """Raise DamageError if that is what one of DuckDB's errors means."""
    if isinstance(error, duckdb.Error) and not isinstance(error, duckdb.ProgrammingError):
        for words, cause in _CAUSES.items():
            if re.search(words, str(error)):
                raise damaged(path, cause) from error


def check_header(path: Path) -> None:
    """DuckDB would open a CSV or SQLite file too, as a database that is gone on closing."""
    if not path.is_file():
        raise StoreError(f"{path} is not a DuckDB database. Name another file with --db.")
    try:
        with path.open("rb") as file:
            start = file.read(12)
    except OSError as error:
        raise StoreError(f"cannot open {path}: {error.strerror}") from error
    if not start:
        # Starting afresh would lose the archive in silence, and bring erased names back.
        raise DamageError(f"{damaged(path, 'the file is empty')} To start a new one, delete it.")
    if start[8:] != b"DUCK":
        raise DamageError(
            f"{path} is not a DuckDB database. Name another file with --db. If it was your "
            f"archive, it is damaged, and was left as it is. {_WAY_OUT}"
        )


def check_length(connection: DuckDBPyConnection, path: Path) -> None:
    """Notice a cut file at once, rather than when a query comes to its missing end."""
    used = connection.sql("select max(used_blocks * block_size) from pragma_database_size()")
    if path.stat().st_size < used.fetchall()[0][0]:
        raise damaged(path, _CUT)


def is_suspect(path: Path) -> bool:
    """Whether a block fails DuckDB's checksum, which is its first word.

    That takes a twentieth of the time of `read_in_full`, which must decide, since the block may be
    unused. Call it with the database closed: closing the file ends this process's lock on it.
    """
    check_header(path)
    if path.stat().st_size > _MOST_CHECKED_BYTES:
        return False
    block = np.empty(_BLOCK_WORDS, "<u8")
    try:
        with path.open("rb") as file:
            file.seek(_HEADER_BYTES)
            while file.readinto(block.data):
                block[1:] *= _CHECKSUM_FACTOR
                if np.bitwise_xor.reduce(block) != _CHECKSUM_START:
                    return True
    except OSError:
        return True
    return False


def read_in_full(connection: DuckDBPyConnection) -> None:
    """Read every stored value, which has DuckDB check the checksum of every block in use."""
    for (name,) in connection.sql("select table_name from duckdb_tables()").fetchall():
        connection.table(name).aggregate("max(hash(*columns(*)))").fetchall()
