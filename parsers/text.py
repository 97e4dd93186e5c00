"""Bytes to text, however the file was saved, and names that are the same in every format."""

import re
import unicodedata
from collections.abc import Iterator

from charset_normalizer import from_bytes

from parsers.errors import LimitError
from parsers.limits import MAX_LINE_CHARS, MAX_LINES, MAX_NAME_CHARS

# Latin-1 takes any bytes, so a name that is cut within a character does not cost its file.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_LINE_END = re.compile(r"\r\r?\n|\r")
_GLUED_RATING = re.compile(r"(.*?) ?, ?(\d{3,4}(?:\.\d+)?)(?:/\d+)?", re.ASCII)
_GARBLED_EMPTY_NAME = re.compile(r": \d{1,6}(?: .*)?", re.ASCII)
"""GNU Backgammon imports the rest of the score line in the place of an empty name."""
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0xFEFF], " ")


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, and make every line end a newline."""
    # Only the first characters are weighed, and leniently. The library would take a nickname such
    # as ♠ace♠ further down for noise, and prefer Windows-1252 to valid UTF-8.
    text = from_bytes(data, steps=1, chunk_size=16, threshold=10, cp_isolation=_ENCODINGS).best()
    decoded = str(text or "")
    return _LINE_END.sub("\n", decoded) if "\r" in decoded else decoded


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    if text.count("\n") > MAX_LINES:
        raise LimitError(f"the file is over the limit of {MAX_LINES:,} lines; split it")
    number, position = 1, 0
    for found in re.finditer(r"[^\n]+", text):
        start, end = found.span()
        number += text.count("\n", position, start)
        position = end
        if end - start > MAX_LINE_CHARS:
            raise LimitError(f"the line is over the limit of {MAX_LINE_CHARS:,} characters", number)
        if not found[0].isspace():
            yield number, found[0]


def clean_name(written: str, line: int | None = None) -> str:
    """A player's name in composed form, with single spaces and no rating glued to it.

    >>> clean_name(" ana,1830 ")
    'ana'
    """
    return split_name(written, line)[0]


def split_name(written: str, line: int | None = None) -> tuple[str, float | None]:
    """The clean name, and the rating that was glued to it."""
    name = " ".join(written.translate(_CONTROLS).split())
    if len(name) <= 4 * MAX_NAME_CHARS:
        name = unicodedata.normalize("NFC", name)
    if len(name) > MAX_NAME_CHARS:
        raise LimitError(f"a name is over the limit of {MAX_NAME_CHARS} characters", line)
    if _GARBLED_EMPTY_NAME.fullmatch(name):
        return "", None
    glued = _GLUED_RATING.fullmatch(name)
    return (glued[1], float(glued[2])) if glued else (name, None)
