"""What a match's page says."""

from dataclasses import dataclass

from parsers.rules.board import find_play
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from pipeline.props.disputes import make_dispute
from pipeline.props.opinion import TOO_CLOSE, judge_cube
from pipeline.props.position import Overrides, PropError, adjust
from pipeline.props.referee import Referee
from pipeline.props.words.prop import make_prop
from pipeline.props.words.shown import ShownProp
from pipeline.stats.answers.match import (
    CubeError,
    MatchReview,
    Reviewed,
    known_position,
    largest_errors,
)
from pipeline.stats.answers.match_runs import Run
from pipeline.stats.answers.match_story import (
    BetterPlay,
    Step,
    TurningPoint,
    course,
    steps_by_game,
    turning_points,
)
from pipeline.stats.answers.streaks import MatchShare, RunsByMatch

_PROPS = 3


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

    @property
    def marked_turns(self) -> list[tuple[int, int]]:
        """The game and turn of each turning point."""
        return [(point.step.game, point.step.number) for point, _ in self.turning_points]


def match_page(
    reviewed: Reviewed, met: MatchEquityTable, runs: RunsByMatch, referee: Referee
) -> MatchPage:
    review, match, _ = reviewed
    games = steps_by_game(reviewed)
    return MatchPage(
        review=review,
        match=match,
        games=games,
        course=course(match, games, met) if review.balance else [],
        turning_points=[
            (point, _better_play(match, point, met, referee))
            for point in turning_points(match, games)
        ],
        runs=[(run, runs.share(run.kind, run.length)) for run in review.runs],
        props=[
            (error, _prop(match, error, met))
            for error in largest_errors(review.cube_errors, _PROPS)
            if error.error >= TOO_CLOSE
        ],
    )


def _better_play(
    match: Match, point: TurningPoint, met: MatchEquityTable, referee: Referee
) -> BetterPlay | None:
    """At 0-ply. If that likes the play made, then at the depth that found the error."""
    if point.kind != "play":
        return None
    position, turn = point.position, point.step.turn
    made = find_play(position.board, turn.high, turn.low, turn.steps or ())
    for depth in sorted({0, min(match.games[point.step.game - 1].plies or 0, 2)}):
        for best in referee.best_plays(position, met, 1, depth):
            if made is None or best.after != made[0]:
                return BetterPlay(best.notation, depth)
    return None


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
    return ShownProp(
        title=f"Game {error.game}, turn {error.turn}: {error.mistake}",
        prop=prop,
        position=dispute.position,
    )
