"""Bytes to text, however the file was saved, and names that are the same in every format."""

import codecs
import re
import unicodedata
from collections.abc import Iterator

from parsers.errors import LimitError
from parsers.limits import MAX_LINE_CHARS, MAX_LINES, MAX_NAME_CHARS

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_WINDOWS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)
}
# GNU Backgammon cuts a name at 31 bytes, even within a character. Such a stump is told from a
# Windows-1252 letter by the whole character before it, or by standing at the end of 31 bytes.
_STUMP = rb"(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})"
_STUMP_AFTER_CHARACTER = re.compile(
    rb"((?:[\xc3-\xdf]|[\xe0-\xef][\x80-\xbf])[\x80-\xbf] ?)" + _STUMP + rb'(?=[]\s,:"]|\Z)'
)
_NAME_OF_31_BYTES = re.compile(rb"(?<=P[BW]\[)[^]\n]{31}(?=])|(?<=\n )[^\n]{31}(?= : \d)")
_STUMP_AT_END = re.compile(_STUMP + rb"\Z")
_MAX_STUMPS = 100_000  # Each costs memory, and no real file names its players so often.
_GLUED_RATING = re.compile(r"(.*?) ?, ?(\d{3,4}(?:\.\d+)?)(?:/\d+)?", re.ASCII)
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0xFEFF], " ")


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, and make every line end a newline."""
    if wide := _wide_encoding(data[:256]):
        # Not told that the bytes are final, the decoder leaves out a character that was cut off.
        text = codecs.getincrementaldecoder(wide)("replace").decode(data)
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = _decode_mixed(data)
    text = text.lstrip("\ufeff")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 > 4 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_mixed(data: bytes) -> str:
    """Read what is valid as UTF-8, and the other bytes as Windows-1252."""
    data = _NAME_OF_31_BYTES.sub(lambda name: _STUMP_AT_END.sub(b"", name[0]), data, _MAX_STUMPS)
    data = _STUMP_AFTER_CHARACTER.sub(rb"\1", data, _MAX_STUMPS)
    return data.decode(errors="surrogateescape").translate(_WINDOWS_1252)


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
    glued = _GLUED_RATING.fullmatch(name)
    return (glued[1], float(glued[2])) if glued else (name, None)
