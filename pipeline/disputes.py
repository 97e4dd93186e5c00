"""Join a dispute's parts: the position from an ID or the archive, the engine, the arithmetic."""

import os
import re
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self

from parsers.errors import quote
from parsers.rules.ids import read_id
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from parsers.rules.position import Position, PositionError, turn_position
from pipeline.engine.equities import cube_equities, play_equity
from pipeline.engine.process import NOT_FOUND, Engine, find_engine, start_engine
from pipeline.errors import EngineError
from pipeline.ingest.lookup import stored_ids
from pipeline.props.disputes import Dispute, Kind
from pipeline.props.opinion import Opinion, judge_cube, judge_plays
from pipeline.props.position import PropError
from pipeline.settings import Settings
from pipeline.store.connection import reading
from pipeline.store.matches import load_match

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

PLIES = 2


class Referee:
    """The engine, started when first asked and again for each change of table.

    Where it is absent or fails there is no opinion, and `problem` says why.
    """

    def __init__(self, settings: Settings, plies: int = PLIES) -> None:
        self.plies = plies
        self.executable = find_engine(settings.analysis.gnubg)
        self.problem = None if self.executable else NOT_FOUND
        self._running: tuple[MatchEquityTable, Engine] | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def opinion(self, dispute: Dispute) -> Opinion | None:
        """Who is right, and what the prop is worth."""
        if self.problem:
            return None
        try:
            engine = self._engine(dispute.met)
            if dispute.kind == "play":
                first, second = (
                    play_equity(engine, dispute.met, dispute.position, board, self.plies)
                    for board in dispute.boards
                )
                return judge_plays(dispute, first, second, engine=engine.version, plies=self.plies)
        except (EngineError, OSError) as error:
            self._give_up(error)
            return None
        equities = self.cube_equities(dispute.undoubled, dispute.met)
        return equities and judge_cube(dispute, *equities, engine=engine.version, plies=self.plies)

    def cube_equities(
        self, position: Position, met: MatchEquityTable
    ) -> tuple[float, float] | None:
        """No double and double/take, where the player on roll may double."""
        if self.problem:
            return None
        try:
            no_double, double_take = cube_equities(self._engine(met), position, self.plies)
            if double_take is None:
                raise EngineError("the engine gave no cube analysis")
        except (EngineError, OSError) as error:
            self._give_up(error)
            return None
        return no_double, double_take

    def _engine(self, met: MatchEquityTable) -> Engine:
        if self._running is None or self._running[0].xml != met.xml:
            assert self.executable is not None
            self._stack.close()
            self._running = met, self._stack.enter_context(start_engine(self.executable, met))
        return self._running[1]

    def _give_up(self, error: EngineError | OSError) -> None:
        """One failure is the last: a hanging engine would cost its time limit for each dispute."""
        cause = error.strerror if isinstance(error, OSError) else error
        self.problem = f"GNU Backgammon failed: {cause}."


def find_position(
    settings: Settings,
    text: str,
    kind: Kind,
    game: int | None = None,
    turn: int | None = None,
    *,
    connection: "DuckDBPyConnection | None" = None,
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
    settings: Settings, text: str, connection: "DuckDBPyConnection | None", folder: Path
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
