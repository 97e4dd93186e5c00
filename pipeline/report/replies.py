"""Short answers to paste into a forum thread, from the templates in `replies/`.

Whatever a template prints is escaped for the forum's markup; `bold`, `code`, `link` and `bullet`
make the markup itself. No reply names anyone but the player who asked.
"""

import re
from typing import Literal

from jinja2 import TemplateError

from pipeline.errors import SettingsError
from pipeline.settings import Settings
from pipeline.stats.audit import Audit
from pipeline.stats.match import MatchReview
from pipeline.stats.player import PlayerReview
from pipeline.templating import environment
from pipeline.words.formats import counted

Style = Literal["markdown", "bbcode", "plain"]

_FORMS: dict[Style, dict[str, str]] = {
    "markdown": {"bold": "**{}**", "code": "`{}`", "link": "<{}>", "bullet": "-"},
    "bbcode": {"bold": "[b]{}[/b]", "code": "{}", "link": "[url]{}[/url]", "bullet": "•"},
    "plain": {"bold": "{}", "code": "{}", "link": "{}", "bullet": "-"},
}
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# BBCode has no escape that all forums know, so brackets become their full-width twins.
_BRACKETS = str.maketrans("[]", "［］")


class _Markup(str):
    """Text that is ready for the forum."""


def site_reply(audit: Audit, settings: Settings, style: Style = "markdown") -> str:
    """The verdict on the site's dice. It names no player."""
    return render_reply("site", settings, style, audit=audit)


def player_reply(review: PlayerReview, settings: Settings, style: Style = "markdown") -> str:
    """The answer to one player, who is named unless the settings anonymise."""
    name = None if settings.report.anonymise else review.name
    return render_reply("player", settings, style, review=review, name=name)


def match_reply(review: MatchReview, settings: Settings, style: Style = "markdown") -> str:
    """The answer about one match. Either player may have asked, so it names neither."""
    first_won = review.players[0].won
    sides = ["the player who moved first", "the player who moved second"]
    if first_won is not None:
        sides = ["the winner", "the loser"] if first_won else ["the loser", "the winner"]
    return render_reply("match", settings, style, review=review, sides=sides)


def _escape(value: object, style: Style) -> str:
    if isinstance(value, _Markup):
        return value
    text = "".join(c if c.isprintable() else " " for c in str(value))
    if style == "markdown":
        return re.sub(r"[\\`*_\[\]|~$#@]|:(?=\S)", r"\\\g<0>", text).translate(_ENTITIES)
    return text.translate(_BRACKETS) if style == "bbcode" else text


def render_reply(template: str, settings: Settings, style: Style, **context: object) -> str:
    forms = _FORMS[style]
    jinja = environment(settings.report.templates)
    jinja.finalize = lambda value: _escape(value, style)
    jinja.filters |= {
        "bold": lambda text: _Markup(forms["bold"].format(_escape(text, style))),
        "code": lambda text: _Markup(forms["code"].format(re.sub(r"[^\w+/:=. -]", "", text))),
        "link": lambda url: _Markup(forms["link"].format(url)),
        "count_of": counted,  # An admin's templates may use this name for it.
    }
    path = f"replies/{template}.jinja"
    try:
        text = jinja.get_template(path).render(
            site=settings.site,
            style=style,
            bullet=_Markup(forms["bullet"]),
            **context,
        )
    except (TemplateError, UnicodeDecodeError) as error:
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise SettingsError(f"the template {path}{line} cannot be used: {error}") from error
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
