"""GNU Backgammon keeps 31 bytes of a name, even if that leaves part of a character.

Its file is then no longer UTF-8, and both names would be read in the wrong encoding.
"""

import codecs
import re
from contextlib import suppress
from itertools import islice

NAME_BYTES = 31

_BEFORE = rb'P[WB]\[|Player [12] "|\n | : \d{1,6} {0,40}|is: |\d, '
"""What a name follows in an SGF file, in a .mat's tags and score line, and in a text export."""
_BYTE = rb"(?:\\[]\\]|(?! : |\d, |\]P[WB]\[)[^\r\n\\])"
_FULL_NAME = re.compile(
    rb'(?:%b)(?! )(%b{%d}[\x80-\xf4])(?=\]|"\]|(?:,[\d.]+)? : \d| \d)'
    % (_BEFORE, _BYTE, NAME_BYTES - 1)
)
_STUMP = re.compile(rb'(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})[]", ]')
_SMALL_WESTERN_LETTER = 0xDF
_MOST_NAMES = 200


def without_stumps(data: bytes) -> bytes:
    """The file, less what is left of each character that was cut.

    >>> without_stumps(b"PW[" + "Ж".encode() * 15 + b"\\xd0]").decode()
    'PW[ЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖ]'
    """
    if data.isascii() or not _STUMP.search(data):
        return data
    for name in islice(dict.fromkeys(_FULL_NAME.findall(data)), _MOST_NAMES):
        if name[:-1].isascii() and name[-1] >= _SMALL_WESTERN_LETTER:
            continue  # Likelier a whole name in Windows-1252.
        with suppress(UnicodeDecodeError):
            whole = codecs.getincrementaldecoder("utf-8")().decode(name)
            data = data.replace(name, whole.encode())
    return data
