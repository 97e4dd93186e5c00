"""The names that `forget` has erased, and what stands in their place."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from parsers.rules.model import Match
from parsers.text import decode
from pipeline.scrubber import Scrubber

if TYPE_CHECKING:  # Ingest's readers do without DuckDB.
    from duckdb import DuckDBPyConnection

_C1_CONTROLS = re.compile("[\x80-\x9f]")


def _lost(before: str, after: str) -> str:
    """The words that a text no longer has."""
    return " ".join(set(re.findall(r"[^\W_]+", before)) - set(re.findall(r"[^\W_]+", after)))


def account_names(connection: "DuckDBPyConnection") -> set[str]:
    """As they are stored, those in removed matches included."""
    found = connection.sql(
        "select name from seats union select unnest(players) from removed_matches"
    )
    return {name for (name,) in found.fetchall()}


class ErasedNames(Scrubber):
    @classmethod
    def load(cls, connection: "DuckDBPyConnection") -> Self:
        rows = connection.sql(
            "select name_hash, alias, name_length from forgotten_names"
        ).fetchall()
        lengths = sorted({length for _, _, length in rows}, reverse=True)
        erased = cls({key: alias for key, alias, _ in rows}, tuple(lengths))
        stored = account_names(connection) if rows else ()
        return replace(erased, spared=frozenset(n for n in stored if not erased.covers(n)))

    def scrub_label(self, label: str) -> str:
        """What a site calls a match. A number in it is the match's, even if an account's too."""
        scrubbed = self.scrub(label)
        is_file = re.search(r"\.[A-Za-z]+$", label)
        return scrubbed if is_file or re.search(r"[^\W\d_]", _lost(label, scrubbed)) else label

    def _player_however_read(self, name: str, encoding: str | None) -> str:
        """The name may have been erased while it was garbled, before its encoding was set."""
        if encoding and not name.isascii():
            misread = " ".join(
                _C1_CONTROLS.sub(" ", decode(name.encode(encoding, "replace"))).split()
            )
            if misread != name and self.covers(misread):
                return self.player(misread)
        return self.player(name)

    def scrub_match(self, match: Match, encoding: str | None = None) -> None:
        """Take the names out of a match, in place. `encoding` is its file's, if not Unicode."""
        header = match.header
        match.header = header.model_copy(
            update={
                "players": tuple(self._player_however_read(n, encoding) for n in header.players),
                "site_match_id": header.site_match_id and self.scrub_label(header.site_match_id),
            }
        )
        match.notes = [note._replace(message=self.scrub(note.message)) for note in match.notes]
