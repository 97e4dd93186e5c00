"""The archive's largest cube errors, as disputes that are ready to play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from parsers.rules.cube import ACTIONS, Action, classify, cube_error
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position, turn_position
from pipeline.period import Period
from pipeline.props.disputes import Dispute, make_dispute, why_not
from pipeline.props.opinion import TOO_CLOSE
from pipeline.props.position import Overrides, PropError, adjust
from pipeline.props.referee import Referee
from pipeline.store import queries
from pipeline.store.matches import load_match

_NOMINATIONS = 3
_RECHECKED = 12
"""More than are shown, because a shallow analysis finds errors that a deeper one does not."""
_FETCHED = 48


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
    connection: DuckDBPyConnection, met: MatchEquityTable, referee: Referee, period: Period
) -> list[tuple[Mistake, Dispute]]:
    """The few largest cube errors in matches that started in the period, largest first.

    Nothing after the Crawford game is taken: the trailer's double there is automatic.
    """
    found: dict[Position, tuple[Mistake, Dispute]] = {}
    for mistake, position, equities in _candidates(connection, met, period):
        if position in found:
            continue
        if deeper := referee.cube_equities(position, met):
            equities = deeper
            error = cube_error(mistake.action, *deeper)
            mistake = replace(mistake, error=error, plies=referee.plies, rechecked=True)
        if mistake.error < TOO_CLOSE:
            continue
        kind = classify(mistake.action, *equities, position).question
        assert kind is not None
        found[position] = mistake, make_dispute(kind, position, met)
        if len(found) >= (_NOMINATIONS if referee.problem else _RECHECKED):
            break
    return sorted(found.values(), key=lambda pair: -pair[0].error)[:_NOMINATIONS]


def _candidates(
    connection: DuckDBPyConnection, met: MatchEquityTable, period: Period
) -> Iterator[tuple[Mistake, Position, tuple[float, float]]]:
    """Stored errors, largest first, each with its position and its stored equities."""
    largest = queries.rows(
        connection,
        "props/cube_errors",
        **period.days,
        table_length=met.length,
        smallest=TOO_CLOSE,
        fetched=_FETCHED,
    )
    for match_id, game, number, error, plies in largest:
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
                Mistake(match_id, game, number, ACTIONS[turn.kind], error, plies, False),
                replace(position, dice=None, seat=1),
                (turn.no_double, turn.double_take),
            )
