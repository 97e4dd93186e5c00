"""A prop or a settlement to take away: a post for a forum, or one printable sheet."""

from pathlib import Path

from pipeline.errors import PipelineError
from pipeline.files import write_whole
from pipeline.formats import Style
from pipeline.render.replies import render_reply
from pipeline.render.templates import blaming, page_environment
from pipeline.settings import Settings

_FENCES = str.maketrans("`[]", "'()")


def text_post(text: str, settings: Settings, style: Style) -> str:
    """A terminal's layout as a block, which a table's file name in it cannot end."""
    return render_reply("text", settings, style, text=text.translate(_FENCES)).text


def write_sheet(path: Path, template: str, settings: Settings, **results: object) -> None:
    """`template` is the name of one in `props/`. Raises PipelineError."""
    overrides = settings.report.templates
    with blaming(overrides):
        sheet = page_environment(overrides).get_template(f"props/{template}.html")
        page = sheet.render(site=settings.site, **results)
    try:
        write_whole({path: page.encode(errors="replace")}, path.parent)
    except OSError as error:
        raise PipelineError(f"cannot write the sheet to {path}: {error.strerror}") from error
