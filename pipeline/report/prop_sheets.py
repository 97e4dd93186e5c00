"""A prop or a settlement to take away: a post for a forum, or one printable sheet."""

from pathlib import Path

from parsers.rules.position import Position
from pipeline.errors import PipelineError
from pipeline.props.text_board import text_board
from pipeline.report.board import draw_board
from pipeline.report.pages import blaming, load_templates
from pipeline.report.replies import Style, render_reply
from pipeline.settings import Settings

_FENCES = str.maketrans("`[]", "'()")


def post(
    template: str, settings: Settings, style: Style, position: Position, **results: object
) -> str:
    """`template` is the name of one in `replies/`."""
    return render_reply(template, settings, style, board=text_board(position), **results)


def text_post(text: str, settings: Settings, style: Style) -> str:
    """A terminal's layout as a block, which a table's file name in it cannot end."""
    return render_reply("text", settings, style, text=text.translate(_FENCES))


def write_sheet(
    path: Path, template: str, settings: Settings, position: Position | None, **results: object
) -> None:
    """`template` is the name of one in `props/`. Raises PipelineError."""
    templates, _ = load_templates(settings.report.templates)
    with blaming(settings.report.templates):
        page = templates.get_template(f"props/{template}.html").render(
            site=settings.site, board=position and draw_board(position), **results
        )
    try:
        path.write_text(page, encoding="utf-8", errors="replace")
    except OSError as error:
        raise PipelineError(f"cannot write the sheet to {path}: {error.strerror}") from error
