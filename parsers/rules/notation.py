"""Checker plays as people and programs write them, in a file or on the command line.

>>> read_steps("bar/22*/20 6/off(2)")
((25, 22), (22, 20), (6, 0), (6, 0))
>>> sorted(marked_hits("b/22*/20 13/7(2)*"))
[7, 22]
"""

import re
from functools import lru_cache
from itertools import pairwise

from parsers.errors import ParseError, quote
from parsers.rules.board import BAR, CHECKERS, OFF, Steps

_MAX_PLAY_CHARS = 200
_POINT = r"(?:bar|off|b|o|\d\d?)"
_STEP = re.compile(
    rf"({_POINT}(?: ?[/-] ?{_POINT}\*?)+)(?: ?\(([1-4])\))?\*?(?:[ ,]+|\Z|(?<=[*)]))", re.ASCII
)
_POINTS = {"bar": BAR, "b": BAR, "off": OFF, "o": OFF}
_NO_MOVE = re.compile(
    r"\(?(?:(?:can ?not|can['’]?t|unable to) (?:move|play|enter)|no (?:legal )?(?:move|play)s?"
    r"|dances?|fans?)\)?\.?"
)
_HIT = re.compile(r"(\d+)(?: ?\([1-4]\))?\*", re.ASCII)


def read_steps(written: str) -> Steps | None:
    """A play's steps: empty for "Cannot Move", and None if the play is left out or names no point.

    Raises ParseError, without a line number, for text that is no play.
    """
    play = " ".join(written.split()) if len(written) > _MAX_PLAY_CHARS else written
    if len(play) > _MAX_PLAY_CHARS:
        raise ParseError(f"{quote(play)} is not a play")
    return _read_steps(play)


@lru_cache(maxsize=1 << 16)
def _read_steps(written: str) -> Steps | None:
    play = " ".join(written.lower().split())
    if not play.strip("?.-"):
        return None
    if _NO_MOVE.fullmatch(play):
        return ()
    steps: list[tuple[int, int]] = []
    position = 0
    while position < len(play):
        found = _STEP.match(play, position)
        if found is None:
            if steps and not play[position:].strip("? "):
                return None
            raise ParseError(f"{quote(play[position:])} is not a play")
        position = found.end()
        names = re.findall(r"\w+", found[1])
        points = [_POINTS[name] if name in _POINTS else int(name) for name in names]
        steps += [step for step in pairwise(points) if step[0] != step[1]] * int(found[2] or 1)
    if len(steps) > CHECKERS or any(max(step) > BAR for step in steps):
        return None
    return tuple(steps)


def marked_hits(written: str) -> set[int]:
    """The mover's points that a play marks with a star."""
    return set(map(int, _HIT.findall(written)))


def format_steps(steps: Steps) -> str:
    """Write steps with numbers alone, as in "25/22 3/0"."""
    return " ".join(f"{source}/{target}" for source, target in steps)
