"""The one way to take names out of a text. It knows them only by their hashes."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote_to_bytes

from pipeline.names import (
    has_lost_letters,
    id_key,
    is_blank,
    letters,
    mended,
    name_key,
    plain_letters,
    shorten,
)

_LOOSE_LENGTH = 5
"""A name this long is erased even from inside a word; a shorter one only where it stands alone."""
_CHANCE_LENGTH = 9
"""Neighbouring words spell a shorter name by chance, as "and replaced" does Andre."""
_LONGER_NAME = 30
"""How far around a name a longer one, which is to be spared, is looked for."""
_BARE = dict.fromkeys(range(0x300, 0x370)) | dict(zip(map(ord, "øłđıð"), "oldid", strict=True))
_TWO_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa", "đ": "dj"})
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2}|\\udc[89a-f][0-9a-f]|\\x[89a-f][0-9a-f])+")

# An account's name is hashed as it is, and each other form behind a mark that no name has.
# Archives of release 0.2.0 know an account only by the first two, which fit similar names too.
_AS_WRITTEN, _KEY, _IN_TEXT, _PLAIN, _WRITTEN_IN_TEXT = "\0\1\2\3\4"


def _hash(form: str) -> str:
    return hashlib.sha256(f"erased:{form}".encode(errors="replace")).hexdigest()[:32]


def _as_written(name: str) -> str:
    return re.sub(r"[ _+-]", " ", name.lower())


def _bare(text: str) -> str:
    """The letters, without accents."""
    return letters(unicodedata.normalize("NFD", text.casefold()).translate(_BARE))


def _orders(name: str) -> set[str]:
    """With the surname first or last.

    >>> sorted(_orders("Zoë Müller")), _orders("bob_1")
    (['Müller Zoë', 'Zoë Müller'], {'bob_1'})
    """
    words = re.split(r"[\s_,.]+", name)
    if any(len(word) < 2 or word.isdigit() for word in words):
        return {name}
    return {name, " ".join(words[-1:] + words[:-1]), " ".join(words[1:] + words[:1])}


def needles(names: Iterable[str]) -> set[str]:
    """The letters of each name as a text may have them: cut, turned, misread or without accents."""
    forms = set()
    for name in {order for each in names for order in _orders(mended(each))}:
        misread = name.encode(errors="replace").decode("cp1252", errors="ignore")
        forms |= set(map(letters, (name, shorten(name), misread)))
        typed = name.casefold().translate(_TWO_LETTERS)
        forms |= set(map(_bare, (name, typed, typed.translate(_SPELT_OUT))))
    return forms


def may_hold(text: str, sought: Iterable[str]) -> bool:
    """A quick test, for one who knows the names, that spares most texts the scrubbing."""
    spelt = _bare(_ESCAPES.sub(_unescaped, text))
    return any(needle in spelt for needle in sought)


def hashes_of(name: str) -> dict[str, int]:
    """What is kept of an erased name: the hash and the length of each form that it may take."""
    name = mended(name)
    marked = {_WRITTEN_IN_TEXT + _as_written(name), *(_IN_TEXT + each for each in needles([name]))}
    if plain_letters(name) != name_key(name):
        marked.add(_PLAIN + plain_letters(name))
    exact = {_hash(form): len(form) for form in (name, shorten(name))}
    return exact | {_hash(form): len(form) - 1 for form in marked if form[1:]}


def _unescaped(found: re.Match[str]) -> str:
    data = unquote_to_bytes(re.sub(r"\\udc|\\x", "%", found[0]))
    try:
        text = data.decode()
    except UnicodeError:
        text = data.decode("latin_1")
    return text if text.isprintable() else found[0]


def _is_a_name(text: str, at: int, end: int, form: str) -> bool:
    """Whether letters that spell a name are one here, rather than part of a word or a number."""
    found, after, length = text[at:end], text[end : end + 1], len(form) - 1
    is_alone = not (letters(text[at - 1 : at]) or letters(after))
    if found.isdigit():  # A file that is called by a number alone is called after its match.
        is_file = after == "." and text[at - 1 : at] in ("", "/") and text[end + 1 :][:1].isalpha()
        return is_alone and not is_file
    if " " in found and form.startswith(_IN_TEXT) and length < _CHANCE_LENGTH:
        return not (text[at - 1 : at].isalpha() or after.isalpha())
    has_no_spaces = length > 1 and unicodedata.east_asian_width(found[0]) == "W"
    return is_alone or has_no_spaces or length >= _LOOSE_LENGTH


@dataclass(frozen=True)
class Scrubber:
    """Puts an alias in the place of names. An account must fit exactly, and a text loosely."""

    aliases: dict[str, str] = field(default_factory=dict)
    """By hash."""
    lengths: tuple[int, ...] = ()
    spared: frozenset[str] = frozenset()
    """Other accounts, which stay where a text has them exactly."""

    @classmethod
    def standing_for(cls, alias: str, names: Iterable[str], spared: Iterable[str] = ()) -> Self:
        """One that replaces these names."""
        hashes = {key: length for name in names for key, length in hashes_of(name).items()}
        lengths = tuple(sorted(set(hashes.values()), reverse=True))
        return cls(dict.fromkeys(hashes, alias), lengths, frozenset(spared))

    def player(self, name: str) -> str:
        """The name to store for a player."""
        if not self.aliases:
            return name
        if is_blank(name):
            return ""  # What stands for an empty name may hold the opponent's.
        return self._alias_of(name) or name

    def covers(self, name: str) -> bool:
        """Whether the name is an erased account's, even if a program has cut or garbled it."""
        return not is_blank(name) and self._alias_of(name) is not None

    def resembles(self, name: str) -> bool:
        """Whether the name may be another spelling of an erased one, or a similar account."""
        forms = (_IN_TEXT + spelt(mended(name)) for spelt in (letters, _bare))
        return bool(self.aliases) and self._first(forms) is not None

    def _alias_of(self, name: str) -> str | None:
        forms = [name, mended(name), _AS_WRITTEN + _as_written(name), _KEY + id_key(mended(name))]
        if has_lost_letters(name):
            forms.append(_PLAIN + plain_letters(name))
        return self._first(forms)

    def _first(self, forms: Iterable[str]) -> str | None:
        return next(filter(None, map(self.aliases.get, map(_hash, forms))), None)

    def scrub(self, text: str) -> str:
        """A path or a message without any erased name, whatever its case, spacing or escapes."""
        if not self.aliases:
            return text
        readable = unicodedata.normalize("NFC", _ESCAPES.sub(_unescaped, text))
        pieces = []
        at = 0
        while at < len(readable):
            end, piece = self._name_at(readable, at)
            pieces.append(piece)
            at = end
        scrubbed = "".join(pieces)
        return text if scrubbed == readable else scrubbed

    def _name_at(self, text: str, at: int) -> tuple[int, str]:
        """Where the longest name that starts here ends, and its alias. Or else one character."""
        for end, _, form in sorted(set(self._forms_at(text, at)), reverse=True):
            alias = self.aliases.get(_hash(form)) if _is_a_name(text, at, end, form) else None
            if alias and not self._is_spared(text, at, end):
                return end, alias
        return at + 1, text[at]

    def _forms_at(self, text: str, at: int) -> Iterator[tuple[int, int, str]]:
        """Each stretch from here that is as long as a name: its end, its length and its form."""
        for length in self.lengths:
            if at + length <= len(text):
                written = _as_written(text[at : at + length])
                for mark in (_AS_WRITTEN, _WRITTEN_IN_TEXT):
                    yield at + length, length, mark + written
        spelt = bare = ""
        for end, character in enumerate(text[at:] if text[at].isalnum() else "", at + 1):
            if character == "/" or len(spelt) >= self.lengths[0]:
                break
            if letter := letters(character):
                spelt, bare = spelt + letter, bare + _bare(letter)
                if len(spelt) in self.lengths:
                    yield from ((end, len(form), _IN_TEXT + form) for form in (spelt, bare))

    def _is_spared(self, text: str, at: int, end: int) -> bool:
        starts = range(max(at - _LONGER_NAME, 0), at + 1)
        ends = range(end, min(end + _LONGER_NAME, len(text)) + 1)
        return any(text[start:stop] in self.spared for start in starts for stop in ends)
