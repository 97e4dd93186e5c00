"""A forum's markup. Whatever a template prints is escaped for it.

The filters `bold`, `code`, `link` and `block`, and the variable `bullet`, make the markup itself.
"""

import re
from pathlib import Path

from jinja2 import Environment

from pipeline.formats import Style
from pipeline.render.templates import environment

_FORMS: dict[Style, dict[str, str]] = {
    "markdown": {"bold": "**{}**", "code": "`{}`", "link": "<{}>", "bullet": "-"},
    "bbcode": {"bold": "[b]{}[/b]", "code": "{}", "link": "[url]{}[/url]", "bullet": "•"},
    # There <> around a link would hide its preview.
    "discord": {"bold": "**{}**", "code": "`{}`", "link": "{}", "bullet": "-"},
    "plain": {"bold": "{}", "code": "{}", "link": "{}", "bullet": "-"},
}
_BLOCKS: dict[Style, str] = {
    "markdown": "```\n{}\n```",
    "bbcode": "[code]\n{}\n[/code]",
    "discord": "```\n{}\n```",
    "plain": "{}",
}
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_DISCORD_ANGLES = str.maketrans({"<": "\\<", ">": "\\>"})  # It reads no entities.
# BBCode has no escape that all forums know, so brackets become their full-width twins.
_BRACKETS = str.maketrans("[]", "［］")
# So do the signs by which a forum finds a mention or an address, where no code span can hold them.
_SIGNS = str.maketrans("@#:./", "＠＃：．／")
_MENTION_OR_LINK = re.compile(r"@|#\w|//|\w[.。][^\W\d_]{2}|www\.|mailto:", re.IGNORECASE)


def forum_environment(style: Style, overrides: Path | None = None) -> Environment:
    forms = _FORMS[style]
    jinja = environment(overrides)
    jinja.finalize = lambda value: _escape(value, style)
    jinja.globals["bullet"] = _Markup(forms["bullet"])
    jinja.filters |= {
        "bold": lambda text: _Markup(forms["bold"].format(_escape(text, style))),
        "code": lambda text: _Markup(forms["code"].format(re.sub(r"[^\w+/:=. -]", "", text))),
        "block": lambda text: _Markup(_BLOCKS[style].format(text)),  # Never for a file's text.
        "markup": _Markup,  # For what a macro has escaped already.
        "link": lambda url: _Markup(forms["link"].format(url)),
    }
    return jinja


class _Markup(str):
    """Text that is ready for the forum."""


def _escape(value: object, style: Style) -> str:
    if isinstance(value, _Markup):
        return value
    text = "".join(c if c.isprintable() else " " for c in str(value))
    if style == "plain":
        return text
    if style == "bbcode":
        return " ".join(map(_bbcode_word, text.split(" ")))
    if style == "discord":  # Whether a code span stops @everyone there is not documented.
        text = text.replace("@", "＠")
    signs = _ENTITIES if style == "markdown" else _DISCORD_ANGLES
    return " ".join(_markdown_word(word, signs) for word in text.split(" "))


def _markdown_word(word: str, signs: dict[int, str]) -> str:
    """Discourse looks for mentions and links after it has read the backslashes, but not in code."""
    if not _MENTION_OR_LINK.search(word):
        return re.sub(r"[\\`*_\[\]|~$#]|:(?=\S)", r"\\\g<0>", word).translate(signs)
    inside = word.rstrip(".,;")
    fence = "`" * (1 + max(map(len, re.findall("`+", inside)), default=0))
    space = " " * ("`" in inside)
    return f"{fence}{space}{inside}{space}{fence}{word[len(inside) :]}"


def _bbcode_word(word: str) -> str:
    if _MENTION_OR_LINK.search(word):
        inside = word.rstrip(".:")
        word = inside.translate(_SIGNS) + word[len(inside) :]
    return word.translate(_BRACKETS)
