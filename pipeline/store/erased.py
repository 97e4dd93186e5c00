"""Erased names, known only by their hashes, and what stands in their place."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_WORD_START = re.compile(r"(?<![^\W_])")
_LOOSE_LENGTH = 5
"""A name this long is erased even from inside a word; a shorter one only where it stands alone."""


def name_hash(name: str) -> str:
    return hashlib.sha256(f"erased:{name}".encode(errors="replace")).hexdigest()[:32]


@dataclass(frozen=True)
class ErasedNames:
    aliases: dict[str, str] = field(default_factory=dict)
    lengths: tuple[int, ...] = ()

    @classmethod
    def load(cls, connection: "DuckDBPyConnection") -> "ErasedNames":
        rows = connection.sql(
            "select name_hash, alias, name_length from forgotten_names"
        ).fetchall()
        lengths = sorted({length for _, _, length in rows}, reverse=True)
        return cls({key: alias for key, alias, _ in rows}, tuple(lengths))

    def player(self, name: str) -> str:
        """The name to store for a player."""
        return self.aliases.get(name_hash(name), name) if self.aliases else name

    def scrub(self, text: str) -> str:
        """A path or a message, without any erased name in any letter case."""
        if not self.aliases:
            return text
        text = unicodedata.normalize("NFC", text)
        pieces = []
        at = 0
        while at < len(text):
            length, piece = self._name_at(text, at)
            pieces.append(piece)
            at += length
        return "".join(pieces)

    def _name_at(self, text: str, at: int) -> tuple[int, str]:
        for length in self.lengths:
            end = at + length
            alone = _WORD_START.match(text, at) and not text[end : end + 1].isalnum()
            if end <= len(text) and (alone or length >= _LOOSE_LENGTH):
                alias = self.aliases.get(name_hash(in_text(text[at:end])))
                if alias:
                    return length, alias
        return 1, text[at]


def in_text(name: str) -> str:
    """The form in which a name is looked for in paths and messages. No player is called this."""
    return "\0" + re.sub(r"[ _+-]", " ", name.lower())
