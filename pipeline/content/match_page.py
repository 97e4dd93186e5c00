"""What a match's page says."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple, Self

from parsers.rules.board import find_play
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from pipeline.engine.equities import best_play
from pipeline.engine.process import Engine, find_engine, start_engine
from pipeline.errors import EngineError
from pipeline.props.disputes import make_dispute
from pipeline.props.opinion import TOO_CLOSE, judge_cube
from pipeline.props.position import Overrides, PropError, adjust
from pipeline.props.shown import ShownProp
from pipeline.props.terms import make_prop
from pipeline.settings import Settings
from pipeline.stats.match import CubeError, MatchReview, Reviewed, known_position
from pipeline.stats.match_runs import Run
from pipeline.stats.match_story import Step, TurningPoint, course, steps_by_game, turning_points
from pipeline.stats.streaks import MatchShare, RunsByMatch
from pipeline.words.match import cube_error_title
from pipeline.words.sides import largest_errors

_PROPS = 3


class BetterPlay(NamedTuple):
    notation: str
    plies: int


class Adviser:
    """One engine for all pages, started when first asked. After a failure it says no more."""

    def __init__(self, settings: Settings, met: MatchEquityTable) -> None:
        self.executable = find_engine(settings.analysis.gnubg)
        self.problem: str | None = None
        self._met = met
        self._engine: Engine | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def better_play(self, point: TurningPoint, plies: int) -> BetterPlay | None:
        """At 0-ply. If that likes the play made, then at the depth that found the error."""
        if self.executable is None or self.problem:
            return None
        position, turn = point.position, point.step.turn
        made = find_play(position.board, turn.high, turn.low, turn.steps or ())
        try:
            if self._engine is None:
                self._engine = self._stack.enter_context(start_engine(self.executable, self._met))
            for depth in sorted({0, min(plies, 2)}):
                best = best_play(self._engine, position, depth)
                if made is None or best.after != made[0]:
                    return BetterPlay(best.notation, depth)
        except (EngineError, OSError) as error:
            self.problem = str(error)
        return None


@dataclass(frozen=True)
class MatchPage:
    """`course` is empty unless every game is analysed."""

    review: MatchReview
    match: Match
    games: list[list[Step]]
    course: list[list[float]]
    turning_points: list[tuple[TurningPoint, BetterPlay | None]]
    runs: list[tuple[Run, MatchShare]]
    props: list[tuple[CubeError, ShownProp | None]]


def match_page(
    reviewed: Reviewed, met: MatchEquityTable, runs: RunsByMatch, adviser: Adviser
) -> MatchPage:
    review, match, _ = reviewed
    games = steps_by_game(reviewed)
    return MatchPage(
        review=review,
        match=match,
        games=games,
        course=course(match, games, met) if review.balance else [],
        turning_points=list(_advised(match, turning_points(match, games), adviser)),
        runs=[(run, runs.share(run.kind, run.length)) for run in review.runs],
        props=[
            (error, _prop(match, error, met))
            for error in largest_errors(review.cube_errors, _PROPS)
            if error.error >= TOO_CLOSE
        ],
    )


def _advised(
    match: Match, points: list[TurningPoint], adviser: Adviser
) -> Iterator[tuple[TurningPoint, BetterPlay | None]]:
    for point in points:
        plies = match.games[point.step.game - 1].plies or 0
        yield point, adviser.better_play(point, plies) if point.kind == "play" else None


def _prop(match: Match, error: CubeError, met: MatchEquityTable) -> ShownProp | None:
    """With the stored analysis as the engine's view. None where the dispute cannot be played."""
    game = match.games[error.game - 1]
    turn, position = game.turns[error.turn - 1], known_position(match, error.game, error.turn)
    # The answer to a beaver is charged on the first double's equities, which are not its own.
    is_after_beaver = [before.kind for before in game.turns[: error.turn - 1][-2:]] == [
        "double"
    ] * 2
    if error.dispute is None or position is None or is_after_beaver:
        return None
    try:
        dispute = make_dispute(error.dispute, adjust(position, Overrides()), met)
    except PropError:
        return None
    opinion = None
    if turn.no_double is not None and turn.double_take is not None:
        engine = game.engine or "The stored analysis"
        opinion = judge_cube(
            dispute, turn.no_double, turn.double_take, engine=engine, plies=game.plies or 0
        )
    prop = make_prop(dispute, opinion)
    return ShownProp(title=cube_error_title(error), prop=prop, position=dispute.position)
