"""The line that nearly every turn of an SGF file is: one roll, with or without its analysis.

One pattern reads it whole, in half the time of the general way, which it must equal. So it takes
only the exact layout of GNU Backgammon and the sites, without noise, rollouts or anything amiss.
It skips the chances of gammons, so damage there, which changes no value that we use, goes unseen.
"""

import re

from parsers.limits import MAX_LINE_CHARS
from parsers.memo import Memo

UsualRoll = re.Match[str]

_NUMBER = r"-?[0-9]\.[0-9]{6}"
_FOUR_CHANCES = r"[^\]]{35}"
_CUBEFUL = rf"[01]\.[0-9]{{6}} {_FOUR_CHANCES} {_NUMBER} ({_NUMBER})"
_CANDIDATE = rf"\[[a-z]+ E ver 3 ([01]\.[0-9]{{6}}) {_FOUR_CHANCES} ({_NUMBER}) "
_NO_NOISE = r"0\.000000 [01]"
# `(?:x|)` is `(?:x)?`, and quicker.
_ROLL = re.compile(
    r";([WB]\[[1-6][1-6](?:[a-y][a-xz]){0,4})\]"
    rf"(?:DA\[E ver 3 ([0-9])C [01] {_NO_NOISE} {_CUBEFUL} {_CUBEFUL}\]|)"
    rf"(?:A\[(0|[1-9][0-9]{{0,3}})\]{_CANDIDATE}([0-9])C [0-9] [01] {_NO_NOISE}"
    rf"(?:\]{_CANDIDATE}[0-9]C [0-9] [01] {_NO_NOISE}"
    # A bracket that is left open, and swallows the next move, would not end so.
    r"(?:\]\[[^\]]*+){0,9997}+(?<= [01])|)\]MR\[\]|)"
    r"(?:LU\[(-?[0-9]\.[0-9]+)\]|)"
    r"(?:(?:DO|DC|BM|BC|GB|GW)\[[12]?\]){0,6}"  # Marks for a bad play or a lucky roll.
    r"(?:\n(?=;)|(?=\)))"
)
_INDEX = 5
_PAST_CANDIDATES: Memo[int, re.Pattern[str]] = Memo(
    lambda count: re.compile(rf"(?:\[[^\[]*+(?<=\])){{{count}}}")
)
_PLAY = re.compile(rf"{_CANDIDATE}[0-9]C [0-9] [01] {_NO_NOISE}\]")


class UsualRolls:
    """Finds them in one text, from front to back.

    A roll's groups are the move; the cube's depth and its two equities; the index of the play
    made; the best play's winning chance, equity and depth; the second's chance and equity; and the
    luck.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._next = {"(": -1, "\\": -1}  # Where these stand, which no usual line holds.

    def starting(self, at: int, most: int) -> list[UsualRoll]:
        """Up to that many, from the lines that follow one another from there."""
        text = self._text
        for character, place in self._next.items():
            if place < at:
                found = text.find(character, at)
                self._next[character] = found if found >= 0 else len(text)
        stop = min(self._next.values())
        rolls: list[UsualRoll] = []
        for _ in range(most):
            end = text.find("\n", at, stop) + 1
            if not (0 < end < at + MAX_LINE_CHARS and (roll := _ROLL.match(text, at, end + 1))):
                break
            rolls.append(roll)
            at = roll.end()
        return rolls


def later_play(roll: UsualRoll, index: int) -> re.Match[str] | None:
    """The winning chance and the equity of that candidate, if it is there and sound."""
    earlier = _PAST_CANDIDATES[index].match(roll.string, roll.end(_INDEX) + 1, roll.end())
    return earlier and _PLAY.match(roll.string, earlier.end(), roll.end())


def written_plays(roll: UsualRoll) -> str:
    """The value of the property `A`, for the general way."""
    return roll.string[roll.start(_INDEX) : roll.string.rindex("]MR[", 0, roll.end())]
