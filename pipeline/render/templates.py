"""The Jinja environments, and the few templates that an admin may replace."""

import filecmp
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import (
    BaseLoader,
    Environment,
    FileSystemLoader,
    PackageLoader,
    StrictUndefined,
    TemplateSyntaxError,
    select_autoescape,
)
from markupsafe import Markup, escape

from pipeline.answer import Weight
from pipeline.errors import PipelineError, SettingsError
from pipeline.formats import FORMATS, typeset
from pipeline.render.board import draw_board

REPLACEABLE = (
    "report/header.html",
    "report/footer.html",
    "report/style.css",
    "report/study.css",
    "pages/style.css",
    "props/style.css",
    "props/sheet.css",
    "replies/site.jinja",
    "replies/player.jinja",
    "replies/match.jinja",
)
"""No other may be: an old copy of it would undo later fixes to what is claimed or published."""

_KINDS = (".html", ".css", ".js", ".jinja")
_OURS = PackageLoader("pipeline.templates", "")


class _Loader(BaseLoader):
    def __init__(self, overrides: Path) -> None:
        self._overrides = overrides

    def get_source(
        self, environment: Environment, template: str
    ) -> tuple[str, str | None, Callable[[], bool] | None]:
        is_replaced = template in replaced(self._overrides)
        loader = FileSystemLoader(self._overrides) if is_replaced else _OURS
        return loader.get_source(environment, template)


def replaced(overrides: Path | None) -> list[str]:
    """The names of our templates that the admin's replace. Raises SettingsError."""
    if overrides is None:
        return []
    if not overrides.is_dir():
        raise SettingsError(f"report.templates: {overrides} is not a folder")
    return [name for name in REPLACEABLE if (overrides / name).is_file()]


def template_warnings(overrides: Path | None) -> Iterator[str]:
    """Of the files that have no effect, but for unchanged copies of ours."""
    if overrides is None:
        return
    ours = Path(str(files("pipeline.templates")))
    ignored = [
        name
        for name in FileSystemLoader(overrides).list_templates()
        if name.endswith(_KINDS) and name not in REPLACEABLE
        if not (
            (ours / name).is_file() and filecmp.cmp(ours / name, overrides / name, shallow=False)
        )
    ]
    if ignored:
        more = f" and {len(ignored) - 3} more" if ignored[3:] else ""
        yield (
            f"{overrides}: ignored {', '.join(ignored[:3])}{more}. Only the header, the footer, "
            "the stylesheets and the three replies can be replaced; delete the others."
        )
    elif not replaced(overrides):
        yield f"{overrides} replaces none of our templates, such as report/footer.html."


def environment(overrides: Path | None = None) -> Environment:
    """For text, in which a line that holds only a tag leaves no trace."""
    jinja = Environment(
        loader=_Loader(overrides) if overrides else _OURS,
        autoescape=select_autoescape(("html", "svg")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.do"],
    )
    jinja.filters |= FORMATS
    jinja.globals["Weight"] = Weight
    return jinja


def page_environment(overrides: Path | None) -> Environment:
    """Raises SettingsError if one of the admin's templates is broken."""
    if not (names := replaced(overrides)):
        return _our_pages()
    jinja = _for_pages(environment(overrides))
    for name in names:
        if not name.startswith("replies/"):  # Those have filters of their own.
            with blaming(overrides, name):
                jinja.get_template(name)
    return jinja


@cache
def _our_pages() -> Environment:
    """Compiling takes longer than rendering, and a run can write several reports."""
    return _for_pages(environment())


def _for_pages(jinja: Environment) -> Environment:
    jinja.filters |= {name: _typeset(each) for name, each in FORMATS.items()}
    jinja.filters |= {"prose": _prose, "board": lambda position: Markup(draw_board(position))}
    # Trimming would join a sentence that ends at a tag to the one on the next line.
    jinja.trim_blocks = jinja.lstrip_blocks = False
    return jinja


def _typeset(plain: Callable[..., str]) -> Callable[..., str]:
    return lambda *values, **options: typeset(plain(*values, **options))


def _prose(text: str) -> Markup:
    """A sentence in the page's typography, with its `commands` set as code."""
    html = re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(typeset(text))))
    return Markup(re.sub(r" (=|&lt;) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", html))


def place_of(error: Exception, overrides: Path, name: str) -> str:
    """The file and line among the admin's templates where it was raised."""
    place = str(overrides / name)
    for frame in traceback.extract_tb(error.__traceback__):
        if Path(frame.filename).absolute().is_relative_to(overrides.absolute()):
            place = f"{frame.filename}:{frame.lineno}"
    return place


@contextmanager
def blaming(overrides: Path | None, name: str = "") -> Iterator[None]:
    """Turn whatever the admin's templates raise into a SettingsError that names the place."""
    try:
        yield
    except Exception as error:
        if overrides is None or isinstance(error, PipelineError):
            raise
        if isinstance(error, TemplateSyntaxError):
            cause = error.message
        elif isinstance(error, UnicodeDecodeError):
            cause = "it is not saved as UTF-8"
        else:
            cause = f"{type(error).__name__}: {error}"
        raise SettingsError(
            f"{place_of(error, overrides, name)}: broken template: {str(cause).rstrip('.')}. "
            "No report was written."
        ) from error
