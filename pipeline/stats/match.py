"""One match's dice, luck and turning points. One match can show nothing about the dice."""

import math
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from duckdb import DuckDBPyConnection
from pydantic import BaseModel, ConfigDict

from parsers.rules.ids import turn_ids
from parsers.rules.model import Match, MatchEnding, Turn
from parsers.rules.position import PositionError, turn_position
from pipeline.props.disputes import why_not
from pipeline.stats.dice import Dice, Figure, both_sides
from pipeline.stats.ledger import FEW_MATCHES, Scale, luck_scale, one_in, tail_chance
from pipeline.store.matches import load_match

Mistake = Literal["missed double", "wrong double", "too good to double", "wrong take", "wrong pass"]

_SELF_PLAY = Scale(matches=0, sigma=0.71, net_sigma=0.71 * math.sqrt(2))
_SWINGS = 5
_LEAST_ERROR = 0.0005

_SEATS = """
select match_key, player, pr, plies
from stored_matches
join seated_players using (match_key)
join (from player_totals where match_key = $key) using (match_key, seat)
order by seat
"""

_LARGEST_LUCK = """
select game, turn, seat, luck, luck * mwc_per_emg as swing
from turns
where match_key = ? and kind = 'roll' and luck <> 0
order by abs(swing) desc, game, turn
limit ?
"""


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True)


class Side(Dice):
    """Seat 0 acted first in the match."""

    name: str
    score: int
    won: bool | None
    pr: float | None
    dice: list[list[str]]
    """Each game's rolls, as in "6-1"."""


class Moment(_Result):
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
    dispute: Literal["double", "too-good", "take"] | None
    """The kind to give `pipeline prop` with the position. None if there is no prop, as when the
    cube was dead."""


class MatchReview(_Result):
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
    rarity: str | None
    """How often a match is this one-sided, in either direction."""
    swings: list[Swing]
    cube_errors: list[CubeError]
    notes: list[str]


def review_match(
    connection: DuckDBPyConnection, match_id: str, scale: Scale | None = None
) -> MatchReview:
    """Describe a stored match. Raises PipelineError for an unknown id.

    What luck is usual comes from `scale`, by default this archive's; if that rests on few matches,
    from GNU Backgammon's self-play.
    """
    match = load_match(connection, match_id)
    query = "select match_key from stored_matches where match_id = ?"
    key = connection.execute(query, [match_id]).fetchall()[0][0]
    seats = connection.execute(_SEATS, {"key": key}).fetchall()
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
        for seat, (_, name, pr, _) in enumerate(seats)
    ]
    largest = connection.execute(_LARGEST_LUCK, [key, _SWINGS]).fetchall()
    return MatchReview(
        match_id=match_id,
        started_at=match.header.started_at,
        match_length=match.header.length,
        ending=match.ending,
        games=len(match.games),
        plies=seats[0][3],
        players=(players[0], players[1]),
        net_luck=net_luck,
        rarity=None if chance is None else _rarity(chance, match.header.length),
        swings=[
            Swing(
                game=game,
                turn=turn,
                seat=seat,
                position=_position(match, game, turn),
                roll=_roll(match.games[game - 1].turns[turn - 1]),
                luck=luck,
                luck_mwc=swing,
            )
            for game, turn, seat, luck, swing in largest
        ],
        cube_errors=list(_cube_errors(match)),
        notes=list(_notes(match, sides, scale)),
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
        scale = scale if scale.matches >= FEW_MATCHES else _SELF_PLAY
        spread, net_spread = root * (scale.sigma or 0), root * (scale.net_sigma or 0)
        own = [Figure.of_sum(luck.observed, luck.chances, 0, spread) for luck in (first, second)]
    net = first.observed - second.observed
    chances = first.chances + second.chances
    return own, Figure.of_sum(net, chances, 0, net_spread), 2 * tail_chance(net, net_spread)


def _rarity(chance: float, length: int) -> str:
    if chance > 0.6:
        return f"most {'matches' if length else 'sessions'} are more one-sided than this"
    return f"{one_in(chance, 'match' if length else 'session')} is at least this one-sided"


def _notes(match: Match, sides: tuple[Dice, Dice], scale: Scale) -> Iterator[str]:
    valued = sum(side.luck.chances for side in sides if side.luck)
    rolls = sum(side.doubles.chances for side in sides)
    if rolls and not valued:
        yield "The match has no luck values yet; they come from analysis by GNU Backgammon."
    elif valued < rolls:
        yield f"Luck covers only {valued} of the {rolls} rolls after the openings."
    if valued and match.header.length and scale.matches < FEW_MATCHES:
        yield "The usual range of luck is from bot matches, as too few of the site's are analysed."


def _roll(turn: Turn) -> str:
    return f"{turn.high}-{turn.low}"


def _position(match: Match, game: int, turn: int) -> str | None:
    try:
        return turn_ids(match, game, turn)
    except PositionError:
        return None


def _cube_errors(match: Match) -> Iterator[CubeError]:
    for game_number, game in enumerate(match.games, 1):
        for number, turn in enumerate(game.turns, 1):
            if turn.cube_error is None or turn.cube_error < _LEAST_ERROR:
                continue
            mistake: Mistake = "missed double"
            dispute: Literal["double", "too-good", "take"] = "double"
            if turn.kind in ("take", "drop"):
                mistake, dispute = "wrong take" if turn.kind == "take" else "wrong pass", "take"
            elif turn.kind == "double" and min(turn.no_double or 0, turn.double_take or 0) > 1:
                mistake, dispute = "too good to double", "too-good"
            elif turn.kind == "double":
                mistake = "wrong double"
            position = _position(match, game_number, number)
            is_prop = position and not why_not(dispute, turn_position(match, game_number, number))
            yield CubeError(
                game=game_number,
                turn=number,
                seat=turn.seat,
                position=position,
                mistake=mistake,
                error=turn.cube_error,
                dispute=dispute if is_prop else None,
            )
