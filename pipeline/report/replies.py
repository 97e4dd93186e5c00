"""Short answers to paste into a forum thread, from the templates in `replies/`.

Whatever a template prints is escaped for the forum's markup; `bold`, `code`, `link` and `bullet`
make the markup itself. No reply names anyone but the player who asked. A reply that comes out too
long is rendered again with `brief` at 1, then at 2 and 3.
"""

import re
from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import urljoin, urlsplit

from jinja2 import Environment, TemplateError

from pipeline.content.addresses import private_players
from pipeline.errors import SettingsError
from pipeline.settings import Settings
from pipeline.stats.audit import Audit
from pipeline.stats.audit.results import Question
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
_BLOCKS: dict[Style, str] = {
    "markdown": "```\n{}\n```",
    "bbcode": "[code]\n{}\n[/code]",
    "plain": "{}",
}
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# BBCode has no escape that all forums know, so brackets become their full-width twins.
_BRACKETS = str.maketrans("[]", "［］")
# So do the signs by which a forum finds a mention or an address, where no code span can hold them.
_SIGNS = str.maketrans("@#:./", "＠＃：．／")
_MENTION_OR_LINK = re.compile(r"@|#\w|//|\w[.。][^\W\d_]{2}|www\.|mailto:", re.IGNORECASE)
_MOST_WORDS = 150
_SHORTER_TRIES = 3


class _Markup(str):
    """Text that is ready for the forum."""


def site_reply(audit: Audit, settings: Settings, style: Style = "markdown") -> str:
    """The verdict on the site's dice. It names no player."""
    return render_reply("site", settings, style, audit=audit)


def player_reply(
    review: PlayerReview,
    settings: Settings,
    style: Style = "markdown",
    question: Question | None = None,
) -> str:
    """The answer to one player, who is named unless the settings anonymise."""
    name = None if settings.report.anonymise else review.name
    public = [each for each in review.similar_names if each not in private_players(settings)]
    review = review.model_copy(update={"similar_names": public})
    page_url = report_link(settings, review.page or "")
    return render_reply(
        "player", settings, style, review=review, name=name, question=question, page_url=page_url
    )


def match_reply(review: MatchReview, settings: Settings, style: Style = "markdown") -> str:
    """The answer about one match. Either player may have asked, so it names neither."""
    first, second = review.players
    sides = ["the first player", "the second player"]
    if first.won is not None:
        sides = ["the winner", "the loser"][:: 1 if first.won else -1]
    elif first.score != second.score:
        sides = ["the player ahead", "the player behind"][
            :: 1 if first.score > second.score else -1
        ]
    page_url = report_link(settings, review.page or "")
    return render_reply("match", settings, style, review=review, sides=sides, page_url=page_url)


def report_link(settings: Settings, place: str = "") -> str | None:
    """The address of a page or an anchor within the report's folder, if that is published."""
    url = settings.site.report_url
    if url is None or not place:
        return url
    parts = urlsplit(url)
    is_page = parts.path.endswith((".html", ".htm", "/"))
    return urljoin(parts._replace(path=parts.path + "/" * (not is_page)).geturl(), place)


def _escape(value: object, style: Style) -> str:
    if isinstance(value, _Markup):
        return value
    text = "".join(c if c.isprintable() else " " for c in str(value))
    if style == "plain":
        return text
    escape = _markdown_word if style == "markdown" else _bbcode_word
    return " ".join(map(escape, text.split(" ")))


def _markdown_word(word: str) -> str:
    """Discourse looks for mentions and links after it has read the backslashes, but not in code."""
    if not _MENTION_OR_LINK.search(word):
        return re.sub(r"[\\`*_\[\]|~$#]|:(?=\S)", r"\\\g<0>", word).translate(_ENTITIES)
    inside = word.rstrip(".,;")
    fence = "`" * (1 + max(map(len, re.findall("`+", inside)), default=0))
    space = " " * ("`" in inside)
    return f"{fence}{space}{inside}{space}{fence}{word[len(inside) :]}"


def _bbcode_word(word: str) -> str:
    if _MENTION_OR_LINK.search(word):
        inside = word.rstrip(".:")
        word = inside.translate(_SIGNS) + word[len(inside) :]
    return word.translate(_BRACKETS)


def _environment(style: Style, overrides: Path | None) -> Environment:
    forms = _FORMS[style]
    jinja = environment(overrides)
    jinja.finalize = lambda value: _escape(value, style)
    jinja.filters |= {
        "bold": lambda text: _Markup(forms["bold"].format(_escape(text, style))),
        "code": lambda text: _Markup(forms["code"].format(re.sub(r"[^\w+/:=. -]", "", text))),
        "block": lambda text: _Markup(_BLOCKS[style].format(text)),  # Never for a file's text.
        "link": lambda url: _Markup(forms["link"].format(url)),
        "count_of": counted,  # An admin's templates may use this name for it.
    }
    return jinja


@cache
def _our_environment(style: Style) -> Environment:
    """Compiling takes longer than rendering, and only an admin's templates can change meanwhile."""
    return _environment(style, None)


def render_reply(template: str, settings: Settings, style: Style, **context: object) -> str:
    overrides = settings.report.templates
    jinja = _environment(style, overrides) if overrides else _our_environment(style)
    path = f"replies/{template}.jinja"
    shared = {
        "site": settings.site,
        "style": style,
        "notice": settings.audit.notice,
        "bullet": _Markup(_FORMS[style]["bullet"]),
        "page_url": report_link(settings),
    }
    try:
        for brief in range(_SHORTER_TRIES + 1):
            text = jinja.get_template(path).render(shared | context, brief=brief)
            if len(text.split()) <= _MOST_WORDS:
                break
    except (TemplateError, UnicodeDecodeError) as error:
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise SettingsError(f"the template {path}{line} cannot be used: {error}") from error
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
