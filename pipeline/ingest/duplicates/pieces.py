"""Pieces of one match that share no game, as when each game is saved in a file of its own."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from parsers.rules.model import Match
from pipeline.ingest.duplicates.candidates import connect
from pipeline.ingest.duplicates.merge import merge
from pipeline.ingest.duplicates.sameness import Overlap
from pipeline.names import Players
from pipeline.store import queries


def find_chains(connection: DuckDBPyConnection, keys: Collection[int]) -> list[list[int]]:
    """The sets of stored pieces that follow on one another, and have one of these among them."""
    chains = connect(queries.rows(connection, "ingest/continuations"))
    return [chain for chain in chains if any(key in keys for key in chain)]


def join_pieces(pieces: list[Match], players: Players) -> Match:
    """One match from a chain, which is used up. Raises ParseError if it makes none."""
    if len(pieces) == 1:
        return pieces[0]
    pieces = sorted(pieces, key=lambda piece: sum(piece.games[0].score))
    half = len(pieces) // 2  # Each merge plays all the games through.
    first, second = join_pieces(pieces[:half], players), join_pieces(pieces[half:], players)
    overlap = Overlap([], swapped=first.header.players != second.header.players)
    overlap.games.extend((index, None) for index in range(len(first.games)))
    overlap.games.extend((None, index) for index in range(len(second.games)))
    return merge(first, second, overlap, players)
