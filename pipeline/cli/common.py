"""Options and output that the commands share."""

import dataclasses
import json
import math
import sys
from collections.abc import Collection, Iterable, Mapping
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.formats import Style, printable
from pipeline.questions import OWN_QUESTIONS, QUESTIONS, TRUST

if TYPE_CHECKING:
    from pipeline.answer import Answer
    from pipeline.render.replies import Reply as ReplyText
    from pipeline.settings import Settings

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
Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[PATH...]",
        readable=False,
        help="Files, folders and packed files (default ingest.exports).",
    ),
]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Processes to use (default: all cores).")
]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with 3 if a file is rejected.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Print only what needs a person.")]
Wait = Annotated[bool, typer.Option("--wait", help="Queue behind a run that is going.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, unrounded.")]


Reply = Annotated[bool, typer.Option("--reply", help="Print an answer to paste into a forum.")]


Format = Annotated[
    Style | None,
    typer.Option("--format", help="The reply's markup (default markdown). Implies --reply."),
]


def known_question(name: str | None, known: Collection[str]) -> str | None:
    """The value of --about. Raises BadParameter."""
    if name is None or name.strip().lower() in known:
        return name and name.strip().lower()
    if name.strip().lower() in OWN_QUESTIONS:
        raise typer.BadParameter(f"{name!r} is about one player: ask `pipeline player NAME`")
    raise typer.BadParameter(f"{name!r} is no question. Choose from: {', '.join(known)}")


About = Annotated[
    str | None,
    typer.Option(
        "--about",
        metavar="QUESTION",
        callback=lambda name: known_question(name, [*QUESTIONS, TRUST]),
        help=f"Answer one complaint: {', '.join(QUESTIONS)}, {TRUST}.",
    ),
]


def reply_style(reply: bool, style: Style | None, as_json: bool) -> Style | None:
    """The markup of the reply, or None if no reply is wanted."""
    if as_json and (reply or style):
        raise typer.BadParameter("give either --json or --reply")
    return style or ("markdown" if reply else None)


def exports(paths: list[Path] | None, settings: "Settings") -> list[Path]:
    if not (paths or settings.ingest.exports):
        raise typer.BadParameter(
            "give the exports' path, or run `pipeline init` to put it in the settings"
        )
    return paths or settings.ingest.exports


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}"
    return str(error) or type(error).__name__


def say(text: str = "") -> None:
    """Print the result, or a part of it."""
    print(printable(text))


def _one_line(text: str) -> str:
    """A newline in a file's or a player's name must not forge a line of cron's mail."""
    return printable(text).replace("\n", "\\n")


def warn(text: str) -> None:
    """Print one line on standard error."""
    print(_one_line(text), file=sys.stderr)


def tell(warnings: Iterable[str], summary: Iterable[str], wants_summary: bool) -> None:
    """Print each item as one line."""
    for line in warnings:
        warn(line)
    for line in summary if wants_summary else ():
        print(_one_line(line), flush=True)


def show(layout: str, **results: object) -> None:
    """Print results in one of the layouts of `templates/terminal`."""
    from pipeline.render.terminal import render

    say(render(layout, **results))


def show_answer(answer: "Answer", page: Path | None = None) -> None:
    """With the path of its `page`, if it has one."""
    from pipeline.render.terminal import as_text

    say(as_text(answer) + (f"\n\nPage: {page}" if page else ""))


def say_reply(reply: "ReplyText") -> None:
    if reply.warning:
        warn(reply.warning)
    say(reply.text.rstrip())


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
