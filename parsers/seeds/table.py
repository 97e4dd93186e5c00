"""Read a table of seeds, one match to a row, as a spreadsheet saves it in any country."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from parsers.errors import LimitError, NotAMatchError, ParseError, quote
from parsers.export import Contents, Export, SeedRow
from parsers.limits import MAX_NAME_CHARS, MAX_RESULT_ROWS
from parsers.refusals import is_readme
from parsers.rules.met import MatchEquityTable
from parsers.seeds.schemes import SCHEMES, read_seed, scheme_name
from parsers.seeds.written import digits_of, refuse_rounded, unwrapped
from parsers.text import numbered_lines

_HEADINGS = {
    "match": "(?:site)?match(?:id|number|no|nr|num|numberorid)?|id|number|file(?:name)?",
    "scheme": "scheme",
    "seed": "(?:server|dice)?seed",
    "commitment": "commitment|(?:seed)?hash",
    "contributions": "(?:players?)?contributions?",
    "contribution 1": "contribution1|player1contribution",
    "contribution 2": "contribution2|player2contribution",
    "offset": "offset",
}
_NEEDED = ("match", "scheme", "seed")
_FILE_NAME = re.compile(r".*\.[A-Za-z]{2,4}")
_PATH = re.compile(r"[.~]{0,2}[/\\]|[A-Za-z]+:[/\\]|[^\W\d]{3,}[/\\]")
_FORMULA_ERROR = r"#(?:N/A|REF!|VALUE!|NAME\?|NUM!|NULL!|DIV/0!)"
_NOTHING = re.compile(
    rf"{_FORMULA_ERROR}|#?n ?[/.]? ?a\.?|none|null|nan|unknown|tbd|\\N|[-–—?]*", re.I
)
"""What people and programs write in a cell that has no value."""
_APART = ("contribution 1", "contribution 2")
_HEAD_CHARS = 20_000
_MOST_FAULTS = 100


class _Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]
    """Our name for each, or nothing for a column that we do not read."""


class _Record(NamedTuple):
    line: int
    cells: list[str]
    """With any spaces at their ends."""
    written: str


def recognises(export: Export) -> bool:
    """Whether a header with a seed and another of the table's columns stands near the top."""
    return not is_readme(export.name) and _find_header(export.text) is not None


def read(export: Export, met: MatchEquityTable) -> Contents:
    """A row that cannot be read costs only itself."""
    header = _find_header(export.text)
    assert header is not None
    for name in _HEADINGS:
        times = header.columns.count(name)
        if (name in _NEEDED and not times) or (name != "match" and times > 1):
            fault = "more than one column" if times else "no column"
            raise ParseError(f"the table of seeds has {fault} {name}", header.line)
    contents, line = Contents(), header.line
    for record in _records(export.text, header):
        line = record.line
        if len(contents.seeds) >= MAX_RESULT_ROWS:
            raise LimitError(f"the table is over the limit of {MAX_RESULT_ROWS:,} rows", line)
        try:
            contents.seeds += _read_row(header, record)
        except ParseError as error:
            contents.left_out.append(ParseError(error.cause, line))
            if len(contents.left_out) == _MOST_FAULTS and not contents.seeds:
                break
    if line == header.line:
        raise ParseError("the table of seeds has a header but no rows", line)
    if not contents.seeds:
        raise next(iter(contents.left_out), NotAMatchError("a table whose seeds are not yet shown"))
    return contents


def _find_header(text: str) -> _Header | None:
    head = text[:_HEAD_CHARS]
    if "seed" not in head.lower():
        return None
    for line, written in islice(numbered_lines(head), 50):
        for delimiter in ",;\t":
            columns = [_column(cell) for cell in next(csv.reader([written], delimiter=delimiter))]
            # A tournament's draw has matches and seeds too, but no scheme and no commitment.
            is_ours = not {"scheme", "commitment"}.isdisjoint(columns)
            if "seed" in columns and (is_ours or set(columns) == {"match", "seed"}):
                return _Header(line, delimiter, columns)
    return None


def _column(cell: str) -> str:
    heading = re.sub(r"[\W_]", "", cell.lower())
    return next((name for name, known in _HEADINGS.items() if re.fullmatch(known, heading)), "")


def _records(text: str, header: _Header) -> Iterator[_Record]:
    """The rows below the header that say something."""
    line, taken = header.line, []

    def lines() -> Iterator[str]:
        nonlocal line
        for line, written in numbered_lines(text):
            if line > header.line and not re.match(rf"(?!{_FORMULA_ERROR})#(?!\d)", written):
                taken.append(written + "\n")
                yield taken[-1]

    reader = csv.reader(lines(), delimiter=header.delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any("\n" in cell and cell.count(header.delimiter) > 1 for cell in cells):
                raise ParseError("a quotation mark is not closed, and hides rows above", line)
            seed = cells[header.columns.index("seed") :][:1]
            if any(map(str.strip, cells)) and list(map(_column, seed)) != ["seed"]:
                yield _Record(line, cells, "".join(taken))
            taken.clear()
    except csv.Error as error:
        raise ParseError(f"the row cannot be read ({error})", line) from None


def _read_row(header: _Header, record: _Record) -> list[SeedRow]:
    """The seed, once for each name of its match and each reading of its contributions."""
    cells = [cell.strip() for cell in record.cells]
    named = [
        (name, cell)
        for name, cell in zip(header.columns, cells, strict=False)
        if cell and (name == "contributions" or not _NOTHING.fullmatch(cell))
    ]
    values = dict(named)
    places = [header.columns.index(name) if name in header.columns else None for name in _APART]
    if any(cells[len(header.columns) :]):
        if header.columns[-1] != "contributions" or len(cells) != len(header.columns) + 1:
            refuse_rounded(",".join(cells[header.columns.index("seed") :][:2]), "seed")
            raise ParseError(
                f"the row has {len(cells)} cells and the header {len(header.columns)}; "
                "put quotation marks around a cell that holds the separator"
            )
        places = [len(cells) - 2, len(cells) - 1]
    if "seed" not in values and "match" in values:
        return []  # A site lists a match's commitment before it shows the seed.
    for name in _NEEDED:
        if name not in values:
            written = dict(zip(header.columns, cells, strict=False)).get(name)
            fault = f"is only {quote(written)}" if written else "is empty"
            raise ParseError(f"the {name} {fault}; fill it in or delete the row")
    scheme = SCHEMES[scheme_name(values["scheme"])]
    if scheme.is_listing and _FILE_NAME.fullmatch(values["seed"]):
        raise ParseError(
            "the seed names a file, which a table cannot do; "
            "put the dice themselves in the cell, as in 36 56 11"
        )
    readings = _apart(record, header.delimiter, places) or [_together(values)]
    if not scheme.has_commitment and all(map(_NOTHING.fullmatch, map(str.strip, readings[0]))):
        readings = [()]
    commitment, offset = values.get("commitment", ""), values.get("offset", "")
    seeds = [
        read_seed(values["scheme"], values["seed"], commitment, contributions, offset)
        for contributions in readings
    ]
    return [
        SeedRow(_match_name(cell), seed)
        for name, cell in named
        if name == "match"
        for seed in seeds
    ]


def _apart(record: _Record, delimiter: str, places: list[int | None]) -> list[tuple[str, ...]]:
    """Each way to read the contributions in their own two cells. Every byte of them is hashed.

    Spaces within quotation marks count. Others may be meant or stray, so both readings are tried,
    unless the whole row is spaced out.
    """

    def pair(cells: list[str]) -> list[str]:
        return ["" if at is None or at >= len(cells) else cells[at] for at in places]

    def is_quoted(cell: str) -> bool:
        return '"{}"'.format(cell.replace('"', '""')) in record.written

    meant = tuple(cell if is_quoted(cell) else cell.strip() for cell in pair(record.cells))
    if not any(meant):
        return []
    spaced = next(csv.reader(io.StringIO(record.written), delimiter=delimiter))
    exact = tuple(pair(spaced))
    is_spaced_out = any(cell != cell.strip() for at, cell in enumerate(spaced) if at not in places)
    is_open = exact != meant and [cell.strip() for cell in exact] == [c.strip() for c in meant]
    return [meant, exact] if is_open and not is_spaced_out else [meant]


def _together(values: dict[str, str]) -> tuple[str, ...]:
    together = values.get("contributions", "")
    if _NOTHING.fullmatch(together):
        return ()
    parts = re.split("[,;|]", together)
    if len(parts) != 2:
        raise ParseError(
            "the two contributions cannot be told apart; put one comma between them, or use the "
            'columns "contribution 1" and "contribution 2"'
        )
    return tuple(part.strip() for part in parts)


def _match_name(cell: str) -> str:
    """Of a path or an address, its last part. A site's number such as 2026/17 stays whole."""
    text = unwrapped(cell).removeprefix("#")
    if "+" in text:  # An id such as 123456789e12 is whole.
        refuse_rounded(text, "match")
    if _FILE_NAME.fullmatch(text) or _PATH.match(text):
        text = re.split(r"[/\\]", text)[-1] or text
    return (digits_of(text) or text)[:MAX_NAME_CHARS]
