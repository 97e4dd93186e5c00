"""An answer: what a feature says, before a page, a reply or the terminal lays it out.

Each feature's `words` makes one. A layout may leave out a sentence by its weight, or take one of
its shorter wordings, but has no sentence of its own about the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

BRIEFEST = 3
"""The last step of `brief`, which rises from 0 while a reply is too long."""
_QUOTED_WORDS = 20


class Weight(IntEnum):
    """From `EXTRA` up, the last step of `brief` at which a reply still has the sentence."""

    ADMIN = -2
    """In the terminal alone, since it names commands or settings."""
    DETAIL = -1
    """On the page and in the terminal, but in no reply."""
    EXTRA = 0
    USEFUL = 1
    MAIN = 2
    ESSENTIAL = BRIEFEST


@dataclass(frozen=True)
class Sentence:
    """It reads `name`, `text`, `quote`, `code`. Those three are not ours, and a page marks them.

    >>> thanks = Sentence("'s dice have been normal.", shorter=("'s dice: normal.",), name="Ann")
    >>> str(thanks), thanks.said(brief=2)
    ("Ann's dice have been normal.", "Ann's dice: normal.")
    """

    text: str
    weight: Weight = Weight.MAIN
    shorter: tuple[str, ...] = ()
    """Its text at each step of `brief` from 1. The last holds for the later steps too."""
    name: str = ""
    quote: str = ""
    """The admin's own words."""
    code: str = ""
    """What a reader may want to copy, such as a seed."""
    is_in_a_part: bool = False
    """Whether a part says it too, so that only a layout without parts needs it."""
    key: str = ""
    """By which a page finds a sentence that has a place of its own there."""

    def said(self, brief: int = 0) -> str:
        """All but the code. A brief one cuts a long quote, and by half again at the last step."""
        text = (self.text, *self.shorter)[min(brief, len(self.shorter))]
        words, most = self.quote.split(), _QUOTED_WORDS // (2 if brief == BRIEFEST else 1)
        quote = " ".join([*words[:most], "…"]) if brief and words[most:] else self.quote
        return f"{self.name}{text} {quote}".rstrip()

    def __str__(self) -> str:
        return f"{self.said()} {self.code}".rstrip()


@dataclass(frozen=True)
class Table:
    """Cells are aligned right, but for the columns numbered in `left`."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    left: Sequence[int] = (0,)
    weight: Weight = Weight.DETAIL
    key: str = ""
    remarks: Sequence[str] = ()
    """One for each row, which may be empty, or none at all."""


class Line(NamedTuple):
    """One figure of one side, as text."""

    label: str
    observed: str
    expected: str = ""
    """Empty, with `usual`, for a figure that has no exact expectation."""
    usual: str = ""
    is_usual: bool = True
    rarity: str = ""
    """How often chance strays that far, with `chance` as a number."""
    chance: float = 1


@dataclass(frozen=True)
class Comparison:
    """Two sides' figures, by their names in the JSON."""

    headings: tuple[str, str]
    sides: tuple[dict[str, Line], dict[str, Line]]

    @property
    def rows(self) -> list[tuple[str, Line | None, Line | None]]:
        first, second = self.sides
        return [
            (line.label, first.get(key), second.get(key)) for key, line in (first | second).items()
        ]


@dataclass(frozen=True)
class Answer:
    """It is read in the order of its fields. A reply has no tables and no parts."""

    headline: str
    sentences: Sequence[Sentence] = ()
    """The most important first."""
    figures: Sequence[Sentence] = ()
    """The chief ones, a line each."""
    comparison: Comparison | None = None
    tables: Sequence[Table] = ()
    notes: Sequence[Sentence] = ()
    """What must be known beside it."""
    parts: Sequence["Answer"] = ()
    key: str = ""
    tone: str = ""
    """A verdict or a test's status, for a page's colours."""
    label: str = ""
    """The answer in a word or two."""

    def part(self, key: str) -> "Answer | None":
        return next((each for each in self.parts if each.key == key), None)

    def sentence(self, key: str) -> Sentence | None:
        every = (*self.sentences, *self.figures, *self.notes)
        return next((each for each in every if each.key == key), None)

    def table(self, key: str) -> Table | None:
        return next((each for each in self.tables if each.key == key), None)
