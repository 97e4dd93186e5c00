"""Smile, the binary JSON specified at github.com/FasterXML/smile-format-specification.

>>> decode(b":)\\n\\x01\\xfa\\x80a\\xf8\\xc2\\x23\\x41hi\\xf9\\xfb")
{'a': [1, True, 'hi']}
"""

import struct

from parsers.errors import LimitError, ParseError, UnsupportedError
from parsers.inflate import cut_off, damaged

SIGNATURE = b":)\n"
MAX_VALUES = 3_000_000
_MAX_DEPTH = 50
_SHARED = 1024
"""The tables of earlier keys and texts start again when they hold this many."""
_CONSTANTS = {0x20: "", 0x21: None, 0x22: False, 0x23: True}
_END_OF_TEXT, _ARRAY, _END_OF_ARRAY, _OBJECT, _END_OF_OBJECT = 0xFC, 0xF8, 0xF9, 0xFA, 0xFB


def decode(data: bytes) -> object:
    """The one value that the bytes hold. Raises ParseError."""
    if not data.startswith(SIGNATURE) or len(data) < 4:
        raise damaged("it does not hold the Smile data that its first line announces")
    decoder = _Decoder(data)
    try:
        value = decoder.value(0)
    except IndexError:
        raise cut_off("its data stops within the match") from None
    if data[decoder.at :] not in (b"", b"\xff"):
        raise damaged("something follows the match")
    return value


def too_many_values() -> LimitError:
    return LimitError(f"the file is over the limit of {MAX_VALUES:,} values; export it as text")


class _Decoder:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 4
        self.values = 0
        self.shares_texts = bool(data[3] & 2)
        self.keys: list[str] = []
        self.texts: list[str] = []

    def value(self, depth: int) -> object:
        self.values += 1
        if self.values > MAX_VALUES:
            raise too_many_values()
        token = self._byte()
        if 0xC0 <= token < 0xE0:
            return _zigzag(token & 0x1F)
        if 0x40 <= token < 0xC0:
            text = self._text((token & 0x3F) + (1 if token < 0x80 else 2))
            return _remember(self.texts, text) if self.shares_texts else text
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if token in (_ARRAY, _OBJECT):
            if depth == _MAX_DEPTH:
                raise damaged(f"its data is nested over {_MAX_DEPTH} deep")
            return self._array(depth + 1) if token == _ARRAY else self._object(depth + 1)
        return self._rarer_value(token)

    def _rarer_value(self, token: int) -> object:
        if token in (0x24, 0x25):
            return _zigzag(self._integer())
        if token in (0x28, 0x29):
            size, kind, length = (5, ">f", 4) if token == 0x28 else (10, ">d", 8)
            bits = 0
            for _ in range(size):
                bits = bits << 7 | self._byte() & 0x7F
            return struct.unpack(kind, (bits % 256**length).to_bytes(length))[0]
        if token in (0xE0, 0xE4):
            return self._long_text()
        if 0x01 <= token < 0x20:
            return self._earlier(self.texts, token - 1)
        if 0xEC <= token < 0xF0:
            return self._earlier(self.texts, (token & 3) << 8 | self._byte())
        raise self._unknown(token)

    def _array(self, depth: int) -> list[object]:
        items = []
        while self.data[self.at] != _END_OF_ARRAY:
            items.append(self.value(depth))
        self.at += 1
        return items

    def _object(self, depth: int) -> dict[str, object]:
        fields = {}
        while (token := self._byte()) != _END_OF_OBJECT:
            key = self._key(token)
            fields[key] = self.value(depth)
        return fields

    def _key(self, token: int) -> str:
        if 0x40 <= token < 0x80:
            return self._earlier(self.keys, token & 0x3F)
        if 0x30 <= token < 0x34:
            return self._earlier(self.keys, (token & 3) << 8 | self._byte())
        if 0x80 <= token < 0xF8:
            return _remember(self.keys, self._text((token & 0x3F) + (1 if token < 0xC0 else 2)))
        if token == 0x34:
            return _remember(self.keys, self._long_text())
        if token == 0x20:
            return ""
        raise self._unknown(token)

    def _byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def _integer(self) -> int:
        number = 0
        for _ in range(10):
            if (byte := self._byte()) & 0x80:
                return number << 6 | byte & 0x3F
            number = number << 7 | byte
        raise damaged("a number has no end")

    def _text(self, size: int) -> str:
        self.at += size
        return self.data[self.at - size : self.at].decode(errors="replace")

    def _long_text(self) -> str:
        end = self.data.find(_END_OF_TEXT, self.at)
        if end < 0:
            raise cut_off("a text has no end")
        text = self._text(end - self.at)
        self.at += 1
        return text

    def _earlier(self, table: list[str], number: int) -> str:
        if number >= len(table):
            raise damaged("its data refers to a word that it does not hold")
        return table[number]

    def _unknown(self, token: int) -> ParseError:
        return UnsupportedError(
            f"the file is damaged, or from a newer BGBlitz: byte {self.at:,} of its data, "
            f"{token:02X}, is of a kind that is not read; export the match as text"
        )


def _zigzag(number: int) -> int:
    return -(number >> 1) - 1 if number & 1 else number >> 1


def _remember(table: list[str], text: str) -> str:
    if len(table) == _SHARED:
        table.clear()
    table.append(text)
    return text
