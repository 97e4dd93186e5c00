"""What a match's page says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from parsers.rules.board import find_play
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Header, Match, Turn
from parsers.rules.position import Position, position_before
from pipeline.notation import write_play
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
from pipeline.stats.answers.match_story import GameStory, TurningPoint, course
from pipeline.stats.answers.streaks import MatchShare, RunsByMatch

_CUBE_ERRORS = 3
_LEAST_COST = 0.01  # Of the match, or in points.
_DEEPEST = 2


@dataclass
class ShownPoint:
    """A turning point with its board. A resignation has no turn."""

    point: TurningPoint
    turn: Turn | None
    position: Position | None
    better: tuple[str, int] | None = None
    """The engine's play, and the depth that chose it."""


@dataclass(frozen=True)
class MatchPage:
    """`course` is empty unless every game is analysed."""

    review: MatchReview
    match: Match
    games: list[GameStory]
    course: list[list[float]]
    turning_points: list[ShownPoint]
    runs: list[tuple[Run, MatchShare]]
    cube_errors: list[tuple[CubeError, float]]
    """The costliest, each with its cost."""
    prop: tuple[CubeError, ShownProp] | None
    """Of the first of them that can be played. Each would add a tenth to the page."""
    log_part: str | None = None
    """The part of the public log that holds its dice."""

    @property
    def marked_turns(self) -> list[tuple[int, int]]:
        """The game and turn of each turning point. A resignation follows the last turn."""
        return [
            (point.game, point.turn or len(self.games[point.game - 1].steps) + 1)
            for point in self.review.turning_points
        ]


def match_pages(
    matches: Sequence[Reviewed], met: MatchEquityTable, runs: RunsByMatch, referee: Referee
) -> Iterator[MatchPage]:
    """The engine is asked about all of them at once."""
    points = [
        [_shown(match, point) for point in review.turning_points] for review, match, _ in matches
    ]
    misplays = [
        (reviewed.match, shown)
        for reviewed, own in zip(matches, points, strict=True)
        for shown in own
        if shown.point.kind == "play" and shown.turn and shown.turn.play == "legal"
    ]
    _add_better_plays(misplays, met, referee)
    for (review, match, games), own in zip(matches, points, strict=True):
        errors = _costliest(review.cube_errors, games)
        props = ((error, shown) for error, _ in errors if (shown := _prop(match, error, met)))
        yield MatchPage(
            review=review,
            match=match,
            games=games,
            course=course(games, review.match_length) if review.story else [],
            turning_points=own,
            runs=[(run, runs.share(run.kind, run.length)) for run in review.runs],
            cube_errors=errors,
            prop=next(props, None),
        )


def _costliest(
    errors: Sequence[CubeError], games: Sequence[GameStory]
) -> list[tuple[CubeError, float]]:
    def cost(error: CubeError) -> float:
        return games[error.game - 1].steps[error.turn - 1].cube or 0

    clear = [error for error in errors if error.error >= TOO_CLOSE and cost(error) >= _LEAST_COST]
    return [(error, cost(error)) for error in largest_errors(clear, _CUBE_ERRORS, cost)]


def _shown(match: Match, point: TurningPoint) -> ShownPoint:
    game = match.games[point.game - 1]
    if point.turn is not None:
        position = known_position(match, point.game, point.turn)
        if position and point.kind == "no double":
            position = replace(position, dice=None)
        return ShownPoint(point, game.turns[point.turn - 1], position)
    end = game.next_turn if game.turns else None
    return ShownPoint(point, None, position_before(match, game, end) if end else None)


def _add_better_plays(
    misplays: Sequence[tuple[Match, ShownPoint]], met: MatchEquityTable, referee: Referee
) -> None:
    """At 0-ply. If that likes the play made, then at the depth that found the error."""
    for depth in range(_DEEPEST + 1):
        by_rules = defaultdict(list)
        for match, shown in misplays:
            game = match.games[shown.point.game - 1]
            if not shown.better and shown.turn and depth in (0, min(game.plies or 0, _DEEPEST)):
                by_rules[_rules(match.header)].append((game, shown.turn, shown))
        for rules, asked in by_rules.items():
            choices = referee.first_choices(rules, [each[:2] for each in asked], met, depth)
            for (_, turn, shown), steps in zip(asked, choices, strict=False):
                assert turn.board is not None
                made, best = (
                    find_play(turn.board, turn.high, turn.low, each)
                    for each in (turn.steps or (), steps)
                )
                if made and best and best[0] != made[0]:
                    shown.better = write_play(turn.board, best[1]), depth


def _rules(header: Header) -> Header:
    kept = header.model_dump(include={"length", "crawford_rule", "jacoby", "has_cube"})
    return Header(players=("", ""), **kept)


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
