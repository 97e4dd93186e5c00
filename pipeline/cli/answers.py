"""Commands about the dice: of the site, of one player and of one match."""

from typing import Annotated, Literal

import typer

from pipeline.cli.common import EXIT_ALARM, Config, Db, Json, print_json, say, show

commands = typer.Typer()

_Style = Literal["markdown", "bbcode", "plain"]
_Reply = Annotated[bool, typer.Option("--reply", help="Print an answer to paste into a forum.")]
_Format = Annotated[
    _Style | None,
    typer.Option("--format", help="The reply's markup (default markdown). Implies --reply."),
]


def _reply_style(reply: bool, style: _Style | None, as_json: bool) -> _Style | None:
    """The markup of the reply, or None if no reply is wanted."""
    if as_json and (reply or style):
        raise typer.BadParameter("give either --json or --reply")
    return style or ("markdown" if reply else None)


@commands.command()
def audit(
    fail_on_alarm: Annotated[
        bool, typer.Option("--fail-on-alarm", help="Exit with 4 if a dice problem is found.")
    ] = False,
    reply: _Reply = False,
    style: _Format = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Give the verdict on the dice."""
    style = _reply_style(reply, style, as_json)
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


@commands.command()
def player(
    name: Annotated[str, typer.Argument(metavar="NAME", help="As in the match files.")],
    last: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Describe only the last N matches. The test uses all."
        ),
    ] = None,
    reply: _Reply = False,
    style: _Format = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Show one player's dice and luck."""
    style = _reply_style(reply, style, as_json)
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
    reply: _Reply = False,
    style: _Format = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Show one match's dice, luck and turning points."""
    style = _reply_style(reply, style, as_json)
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
