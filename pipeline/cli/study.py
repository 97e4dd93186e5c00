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
    say_reply,
    show_answer,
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
    from pipeline.render.replies import render_reply
    from pipeline.settings import load_settings
    from pipeline.stats.study.results import main_study
    from pipeline.stats.study.run import narrowed_studies
    from pipeline.stats.study.words.answer import study_answer
    from pipeline.stats.study.words.worded import worded_study

    settings = load_settings(config, db).override("study", control=control)
    found = narrowed_studies(
        settings, span, player or [], without or [], needs_control=bool(control)
    )
    for warning in found.warnings:
        warn(warning)
    studies = list(map(worded_study, found.studies))
    main = main_study(studies)
    if style:
        answer = study_answer(main, span, found.players, found.without)
        say_reply(render_reply("study", settings, style, "#study", answer=answer, url=main.url))
    elif as_json:
        print_json(
            {**span.days, "players": found.players, "without": found.without, "studies": studies}
        )
    else:
        for study in sorted(studies, key=lambda each: each is not main):
            show_answer(study_answer(study, span, found.players, found.without))
            say()
        say(f"The study: {main.url}")
