"""When two spellings are one name, after other programs have had their way with it."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import count

_GNUBG_NAME_BYTES = 31
_ERASED = "Erased player"
_SCORE_LINE = re.compile(r": \d+(?: .*)?")
_LOST_LETTER = re.compile("[?\ufffd]")


def shorten(name: str) -> str:
    """A name as GNU Backgammon cuts it."""
    return name.encode(errors="replace")[:_GNUBG_NAME_BYTES].decode(errors="ignore").strip()


def letters(text: str) -> str:
    """The letters and digits, without case. A vowel sign is a letter.

    >>> letters("Zoë_1"), letters("राम") == letters("रमा")
    ('zoë1', False)
    """
    return "".join(filter(_is_letter, unicodedata.normalize("NFKC", text).casefold()))


def _is_letter(character: str) -> bool:
    is_sign = "\u0370" < character < "\ufe00" and unicodedata.category(character) in ("Mn", "Mc")
    return is_sign or character.isalnum()


@lru_cache(maxsize=1 << 14)
def name_key(name: str) -> str:
    """What is left of a name in any program's copy."""
    return letters(shorten(name)) or unicodedata.normalize("NFKC", shorten(name)).casefold()


@lru_cache(maxsize=1 << 14)
def id_key(name: str) -> str:
    """What match ids and stored clues rest on, so it cannot change. It lacks the vowel signs."""
    return "".join(filter(str.isalnum, name_key(name))) or name_key(name)


def is_erased(name: str) -> bool:
    """Whether it is what stands for an erased name."""
    return re.fullmatch(rf"{_ERASED} \d+", name) is not None


def next_erased_name(taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"{_ERASED} {number}") not in taken)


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
    """Tells from the settings who a name stands for.

    A name that `resembles_erased` fits an erased one, so a copy of their match stays erased.
    """

    def __init__(
        self,
        by_spelling: Mapping[str, str],
        shared: Iterable[str],
        private: Container[str] = (),
        resembles_erased: Callable[[str], bool] = lambda name: False,
    ) -> None:
        self._private, self._resembles_erased = private, resembles_erased
        self._aliases = {name_key(name): name_key(player) for name, player in by_spelling.items()}
        self._shared = {name_key(name) for name in shared}
        self._known: dict[str, str | None] = {}

    def person(self, name: str) -> str | None:
        """The same for all of one player's spellings, and None for a name that says nothing."""
        if name not in self._known:
            key = name_key(mended(name))
            key = self._aliases.get(key, key)
            if is_erased(name) or self._resembles_erased(name):
                key = _ERASED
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
        """Of two spellings, the one to store. A copy does not reveal an erased or private name."""

        def worth(name: str) -> tuple[object, ...]:
            is_intact = mended(name) == name and not has_lost_letters(name)
            says = self.person(name) is not None, not is_blank(name), not name
            return (
                is_erased(name),
                name in self._private,
                *says,
                is_intact,
                len(name),
                -name.count("_"),
                name,
            )

        return max(first, second, key=worth)
