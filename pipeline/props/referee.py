"""Ask the engine what it would play, and who is right in a dispute."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Self

from parsers.rules.board import SIDE, Board, Steps
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Game, Header, Turn
from parsers.rules.position import Position
from pipeline.engine import rollouts
from pipeline.engine.equities import BestPlay, best_plays, cube_equities, play_equity
from pipeline.engine.evaluate import first_choices
from pipeline.engine.process import NOT_FOUND, Engine, find_engine, start_engine
from pipeline.engine.rollouts import RolledEquity, Trials
from pipeline.errors import EngineError
from pipeline.progress import Progress, no_progress, usable_cores
from pipeline.props.disputes import Dispute
from pipeline.props.opinion import Opinion, judge_cube, judge_plays, with_swing
from pipeline.props.rollouts import DEFAULT_SEED, KeptRollouts, Sample
from pipeline.settings import Settings

PLIES = 2
FEW_CHECKERS = 6
_SWING_GAMES = 144
_MOST_SWING_GAMES = 1296
"""Beside a rollout there is time for more, since these games are twenty times as fast."""


class Referee:
    """The engine, started when first asked and again for each change of table.

    Where it is absent or fails there is no opinion, and `problem` says why. A `hurried` one plays
    no games for an opinion, which then has a rollout and a swing only if they are kept.
    """

    def __init__(
        self,
        settings: Settings,
        plies: int = PLIES,
        *,
        kept: KeptRollouts | None = None,
        progress: Progress = no_progress,
        hurried: bool = False,
    ) -> None:
        self.plies = plies
        self._hurried = hurried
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
            sample = self._recall if self._hurried else self.roll_out
            rolled = sample(*subject, trials) if trials else None
            opinion = (judge_plays if dispute.kind == "play" else judge_cube)(
                dispute,
                *(rolled.equities if rolled else self._equities(*subject)),
                engine=self.engine(dispute.met).version,
                plies=rollouts.PLIES if rolled else self.plies,
                rolled=rolled,
            )
            played = sample(*subject, _swing_trials(dispute.position.board, trials))
            return with_swing(opinion, dispute, played) if played else opinion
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
        """The engine's first choices. None if there is a problem."""
        if not self.problem:
            with self._giving_up():
                return best_plays(self.engine(met), position, self.plies, count)
        return []

    def first_choices(
        self, rules: Header, turns: Sequence[tuple[Game, Turn]], met: MatchEquityTable, plies: int
    ) -> list[Steps]:
        """The engine's play at each of many turns. None if there is a problem."""
        if not self.problem:
            with self._giving_up():
                return first_choices(self.engine(met), rules, turns, plies)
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
        if sample := self._recall(position, met, plays, trials):
            return sample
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
        if self._kept:
            place = self._kept.place(engine.version, met, position, plays, trials)
            try:
                self._kept.write(place, (first, second))
            except OSError as error:
                if not trials.keeps_luck:
                    self.not_kept = error.strerror
        return Sample(trials.games, trials.seed, (first, second))

    def roll_out_position(
        self, position: Position, met: MatchEquityTable, trials: Trials
    ) -> RolledEquity:
        """Roll out a position without a cube decision. Raises EngineError or OSError."""
        if self.executable is None:
            raise EngineError(NOT_FOUND)
        with start_engine(self.executable, met, on_terminal=True) as engine:
            return rollouts.roll_out_position(
                engine, position, trials, threads=self._threads, progress=self._progress
            )

    def _recall(
        self, position: Position, met: MatchEquityTable, plays: Sequence[Board], trials: Trials
    ) -> Sample | None:
        if self._kept is None:
            return None
        place = self._kept.place(self.engine(met).version, met, position, plays, trials)
        estimates = self._kept.read(place)
        return estimates and Sample(trials.games, trials.seed, estimates)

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


def _swing_trials(board: Board, rollout: Trials | None) -> Trials:
    """Whole rounds of the 36 first rolls, so that the swing of a last roll is exact."""
    games = _MOST_SWING_GAMES if is_short_bear_off(board) else _SWING_GAMES
    if rollout:
        games = max(games, min(rollout.games // 36 * 36, _MOST_SWING_GAMES))
    return Trials(games, DEFAULT_SEED, keeps_luck=True)


def is_short_bear_off(board: Board) -> bool:
    """Whether each side has only a few checkers left, all home, so that the engine is quick."""
    sides = board[:SIDE], board[SIDE:]
    return all(sum(side[1:]) <= FEW_CHECKERS and not any(side[7:]) for side in sides)
