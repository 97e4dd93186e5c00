"""Pieces of one match that share no game, as when each game is saved in a file of its own."""

from collections.abc import Collection, Iterator

from duckdb import DuckDBPyConnection

from parsers.rules.model import Match
from pipeline.ingest.duplicates.candidates import connect
from pipeline.ingest.duplicates.merge import merge
from pipeline.ingest.duplicates.sameness import Overlap
from pipeline.names import Players
from pipeline.store import queries
from pipeline.store.removed import load_removed
from pipeline.store.tables import incoming

_NO_PIECE = dict.fromkeys(
    (
        "match_key",
        "match_length",
        "started_at",
        "has_time",
        "site_match_id",
        "is_late",
        "name",
        "score",
    )
)


def find_chains(
    connection: DuckDBPyConnection, keys: Collection[int], new_keys: Collection[int]
) -> list[list[int]]:
    """The sets of pieces that follow on one another, and have one of `keys` among them.

    Only a new piece is joined to a removed one, and so kept out too.
    """
    with incoming(connection, [_NO_PIECE, *_removed_pieces(connection, new_keys)]):
        chains = connect(queries.rows(connection, "ingest/continuations"))
    return [
        chain
        for chain in chains
        if any(key in (new_keys if chain[0] < 0 else keys) for key in chain)
    ]


def _removed_pieces(
    connection: DuckDBPyConnection, new_keys: Collection[int]
) -> Iterator[dict[str, object]]:
    """Those of the new pieces' players: a row for each player at each end that is open."""
    keys = queries.column(connection, "ingest/removed_beside", keys=str(list(new_keys)))
    for key, match in (load_removed(connection, keys) if keys else {}).items():
        header, start = match.header, match.games[0].score
        ends = {True: start} if sum(start) else {}
        if match.ending != "finished" and match.games[-1].points:
            ends[False] = match.score
        facts = key, header.length, header.started_at, header.has_time, header.site_match_id
        for is_late, scores in ends.items():
            for seat in zip(header.players, scores, strict=True):
                yield dict(zip(_NO_PIECE, (*facts, is_late, *seat), strict=True))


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
