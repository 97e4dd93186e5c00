"""When two spellings are one name, after other programs have had their way with it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

_GNUBG_NAME_BYTES = 31
_SCORE_LINE = re.compile(r": \d+(?: .*)?")
_LOST_LETTER = re.compile("[?\ufffd]")


def shorten(name: str) -> str:
    """A name as GNU Backgammon cuts it."""
    return name.encode(errors="replace")[:_GNUBG_NAME_BYTES].decode(errors="ignore").strip()


def letters(text: str) -> str:
    """The letters and digits, without case."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@lru_cache(maxsize=1 << 14)
def name_key(name: str) -> str:
    """What is left of a name in any program's copy. Match ids rest on it."""
    return letters(shorten(name)) or unicodedata.normalize("NFKC", shorten(name)).casefold()


def is_blank(name: str) -> bool:
    """Whether a name is empty, or the piece of a score line that GNU Backgammon puts for one.

    >>> is_blank(": 0 bbob"), is_blank("bob")
    (True, False)
    """
    return not name or _SCORE_LINE.fullmatch(name) is not None


def mended(name: str) -> str:
    """A name whose UTF-8 was once taken for a Western encoding, as it was.

    >>> mended("ZoÃ«"), mended("Zoë")
    ('Zoë', 'Zoë')
    """
    for encoding in ("cp1252", "latin_1"):
        with suppress(UnicodeError):
            return name.encode(encoding).decode()
    return name


@lru_cache(maxsize=4096)
def has_lost_letters(name: str) -> bool:
    """Whether it may have gone through an encoding that lacks some of its letters."""
    return _LOST_LETTER.search(name) is not None


def plain_letters(name: str) -> str:
    """Those that no encoding loses."""
    return "".join(filter(str.isascii, name_key(name)))


class Players:
    """Tells from the settings who a name stands for."""

    def __init__(self, by_spelling: Mapping[str, str], shared: Iterable[str]) -> None:
        self._aliases = {name_key(name): name_key(player) for name, player in by_spelling.items()}
        self._shared = {name_key(name) for name in shared}
        self._known: dict[str, str | None] = {}

    def person(self, name: str) -> str | None:
        """The same for all of one player's spellings, and None for a name that says nothing."""
        if name not in self._known:
            key = name_key(mended(name))
            key = self._aliases.get(key, key)
            self._known[name] = None if is_blank(name) or key in self._shared else key
        return self._known[name]

    def likeness(self, first: str, second: str) -> int:
        """2 for one player's names, 1 if they could be, and 0 for two players'."""
        ours, theirs = self.person(first), self.person(second)
        if ours == theirs:
            return 2 if ours is not None or name_key(first) == name_key(second) else 1
        if ours is None or theirs is None:
            return 1
        is_lossy = has_lost_letters(first) or has_lost_letters(second)
        return int(is_lossy and plain_letters(first) == plain_letters(second))

    def better(self, first: str, second: str) -> str:
        """Of two spellings, the one to store."""

        def worth(name: str) -> tuple[object, ...]:
            is_intact = mended(name) == name and not has_lost_letters(name)
            says = self.person(name) is not None, not is_blank(name), not name
            return *says, is_intact, len(name), -name.count("_"), name

        return max(first, second, key=worth)
