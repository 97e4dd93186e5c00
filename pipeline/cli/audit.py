"""The verdict on the site's dice, and what happened when a test alarmed."""

import sys
from typing import Annotated, Literal

import typer

from pipeline.cli.common import (
    EXIT_ALARM,
    About,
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

commands = typer.Typer()


@commands.command()
def audit(
    fail_on_alarm: Annotated[
        bool, typer.Option("--fail-on-alarm", help="Exit with 4 if a dice problem is found.")
    ] = False,
    about: About = None,
    reply: Reply = False,
    style: Format = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Give the verdict on the dice."""
    style = reply_style(reply, style, as_json)
    from pipeline.settings import load_settings
    from pipeline.stats.audit import run_audit
    from pipeline.store.connection import reading

    settings = load_settings(config, db)
    with reading(settings) as connection:
        result = run_audit(connection, settings)
    asked = [question for question in result.questions if about in (None, question.name)]
    if style:
        from pipeline.report.replies import render_reply, report_link

        url = report_link(settings, f"#question-{about}" if about else "")
        question = asked[0] if about else None
        text = render_reply("site", settings, style, audit=result, question=question, page_url=url)
        say(text.rstrip())
    elif as_json:
        print_json(result.model_copy(update={"questions": asked}))
    else:
        show("audit", audit=result, questions=asked, is_whole=not about)
    if fail_on_alarm and result.verdict == "problem":
        raise typer.Exit(EXIT_ALARM)


@commands.command()
def incident(
    reply: Annotated[bool, typer.Option("--reply", help="Print a draft announcement.")] = False,
    form: Annotated[
        Literal["csv", "markdown", "bbcode", "plain"] | None,
        typer.Option("--format", help="csv lists the matches; the others imply --reply."),
    ] = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Say when each fault began and ended, and whom it cost."""
    if form == "csv" and (reply or as_json):
        raise typer.BadParameter("--format csv goes with neither --json nor --reply")
    style = None if form == "csv" else reply_style(reply, form, as_json)
    from pipeline.settings import load_settings
    from pipeline.stats.audit.costs import review_incidents
    from pipeline.store.connection import reading

    settings = load_settings(config, db)
    with reading(settings) as connection:
        found = review_incidents(connection, settings)
    if style:
        from pipeline.report.replies import render_reply

        say(render_reply("incident", settings, style, found=found).rstrip())
    elif form == "csv":
        from pipeline.report.refunds_csv import refunds_csv

        say(refunds_csv(found).removesuffix("\n"))
        sys.stdout.flush()
        for note in dict.fromkeys(each.cost_note for each in found.incidents):
            warn(note)
    elif as_json:
        print_json(found)
    else:
        show("incident", found=found)
