"""What may be published. Whatever is not listed here stays out of the report's folder.

To publish something new, list it below: a file in `PUBLIC_FILES`, a key of results.json in
`PUBLIC_RESULTS`, and a count of `status` in `PUBLIC_STATUS`. It may hold numbers, dates, dice,
positions and our own sentences, but no path, file name or error message.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Self
from urllib.parse import unquote_to_bytes

from pipeline.names import (
    has_lost_letters,
    is_blank,
    letters,
    mended,
    name_key,
    plain_letters,
    shorten,
)
from pipeline.settings import Settings

PUBLIC_FILES = (
    "index.html",
    "results.json",
    "report-*.html",
    "report-*.json",
    "reply.md",
    "reply.bbcode",
    "reply.txt",
    "study.csv",
    "players/*.html",
    "matches/*.html",
    "check.html",
    "log/*.txt",  # No clean-up touches the dice log, which holds no name, id or seed.
    "verdict.png",
)
PUBLIC_RESULTS = {
    *("site", "verify_url", "anonymised", "period", "audit_start", "compared_with", "audit"),
    *("hindsight", "long_runs", "players", "ledger", "studies", "props", "data"),
    "log",
}
PUBLIC_STATUS = {
    *("schema_version", "files", "matches", "unfinished", "undated", "simulated", "games", "rolls"),
    *("rolls_without_board", "players", "result_rows", "first_match", "last_match", "analysed"),
    *("waiting", "failed", "plies", "engines", "warnings", "matches_with_warnings"),
    *("parts_left_out", "removed", "outdated_files", "is_forgetting"),
}
"""Its other fields are published empty."""

WITHHELD = "(withheld)"
_LOOSE_LENGTH = 5
"""A name this long is erased even from inside a word; a shorter one only where it stands alone."""
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2}|\\udc[89a-f][0-9a-f]|\\x[89a-f][0-9a-f])+")

# Each form of a name is hashed behind a mark that no player's name has.
_AS_WRITTEN, _KEY, _IN_TEXT, _PLAIN = "\0\1\2\3"


def check_public(address: str) -> None:
    """Stop a file from being written that nobody has decided to publish."""
    if not any(fnmatchcase(address, pattern) for pattern in PUBLIC_FILES):
        raise ValueError(f"{address} is not among privacy.PUBLIC_FILES")


def writes_pages(settings: Settings) -> bool:
    return settings.report.pages and not settings.report.anonymise


def private_players(settings: Settings) -> list[str]:
    """Under the names that the aliases give them."""
    players = settings.players
    return sorted({players.by_spelling.get(name, name) for name in players.private})


def public_name(settings: Settings, name: str) -> str | None:
    """None for a name that is withheld."""
    return None if settings.report.anonymise or name in private_players(settings) else name


def _hash(form: str) -> str:
    return hashlib.sha256(f"erased:{form}".encode(errors="replace")).hexdigest()[:32]


def _as_written(name: str) -> str:
    return _AS_WRITTEN + re.sub(r"[ _+-]", " ", name.lower())


def needles(names: Iterable[str]) -> set[str]:
    """The letters of each name as a path may have them: cut, without accents, or misread."""
    forms = set()
    for name in map(mended, names):
        bare = unicodedata.normalize("NFD", name).translate(_ACCENTS)
        misread = name.encode(errors="replace").decode("cp1252", errors="ignore")
        forms |= {name, shorten(name), bare, misread}
    return set(map(letters, forms))


def may_hold(text: str, sought: Iterable[str]) -> bool:
    """A quick test, for one who knows the names, that spares most texts the scrubbing."""
    spelt = letters(_ESCAPES.sub(_unescaped, text))
    return any(needle in spelt for needle in sought)


def hashes_of(name: str) -> dict[str, int]:
    """What is kept of an erased name: the hash and the length of each form that it may take."""
    name = mended(name)
    forms = {_as_written(name), _KEY + name_key(name)}
    forms |= {_IN_TEXT + needle for needle in needles([name])}
    if plain_letters(name) != name_key(name):
        forms.add(_PLAIN + plain_letters(name))
    return {_hash(form): len(form) - 1 for form in forms if form[1:]}


def _unescaped(found: re.Match[str]) -> str:
    data = unquote_to_bytes(re.sub(r"\\udc|\\x", "%", found[0]))
    try:
        text = data.decode()
    except UnicodeError:
        text = data.decode("latin_1")
    return text if text.isprintable() else found[0]


@dataclass(frozen=True)
class Scrubber:
    """Puts an alias in the place of names, which it knows only by their hashes."""

    aliases: dict[str, str] = field(default_factory=dict)
    """By hash."""
    lengths: tuple[int, ...] = ()

    @classmethod
    def standing_for(cls, alias: str, names: Iterable[str]) -> Self:
        """One that replaces these names."""
        hashes = {key: length for name in names for key, length in hashes_of(name).items()}
        return cls(dict.fromkeys(hashes, alias), tuple(sorted(set(hashes.values()), reverse=True)))

    def player(self, name: str) -> str:
        """The name to store for a player."""
        if not self.aliases:
            return name
        if is_blank(name):
            return ""  # What stands for an empty name may hold the opponent's.
        return next(iter(self._aliases_of(name)), name)

    def covers(self, name: str) -> bool:
        """Whether the name is a spelling of an erased one."""
        return not is_blank(name) and bool(self._aliases_of(name))

    def _aliases_of(self, name: str) -> list[str]:
        forms = [name, _as_written(name), _KEY + name_key(mended(name))]
        if has_lost_letters(name):
            forms.append(_PLAIN + plain_letters(name))
        return [self.aliases[key] for key in map(_hash, forms) if key in self.aliases]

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
        starts_word = not text[at - 1 : at].isalnum()
        forms = [
            (at + length, length, _as_written(text[at : at + length]))
            for length in self.lengths
            if at + length <= len(text)
        ]
        spelt = ""
        for end, character in enumerate(text[at:] if text[at].isalnum() else "", at + 1):
            if character == "/" or len(spelt) >= self.lengths[0]:
                break
            if character.isalnum():
                spelt += letters(character)
                if len(spelt) in self.lengths:
                    forms.append((end, len(spelt), _IN_TEXT + spelt))
        for end, length, form in sorted(forms, reverse=True):
            is_alone = starts_word and not text[end : end + 1].isalnum()
            if (is_alone or length >= _LOOSE_LENGTH) and (alias := self.aliases.get(_hash(form))):
                return end, alias
        return at + 1, text[at]
