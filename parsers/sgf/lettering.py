"""Some programs letter a player's points from the other end of the board than SGF does."""

from itertools import islice

from parsers.rules.board import BAR, OFF, Steps
from parsers.rules.model import Match

_STEPS_SEEN = 8


def mend_lettering(match: Match) -> None:
    """Turn about the plays of a player whose first steps all go backwards, before the check."""
    for seat in (0, 1):
        turns = (turn for game in match.games for turn in game.turns if turn.seat == seat)
        steps = (step for turn in turns for step in turn.steps or ())
        first = list(islice((s for s in steps if s[0] != BAR and s[1] != OFF), _STEPS_SEEN))
        if len(first) > 1 and all(source < target for source, target in first):
            for turn in (turn for game in match.games for turn in game.turns):
                if turn.seat == seat:
                    turn.steps = _turned(turn.steps)
                else:
                    turn.play_before = _turned(turn.play_before)


def _turned(steps: Steps | None) -> Steps | None:
    """The bar and off have one letter each, for both players."""

    def point(written: int) -> int:
        return written if written in (BAR, OFF) else BAR - written

    return steps and tuple((point(source), point(target)) for source, target in steps)
