"""Commands on the archive itself: `status`, `query` and `forget`."""

import csv
import json
import sys
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from itertools import islice
from typing import Annotated

import typer

from pipeline.cli.common import (
    EXIT_REJECTED,
    Config,
    Db,
    Json,
    Wait,
    plain,
    print_json,
    say,
    show,
    warn,
)
from pipeline.formats import counted, csv_cell

commands = typer.Typer()

_LISTED = 10
_TABLE_ROWS = 2000


class _Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@commands.command()
def status(
    everything: Annotated[
        bool, typer.Option("--all", help="List every rejected or skipped file and failed match.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 3 unless the first line says all is well.")
    ] = False,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show the job's health, and what is stored, waiting and rejected."""
    from pipeline.engine.process import NOT_FOUND, find_engine
    from pipeline.settings import load_settings
    from pipeline.store.connection import reading
    from pipeline.store.lock import describe_holder
    from pipeline.store.status import MAX_LISTED, read_status, skipped_files
    from pipeline.watch.health import read_health
    from pipeline.watch.words import health_line

    settings = load_settings(config, db)
    with reading(settings) as connection:
        now = read_status(connection, None if everything else MAX_LISTED if as_json else _LISTED)
        skipped = skipped_files(connection) if everything else []
        health = read_health(connection, settings, datetime.now())
    engine, holder = find_engine(settings.analysis.gnubg), describe_holder(settings.db)
    if as_json:
        more = {"engine_path": engine, "running": holder, "skipped_files": skipped}
        print_json({"health": health, **now.model_dump(), **more})
    else:
        say(f"Health    {health_line(health)}")
        show(
            "status",
            db=settings.db,
            now=now,
            skipped=skipped,
            engine=engine or NOT_FOUND,
            holder=holder,
        )
    if strict and not health.is_well:
        raise typer.Exit(EXIT_REJECTED)


@commands.command()
def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="One SELECT over the views.")],
    form: Annotated[_Format, typer.Option("--format", help="How to print.")] = _Format.table,
    db: Db = None,
    config: Config = None,
    as_json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
) -> None:
    """Run read-only SQL."""
    from pipeline.render.terminal import TextTable
    from pipeline.settings import load_settings
    from pipeline.store.sandbox import run_query

    with run_query(load_settings(config, db), sql) as (names, rows):
        if as_json or form is _Format.json:
            _print_objects(names, rows)
        elif form is _Format.csv:
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerow(map(csv_cell, names))
            writer.writerows(map(csv_cell, row) for row in rows)
        else:
            shown = list(islice(rows, _TABLE_ROWS))
            left = [i for i in range(len(names)) if any(isinstance(r[i], str) for r in shown)]
            table = TextTable(names, left)
            for row in shown:
                table.add(*map(_table_cell, row))
            print(table)
            if next(rows, None) is not None:
                warn(f"Only the first {_TABLE_ROWS:,} rows are shown; --format csv gives all.")


def _print_objects(names: list[str], rows: Iterable[tuple[object, ...]]) -> None:
    keys = [
        f"{name}_{names[:i].count(name)}" if name in names[:i] else name
        for i, name in enumerate(names)
    ]
    opening = "["
    for row in rows:
        print(opening, json.dumps(plain(dict(zip(keys, row, strict=True)))), sep="\n", end="")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def _table_cell(value: object) -> object:
    return round(value, 6) if isinstance(value, float) else value


@commands.command()
def forget(
    player: Annotated[str, typer.Argument(metavar="PLAYER")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say whom it would erase, and change nothing.")
    ] = False,
    wait: Wait = False,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Replace an erased account's name, and keep its rolls."""
    from pipeline.settings import load_settings
    from pipeline.store import forget as store
    from pipeline.watch.notify import scrub_outbox

    settings = load_settings(config, db)
    result = store.forget(settings, player, dry_run=dry_run, wait=wait)
    scrub_outbox(settings)
    if result.in_settings and not dry_run:
        warn(f"The settings name this player too. Write {result.alias!r} there instead.")
    if as_json:
        print_json(result)
        return
    names, matches = ", ".join(map(repr, result.names)), counted(result.matches, "match")
    say(f"The player {'would be' if dry_run else 'is now'} {result.alias!r}, in {matches}.")
    if dry_run or len(result.names) > 1:
        say(f"That covers {names}.")
    if result.similar:
        say(f"Similar accounts, left as they are: {', '.join(map(repr, result.similar))}.")
    if not dry_run:
        say(
            "The next report takes the name out of its folder. Exports, backups and copies of "
            "reports are not ours to change: they still hold it."
        )
