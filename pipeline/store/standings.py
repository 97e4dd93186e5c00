"""Where seat 0 stands in a game: its chance to win the match, or its lead in money play.

These are stored with the game, since SQL has no match equity table.
"""

from typing import NamedTuple

from parsers.rules.met import MatchEquityTable

_HOPELESS = 0.05


class GameResult(NamedTuple):
    """The match's length, and these columns of `stored_games`."""

    match_length: int
    score_0: int
    score_1: int
    is_crawford: bool
    ending: str
    winner: int | None
    points: int
    final_cube: int
    rolls: int
    loser_chance: float | None


def standings(game: GameResult, met: MatchEquityTable) -> dict[str, float | None]:
    """The three `standing_` columns.

    A resigned game is valued by the engine's last word on who would win it, and not by the result
    less all that came before, which would hide the engine's slips in it. That word omits gammons,
    so a resigned gammon is taken as due where the game was hopeless, and as a gift elsewhere.
    """
    length, lead = game.match_length, game.score_0 - game.score_1
    away = length - game.score_0, length - game.score_1

    def after(points: int) -> float:
        won = -points if game.winner else points
        return met.mwc_after(*away, won) if length else lead + won

    before = met.mwc(*away, post_crawford=1 in away and not game.is_crawford) if length else lead
    resigned = None
    if game.ending == "resigned" and game.loser_chance is not None:
        chance, cube = game.loser_chance, game.final_cube
        due = min(game.points, 3 * cube) if chance < _HOPELESS else cube
        resigned = chance * after(-cube) + (1 - chance) * after(due)
    elif game.ending == "resigned" and game.rolls <= 1:
        resigned = before
    return {
        "standing_before": before,
        "standing_after": None if game.winner is None else after(game.points),
        "standing_resigned": resigned,
    }
