"""What the log says of one turn."""

from parsers.rules.model import Turn
from parsers.rules.notation import format_steps
from pipeline.notation import write_play

GAP = "Here the log lacks a roll, or has one that cannot be read."

_CUBE_ACTIONS = {"double": "doubles", "take": "takes", "drop": "passes"}
_NO_PLAY = {"unplayed": "not played", "missing": "not in the log"}


def play_made(turn: Turn) -> str:
    """What the player did at a turn."""
    if turn.kind != "roll":
        return _CUBE_ACTIONS[turn.kind]
    if turn.steps is None or turn.play in _NO_PLAY:
        return _NO_PLAY.get(turn.play or "", _NO_PLAY["missing"])
    if turn.board and turn.play == "legal":
        return write_play(turn.board, turn.steps)
    return (format_steps(turn.steps) or "no move") + " (illegal)" * (turn.play == "illegal")
