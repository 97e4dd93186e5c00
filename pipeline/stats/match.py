"""One match's dice, luck and turning points. One match can show nothing about the dice."""

import math
from collections.abc import Iterator
from datetime import datetime

from duckdb import DuckDBPyConnection
from pydantic import Field, computed_field

from parsers.rules.cube import ACTIONS, Mistake, Question, classify
from parsers.rules.dice import Roll
from parsers.rules.ids import gnubg_id
from parsers.rules.model import Match, MatchEnding, Turn
from parsers.rules.position import Position, PositionError, turn_position
from pipeline.stats import Result
from pipeline.stats.ledger import Scale, luck_scale, tail_chance
from pipeline.stats.sides import Dice, Figure, both_sides
from pipeline.store import queries
from pipeline.store.matches import load_match, match_key
from pipeline.words import sides as words

_SELF_PLAY = Scale(matches=0, sigma=0.71, net_sigma=0.71 * math.sqrt(2))
_SWINGS = 5
_LEAST_ERROR = 0.0005


class Side(Dice):
    """Seat 0 acted first in the match."""

    name: str
    score: int
    won: bool | None
    pr: float | None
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
    is_stored: bool = True
    """False for a file that the archive does not hold."""
    started_at: datetime | None
    match_length: int
    ending: MatchEnding
    games: int
    plies: int | None
    """The depth of the analysis; None if the decisions are not analysed."""
    players: tuple[Side, Side]
    net_luck: Figure | None
    """Seat 0's luck minus seat 1's."""
    chance: float | None = Field(exclude=True)
    """Of a match this one-sided, in either direction."""
    swings: list[Swing]
    cube_errors: list[CubeError]
    uses_bots_scale: bool = Field(exclude=True)
    engine_problem: str | None = Field(default=None, exclude=True)

    @computed_field
    @property
    def rarity(self) -> str | None:
        return None if self.chance is None else words.match_rarity(self.chance, self.match_length)

    @computed_field
    @property
    def notes(self) -> list[str]:
        return list(words.match_notes(self))


def review_match(
    connection: DuckDBPyConnection, match_id: str, scale: Scale | None = None
) -> MatchReview:
    """Describe a stored match. Raises PipelineError for an unknown id.

    What luck is usual comes from `scale`, by default this archive's; if that rests on few matches,
    from GNU Backgammon's self-play.
    """
    match = load_match(connection, match_id)
    key = match_key(connection, match_id)
    seats = queries.rows(connection, "matches/seats", key=key)
    sides = both_sides(connection, [(key, 0)], repeats=True)
    scale = scale or luck_scale(connection)
    own_luck, net_luck, chance = _luck(match, sides, scale)
    players = [
        Side(
            **dict(sides[seat].model_copy(update={"luck": own_luck[seat]})),
            name=name,
            score=match.score[seat],
            won=None if match.winner is None else match.winner == seat,
            pr=pr,
            dice=[
                [_roll(turn) for turn in game.turns if turn.kind == "roll" and turn.seat == seat]
                for game in match.games
            ],
        )
        for seat, (name, pr, _) in enumerate(seats)
    ]
    largest = queries.rows(connection, "matches/largest_luck", key=key, most=_SWINGS)
    return MatchReview(
        match_id=match_id,
        started_at=match.header.started_at,
        match_length=match.header.length,
        ending=match.ending,
        games=len(match.games),
        plies=seats[0][2],
        players=(players[0], players[1]),
        net_luck=net_luck,
        chance=chance,
        swings=[
            Swing(
                game=game,
                turn=turn,
                seat=seat,
                position=gnubg_id(at) if (at := _position(match, game, turn)) else None,
                roll=_roll(match.games[game - 1].turns[turn - 1]),
                luck=luck,
                luck_mwc=swing,
            )
            for game, turn, seat, luck, swing in largest
        ],
        cube_errors=list(_cube_errors(match)),
        uses_bots_scale=scale.is_rough,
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
        scale = _SELF_PLAY if scale.is_rough else scale
        spread, net_spread = root * (scale.sigma or 0), root * (scale.net_sigma or 0)
        own = [Figure.of_sum(luck.observed, luck.chances, 0, spread) for luck in (first, second)]
    net = first.observed - second.observed
    chances = first.chances + second.chances
    return own, Figure.of_sum(net, chances, 0, net_spread), 2 * tail_chance(net, net_spread)


def _roll(turn: Turn) -> str:
    return str(Roll(turn.high, turn.low))


def _position(match: Match, game: int, turn: int) -> Position | None:
    try:
        return turn_position(match, game, turn)
    except PositionError:
        return None


def _cube_errors(match: Match) -> Iterator[CubeError]:
    for game_number, game in enumerate(match.games, 1):
        for number, turn in enumerate(game.turns, 1):
            if turn.cube_error is None or turn.cube_error < _LEAST_ERROR:
                continue
            position = _position(match, game_number, number)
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
