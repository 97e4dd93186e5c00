"""Options and output that the commands share."""

import dataclasses
import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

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


def printable(text: object) -> str:
    """Make control characters visible, so that text from a file cannot drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(text))


def say(text: str = "") -> None:
    """Print a line of the result."""
    print(printable(text))


def warn(text: str) -> None:
    """Print a line on standard error."""
    print(printable(text), file=sys.stderr)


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


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], *, left: Sequence[int] = (0,)
) -> None:
    """Print cells as plain text, aligned right except for the columns numbered in `left`."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        side = "left" if index in left else "right"
        table.add_column(Text(printable(header)), justify=side, overflow="fold")  # type: ignore[arg-type]
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    is_terminal = sys.stdout.isatty()
    console = Console(width=None if is_terminal else 10_000, force_terminal=is_terminal)
    with console.capture() as capture:
        console.print(table)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))
