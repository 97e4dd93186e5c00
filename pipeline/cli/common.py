"""Options and output that the commands share."""

import dataclasses
import json
import math
import sys
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from pipeline.words.formats import printable

EXIT_REJECTED = 3
EXIT_ALARM = 4

Db = Annotated[
    Path | None,
    typer.Option(
        "--db", envvar="PIPELINE_DB", metavar="FILE", help="The database (default archive.duckdb)."
    ),
]
Config = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The settings (default pipeline.toml)."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, unrounded.")]


def say(text: str = "") -> None:
    """Print a line of the result."""
    print(printable(text))


def warn(text: str) -> None:
    """Print a line on standard error."""
    print(printable(text), file=sys.stderr)


def show(layout: str, **results: object) -> None:
    """Print results in one of the layouts of `templates/terminal`."""
    from pipeline.terminal import render

    say(render(layout, **results))


def plain(value: object) -> object:
    """A result as the values that JSON can hold."""
    if hasattr(value, "model_dump"):
        return plain(value.model_dump())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)


def print_json(result: object) -> None:
    """Print a pydantic model, a dataclass or plain data as strict JSON."""
    print(json.dumps(plain(result), indent=2, allow_nan=False))
