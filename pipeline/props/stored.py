"""A disputed position from its ID, or from a turn of a stored match."""

import os
import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from parsers.errors import quote
from parsers.rules.ids import read_id
from parsers.rules.model import Match
from parsers.rules.position import Position, PositionError, turn_position
from pipeline.ingest.lookup import stored_ids
from pipeline.props.disputes import Kind
from pipeline.props.position import PropError
from pipeline.settings import Settings
from pipeline.store.connection import reading
from pipeline.store.matches import load_match


def find_position(
    settings: Settings,
    text: str,
    kind: Kind,
    game: int | None = None,
    turn: int | None = None,
    *,
    connection: DuckDBPyConnection | None = None,
    folder: Path = Path(),
) -> Position:
    """Read an ID; or, given a game and a turn, look them up in the stored match that `text` names.

    That is a match's ID, or its file's path from `folder`. Raises PipelineError or ParseError.
    """
    if game is None and turn is None:
        try:
            return read_id(text)
        except PositionError:
            if not (re.fullmatch("[0-9a-f]{12}", text) or os.path.isfile(folder / text)):
                raise
    if game is None or turn is None:
        raise PropError("a position in a stored match needs both a game and a turn")
    match = _stored_match(settings, text, connection, folder)
    position = turn_position(match, game, turn)
    if kind != "play" and match.games[game - 1].turns[turn - 1].is_opening:
        raise PropError(f"a {kind} dispute cannot arise here: nobody doubles on the opening roll")
    return position


def _stored_match(
    settings: Settings, text: str, connection: DuckDBPyConnection | None, folder: Path
) -> Match:
    if os.path.isfile(folder / text):
        found = stored_ids(settings, folder / text)
        if len(found) != 1:
            raise PropError(
                f"{quote(text, 200)} holds {len(found)} stored matches; "
                + ("name one by its match ID" if found else "ingest it first")
            )
        text = found[0]
    if connection is not None:
        return load_match(connection, text)
    with reading(settings) as own:
        return load_match(own, text)
