"""An entry is one match as a line of text: its day or `-`, then its rolls, with `/` between games.

>>> entry_of(date(2026, 12, 28), [b"\\x31\\x66", b"", b"\\x64"])
'2026-12-28 31 66 / / 64'
>>> day_of("- 31"), [game.hex(" ") for game in games_of("- 31 66 / / 64")]
(None, ['31 66', '', '64'])
"""

from collections.abc import Iterable
from datetime import date

UNDATED = "-"

Dice = bytes
"""A game's rolls, a byte each, whose two hexadecimal digits are the higher and the lower die."""


def entry_of(day: date | None, games: Iterable[Dice]) -> str:
    rolls = b"\xff".join(games).hex(" ").replace("ff", "/")
    return f"{day or UNDATED} {rolls}".rstrip()


def written_day(entry: str) -> str:
    """As text, which sorts as the days do, with the undated first."""
    return UNDATED if entry[0] == UNDATED else entry[:10]


def day_of(entry: str) -> date | None:
    return None if entry[0] == UNDATED else date.fromisoformat(entry[:10])


def games_of(entry: str) -> list[Dice]:
    return [bytes.fromhex(game) for game in entry.partition(" ")[2].split("/")]


def agreement(first: Dice, second: Dice) -> int:
    """How many rolls two records of a game have in common, if some are changed, added or lost.

    >>> agreement(b"abcdef", b"abXcdef"), agreement(b"abcdef", b"XbcdeX"), agreement(b"abc", b"XbX")
    (6, 4, 0)
    """
    shorter = min(len(first), len(second))
    ends = shared_start(first, second) + shared_start(first[::-1], second[::-1])
    in_place = sum(a == b for a, b in zip(first, second, strict=False))
    return min(max(ends, in_place if 2 * in_place > shorter else 0), shorter)


def shared_start(first: Dice, second: Dice) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))
