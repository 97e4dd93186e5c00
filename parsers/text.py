"""Bytes to text, however the file was saved."""

import codecs

from parsers.errors import ParseError


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, and make every line end a newline."""
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = data.decode("utf-16")
        else:
            text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        try:
            text = data.decode("cp1252")
        except UnicodeDecodeError as error:
            raise ParseError("the text is in an unknown encoding; save it as UTF-8") from error
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
