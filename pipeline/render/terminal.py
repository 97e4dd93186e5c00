"""Answers laid out for a terminal."""

import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from pipeline.answer import Answer, Comparison, Line, Sentence, Table
from pipeline.formats import printable
from pipeline.render.templates import environment

_WIDTH = 100


class TextTable:
    """Cells as plain text, aligned right except for the columns numbered in `left`."""

    def __init__(self, headers: Sequence[str], left: Sequence[int] = (0,)) -> None:
        self._table = RichTable(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(headers)
        )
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
    """By one of the templates in `terminal/`."""
    jinja = environment()
    jinja.filters["paragraph"] = _paragraph
    jinja.globals["TextTable"] = TextTable
    return jinja.get_template(f"terminal/{layout}.jinja").render(**results).rstrip("\n")


def as_text(answer: Answer) -> str:
    """All of the answer, with each part under its headline."""
    return "\n\n".join(filter(None, _blocks(answer)))


def _blocks(answer: Answer) -> Iterator[str]:
    label = f" [{answer.label}]" if answer.label else ""
    lines = [
        _paragraph(answer.headline + label),
        *_lines(answer.sentences),
        *_lines(answer.figures, "- "),
    ]
    yield "\n".join(lines)
    for table in (*([_both_sides(answer.comparison)] if answer.comparison else []), *answer.tables):
        yield _table(table)
    yield "\n".join(_lines(answer.notes))
    for part in answer.parts:
        yield from _blocks(part)


def _lines(sentences: Sequence[Sentence], bullet: str = "") -> list[str]:
    return [_paragraph(str(each), bullet) for each in sentences if not each.is_in_a_part]


def _table(table: Table) -> str:
    if not table.rows:
        return ""
    text = TextTable(table.headings or [""] * len(table.rows[0]), table.left)
    rows = [row for row in table.rows if any(row[1:]) or not table.remarks]
    for row in rows:
        text.add(*row)
    remarked = defaultdict(list)
    for row, remark in zip(table.rows, table.remarks, strict=False):
        remarked[remark].append(row[0])
    remarks = [
        _paragraph(f"{'; '.join(titles)}. {remark}", "- ")
        for remark, titles in remarked.items()
        if remark
    ]
    caption = f"{table.caption}:" if table.caption else ""
    return "\n".join(filter(None, (caption, str(text) if rows else "", *remarks)))


def _both_sides(both: Comparison) -> Table:
    def cells(line: Line | None) -> tuple[str, str, str]:
        if line is None:
            return "–", "", ""
        return f"{line.observed}{'' if line.is_usual else ' (unusual)'}", line.expected, line.usual

    headings = [cell for name in both.headings for cell in (name, "Expected", "Usual")]
    rows = [(label, *cells(first), *cells(second)) for label, first, second in both.rows]
    return Table(("", *headings), rows)
