"""The names that `forget` has erased, and what stands in their place."""

from typing import TYPE_CHECKING, Self

from parsers.rules.model import Match
from pipeline.privacy import Scrubber

if TYPE_CHECKING:  # Ingest's readers do without DuckDB.
    from duckdb import DuckDBPyConnection


class ErasedNames(Scrubber):
    @classmethod
    def load(cls, connection: "DuckDBPyConnection") -> Self:
        rows = connection.sql(
            "select name_hash, alias, name_length from forgotten_names"
        ).fetchall()
        lengths = sorted({length for _, _, length in rows}, reverse=True)
        return cls({key: alias for key, alias, _ in rows}, tuple(lengths))

    def scrub_match(self, match: Match) -> None:
        """Take the names out of a match, in place."""
        header = match.header
        match.header = header.model_copy(
            update={
                "players": tuple(map(self.player, header.players)),
                "site_match_id": header.site_match_id and self.scrub(header.site_match_id),
            }
        )
        match.notes = [note._replace(message=self.scrub(note.message)) for note in match.notes]
