"""Answers about one player or one match, and the list of matches."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.common import (
    Config,
    Db,
    Format,
    Json,
    Reply,
    known_question,
    plain,
    print_json,
    reply_style,
    say,
    say_reply,
    show_answer,
    warn,
)
from pipeline.cli.report import Out, Since, Until, checked_period, day
from pipeline.errors import PipelineError
from pipeline.questions import OWN_QUESTIONS, QUESTIONS

commands = typer.Typer()

_COMPLAINTS = [*OWN_QUESTIONS, *QUESTIONS]


@commands.command()
def player(
    name: Annotated[str, typer.Argument(metavar="NAME", help="As in the match files.")],
    last: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Describe only the last N matches. The test uses all."
        ),
    ] = None,
    since: Since = None,
    until: Until = None,
    vs: Annotated[str | None, typer.Option(metavar="NAME", help="Only against this one.")] = None,
    about: Annotated[
        str | None,
        typer.Option(
            metavar="QUESTION",
            callback=lambda name: known_question(name, _COMPLAINTS),
            help=f"Answer one complaint: {', '.join(_COMPLAINTS)}.",
        ),
    ] = None,
    reply: Reply = False,
    style: Format = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Show why one player wins or loses, and their dice."""
    period = checked_period(None, day(since), day(until))
    style = reply_style(reply, style, as_json)
    from pipeline.addresses import player_page
    from pipeline.replies import player_reply
    from pipeline.settings import load_settings
    from pipeline.stats.answers.player import Selection, review_player
    from pipeline.stats.answers.words.player import (
        WordedPlayerReview,
        player_answer,
        worded_complaint,
    )
    from pipeline.stats.audit import run_audit
    from pipeline.store.connection import reading

    settings = load_settings(config, db)
    selection = Selection(since=period.since, until=period.until, vs=vs, last=last)
    with reading(settings) as connection:
        found = review_player(connection, settings, name, selection)
        questions = run_audit(connection, settings).questions if about in QUESTIONS else []
    question = next((each for each in questions if each.name == about), None)
    result = WordedPlayerReview.of(
        found.model_copy(update={"page": player_page(settings, found.name)})
    )
    path = _written(settings.report.out, result.page)
    if style:
        if settings.site.report_url and result.page and not path:
            warn(f"The linked page is not in {settings.report.out} yet: run `pipeline report`.")
        say_reply(player_reply(result, settings, style, question or about))
    elif as_json:
        asked = question or (about and worded_complaint(result, about))
        print_json(result.model_dump() | ({"about": asked} if asked else {}))
    else:
        say(f"{result.name}:")
        show_answer(player_answer(result, settings.audit.notice, question or about), path)


def _written(folder: Path, page: str | None) -> Path | None:
    return folder / page if page and os.path.isfile(folder / page) else None


@commands.command()
def match(
    target: Annotated[
        str,
        typer.Argument(
            metavar="FILE|ID", help="A match file, stored or not, a match id or the site's number."
        ),
    ],
    page: Annotated[
        bool, typer.Option("--page", help="Write the match's page, which reports then keep.")
    ] = False,
    out: Out = None,
    reply: Reply = False,
    style: Format = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Show one match's dice, luck and turning points."""
    style = reply_style(reply, style, as_json)
    from pipeline.lookup import look_up_match
    from pipeline.replies import match_reply
    from pipeline.report.page_source import find_match_page, why_no_page
    from pipeline.settings import load_settings
    from pipeline.stats.answers.words.match import WordedMatchReview, match_answer, player_names

    settings = load_settings(config, db).override("report", out=out)
    result = look_up_match(settings, target)
    if page or (style and settings.site.report_url and not why_no_page(settings, result)):
        from pipeline.report.single_page import keep_match_page

        try:
            address = keep_match_page(settings, result)
        except PipelineError as error:
            if page:
                raise
            address = None
            warn(f"The reply does not link to the match's page: {error}")
        if style and address and not _written(settings.report.out, "index.html"):
            warn(f"The linked page is in {settings.report.out}, which holds no report. See --out.")
    else:
        address = find_match_page(settings, result)
    review = WordedMatchReview.of(result.model_copy(update={"page": address}))
    if style:
        say_reply(match_reply(review, settings, style))
    elif as_json:
        print_json(review)
    else:
        answer = match_answer(review, player_names(review), settings.audit.notice)
        show_answer(answer, _written(settings.report.out, address))


@commands.command()
def matches(
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only this player's.")] = None,
    vs: Annotated[str | None, typer.Option(metavar="NAME", help="Only against this one.")] = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """List the stored matches, newest first."""
    period = checked_period(None, day(since), day(until))
    from pipeline.settings import load_settings
    from pipeline.stats.answers.match_list import list_matches
    from pipeline.stats.answers.words.match_list import listed
    from pipeline.store.connection import reading

    settings = load_settings(config, db)
    # Gathered as text, which is small, so that a pager does not keep the database open.
    with reading(settings) as connection:
        found = list_matches(connection, settings, period, player, vs)
        lines = [json.dumps(plain(each)) if as_json else listed(each) for each in found]
    if as_json:
        print("[", ",\n".join(lines), "]", sep="\n")
        return
    for line in lines or ["No stored match fits."]:
        say(line)
