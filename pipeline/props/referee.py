"""Ask the engine who is right in a dispute."""

from contextlib import ExitStack
from typing import Self

from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position
from pipeline.engine.equities import cube_equities, play_equity
from pipeline.engine.process import NOT_FOUND, Engine, find_engine, start_engine
from pipeline.errors import EngineError
from pipeline.props.disputes import Dispute
from pipeline.props.opinion import Opinion, judge_cube, judge_plays
from pipeline.settings import Settings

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
