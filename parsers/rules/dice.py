"""The 21 rolls, and each way in which the program writes one.

>>> roll = Roll.of(1, 6)
>>> str(roll), roll.code, roll.letter, roll.ways, roll.pips
('6-1', 61, 'p', 2, 7)
"""

from typing import NamedTuple


class Roll(NamedTuple):
    """Two dice, the higher first."""

    high: int
    low: int

    @classmethod
    def of(cls, first: int, second: int) -> "Roll":
        """The roll of two dice in either order."""
        return cls(max(first, second), min(first, second))

    def __str__(self) -> str:
        return f"{self.high}-{self.low}"

    @property
    def code(self) -> int:
        """As the columns of `turns` hold an earlier roll."""
        return 10 * self.high + self.low

    @property
    def letter(self) -> str:
        """As a game's dice are stored in one string: a is 1-1, b 2-1, and u 6-6."""
        return chr(ord("a") + ROLLS.index(self))

    @property
    def ways(self) -> int:
        """Of the 36 outcomes."""
        return 1 if self.high == self.low else 2

    @property
    def pips(self) -> int:
        return 4 * self.high if self.high == self.low else self.high + self.low


ROLLS = tuple(Roll(high, low) for high in range(1, 7) for low in range(1, high + 1))
