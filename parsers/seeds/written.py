"""Seeds, hashes and lists of dice, as people type them and as spreadsheets save them.

No message quotes what was written: it may be the seed of a match in play, in any column.
"""

import re
import unicodedata

from parsers.errors import LimitError, ParseError
from parsers.limits import MAX_FILE_TURNS
from parsers.text import numbered_lines

MAX_SEED_DIGITS = 4000
MAX_OFFSET = 100_000
_HEX_DIGITS = 64
_AS_TEXT = re.compile(r'="(.*)"|\'(.*?)\'?', re.DOTALL)
_ROUNDED = re.compile(r"\d+(?:[.,]\d*)?e[-+]?\d{1,4}", re.ASCII | re.I)
_WHOLE = re.compile(r"\+?(\d+|\d{1,3}(?:([,.' ’])\d{3})(?:\2\d{3})*)(?:[.,]0{1,2})?", re.ASCII)
_LABEL = re.compile(r"\A(?:.*[^\W\d_].*:|\s*#?\d+(?:\)|[.:]\s))")


def unwrapped(written: str) -> str:
    """Without the marks that make a spreadsheet keep a cell as text."""
    text = unicodedata.normalize("NFKC", written).strip()
    found = _AS_TEXT.fullmatch(text)
    return (found[1] or found[2] or "").strip() if found else text


def refuse_rounded(text: str, what: str) -> None:
    """Raise ParseError for a number such as 1.2E+29."""
    if _ROUNDED.fullmatch(text):
        raise ParseError(
            f"the {what} is like 1.2E+29: a spreadsheet has turned it into a rounded number, and "
            "its digits are lost. Format the column as text, then fill it in again from the site"
        )


def digits_of(text: str) -> str | None:
    """The digits of a whole number, however it is grouped.

    >>> digits_of("4,294,967,296"), digits_of("12.0"), digits_of("12.5")
    ('4294967296', '12', None)
    """
    found = _WHOLE.fullmatch(text)
    return re.sub(r"\D", "", found[1]) if found else None


def read_whole_number(written: str, what: str = "seed") -> int:
    text = unwrapped(written)
    refuse_rounded(text, what)
    digits = digits_of(text)
    if digits is None:
        raise ParseError(f"the {what} is not a whole number from 0 up")
    if len(digits) > MAX_SEED_DIGITS:
        raise LimitError(f"the {what} is over the limit of {MAX_SEED_DIGITS:,} digits")
    return int(digits)


def read_offset(written: str) -> int:
    offset = read_whole_number(written, "offset")
    if offset > MAX_OFFSET:
        raise LimitError(f"the offset is over the limit of {MAX_OFFSET:,} rolls")
    return offset


def read_hex(written: str, what: str) -> str:
    """32 bytes, as lower-case hexadecimal."""
    text = unwrapped(written)
    digits = "".join(text.lower().split()).removeprefix("0x")
    is_hex = bool(re.fullmatch("[0-9a-f]*", digits))
    if is_hex and len(digits) == _HEX_DIGITS:
        return digits
    refuse_rounded(text, what)
    if not is_hex:
        raise ParseError(f"the {what} is not hexadecimal")
    hint = "; a spreadsheet drops zeros from the front of a number" if digits.isdigit() else ""
    raise ParseError(f"the {what} has {len(digits)} hexadecimal digits, not {_HEX_DIGITS}{hint}")


def read_dice(written: str) -> str:
    """The dice of a listing, in order, without its headings and the numbers of its rows.

    >>> read_dice("Match 4711\\n1. 3-6\\n2. 5-6\\nGame 2\\nRoll 3: 1 1")
    '365611'
    """
    refuse_rounded(unwrapped(written), "list of dice")
    dice: list[str] = []
    for line, text in numbered_lines(written):
        listed = _LABEL.sub("", text[:200]) + text[200:]
        has_words = any(map(str.isalpha, listed))
        if has_words and (not dice or re.fullmatch(r"(?i)\W*(?:game\W*\d+\W*|\D*)", listed)):
            continue
        if has_words or re.search("[07-9]", listed):
            raise ParseError("this is not dice from 1 to 6", line)
        dice += re.findall("[1-6]", listed)
        if len(dice) > 2 * MAX_FILE_TURNS:
            raise LimitError(f"the list is over the limit of {MAX_FILE_TURNS:,} rolls", line)
    if not dice:
        raise ParseError("no dice are listed; give the rolls in order, as in 36 56 11")
    if len(dice) % 2:
        raise ParseError(f"{len(dice):,} dice are listed, so a roll lacks one of its two")
    return "".join(dice)
