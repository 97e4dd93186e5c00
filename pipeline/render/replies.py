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
from pipeline.render.forum import Style, forum_environment
from pipeline.render.templates import blaming, replaced
from pipeline.settings import Settings

_MOST_WORDS = 150
_ours = cache(forum_environment)


class Reply(NamedTuple):
    text: str
    warning: str | None = None
    """Why the admin's template was not used."""


def render_reply(
    template: str, settings: Settings, style: Style, place: str = "", **context: object
) -> Reply:
    """`place` is the page or anchor to link to. Raises SettingsError for a broken template.

    A copy of an earlier release's template may use what is no longer there. Then ours serves.
    """
    name, overrides = f"replies/{template}.jinja", settings.report.templates
    context |= {
        "site": settings.site,
        "notice": settings.audit.notice,
        "page_url": report_link(settings, place),
    }
    warning = None
    if overrides and name in replaced(overrides):
        with blaming(overrides, name):
            try:
                return Reply(_fitted(forum_environment(style, overrides), name, context))
            except (UndefinedError, TemplateAssertionError, TemplateNotFound) as error:
                warning = (
                    f"{overrides / name} uses what this release does not have "
                    f"({str(error).rstrip('.')}), so ours was used. Copy ours again, and edit that."
                )
    return Reply(_fitted(_ours(style), name, context), warning)


def _fitted(jinja: Environment, name: str, context: dict[str, object]) -> str:
    for brief in range(BRIEFEST + 1):
        text = jinja.get_template(name).render(context, brief=brief)
        if len(text.split()) <= _MOST_WORDS:
            break
    return re.sub(r"\n{3,}", "\n\n", re.sub(" +\n", "\n", text)).strip() + "\n"


def report_link(settings: Settings, place: str = "") -> str | None:
    """The address of a page or an anchor within the report's folder, if that is published."""
    url = settings.site.report_url
    if url is None or not place:
        return url
    parts = urlsplit(url)
    is_page = parts.path.endswith((".html", ".htm", "/"))
    return urljoin(parts._replace(path=parts.path + "/" * (not is_page)).geturl(), place)
