"""The verdict on the site's dice."""

from typing import Annotated

import typer

from pipeline.cli.common import (
    EXIT_ALARM,
    Config,
    Db,
    Format,
    Json,
    Reply,
    print_json,
    reply_style,
    say,
    show,
)

commands = typer.Typer()


@commands.command()
def audit(
    fail_on_alarm: Annotated[
        bool, typer.Option("--fail-on-alarm", help="Exit with 4 if a dice problem is found.")
    ] = False,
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
    if style:
        from pipeline.report.replies import site_reply

        say(site_reply(result, settings, style).rstrip())
    elif as_json:
        print_json(result)
    else:
        show("audit", audit=result)
    if fail_on_alarm and result.verdict == "problem":
        raise typer.Exit(EXIT_ALARM)
