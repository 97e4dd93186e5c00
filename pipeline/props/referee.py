"""Ask the engine who is right in a dispute."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Self

from parsers.rules.board import Board
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position
from pipeline.engine import rollouts
from pipeline.engine.equities import BestPlay, best_plays, cube_equities, play_equity
from pipeline.engine.process import NOT_FOUND, Engine, find_engine, start_engine
from pipeline.engine.rollouts import Trials
from pipeline.errors import EngineError
from pipeline.progress import Progress, no_progress, usable_cores
from pipeline.props.disputes import Dispute
from pipeline.props.opinion import Opinion, judge_cube, judge_plays, with_swing
from pipeline.props.rollouts import DEFAULT_SEED, KeptRollouts, Sample
from pipeline.settings import Settings

PLIES = 2
_SWING_GAMES = 144
_MOST_SWING_GAMES = 1296
"""Beside a rollout there is time for more, since these games are twenty times as fast."""


class Referee:
    """The engine, started when first asked and again for each change of table.

    Where it is absent or fails there is no opinion, and `problem` says why.
    """

    def __init__(
        self,
        settings: Settings,
        plies: int = PLIES,
        *,
        kept: KeptRollouts | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.plies = plies
        self.executable = find_engine(settings.analysis.gnubg)
        self.problem = None if self.executable else NOT_FOUND
        self.not_kept: str | None = None
        """Why a rollout that was asked for could not be kept."""
        self._threads = settings.analysis.jobs or usable_cores()
        self._kept, self._progress = kept, progress
        self._running: tuple[MatchEquityTable, Engine] | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def opinion(self, dispute: Dispute, trials: Trials | None = None) -> Opinion | None:
        """Who is right, by a rollout if one is asked for, and whether the prop is worth playing."""
        if self.problem:
            return None
        with self._giving_up():
            subject = dispute.undoubled, dispute.met, dispute.boards
            rolled = self.roll_out(*subject, trials) if trials else None
            opinion = (judge_plays if dispute.kind == "play" else judge_cube)(
                dispute,
                *(rolled.equities if rolled else self._equities(*subject)),
                engine=self.engine(dispute.met).version,
                plies=rollouts.PLIES if rolled else self.plies,
                rolled=rolled,
            )
            # Whole rounds of the 36 first rolls, so that the swing of a last roll is exact.
            games = min(trials.games // 36 * 36 if trials else 0, _MOST_SWING_GAMES)
            with_luck = Trials(max(games, _SWING_GAMES), DEFAULT_SEED, keeps_luck=True)
            return with_swing(opinion, dispute, self.roll_out(*subject, with_luck))
        return None

    def equities(
        self, position: Position, met: MatchEquityTable, plays: Sequence[Board] = ()
    ) -> tuple[float, float] | None:
        """Of two plays or, given none, of no double and double/take."""
        if not self.problem:
            with self._giving_up():
                return self._equities(position, met, plays)
        return None

    def best_plays(self, position: Position, met: MatchEquityTable, count: int) -> list[BestPlay]:
        """The engine's first choices, or none if there is a problem."""
        if not self.problem:
            with self._giving_up():
                return best_plays(self.engine(met), position, self.plies, count)
        return []

    def engine(self, met: MatchEquityTable) -> Engine:
        """The running engine. Raises EngineError or OSError."""
        if self.executable is None:
            raise EngineError(NOT_FOUND)
        if self._running is None or self._running[0].xml != met.xml:
            self._stack.close()
            self._running = met, self._stack.enter_context(start_engine(self.executable, met))
        return self._running[1]

    def roll_out(
        self, position: Position, met: MatchEquityTable, plays: Sequence[Board], trials: Trials
    ) -> Sample:
        """Roll out what `equities` evaluates, unless it is kept. Raises EngineError or OSError."""
        kept, version = self._kept, self.engine(met).version
        if kept:
            place = kept.place(version, met, position, plays, trials)
            if estimates := kept.read(place):
                return Sample(trials.games, trials.seed, estimates)
        assert self.executable is not None
        with start_engine(self.executable, met) as engine:
            first, second = rollouts.roll_out(
                engine,
                met,
                position,
                plays,
                trials,
                # Threads add up in any order, which can move the last digit.
                threads=1 if trials.keeps_luck else self._threads,
                progress=no_progress if trials.keeps_luck else self._progress,
            )
        if kept:
            try:
                kept.write(place, (first, second))
            except OSError as error:
                if not trials.keeps_luck:
                    self.not_kept = error.strerror
        return Sample(trials.games, trials.seed, (first, second))

    def _equities(
        self, position: Position, met: MatchEquityTable, plays: Sequence[Board]
    ) -> tuple[float, float]:
        engine = self.engine(met)
        if plays:
            first, second = (play_equity(engine, met, position, play, self.plies) for play in plays)
            return first, second
        no_double, double_take = cube_equities(engine, position, self.plies)
        if double_take is None:
            raise EngineError("the engine gave no cube analysis")
        return no_double, double_take

    @contextmanager
    def _giving_up(self) -> Iterator[None]:
        """One failure is the last: a hanging engine would cost its time limit for each dispute."""
        try:
            yield
        except (EngineError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self.problem = f"GNU Backgammon failed: {cause}."
