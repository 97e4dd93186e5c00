"""Decisions from the archive that people would argue about, as disputes that are ready to play."""

import datetime
from dataclasses import dataclass, replace
from typing import Literal

from duckdb import DuckDBPyConnection

from parsers.rules.cube import Action, classify, cube_error
from parsers.rules.dice import Roll
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from parsers.rules.position import Position, away, turn_round, why_no_double
from pipeline.period import Period
from pipeline.props.disputes import Dispute, Kind, make_dispute
from pipeline.props.position import Overrides, PropError, adjust
from pipeline.props.referee import Referee
from pipeline.props.stored import stored_turn
from pipeline.store import queries
from pipeline.store.matches import load_match
from pipeline.words.formats import counted

_NOMINATIONS = 3
_PER_ACTION = 4
"""More than are shown, because a shallow analysis finds errors that a deeper one does not."""
_LEAST_ERROR, _MOST_ERROR = 0.03, 0.16
"""In EMG: enough for one side to be right, and not so much that nobody would argue."""
_DEEDS = {
    "play": "Blue played {played} where the engine plays {best}",
    "no double": "Blue did not double",
    "double": "Blue doubled",
    "take": "Blue doubled and White took",
    "pass": "Blue doubled and White passed",
}


@dataclass(frozen=True)
class Mistake:
    """What a player did, where, and what it cost in EMG at a depth of `plies`."""

    match_id: str
    date: datetime.date | None
    game: int
    turn: int
    action: Action | Literal["play"]
    error: float
    plies: int
    rechecked: bool = False
    """False when the engine was not there, so that the stored analysis stands."""
    played: str | None = None
    """For a checker play, as is `best`."""
    best: str | None = None

    @property
    def deed(self) -> str:
        return _DEEDS[self.action].format(played=self.played, best=self.best)


Nomination = tuple[Mistake, Dispute]


def nominate(
    connection: DuckDBPyConnection, met: MatchEquityTable, referee: Referee, period: Period
) -> list[Nomination]:
    """A few decisions from matches that started in the period, each of its own kind and game."""
    candidates = queries.rows(
        connection,
        "props/candidates",
        **period.days,
        table_length=met.length,
        per_action=_PER_ACTION,
    )
    chosen: dict[Kind, Nomination] = {}
    for mistake in (Mistake(*row) for row in candidates):
        games = {(each.match_id, each.game) for each, _ in chosen.values()}
        kinds = {"play": {"play"}, "take": {"take"}, "pass": {"take"}}
        could_be = kinds.get(mistake.action, {"double", "too-good"})
        if (mistake.match_id, mistake.game) in games or could_be <= chosen.keys():
            continue
        try:
            found = _recheck(load_match(connection, mistake.match_id), mistake, met, referee)
        except PropError:  # The file's score or cube allows no such dispute.
            continue
        if found and _LEAST_ERROR <= found[0].error <= _MOST_ERROR:
            chosen.setdefault(found[1].kind, found)
        if len(chosen) == _NOMINATIONS:
            break
    return list(chosen.values())


def _recheck(
    match: Match, mistake: Mistake, met: MatchEquityTable, referee: Referee
) -> Nomination | None:
    """The decision as the referee sees it; for the cube, else as it is stored. Raises PropError."""
    found = stored_turn(match, None, mistake.game, mistake.turn)
    position = replace(adjust(found.position, Overrides()), seat=1)
    deeper = replace(mistake, plies=referee.plies, rechecked=True)
    if mistake.action == "play":
        best = referee.best_plays(position, met, 1)
        if not best or not found.played or best[0].after == found.played[0]:
            return None
        plays = found.played[1], best[0].notation
        dispute = make_dispute("play", position, met, plays=plays)
        pair = referee.equities(position, met, dispute.boards)
        return pair and (
            replace(deeper, error=pair[1] - pair[0], played=plays[0], best=plays[1]),
            dispute,
        )

    turns = match.games[mistake.game - 1].turns[: mistake.turn]
    turn = turns[-1]
    # The answer to a beaver is charged on the first double's equities, which are not its own.
    is_after_beaver = [before.kind for before in turns[-3:-1]] == ["double"] * 2
    if turn.no_double is None or turn.double_take is None or is_after_beaver:
        return None
    if why_no_double(position):
        return None
    action, equities = mistake.action, (turn.no_double, turn.double_take)
    if again := referee.equities(position, met):
        equities, mistake = again, replace(deeper, error=cube_error(action, *again))
    kind = classify(action, *equities, position).question
    assert kind is not None
    return mistake, make_dispute(kind, position, met)


def title(dispute: Dispute) -> str:
    """The question with its cube and score, as in "Double to 2 or wait, for money?"."""
    position = dispute.position
    where, turned = _where(position), 2 * position.cube
    if position.dice:
        first, second = (side.choice.removeprefix("play ") for side in dispute.sides)
        return f"{first} or {second} with {Roll(*position.dice)}, {where}?"
    if dispute.kind == "take":
        return f"Take or pass the cube at {turned}, {_where(turn_round(position))}?"
    if dispute.kind == "too-good":
        return f"Cash {counted(position.cube, 'point')} or play on, {where}?"
    return f"{'Redouble' if position.owner == 'roller' else 'Double'} to {turned} or wait, {where}?"


def _where(position: Position) -> str:
    """The score of the player who decides."""
    if not position.length:
        return "for money"
    if away(position) == (1, 1):
        return "at double match point"
    own, other = position.score
    standing = "leading" if own > other else "trailing" if own < other else "level at"
    return f"{standing} {own}–{other} in a match to {position.length}"
