"""The rules that a text match does not state, or states wrongly, found from its games."""

from copy import copy
from itertools import zip_longest

from parsers.mat.header import Preamble
from parsers.rules.model import Game, Match, Note
from parsers.rules.playthrough import check_match

_GALAXY_MONEY_LENGTH = 16


def find_rules(match: Match, preamble: Preamble) -> None:
    """Correct the header of a match that is not yet checked."""
    _find_money_play(match, preamble)
    if not match.header.length and preamble.switch("jacoby") is None and _shows_jacoby(match):
        match.header = match.header.model_copy(update={"jacoby": True})


def _find_money_play(match: Match, preamble: Preamble) -> None:
    """Some sessions are headed as matches."""
    first = match.games[0]
    length = match.header.length
    if length and any(max(game.score) >= length for game in match.games):
        match.header = match.header.model_copy(update={"length": 0})
        message = f"play goes on past the stated length of {length}, so it was read as money play"
        match.notes.append(Note("money_play", message))
    if (
        match.header.length == _GALAXY_MONEY_LENGTH
        and "galaxy" in preamble.tags.get("site", "").lower()
        and (len(match.games), first.score) == (1, (0, 0))
        and (first.claim is None or first.claim.points < _GALAXY_MONEY_LENGTH)
    ):
        match.header = match.header.model_copy(update={"length": 0})
        message = "a single Galaxy game of a 16 point match was read as money play"
        match.notes.append(Note("money_play", message))


def _shows_jacoby(match: Match) -> bool:
    """Whether a gammon with the cube unturned was paid as one point, and none as more.

    What was paid is in the next score line. Without one, it is what the game's result says.
    """
    is_shown = False
    for game, following in zip_longest(match.games, match.games[1:]):
        if any(turn.kind != "roll" for turn in game.turns):
            continue
        claimed = game.claim.points if game.claim else 0
        paid = sum(following.score) - sum(game.score) if following else claimed
        if paid == 1 and not is_shown:
            is_shown = claimed in (2, 3) or _points_on_the_board(match, game) > 1
        elif following and paid in (2, 3) and _points_on_the_board(match, game) == paid:
            return False
    return is_shown


def _points_on_the_board(match: Match, game: Game) -> int:
    trial = Game((0, 0), [copy(turn) for turn in game.turns])
    return check_match(Match(match.header, [trial], "mat")).games[0].points
