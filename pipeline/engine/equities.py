"""The engine's view of one position: its best plays, and equities in EMG for the player on roll."""

import re
from dataclasses import replace
from typing import NamedTuple

from parsers.limits import MAX_MATCH_LENGTH
from parsers.rules.board import CHECKERS, OFF, Board, find_play, legal_plays, win_multiplier
from parsers.rules.ids import match_id, position_id
from parsers.rules.met import MatchEquityTable
from parsers.rules.notation import read_steps
from parsers.rules.position import Position, turn_round, value
from pipeline.engine.process import Engine
from pipeline.errors import EngineError
from pipeline.notation import write_play

_SECONDS = (30.0, 30.0, 30.0, 120.0, 900.0)  # By depth.
_NUMBER = r"([-+]?\d+\.\d+)"


class CubeEquities(NamedTuple):
    """A pass is worth 1. `double_take` is None where the player on roll cannot double."""

    no_double: float
    double_take: float | None

    @property
    def best(self) -> float:
        """The equity with the right cube action on both sides."""
        if self.double_take is None:
            return self.no_double
        return max(self.no_double, min(self.double_take, 1.0))


class Chances(NamedTuple):
    """Of a game that is played to its end, for the player on roll. Gammons include backgammons."""

    win: float
    win_gammon: float
    win_backgammon: float
    lose_gammon: float
    lose_backgammon: float

    def turned_round(self) -> "Chances":
        """The same for the other player."""
        return Chances(1 - self.win, *self[3:], *self[1:3])


class BestPlay(NamedTuple):
    """The engine's choice: the board after it, seen by the mover, and how players write it."""

    after: Board
    notation: str


def engine_ids(position: Position) -> tuple[str, str]:
    """The position and match IDs under which the engine takes the position."""
    asked = replace(
        position,
        seat=1,  # With seat 0 on roll the engine offers to swap the players.
        score=position.score if position.length else (0, 0),
        cube=min(position.cube, MAX_MATCH_LENGTH),  # Its tables end here, as does any match.
    )
    return position_id(asked.board), match_id(asked)


def ask(engine: Engine, ids: tuple[str, str], plies: int, command: str) -> str:
    """Set the position and the depth, and run the command there."""
    return engine.run(
        [
            "set output digits 6",
            "set output mwc off",
            f"set evaluation chequerplay evaluation plies {plies}",
            f"set evaluation cubedecision evaluation plies {plies}",
            "set gnubgid {}:{}".format(*ids),
            command,
        ],
        timeout=_SECONDS[plies],
    )


def hinted_board(position: Position, play: str) -> Board | None:
    """The board after a play as the engine writes it; None if it is no play in this position."""
    found = position.dice and find_play(position.board, *position.dice, read_steps(play) or ())
    return found[0] if found else None


def best_plays(engine: Engine, position: Position, plies: int, count: int) -> list[BestPlay]:
    """The engine's first `count` plays of the position's dice, best first. Raises EngineError."""
    assert position.dice is not None
    board, legal = position.board, legal_plays(position.board, *position.dice)
    afters = list(legal)
    if len(legal) > 1:
        ids = engine_ids(position)
        output = ask(engine, ids, plies, f"hint {count}")
        hints = re.findall(r"^ +\d+\. Cubeful \d-ply +(\S.*?) +Eq\.:", output, re.MULTILINE)
        afters = [after for hint in hints if (after := hinted_board(position, hint))]
        if len(afters) != min(count, len(legal)):
            raise EngineError("the engine found no play in {}:{}".format(*ids))
    return [BestPlay(after, write_play(board, legal[after])) for after in afters]


def best_play(engine: Engine, position: Position, plies: int) -> BestPlay:
    """The engine's play of the position's dice. Raises EngineError."""
    return best_plays(engine, position, plies, 1)[0]


def cube_equities(engine: Engine, position: Position, plies: int) -> CubeEquities:
    """The equities before the roll. Raises EngineError."""
    return evaluate_position(engine, position, plies)[1]


def evaluate_position(
    engine: Engine, position: Position, plies: int
) -> tuple[Chances, CubeEquities]:
    """The chances and the equities before the roll. Raises EngineError."""
    board_id, state_id = engine_ids(replace(position, dice=None))
    output = ask(engine, (board_id, state_id), plies, "eval")
    # An ID that the engine refuses leaves the previous position, so see which one it evaluated.
    heading = rf"^Position ID:\s+{re.escape(board_id)}\s+Match ID:\s+{re.escape(state_id)}"
    depth = f" {plies} ply" if plies else "static"
    row = re.search(rf"^{depth}:{f' +{_NUMBER}' * 7} *$", output, re.MULTILINE)
    if row is None or not re.search(heading, output, re.MULTILINE):
        raise EngineError(f"the engine did not evaluate {board_id}:{state_id}")
    *chances, _cubeless, cubeful = map(float, row.groups())
    equities = read_cube_equities(output) or (cubeful, None)
    return Chances(*chances), CubeEquities(*equities)


def read_cube_equities(output: str) -> tuple[float, float] | None:
    """No double and double/take from the engine's cube analysis, if it printed one."""
    no_double = re.search(rf"^\d\. No (?:re)?double +{_NUMBER}", output, re.MULTILINE)
    take = re.search(rf"^\d\. (?:Red|D)ouble, take +{_NUMBER}", output, re.MULTILINE)
    return (float(no_double[1]), float(take[1])) if no_double and take else None


def play_equity(
    engine: Engine, met: MatchEquityTable, position: Position, after: Board, plies: int
) -> float:
    """Evaluate the play that leads to `after`, seen by the mover. Raises EngineError."""
    if after[OFF] < CHECKERS:
        return -cube_equities(engine, turn_round(replace(position, board=after)), plies).best
    won, win, loss = (
        value(position, met, times * position.cube)
        for times in (win_multiplier(after) if position.gammons else 1, 1, -1)
    )
    return 1.0 if won == win or win == loss else (2 * won - win - loss) / (win - loss)
