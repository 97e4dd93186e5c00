"""The archive's largest cube errors, as disputes that are ready to play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from duckdb import DuckDBPyConnection

from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position, turn_position
from pipeline.disputes import Referee
from pipeline.props.disputes import Dispute, Kind, make_dispute, why_not
from pipeline.props.opinion import TOO_CLOSE
from pipeline.props.position import Overrides, PropError, adjust
from pipeline.store.matches import load_match

_NOMINATIONS = 3
_RECHECKED = 12
"""More than are shown, because a shallow analysis finds errors that a deeper one does not."""
_FETCHED = 48

Action = Literal["no double", "double", "take", "pass"]
_ACTIONS: dict[str, Action] = {
    "roll": "no double",
    "double": "double",
    "take": "take",
    "drop": "pass",
}

# A game gives only its largest error, since a missed double tends to be missed again next turn.
_CANDIDATES = """
with eligible_games as (
    select match_key, game, match_id, plies
    from stored_games
    join stored_matches using (match_key)
    where not is_repeat
      and plies is not null
      and ($since::timestamp is null or started_at >= $since::timestamp)
      and ($until::timestamp is null or started_at < $until::timestamp)
      and (match_length = 0 or (
          crawford_rule
          and match_length - greatest(score_0, score_1) > 1
          and match_length - least(score_0, score_1) <= $table_length))
),
worst_of_game as (
    select match_key, game, max((cube_error, -turn)) as worst
    from turns
    where cube_error >= $smallest and pips is not null
    group by match_key, game
)
select match_id, game, -worst[2] as turn, worst[1] as error, plies
from worst_of_game
join eligible_games using (match_key, game)
order by error desc, match_id, game
limit $fetched
"""


@dataclass(frozen=True)
class Mistake:
    """What a player did, where, and what it cost in EMG at a depth of `plies`."""

    match_id: str
    game: int
    turn: int
    action: Action
    error: float
    plies: int
    rechecked: bool
    """False when the engine was not there, so that the stored analysis stands."""


def nominate(
    connection: DuckDBPyConnection,
    met: MatchEquityTable,
    referee: Referee,
    since: datetime | None,
    until: datetime | None,
) -> list[tuple[Mistake, Dispute]]:
    """The few largest cube errors in matches that started in the period, largest first.

    Nothing after the Crawford game is taken: the trailer's double there is automatic.
    """
    found: dict[Position, tuple[Mistake, Dispute]] = {}
    for mistake, position, equities in _candidates(connection, met, since, until):
        if position in found:
            continue
        if deeper := referee.cube_equities(position, met):
            equities = deeper
            error = _error(mistake.action, *deeper)
            mistake = replace(mistake, error=error, plies=referee.plies, rechecked=True)
        if mistake.error < TOO_CLOSE:
            continue
        kind = _kind(mistake.action, position, equities[1])
        found[position] = mistake, make_dispute(kind, position, met)
        if len(found) >= (_NOMINATIONS if referee.problem else _RECHECKED):
            break
    return sorted(found.values(), key=lambda pair: -pair[0].error)[:_NOMINATIONS]


def _candidates(
    connection: DuckDBPyConnection,
    met: MatchEquityTable,
    since: datetime | None,
    until: datetime | None,
) -> Iterator[tuple[Mistake, Position, tuple[float, float]]]:
    """Stored errors, largest first, each with its position and its stored equities."""
    values = {
        "since": since,
        "until": until,
        "table_length": met.length,
        "smallest": TOO_CLOSE,
        "fetched": _FETCHED,
    }
    for match_id, game, number, error, plies in connection.execute(_CANDIDATES, values).fetchall():
        match = load_match(connection, match_id)
        turns = match.games[game - 1].turns
        turn = turns[number - 1]
        # The answer to a beaver is charged on the first double's equities, which are not its own.
        is_after_beaver = [before.kind for before in turns[: number - 1][-2:]] == ["double"] * 2
        if turn.no_double is None or turn.double_take is None or is_after_beaver:
            continue
        try:
            position = adjust(turn_position(match, game, number), Overrides())
        except PropError:
            continue
        if why_not("double", position) is None:
            yield (
                Mistake(match_id, game, number, _ACTIONS[turn.kind], error, plies, False),
                replace(position, dice=None, seat=1),
                (turn.no_double, turn.double_take),
            )


def _error(action: Action, no_double: float, double_take: float) -> float:
    gain = min(double_take, 1.0) - no_double
    errors = {"no double": gain, "double": -gain, "take": double_take - 1, "pass": 1 - double_take}
    return max(errors[action], 0.0)


def _kind(action: Action, position: Position, double_take: float) -> Kind:
    """Where the answer to a double is a pass, the doubler's choice is to play on or to cash."""
    if action in ("take", "pass"):
        return "take"
    return "too-good" if double_take > 1 and why_not("too-good", position) is None else "double"
