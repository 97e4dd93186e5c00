"""GNU Backgammon's rollouts of a position, a cube decision or plays, in EMG for the one on roll.

Each needs an engine of its own: one that has rolled a position out would go on from there, under
the settings of that time. That is also how a rollout is run in steps, to report its progress.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from parsers.rules.board import CHECKERS, OFF, Board, legal_plays
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position
from pipeline.engine.equities import ask, engine_ids, hinted_board, play_equity, read_cube_equities
from pipeline.engine.process import Engine
from pipeline.errors import EngineError
from pipeline.progress import Progress

PLIES = 0
"""The depth at which the games are played, checkers and cube alike."""

_STEP = 72
_STEP_SECONDS = 600.0
_HINT = re.compile(r"^ *(\d+)\. (?:Rollout|Cubeful \d-ply) +(\S.*?) +Eq\.: +(\S+)", re.MULTILINE)
_STANDARD_ERROR = re.compile(r"\[.* CF +(\d+\.\d+)\]")
_RESULT = re.compile(r"CF +(\S+)\s+\[.* CF +(\d+\.\d+)\].*\n.*\n(\d+) games, .* seed (\d+) ")
_GAMES_SO_FAR = re.compile(rb"\n(\d+) games, ")


@dataclass(frozen=True)
class Trials:
    """How many games to play of each choice, and with which dice."""

    games: int
    seed: int
    keeps_luck: bool = False
    """Count each game's bare result, so that their spread is the one met at the table."""

    @property
    def commands(self) -> list[str]:
        shortcuts = "off" if self.keeps_luck else "on"
        return [
            f"set rollout seed {self.seed}",
            f"set rollout chequerplay plies {PLIES}",
            f"set rollout cubedecision plies {PLIES}",
            f"set rollout varredn {shortcuts}",
            f"set rollout bearofftruncation exact {shortcuts}",
            f"set rollout bearofftruncation onesided {shortcuts}",
        ]


class RolledEquity(NamedTuple):
    equity: float
    standard_error: float

    def spread(self, games: int) -> float:
        """The standard deviation of the games behind the estimate."""
        return self.standard_error * math.sqrt(games - 1)


def roll_out(
    engine: Engine,
    met: MatchEquityTable,
    position: Position,
    plays: Sequence[Board],
    trials: Trials,
    *,
    threads: int,
    progress: Progress,
) -> list[RolledEquity]:
    """An estimate for each play or, given none, for no double and for double/take.

    Raises EngineError.
    """
    ids = engine_ids(position if plays else replace(position, dice=None))
    hint = "hint"
    if plays:
        assert position.dice is not None
        hint += f" {len(legal_plays(position.board, *position.dice))}"
    engine.run([f"set threads {threads}", *trials.commands])
    output = ask(engine, ids, PLIES, hint)
    progress("Rolling out", 0, trials.games)
    for done in (*range(_STEP, trials.games, _STEP), trials.games):
        # The list of plays is sorted again after each step.
        ranks = " ".join(found[1] for found in _hints(output, position, plays))
        subject = f"move {ranks}" if plays else "cube"
        commands = [f"set rollout trials {done}", f"analyse rollout {subject}", hint]
        output = engine.run(commands, timeout=_STEP_SECONDS)
        progress("Rolling out", done, trials.games)

    if plays:
        hints = _hints(output, position, plays)
        equities = [float(found[3]) for found in hints]
        errors = [e for found in hints for e in _STANDARD_ERROR.findall(output, found.end())[:1]]
    else:
        equities = list(read_cube_equities(output) or ())
        errors = _STANDARD_ERROR.findall(output)
    is_whole = f"{trials.games} games, " in output and f"seed {trials.seed} " in output
    if not is_whole or not len(equities) == len(errors) == (len(plays) or 2):
        raise EngineError("the engine did not roll out {}:{}".format(*ids))
    estimates = list(map(RolledEquity, equities, map(float, errors)))
    for at, after in enumerate(plays or (position.board,)):
        if after[OFF] == CHECKERS:  # The engine would give the loser one more roll.
            estimates[at] = RolledEquity(play_equity(engine, met, position, after, PLIES), 0.0)
        elif not position.gammons and abs(equities[at]) > 1:
            # It also counts a gammon on a last roll, when the Jacoby rule does not.
            estimates[at] = estimates[at]._replace(equity=math.copysign(1, equities[at]))
    return estimates


def roll_out_position(
    engine: Engine, position: Position, trials: Trials, *, threads: int, progress: Progress
) -> RolledEquity:
    """For a player who cannot double. The engine must be on a terminal. Raises EngineError."""

    def watch(chunk: bytes) -> None:
        for done in _GAMES_SO_FAR.findall(chunk):
            progress("Rolling out", int(done), trials.games)

    ids = engine_ids(replace(position, dice=None))
    engine.run([f"set threads {threads}", *trials.commands])
    ask(engine, ids, PLIES, f"set rollout trials {trials.games}")
    progress("Rolling out", 0, trials.games)
    output = engine.run(["rollout"], _STEP_SECONDS * math.ceil(trials.games / _STEP), watch)
    for equity, error, games, seed in _RESULT.findall(output)[-1:]:
        if (int(games), int(seed)) == (trials.games, trials.seed):
            progress("Rolling out", trials.games, trials.games)
            return RolledEquity(float(equity), float(error))
    raise EngineError("the engine did not roll out {}:{}".format(*ids))


def _hints(output: str, position: Position, plays: Sequence[Board]) -> list[re.Match[str]]:
    """The line of each play in the engine's list. Raises EngineError."""
    listed = {hinted_board(position, found[2]): found for found in _HINT.finditer(output)}
    if not all(play in listed for play in plays):
        raise EngineError("the engine does not list a play that is to be rolled out")
    return [listed[play] for play in plays]
