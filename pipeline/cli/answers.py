"""Answers about one player or one match."""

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
)

commands = typer.Typer()


@commands.command()
def player(
    name: Annotated[str, typer.Argument(metavar="NAME", help="As in the match files.")],
    last: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Describe only the last N matches. The test uses all."
        ),
    ] = None,
    reply: Reply = False,
    style: Format = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Show one player's dice and luck."""
    style = reply_style(reply, style, as_json)
    from pipeline.settings import load_settings
    from pipeline.stats.player import review_player
    from pipeline.store.connection import reading

    settings = load_settings(config, db)
    with reading(settings) as connection:
        result = review_player(connection, settings, name, last=last)
    if style:
        from pipeline.report.replies import player_reply

        say(player_reply(result, settings, style).rstrip())
    elif as_json:
        print_json(result)
    else:
        show("player", review=result)


@commands.command()
def match(
    target: Annotated[
        str, typer.Argument(metavar="FILE|ID", help="A match file, stored or not, or a match id.")
    ],
    reply: Reply = False,
    style: Format = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Show one match's dice, luck and turning points."""
    style = reply_style(reply, style, as_json)
    from pipeline.lookup import look_up_match
    from pipeline.settings import load_settings

    settings = load_settings(config, db)
    result = look_up_match(settings, target)
    if style:
        from pipeline.report.replies import match_reply

        say(match_reply(result, settings, style).rstrip())
    elif as_json:
        print_json(result)
    else:
        show("match", review=result)
