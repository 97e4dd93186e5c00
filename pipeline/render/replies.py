"""Short answers to paste into a forum thread, from the templates in `replies/`.

No reply names anyone but the player who asked. One that comes out too long is rendered again with
`brief` at 1, then at 2 and 3.
"""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from jinja2 import Environment, TemplateAssertionError, TemplateNotFound, UndefinedError

from pipeline.answer import BRIEFEST
from pipeline.dice_log.chain import published_code
from pipeline.errors import PipelineError
from pipeline.formats import Style
from pipeline.render.forum import forum_environment
from pipeline.render.templates import blaming, place_of, replaced
from pipeline.settings import Settings

_MOST_WORDS = 150
_DISCORD_CHARACTERS = 2000
_POSTS = ("replies/prop.jinja", "replies/price.jinja", "replies/text.jinja")
"""These may have more words than a reply."""
_ours = cache(forum_environment)


class Reply(NamedTuple):
    text: str
    warning: str | None = None
    """Why the admin's template was not used."""


def render_reply(
    template: str, settings: Settings, style: Style, place: str = "", **context: object
) -> Reply:
    """`place` is the page or anchor to link to. Raises SettingsError for a broken template.

    One that uses a name which we do not give must not stop the night, so then ours serves.
    """
    name, overrides = f"replies/{template}.jinja", settings.report.templates
    context |= {
        "site": settings.site,
        "notice": settings.audit.notice,
        "log_code": published_code(settings.report.out) if settings.report.log else None,
        "page_url": report_link(settings, place),
    }
    warning = None
    if overrides and name in replaced(overrides):
        with blaming(overrides, name):
            try:
                return Reply(_fitted(forum_environment(style, overrides), style, name, context))
            except (UndefinedError, TemplateAssertionError, TemplateNotFound) as error:
                warning = (
                    f"{place_of(error, overrides, name)}: {str(error).rstrip('.')}. "
                    "Our own template was used. Mend yours, or copy ours again and edit that."
                )
    return Reply(_fitted(_ours(style), style, name, context), warning)


def _fitted(jinja: Environment, style: Style, name: str, context: dict[str, object]) -> str:
    """Raises PipelineError rather than give Discord a text that it would cut."""
    for brief in range(BRIEFEST + 1):
        text = jinja.get_template(name).render(context, brief=brief)
        text = re.sub(r"\n{3,}", "\n\n", re.sub(" +\n", "\n", text)).strip() + "\n"
        fits = style != "discord" or len(text.encode("utf-16-le")) <= 2 * _DISCORD_CHARACTERS
        if fits and (name in _POSTS or len(text.split()) <= _MOST_WORDS):
            break
    if not fits:
        raise PipelineError(
            f"this does not fit the {_DISCORD_CHARACTERS:,} characters of a message on Discord. "
            "Use --format plain, and attach that as a file"
        )
    return text


def report_link(settings: Settings, place: str = "") -> str | None:
    """The address of a page or an anchor within the report's folder, if that is published."""
    url = settings.site.report_url
    if url is None or not place:
        return url
    parts = urlsplit(url)
    is_page = parts.path.endswith((".html", ".htm", "/"))
    return urljoin(parts._replace(path=parts.path + "/" * (not is_page)).geturl(), place)
