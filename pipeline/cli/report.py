"""`report`, and the options that `run` and `stats` share with it."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import typer

from pipeline import period as periods
from pipeline.cli.common import Config, Db, Json, print_json, say, warn
from pipeline.errors import SettingsError

commands = typer.Typer()

Out = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="The report's folder (default reports).")
]
Period = Annotated[
    str | None,
    typer.Option(
        "--period",
        metavar="P",
        help="all; the latest complete day, week, month or year; or one such as 2026-11.",
    ),
]
Since = Annotated[
    datetime | None,
    typer.Option("--since", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The first day."),
]
Until = Annotated[
    datetime | None,
    typer.Option("--until", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The last day."),
]
Disputes = Annotated[
    Path | None,
    typer.Option("--disputes", metavar="FILE", help="A TOML file of disputed positions."),
]
Anonymise = Annotated[
    bool | None,
    typer.Option("--anonymise", "--anonymize", help="Leave out all names of players and files."),
]
StartAfresh = Annotated[
    bool,
    typer.Option("--start-afresh", help="Replace what another archive, or a later state, wrote."),
]


def day(moment: datetime | None) -> date | None:
    """The value of --since or --until."""
    return moment.date() if moment else None


def checked_period(period: str | None, since: date | None, until: date | None) -> periods.Period:
    """The period that the options give. Raises BadParameter."""
    if period is not None and (since or until):
        raise typer.BadParameter("give either --period or --since and --until, not both")
    try:
        return periods.resolve_period(period, since, until)
    except SettingsError as error:
        raise typer.BadParameter(str(error)) from error


@commands.command()
def report(
    out: Out = None,
    period: Period = None,
    since: Since = None,
    until: Until = None,
    disputes: Disputes = None,
    anonymise: Anonymise = None,
    keep_index: Annotated[
        bool,
        typer.Option("--keep-index", help="Write the dated copy; leave the live page and replies."),
    ] = False,
    start_afresh: StartAfresh = False,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Write the report: index.html, a dated copy, the forum reply, JSON and CSV."""
    from pipeline.report import write_report
    from pipeline.settings import load_settings

    checked_period(period, day(since), day(until))
    settings = load_settings(config, db).override(
        "report", out=out, period=period, disputes=disputes, anonymise=anonymise
    )
    result = write_report(
        settings,
        since=day(since),
        until=day(until),
        keep_index=keep_index,
        start_afresh=start_afresh,
    )
    for warning in result.warnings:
        warn(warning)
    if as_json:
        print_json(result)
    else:
        if result.finding:
            say(result.finding)
        say(f"Verdict: {result.headline}")
        say(result.meaning)
        say(f"Report: {result.report if keep_index else result.index}")
