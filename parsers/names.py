"""Players' names, made the same in every format and encoding."""

import re
import unicodedata
from functools import lru_cache

import ftfy

from parsers.cut_names import NAME_BYTES
from parsers.errors import LimitError
from parsers.limits import MAX_NAME_CHARS
from parsers.rules.model import Match, Note

GARBLED_NAME = "garbled_name"

_GLUED_RATING = re.compile(r"(.*?) ?, ?(\d{3,4}(?:\.\d+)?)(?:/\d+)?", re.ASCII)
_GARBLED_EMPTY_NAME = re.compile(r": \d{1,6}(?: .*)?", re.ASCII)
"""GNU Backgammon imports the rest of the score line in the place of an empty name."""
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0xFEFF], " ")
_NO_BREAK_SPACE = re.compile("(?<![^\0-\x7f\xa0])\xa0")
_WHOLE_NAMES_ONLY = ftfy.TextFixerConfig(
    decode_inconsistent_utf8=False, replace_lossy_sequences=False, fix_c1_controls=False
)
_MISREAD = re.compile(
    "[\xa1-\xff]{3}|^[À-ÿ]{2}[^A-Za-z]*$|[Â-ÅÐÑ][\xa1-\xbf…]"  # Another script, read as Western.
    "|[ƒ†‡ˆ‰‹›‚„¤¦¨¬¯¶¸¼½¾¹³±£¥]|[“”•–—˜][^ ]?[\xa1-\xff]"  # Shift JIS, or Central European.
    "|[A-Za-z][Ѐ-ӿ]|[Ѐ-ӿ][A-Za-z]|[Ђ-ЏђѓѕљњћќџҐ][Ѐ-ӿ]|[｡-ﾟ]{2}"  # The other way about.
)


def plain_spaces(text: str) -> str:
    """Without no-break spaces, but for those that may be a byte of a garbled letter."""
    return _NO_BREAK_SPACE.sub(" ", text) if "\xa0" in text else text


def clean_name(written: str, line: int | None = None) -> str:
    """A player's name in composed form, with single spaces and no rating glued to it.

    >>> clean_name(" ana,1830 "), clean_name("JÃ¶rg")
    ('ana', 'Jörg')
    """
    return split_name(written, line)[0]


def split_name(written: str, line: int | None = None) -> tuple[str, float | None]:
    """The clean name, and the rating that was glued to it."""
    name = written.strip(" \t\n")
    if not name.isascii() and len(name) <= 4 * MAX_NAME_CHARS:
        name = unicodedata.normalize("NFC", _mended(name))
    name = " ".join(name.translate(_CONTROLS).split())
    if len(name) > MAX_NAME_CHARS:
        raise LimitError(f"a name is over the limit of {MAX_NAME_CHARS} characters", line)
    if _GARBLED_EMPTY_NAME.fullmatch(name):
        return "", None
    glued = _GLUED_RATING.fullmatch(name)
    return (glued[1], float(glued[2])) if glued else (name, None)


@lru_cache(maxsize=4096)
def _mended(name: str) -> str:
    """A name whose UTF-8 was taken for an older encoding, as it was.

    Another program may have misread it, from a file in which GNU Backgammon had cut it within a
    character. The bytes that remain of that character are dropped.
    """
    if len(name) == NAME_BYTES:
        if name[:-1].isascii() and name[-1] in "ÃÄÅ":
            return name[:-1]
        for stump in range(4):
            whole = name[: len(name) - stump]
            if (fixed := ftfy.fix_encoding(whole, _WHOLE_NAMES_ONLY)) != whole:
                return fixed
    return ftfy.fix_encoding(name)


def looks_garbled(name: str) -> bool:
    """Whether a name has what text in the wrong encoding has, and names seldom do.

    >>> [looks_garbled(name) for name in ("Äìèòðèé", "Micha³", "Jцrg", "Þórður Jää", "Дмитрий")]
    [True, True, True, False, False]
    """
    return not name.isascii() and (_MISREAD.search(name) is not None or _mended(name) != name)


def note_garbled_names(match: Match, encoding: str) -> None:
    """Warn of them, for a file that is not in Unicode and was read in that encoding."""
    if any(map(looks_garbled, match.header.players)):
        message = (
            f"a player's name looks garbled when the file is read as {encoding}; if the site "
            'writes another encoding, set `ingest.encoding`, as to "windows-1251" or "shift_jis"'
        )
        match.notes.append(Note(GARBLED_NAME, message))
