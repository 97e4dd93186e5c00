"""One match's dice, luck and turning points. One match can show nothing about the dice."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection
from pydantic import Field

from parsers.rules.cube import ACTIONS, Mistake, Question, classify
from parsers.rules.dice import Roll
from parsers.rules.ids import gnubg_id
from parsers.rules.model import Match, MatchEnding, Turn
from parsers.rules.position import Position, PositionError, turn_position
from pipeline.result import Result
from pipeline.seeds.stored import seed_checks
from pipeline.seeds.verification import Verification
from pipeline.stats.answers.chosen import choose
from pipeline.stats.answers.figure import Figure, tail_chance
from pipeline.stats.answers.ledger import BOTS_SCALE, Scale, luck_scale
from pipeline.stats.answers.match_runs import Run, long_runs
from pipeline.stats.answers.match_story import (
    GameStory,
    Step,
    Story,
    TurningPoint,
    has_gaps,
    turning_points,
)
from pipeline.stats.answers.sides import Dice, matches_dice
from pipeline.store import queries
from pipeline.store.matches import load_matches, match_key

_Row = tuple[Any, ...]

_SWINGS = 5
_LEAST_ERROR = 0.0005


class MatchSide(Dice):
    """Seat 0 acted first in the match."""

    name: str
    score: int
    won: bool | None
    pr: float | None
    luck_mwc: float | None
    """With `error_mwc`, a fraction of the match, or points in money play. Openings count."""
    error_mwc: float | None
    dice: list[list[str]]
    """Each game's rolls, as in "6-1"."""


class Moment(Result):
    game: int
    turn: int
    seat: int
    position: str | None
    """Before the turn, as "position ID:match ID". None where the board is unknown."""


class Swing(Moment):
    roll: str
    luck: float
    luck_mwc: float
    """As a fraction of the match, or in points in money play."""


class CubeError(Moment):
    mistake: Mistake
    error: float
    """In EMG."""
    dispute: Question | None
    """The kind to give `pipeline prop` with the position. None if there is no prop, as when the
    cube was dead."""


class MatchReview(Result):
    match_id: str
    site_match_id: str | None
    is_stored: bool = True
    """False for a file that the archive does not hold."""
    started_at: datetime | None
    match_length: int
    ending: MatchEnding
    games: int
    plies: int | None
    """The depth of the analysis; None if the decisions are not analysed."""
    engines: list[str]
    players: tuple[MatchSide, MatchSide]
    net_luck: Figure | None
    """Seat 0's luck minus seat 1's."""
    chance: float | None = Field(exclude=True)
    """Of a match this one-sided, in either direction."""
    story: Story | None
    """None unless the whole match is analysed."""
    turning_points: list[TurningPoint]
    start_score: tuple[int, int]
    """Where the log begins."""
    swings: list[Swing]
    cube_errors: list[CubeError]
    runs: list[Run]
    seed_check: Verification | None
    uses_bots_scale: bool = Field(exclude=True)
    engine_problem: str | None = Field(default=None, exclude=True)
    page: str | None = None
    """Within the report's folder."""


class Reviewed(NamedTuple):
    """A review with what it was made from."""

    review: MatchReview
    match: Match
    games: list[GameStory]


def review_match(
    connection: DuckDBPyConnection, match_id: str, scale: Scale | None = None
) -> MatchReview:
    """Describe a stored match. Raises PipelineError for an unknown id.

    What luck is usual comes from `scale`, by default this archive's; if that rests on few matches,
    from GNU Backgammon's self-play.
    """
    key = match_key(connection, match_id)
    ((_, match_id),) = queries.rows(connection, "matches/key", match_id=match_id)
    checks = seed_checks(connection, [match_id])
    (found,) = review_matches(connection, [key], scale or luck_scale(connection), checks)
    return found.review


def review_matches(
    connection: DuckDBPyConnection,
    keys: Collection[int],
    scale: Scale,
    checks: Mapping[str, Verification],
) -> Iterator[Reviewed]:
    """Describe stored matches, with one pass over the tables for all."""
    choose(connection, keys)
    span = {"first": min(keys), "last": max(keys)}
    seats = defaultdict(list)
    for seat in queries.records(connection, "matches/seats", **span):
        seats[seat["match_key"]].append(seat)
    worths: dict[int, dict[tuple[int, int], _Row]] = defaultdict(dict)
    for row in queries.rows(connection, "matches/turn_worths", **span):
        worths[row[0]][row[1:3]] = row[3:]
    standings = defaultdict(list)
    for row in queries.rows(connection, "matches/game_worths", **span):
        standings[row[0]].append(row[1:])
    stories = {
        row.pop("match_key"): row for row in queries.records(connection, "matches/stories", **span)
    }
    dice = matches_dice(connection)
    for key, match in load_matches(connection, keys).items():
        games = list(_game_stories(match, standings[key], worths.pop(key, {})))
        story = Story(**stories[key], has_gaps=has_gaps(match)) if key in stories else None
        review = _review(match, seats[key], dice[key], games, story, scale, checks)
        yield Reviewed(review, match, games)


def _game_stories(
    match: Match, standings: Sequence[_Row], worths: Mapping[tuple[int, int], _Row]
) -> Iterator[GameStory]:
    for number, (game, standing) in enumerate(zip(match.games, standings, strict=True), 1):
        steps = [
            Step(number, at, turn, *worths.get((number, at), ()))
            for at, turn in enumerate(game.turns, 1)
        ]
        yield GameStory(game, steps, *standing)


def _review(
    match: Match,
    seats: list[dict[str, Any]],
    sides: tuple[Dice, Dice],
    games: list[GameStory],
    story: Story | None,
    scale: Scale,
    checks: Mapping[str, Verification],
) -> MatchReview:
    own_luck, net_luck, chance = _luck(match, sides, scale)
    first, second = (
        MatchSide(
            **dict(sides[seat].model_copy(update={"luck": own_luck[seat]})),
            name=row["player"],
            score=match.score[seat],
            won=None if match.winner is None else match.winner == seat,
            pr=row["pr"],
            luck_mwc=row["luck_mwc"],
            error_mwc=row["error_mwc"],
            dice=[
                [_roll(turn) for turn in game.turns if turn.kind == "roll" and turn.seat == seat]
                for game in match.games
            ],
        )
        for seat, row in enumerate(seats)
    )
    analysed = (game for game in match.games if game.plies is not None)
    return MatchReview(
        match_id=seats[0]["match_id"],
        site_match_id=match.header.site_match_id,
        started_at=match.header.started_at,
        match_length=match.header.length,
        ending=match.ending,
        games=len(match.games),
        plies=seats[0]["plies"],
        engines=sorted({game.engine for game in analysed if game.engine}),
        players=(first, second),
        net_luck=net_luck,
        chance=chance,
        story=story,
        turning_points=turning_points(match, games, story.seat if story else None),
        start_score=match.games[0].score,
        swings=list(_swings(match, games)),
        cube_errors=list(_cube_errors(match)),
        runs=list(long_runs(match)),
        seed_check=checks.get(seats[0]["match_id"]),
        uses_bots_scale=scale.is_rough,
    )


def _swings(match: Match, games: list[GameStory]) -> Iterator[Swing]:
    """The rolls that moved the chances most."""
    rolls = [step for game in games for step in game.steps if step.dice]
    rolls.sort(key=lambda step: -abs(step.dice or 0))
    for game, number, turn, swing, *_ in rolls[:_SWINGS]:
        position = known_position(match, game, number)
        yield Swing(
            game=game,
            turn=number,
            seat=turn.seat,
            position=gnubg_id(position) if position else None,
            roll=_roll(turn),
            luck=turn.luck or 0,
            luck_mwc=swing or 0,
        )


def _luck(
    match: Match, sides: tuple[Dice, Dice], scale: Scale
) -> tuple[list[Figure | None], Figure | None, float | None]:
    """Each side's luck, their difference, and the chance of a difference that large."""
    first, second = (side.luck for side in sides)
    if first is None or second is None:
        return [first, second], None, None
    own: list[Figure | None] = [first, second]
    net_spread = math.hypot(first.spread, second.spread)
    if root := math.sqrt(match.header.length):
        scale, length = BOTS_SCALE if scale.is_rough else scale, match.header.length
        spread = root * (scale.sigma or 0)
        net_spread = scale.typical_error(1, 0) if length == 1 else scale.typical_error(0, length)
        own = [Figure.of_sum(luck.observed, luck.chances, 0, spread) for luck in (first, second)]
    net = first.observed - second.observed
    chances = first.chances + second.chances
    return own, Figure.of_sum(net, chances, 0, net_spread), 2 * tail_chance(net, net_spread)


def _roll(turn: Turn) -> str:
    return str(Roll(turn.high, turn.low))


def known_position(match: Match, game: int, turn: int) -> Position | None:
    try:
        return turn_position(match, game, turn)
    except PositionError:
        return None


def _cube_errors(match: Match) -> Iterator[CubeError]:
    for game_number, game in enumerate(match.games, 1):
        for number, turn in enumerate(game.turns, 1):
            if turn.cube_error is None or turn.cube_error < _LEAST_ERROR:
                continue
            position = known_position(match, game_number, number)
            equities = turn.no_double or 0, turn.double_take or 0
            mistake, question = classify(ACTIONS[turn.kind], *equities, position)
            yield CubeError(
                game=game_number,
                turn=number,
                seat=turn.seat,
                position=gnubg_id(position) if position else None,
                mistake=mistake,
                error=turn.cube_error,
                dispute=question,
            )


def largest_errors(
    errors: Sequence[CubeError],
    limit: int,
    size: Callable[[CubeError], float] = lambda error: error.error,
) -> list[CubeError]:
    """Largest first. A double is often missed turn after turn, so each kind of mistake stands once
    for a player in a game."""
    largest: dict[tuple[int, int, str], CubeError] = {}
    for error in sorted(errors, key=size, reverse=True):
        largest.setdefault((error.game, error.seat, error.mistake), error)
    return list(largest.values())[:limit]
