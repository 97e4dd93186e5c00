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
    say_reply,
    show_answer,
    warn,
)
from pipeline.questions import TRUST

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
    from pipeline.replies import about_trust, site_reply, trust_reply
    from pipeline.settings import load_settings
    from pipeline.stats.audit import run_audit
    from pipeline.stats.audit.words.verdict import answer_about, audit_answer
    from pipeline.store.connection import reading

    settings = load_settings(config, db)
    with reading(settings) as connection:
        result = run_audit(connection, settings)
    asked = [question for question in result.questions if about in (None, question.name)]
    question = asked[0] if about and asked else None
    if style and about == TRUST:
        say_reply(trust_reply(result, settings, style))
    elif style:
        say_reply(site_reply(result, settings, style, question))
    elif as_json:
        print_json(result.model_copy(update={"questions": asked}))
    elif about == TRUST:
        show_answer(about_trust(settings))
    elif question:
        show_answer(answer_about(result, question, is_named=True))
    else:
        show_answer(audit_answer(result, settings.site.name))
    if fail_on_alarm and result.verdict == "problem":
        raise typer.Exit(EXIT_ALARM)


@commands.command()
def incident(
    reply: Annotated[bool, typer.Option("--reply", help="Print a draft announcement.")] = False,
    form: Annotated[
        Literal["csv", "markdown", "bbcode", "discord", "plain"] | None,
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
    from pipeline.stats.audit.words.incidents import WordedIncidents, incidents_answer
    from pipeline.store.connection import reading

    settings = load_settings(config, db)
    with reading(settings) as connection:
        found = WordedIncidents.of(review_incidents(connection, settings))
    answer = incidents_answer(found, settings.site.name)
    if style:
        from pipeline.render.replies import render_reply

        say_reply(render_reply("answer", settings, style, answer=answer))
    elif form == "csv":
        from pipeline.report.refunds_csv import refunds_csv

        sys.stdout.write(refunds_csv(found))
        sys.stdout.flush()
        for note in dict.fromkeys(each.cost_note for each in found.incidents):
            warn(note)
    elif as_json:
        print_json(found)
    else:
        show_answer(answer)
