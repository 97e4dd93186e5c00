"""`stats`: the answer to the study, and its tests."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.common import (
    Config,
    Db,
    Format,
    Json,
    Reply,
    print_json,
    reply_style,
    say,
    show,
    warn,
)
from pipeline.cli.report import Period, Since, Until, checked_period, day

commands = typer.Typer()


@commands.command()
def stats(
    period: Period = None,
    since: Since = None,
    until: Until = None,
    player: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this player's matches. May be repeated."),
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Leave out this player's matches. May be repeated."),
    ] = None,
    control: Annotated[
        Path | None,
        typer.Option(metavar="DB", help="A second database to compare with, such as of bots."),
    ] = None,
    reply: Reply = False,
    style: Format = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Say whether a published study of luck against skill holds here, and run its nine tests."""
    style = reply_style(reply, style, as_json)
    span = checked_period(period, day(since), day(until))
    from pipeline.content.studies import answer_study
    from pipeline.settings import load_settings
    from pipeline.stats.study import main_study

    settings = load_settings(config, db).override("study", control=control)
    found = answer_study(settings, span, player or [], without or [], needs_control=bool(control))
    for warning in found.studies[0].warnings:
        warn(warning)
    if style:
        from pipeline.report.replies import render_reply

        study = main_study(found.studies)
        is_narrowed = study.source == "logged" and bool(
            player or without or any(span.days.values())
        )
        say(render_reply("study", settings, style, study=study, is_narrowed=is_narrowed).rstrip())
    elif as_json:
        print_json(span.days | found._asdict())
    else:
        show("study", period=span, **found._asdict())
