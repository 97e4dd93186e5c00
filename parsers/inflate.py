"""Unpack the compressed stream inside a match file, within a limit."""

import zlib

from parsers.errors import LimitError, ParseError

AGAIN = "copy or save it again"


def damaged(cause: str) -> ParseError:
    return ParseError(f"the file is damaged: {cause}; {AGAIN}")


def cut_off(cause: str) -> ParseError:
    return ParseError(f"the file is cut off: {cause}; {AGAIN}")


def inflate(packed: bytes, limit: int) -> tuple[bytes, bytes]:
    """The zlib or gzip stream that the bytes start with, and the bytes that follow it."""
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        data = unpacker.decompress(packed, limit + 1)
    except zlib.error as error:
        raise damaged(f"it cannot be unpacked ({str(error).rpartition(': ')[2]})") from None
    if len(data) > limit:
        raise LimitError(
            f"the file unpacks to over the limit of {limit // 2**20} MiB; "
            "if it is a long session, export it as text"
        )
    if not unpacker.eof:
        raise cut_off("its packed data stops early")
    return data, unpacker.unused_data
