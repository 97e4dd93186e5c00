"""Bytes to lines of text, however the file was saved."""

import codecs
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from bs4 import UnicodeDammit

from parsers.errors import LimitError
from parsers.limits import MAX_LINE_CHARS, MAX_LINES

DEFAULT_ENCODING = "windows-1252"

_LINE_END = re.compile(r"\r\r?\n|\r")
_ASCII = bytes(range(32, 127))
_AS_WINDOWS_WRITES = {
    "cp1252": DEFAULT_ENCODING,
    "iso8859-1": DEFAULT_ENCODING,
    "shift_jis": "cp932",
    "gb2312": "gbk",
    "euc_kr": "cp949",
}
"""What goes by these names often has characters that only Windows added."""
_JAVA_NAMES = {"windows-31j": "cp932", "x-sjis": "cp932"}

# The library reports an empty file as one with characters that it could not decode.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class Decoded(NamedTuple):
    text: str
    """Every line end is a newline."""
    is_unicode: bool


def decode(data: bytes, legacy: str = DEFAULT_ENCODING) -> str:
    """The text alone of `decoded`."""
    return decoded(data, legacy).text


def decoded(data: bytes, legacy: str) -> Decoded:
    """By a byte-order mark, or as UTF-8, or in the `legacy` encoding. Latin-1 takes any bytes."""
    found = UnicodeDammit(data, user_encodings=["utf-8", legacy, "latin-1"])
    text = found.unicode_markup or ""
    is_unicode = (found.original_encoding or "").startswith("utf")
    return Decoded(_LINE_END.sub("\n", text) if "\r" in text else text, is_unicode)


def legacy_encoding(written: str) -> str | None:
    """The name for `decode` of an encoding that extends ASCII and is not Unicode, or None.

    >>> [legacy_encoding(name) for name in ("Windows-1251", "SJIS", "UTF-8", "UTF-16", "zip")]
    ['cp1251', 'cp932', None, None, None]
    """
    with suppress(LookupError, ValueError):
        name = codecs.lookup(_JAVA_NAMES.get(written.lower(), written)).name
        is_legacy = not name.startswith(("utf", "ascii", "idna")) and "escape" not in name
        name = _AS_WINDOWS_WRITES.get(name, name)
        if is_legacy and _ASCII.decode(name) == _ASCII.decode():
            return name
    return None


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
