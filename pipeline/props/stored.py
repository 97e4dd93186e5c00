"""A disputed position from its ID, or from a turn of a stored match."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from parsers.errors import quote
from parsers.rules.board import Board, find_play
from parsers.rules.ids import read_id
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from parsers.rules.position import Position, PositionError, turn_position
from pipeline.ingest.lookup import stored_ids
from pipeline.notation import write_play
from pipeline.props.disputes import NO_ORIGIN, Kind, Origin
from pipeline.props.plays import check_choice, read_play
from pipeline.props.position import PropError
from pipeline.props.referee import Referee
from pipeline.settings import Settings
from pipeline.store.connection import reading
from pipeline.store.matches import load_match


@dataclass(frozen=True)
class FoundPosition:
    """A position and, for one from a stored match, what else is known of it."""

    position: Position
    played: tuple[Board, str] | None = None
    """The board after the legal play that was made, and its notation."""
    origin: Origin = NO_ORIGIN


def find_position(
    settings: Settings,
    text: str,
    kind: Kind | None,
    game: int | None = None,
    turn: int | None = None,
    *,
    folder: Path = Path(),
) -> FoundPosition:
    """Read an ID; or, given a game and a turn, look them up in the stored match that `text` names.

    That is a match's ID, the site's number for it, or its file's path from `folder`. A settlement
    has no `kind`. Raises PipelineError or ParseError.
    """
    if game is None and turn is None:
        try:
            return FoundPosition(read_id(text))
        except PositionError:
            if not (re.fullmatch(r"[0-9a-f]{12}|-?\d+", text) or os.path.isfile(folder / text)):
                raise
    if game is None or turn is None:
        raise PropError("a position in a stored match needs both a game and a turn")
    return stored_turn(_stored_match(settings, text, folder), kind, game, turn)


def stored_turn(match: Match, kind: Kind | None, game: int, number: int) -> FoundPosition:
    """The decision at a turn, counting from 1. Raises PropError or PositionError."""
    position = turn_position(match, game, number)
    turn = match.games[game - 1].turns[number - 1]
    if kind not in ("play", None):
        if not match.header.has_cube:
            raise PropError(f"a {kind} dispute cannot arise here: the match had no cube")
        if turn.is_opening:
            raise PropError(
                f"a {kind} dispute cannot arise here: nobody doubles on the opening roll"
            )
    played = None
    if turn.play == "legal" and position.dice:
        found = find_play(position.board, *position.dice, turn.steps or ())
        played = found and (found[0], write_play(position.board, found[1]))
    is_cubeless = not match.header.has_cube and position.length != 1
    return FoundPosition(position, played, Origin(is_cubeless))


def choose_plays(
    kind: Kind,
    found: FoundPosition,
    position: Position,
    given: tuple[str, ...],
    met: MatchEquityTable,
    referee: Referee,
) -> tuple[tuple[str, ...], Origin]:
    """The plays of a dispute, and where they come from. Raises PropError.

    On a stored turn the play that was made stands against the one given, or else the engine's.
    """
    is_as_stored = kind == "play" and position.dice == found.position.dice
    if len(given) > 1 or found.played is None or not is_as_stored:
        return given, found.origin
    dice = check_choice(position.board, position.dice)
    after, made = found.played
    origin = replace(found.origin, played=made)
    if given and read_play(given[0], position.board, dice) != after:
        return (made, given[0]), origin
    best = referee.best_plays(position, met, 2)
    if not best:
        raise PropError(f"give two plays, since the engine cannot name its best. {referee.problem}")
    played_best = best[0].after == after
    other = best[1 if played_best else 0].notation
    return (made, other), replace(origin, engines_play=other, played_best=played_best)


def _stored_match(settings: Settings, text: str, folder: Path) -> Match:
    if os.path.isfile(folder / text):
        found = stored_ids(settings, folder / text)
        if len(found) != 1:
            raise PropError(
                f"{quote(text, 200)} holds {len(found)} stored matches; "
                + ("name one by its match ID" if found else "ingest it first")
            )
        text = found[0]
    with reading(settings) as connection:
        return load_match(connection, text)
