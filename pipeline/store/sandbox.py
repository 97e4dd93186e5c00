"""Run someone's SQL, which can read the archive and do nothing else."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import duckdb

from pipeline.errors import PipelineError
from pipeline.settings import Settings
from pipeline.store.connection import reading

_CHUNK = 10_000
_QUERY = re.compile(rb"\(|pivot|unpivot|select|from|with|explain|describe|summarize", re.I)


def _only_reads(statement: duckdb.Statement) -> bool:
    """To DuckDB a PIVOT is several statements: it first makes a temporary type of the columns."""
    if statement.type.name != "MULTI":
        return statement.type.name in ("SELECT", "EXPLAIN")
    tokens = duckdb.tokenize(statement.query)
    first_word = next(start for start, kind in tokens if kind.name != "comment")
    return _QUERY.match(statement.query.encode(), first_word) is not None


@contextmanager
def run_query(
    settings: Settings, sql: str
) -> Iterator[tuple[list[str], Iterator[tuple[object, ...]]]]:
    """The column names, and the rows as they come. Raises PipelineError."""
    with reading(settings, sandboxed=True) as connection:
        try:
            statements = connection.extract_statements(sql.encode(errors="replace").decode())
            if len(statements) != 1:
                raise PipelineError(f"give one SQL statement, not {len(statements)}")
            if not _only_reads(statements[0]):
                raise PipelineError("`query` is read-only: give a SELECT")
            cursor = connection.execute(statements[0])
            names = [column[0] for column in cursor.description]
            yield names, chain.from_iterable(iter(lambda: cursor.fetchmany(_CHUNK), []))
        except duckdb.Error as error:
            cause = " ".join(str(error).partition("\n\nLINE ")[0].split())
            raise PipelineError(f"the query failed: {cause}") from error
