"""Decisions from the archive that people would argue about, as disputes that are ready to play."""

import datetime
from dataclasses import dataclass, replace
from typing import Literal

from duckdb import DuckDBPyConnection

from parsers.rules.cube import Action, classify, cube_error
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match
from parsers.rules.position import why_no_double
from pipeline.period import Period
from pipeline.props.disputes import Dispute, Kind, make_dispute
from pipeline.props.position import Overrides, PropError, adjust
from pipeline.props.referee import Referee
from pipeline.props.stored import stored_turn
from pipeline.store import queries
from pipeline.store.matches import load_match

_NOMINATIONS = 3
_PER_ACTION = 4
"""More than are shown, because a shallow analysis finds errors that a deeper one does not."""
_LEAST_ERROR, _MOST_ERROR = 0.03, 0.16
"""In EMG: enough for one side to be right, and not so much that nobody would argue."""


@dataclass(frozen=True)
class NominatedMistake:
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


Nomination = tuple[NominatedMistake, Dispute]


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
    for mistake in (NominatedMistake(*row) for row in candidates):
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
    match: Match, mistake: NominatedMistake, met: MatchEquityTable, referee: Referee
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
