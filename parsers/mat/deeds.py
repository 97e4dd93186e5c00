"""Rows that name a player, as in "bob resigns" and "ana wins 1 point"."""

import re
from collections.abc import Sequence
from itertools import islice

from parsers.limits import MAX_NAME_CHARS
from parsers.mat.rows import WINS
from parsers.names import clean_name

_DEED = re.compile(
    rf" (?=(?P<wins>{WINS}[0-9])|los(?:se|e)s +[0-9]|resign|(?:wants|offers) to resign"
    r"|(?:accept|reject|decline|refuse)s? (?:the )?resignation)",
    re.I,
)
_WORD = re.compile("[^ ]+")
_MOST_DEEDS = 4


def without_names(text: str, players: Sequence[str]) -> tuple[str, int | None]:
    """The line with those names blanked, and the seat of a winner that it names."""
    winner = None
    for deed in islice(_DEED.finditer(text), _MOST_DEEDS):
        end = deed.start()
        if named := _player_before(text, end, players):
            start, seat = named
            text = text[:start] + " " * (end - start) + text[end:]
            if deed["wins"] and players[0] != players[1]:
                winner = seat
    return text, winner


def _player_before(text: str, end: int, players: Sequence[str]) -> tuple[int, int] | None:
    """Where the longest name starts, and whose it is. It may have a rating or a colon."""
    most_words = 1 + max(len(name.split()) for name in players)
    words = list(_WORD.finditer(text, max(end - MAX_NAME_CHARS // 2, 0), end))
    for word in words[-most_words:]:
        written = clean_name(text[word.start() : end])
        for fold in (str, str.lower):  # "Bob" may be playing "bob".
            for seat, name in enumerate(players):
                if name and fold(written) in (fold(name), f"{fold(name)}:"):
                    return word.start(), seat
    return None
