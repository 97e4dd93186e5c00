"""Read a table of per-match results, as a spreadsheet saves it in any country."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from parsers.errors import LimitError, ParseError, quote
from parsers.export import Contents, Export
from parsers.limits import MAX_MATCH_LENGTH, MAX_RESULT_ROWS
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import ResultRow
from parsers.text import numbered_lines

_COLUMNS = {name.replace("_", ""): name for name in ResultRow.model_fields}
_LEAST_COLUMNS = 3
"""With fewer of the columns, a table is about something else."""
_LINES_PER_ROW = 50
"""A quoted note may span lines."""
_TOO_MANY_ROWS = f"the table is over the limit of {MAX_RESULT_ROWS:,} rows"
_LARGEST = 1000
_NUMBER = re.compile(r"[-+]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,3})?", re.ASCII | re.I)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_SIGNS = str.maketrans("−–", "--")
_TRUE = "true t yes y 1 1.0 1,0 wahr ja vrai oui verdadero verdadeiro vero waar sand sant sí sim"
_FALSE = "false f no n 0 0.0 0,0 falsch nein faux non falso onwaar falsk falskt nej nee não"
_TRUTH = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)


def recognises(export: Export) -> bool:
    """Whether a header with several of the table's columns stands near the top."""
    return _find_header(export.text) is not None


def read(export: Export, met: MatchEquityTable) -> Contents:
    left_out: list[ParseError] = []
    return Contents(results=read_results(export.text, left_out), left_out=left_out)


def read_results(text: str, left_out: list[ParseError]) -> list[ResultRow]:
    """The rows below the header. Why any cannot be read for sure is added to `left_out`.

    Raises ParseError if no row can be read.
    """
    found = _find_header(text)
    if found is None:
        raise ParseError(f"no header with the columns {', '.join(_COLUMNS.values())} was found")
    header_line, delimiter = found
    records = _records(text, header_line, delimiter, left_out)
    _, header = next(records, (header_line, []))
    names = _column_names(header)
    for name in _COLUMNS.values():
        if names.count(name) != 1:
            fault = "more than one column" if name in names else "no column"
            raise ParseError(f"the table of results has {fault} {name}", header_line)
    places = {name: names.index(name) for name in _COLUMNS.values()}
    rows: list[ResultRow] = []
    marks: set[str] = set()
    for line, cells in records:
        if not any(cells) or cells == header:
            continue
        if len(rows) + len(left_out) >= MAX_RESULT_ROWS:
            raise LimitError(_TOO_MANY_ROWS, line)
        try:
            if any(cells[len(header) :]):
                raise ParseError(
                    f"the row has {len(cells)} cells and the header {len(header)}; "
                    "if its numbers have decimal commas, save it with semicolons between cells"
                )
            values = {name: cells[at] if at < len(cells) else "" for name, at in places.items()}
            rows.append(_read_row(values, marks))
        except ParseError as error:
            left_out.append(ParseError(error.cause, line))
    if left_out and not rows:
        raise left_out[0]
    if not rows:
        raise ParseError("the table of results has a header but no rows", header_line)
    return rows


def _find_header(text: str) -> tuple[int, str] | None:
    for line, written in islice(numbered_lines(text[:20_000]), 50):
        if "pr" not in written.lower():
            continue
        for delimiter in ",;\t":
            names = _column_names(written.split(delimiter))
            if len(set(names) - {""}) >= _LEAST_COLUMNS:
                return line, delimiter
    return None


def _column_names(cells: list[str]) -> list[str]:
    return [_COLUMNS.get(re.sub(r"[\s\"'_.-]", "", cell.lower()), "") for cell in cells]


def _records(
    text: str, first_line: int, delimiter: str, left_out: list[ParseError]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line. A row whose quotation mark would hide later rows is left out."""
    lines = [
        (line, written + "\n")
        for line, written in numbered_lines(text)
        if line == first_line or (line > first_line and not written.startswith(("#", "```")))
    ]
    at = 0
    while at < len(lines):
        ahead = (lines[index][1] for index in range(at, min(at + _LINES_PER_ROW, len(lines))))
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True)
        try:
            cells = next(reader)
            hidden = (cell.partition("\n")[2] for cell in cells)
            if any(rest.count(delimiter) >= len(_COLUMNS) - 1 for rest in hidden):
                raise csv.Error("a quotation mark is not closed")
        except csv.Error as error:
            left_out.append(ParseError(f"the row cannot be read: {error}", lines[at][0]))
            if len(left_out) > MAX_RESULT_ROWS:
                raise LimitError(_TOO_MANY_ROWS, lines[at][0]) from None
            at += 1
        else:
            yield lines[at][0], [cell.strip() for cell in cells]
            at += reader.line_num


def _read_row(values: dict[str, str], marks: set[str]) -> ResultRow:
    fields: dict[str, float | bool] = {}
    for name, written in values.items():
        if not written:
            raise ParseError(f"{name} is empty; fill it in or delete the row")
        if not name.startswith("winner"):
            fields[name] = _read_number(name, written, marks)
        elif written.lower() in _TRUTH:
            fields[name] = _TRUTH[written.lower()]
        else:
            raise ParseError(f"{name} is {quote(written)}; write TRUE or FALSE")
    if fields["match_length"] not in range(MAX_MATCH_LENGTH + 1):
        raise ParseError(
            f"match_length is {quote(values['match_length'])}, "
            f"not a whole number from 0 to {MAX_MATCH_LENGTH}"
        )
    if not 0 <= fields["low_pr"] <= fields["high_pr"]:
        raise ParseError(
            f"low_pr is {quote(values['low_pr'])} and high_pr {quote(values['high_pr'])}; "
            "low_pr must be the lower one, and neither can be negative"
        )
    return ResultRow.model_validate(fields)


def _read_number(name: str, written: str, marks: set[str]) -> float:
    """`marks` collects the decimal marks of the numbers so far."""
    number = unicodedata.normalize("NFKC", written[:100]).translate(_SIGNS).lstrip("'")
    if number.startswith("(") and number.endswith(")"):  # An accountant's minus sign.
        number = f"-{number[1:-1]}"
    elif number.endswith("-"):
        number = f"-{number[:-1]}"
    if not _NUMBER.fullmatch(number):
        raise ParseError(f"{name} is {quote(written)}, which is not a number")
    marks.update(mark for mark in ".," if mark in number)
    if len(marks) > 1 and _THOUSANDS.fullmatch(number):
        raise ParseError(
            f"{name} is {quote(written)}, in a table with both decimal points and decimal commas; "
            "use one kind throughout"
        )
    value = float(number.replace(",", "."))
    if abs(value) >= _LARGEST:
        raise ParseError(f"{name} is {quote(written)}, which no match could give")
    return value
