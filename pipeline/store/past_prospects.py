"""Fill `prospects` for the matches that an earlier release stored, from their stored plays."""

import json
from collections.abc import Iterator

import numpy as np
from duckdb import DuckDBPyConnection
from more_itertools import chunked

from parsers.rules.board import START, Board, flip, force_play
from pipeline.progress import upgrade_progress
from pipeline.store import queries
from pipeline.store.matches import stored_steps
from pipeline.store.prospects import Columns, allows_large_luck, board_prospects, dice_prospects
from pipeline.store.tables import insert_prospects, key_list

_MATCHES_AT_ONCE = 1000


def catch_up(connection: DuckDBPyConnection) -> None:
    """In a transaction for each part, so that a kill loses little."""
    keys = queries.column(connection, "prospects/missing")
    progress, done = upgrade_progress.get(), 0
    for part in chunked(keys, _MATCHES_AT_ONCE):
        progress("Upgrading the database's rolls", done, len(keys))
        connection.begin()
        insert_prospects(connection, _prospects(connection, part[0], part[-1]))
        connection.execute(f"delete from missing_prospects where {key_list(part)}")
        connection.commit()
        done += len(part)
    if keys:
        progress("Upgrading the database's rolls", done, done)


def _prospects(connection: DuckDBPyConnection, first: int, last: int) -> Columns:
    found = queries.run(connection, "prospects/turns", first=first, last=last).fetchnumpy()
    turns = {name: np.asarray(values) for name, values in found.items()}
    stakes = (turns[name].tolist() for name in ("match_length", "score", "opponent_score", "cube"))
    return {
        **{name: turns[name] for name in ("match_key", "game", "turn", "is_ordinary")},
        **board_prospects(list(_boards(turns))),
        **dice_prospects(turns, turns["is_ordinary"]),
        "allows_large_luck": np.array(list(map(allows_large_luck, *stakes)), bool),
    }


def _boards(turns: Columns) -> Iterator[Board | None]:
    """The board before each turn. The plays were checked at ingest, so they are only made."""
    board: Board | None = None
    viewer = 0
    columns = (turns[name].tolist() for name in ("turn", "seat", "has_board", "setup", "steps"))
    for turn, seat, has_board, setup, steps in zip(*columns, strict=True):
        if turn == 1:
            board = START
        if setup and (counts := json.loads(setup)["board"]):
            board, viewer = bytes(counts), 0
        if not has_board:
            board = None
        if board and viewer != seat:
            board = flip(board)
        viewer = seat
        yield board
        if board and steps:
            board = force_play(board, stored_steps(steps))
