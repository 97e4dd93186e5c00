"""Results laid out for a terminal, by the templates in `terminal/`."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from pipeline.templating import environment
from pipeline.words.formats import printable

_WIDTH = 100


class Table:
    """Cells as plain text, aligned right except for the columns numbered in `left`."""

    def __init__(self, headers: Sequence[str], left: Sequence[int] = (0,)) -> None:
        self._table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for index, header in enumerate(headers):
            heading = Text(printable(header))
            self._table.add_column(
                heading, justify="left" if index in left else "right", overflow="fold"
            )

    def add(self, *cells: object) -> None:
        self._table.add_row(*(Text("" if cell is None else printable(cell)) for cell in cells))

    def __str__(self) -> str:
        width = None if sys.stdout.isatty() else 10_000
        console = Console(width=width, force_terminal=False, color_system=None)
        with console.capture() as capture:
            console.print(self._table)
        return "\n".join(line.rstrip() for line in capture.get().splitlines())


def _paragraph(text: str, bullet: str = "") -> str:
    """Wrap for a terminal; elsewhere keep one line, which a script can search."""
    text = " ".join(text.strip().split("\n"))
    if not sys.stdout.isatty():
        return bullet + text
    width = min(shutil.get_terminal_size().columns, _WIDTH)
    return textwrap.TextWrapper(width, bullet, " " * len(bullet), break_on_hyphens=False).fill(text)


def render(layout: str, **results: object) -> str:
    jinja = environment()
    jinja.filters["paragraph"] = _paragraph
    jinja.globals["Table"] = Table
    return jinja.get_template(f"terminal/{layout}.jinja").render(**results).rstrip("\n")
