"""The line that nearly every turn of an SGF file is: one roll, with or without its analysis.

One pattern reads it whole, in half the time of the general way, which it must equal. So it takes
only the exact layout of GNU Backgammon and the sites, without noise, rollouts or anything amiss.
It skips the chances of gammons, so damage there, which changes no value that we use, goes unseen.
"""

import re

from parsers.limits import MAX_LINE_CHARS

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
    rf"(?:A\[(([0-9]{{1,4}})\]{_CANDIDATE}([0-9])C [0-9] [01] {_NO_NOISE}"
    rf"(?:\]{_CANDIDATE}[0-9]C [0-9] [01] {_NO_NOISE}"
    # A bracket that is left open, and swallows the next move, would not end so.
    r"(?:\]\[[^\]]*+){0,9997}+(?<= [01])|))\]MR\[\]|)"
    r"(?:LU\[(-?[0-9]\.[0-9]+)\]|)"
    r"(?:(?:DO|DC|BM|BC|GB|GW)\[[12]?\]){0,6}"  # Marks for a bad play or a lucky roll.
    r"\n(?=;)"
)
MOVE, PLAYS = 1, 5
ANALYSIS = (2, 3, 4, 6, 7, 8, 9, 10, 11, 12)
"""The groups of the cube's depth, its two equities; the index of the play made; the best play's
winning chance, equity and depth; the second's chance and equity; and the luck."""


def usual_rolls(text: str, at: int, most: int) -> list[UsualRoll]:
    """Up to that many, from the lines that follow one another from there."""
    rolls: list[UsualRoll] = []
    while len(rolls) < most and 0 < (end := text.find("\n", at) + 1) < at + MAX_LINE_CHARS:
        roll = _ROLL.match(text, at, end + 1)
        if roll is None or text.find("(", at, end) >= 0 or text.find("\\", at, end) >= 0:
            break
        rolls.append(roll)
        at = end
    return rolls
