"""The 57 site tests. Each selects rolls only by what was known before they were rolled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from parsers.rules.dice import ROLLS
from pipeline.settings import AuditSettings
from pipeline.stats.audit.evalues import ROLL_CHANCES, Floats
from pipeline.stats.audit.evidence import Why
from pipeline.stats.audit.sums import Columns, Sums
from pipeline.stats.audit.tally import Mask, Rows, Tally, event_tally
from pipeline.stats.audit.weighing import Gaps, Part

ROLL_NAMES = [str(roll) for roll in ROLLS]
_ROLL_CODES = np.array([roll.code for roll in ROLLS])
_IS_PLAIN = _ROLL_CODES % 11 != 0

_CONTEXTS = {
    "on-bar": "entry",
    "contact": "shots",
    "race": "races",
    "bear-off": "races",
    "trailing": "trailer",
    "leading": "trailer",
    "higher-rated": "ratings",
    "lower-rated": "ratings",
    "own-cube": "cube",
    "opponent-cube": "cube",
    "group": "group",
    "race-ahead": "races",
    "race-behind": "races",
}
_DOUBLES_ONLY = ("on-bar", "race-ahead", "race-behind")
_OPENING_SIDES = ("group", "trailing", "lower-rated", "newcomer", "after-loss")


@dataclass(frozen=True)
class Table:
    """Counts by day, row and cell. Every row has the same chances."""

    counts: Floats
    chances: Floats
    cells: list[str]
    rows: Sequence[str | None] = (None,)
    """The roll before, in each row."""


class Entry(NamedTuple):
    name: str
    question: str
    form: Literal["events", "pips", "table", "luck", "sided"]
    sums: list[Part] | Table
    skipped: Why | None = None


class _Named:
    """A query's rows, by the name in one of its columns."""

    def __init__(self, sums: Sums, columns: Columns, by: str) -> None:
        self._codes, names = pd.factorize(columns[by])
        self._names = {name: code for code, name in enumerate(names)}
        self._rows = sums.by_day({key: each for key, each in columns.items() if key != by})

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Rows:
        return self._rows.where(self._codes == self._names.get(name, -1))


class Battery:
    """Every test with its sums."""

    def __init__(self, sums: Sums, settings: AuditSettings) -> None:
        self._sums, self._settings, self._gaps = sums, settings, Gaps.of(sums)
        self.rolls = _Named(sums, sums.rolls, "context")
        self.chances = _Named(sums, sums.chances, "event")
        self._counts = sums.by_day(sums.counts)
        self.roll_table = self._count(~self._counts["is_opening"])

    def __iter__(self) -> Iterator[Entry]:
        every = self.rolls["all"]
        yield _single("doubles", "doubles", every.doubles())
        yield _single("pips", "numbers", every.pips())
        yield self._luck("luck", "luck", every)
        yield from self._outcomes({"entry": "entry", "shots": "shots"})
        yield from self._faces()
        yield from self._outcomes({"repeats": "repeats", "opening-repeated": "repeats"})
        yield from self._outcomes({"double-after-own": "runs", "double-after-opponent": "runs"})
        yield from self._tables()
        yield from self._by_context()
        yield from self._means_of_events()
        yield from self._sided_tests()

    def _luck(self, name: str, question: str, rows: Rows, skipped: Why | None = None) -> Entry:
        parts = [self._gaps.luck(name, rows.luck())]
        return Entry(name, question, "luck", parts, skipped or self._gaps.no_luck)

    def _outcomes(self, questions: dict[str, str]) -> Iterator[Entry]:
        for name, question in questions.items():
            yield _single(name, question, self.chances[name].outcomes())

    def _faces(self) -> Iterator[Entry]:
        every = self.rolls["all"].doubles()
        dice, hidden = 2 * every.chances[:, np.newaxis], 2 * every.hidden[:, np.newaxis]
        for face in range(1, 7):
            shown = self.roll_table[:, 0] @ [tuple(roll).count(face) for roll in ROLLS]
            yield _single(
                f"face-{face}", "numbers", event_tally(shown, dice, hidden, np.array([6]))
            )

    def _count(self, where: Mask, *, by_previous: bool = False) -> Floats:
        counts = self._counts.where(where & (self._counts["roll"] > 0))
        shape = counts.size, len(ROLLS) if by_previous else 1, len(ROLLS)
        row = np.searchsorted(_ROLL_CODES, counts["previous_roll"]) * by_previous
        cell = np.searchsorted(_ROLL_CODES, counts["roll"])
        place = np.ravel_multi_index((counts.index, row, cell), shape)
        return np.bincount(place, counts["rolls"], np.prod(shape)).astype(float).reshape(shape)

    def _tables(self) -> Iterator[Entry]:
        is_opening = self._counts["is_opening"]
        yield Entry("rolls", "numbers", "table", Table(self.roll_table, ROLL_CHANCES, ROLL_NAMES))
        plain = [name for name, is_plain in zip(ROLL_NAMES, _IS_PLAIN, strict=True) if is_plain]
        openings = Table(self._count(is_opening)[..., _IS_PLAIN], np.full(15, 1 / 15), plain)
        yield Entry("openings", "numbers", "table", openings)
        counts = self._count(~is_opening & (self._counts["previous_roll"] > 0), by_previous=True)
        pairs = Table(counts, ROLL_CHANCES, ROLL_NAMES, ROLL_NAMES)
        yield Entry("roll-after-roll", "repeats", "table", pairs)

    def _by_context(self) -> Iterator[Entry]:
        skipped: dict[str, Why] = {}
        if "higher-rated" not in self.rolls:
            skipped["ratings"] = Why(f"ratings {self._settings.ratings}")
        if "group" not in self.rolls:
            skipped["group"] = Why("idle group" if self._settings.group else "no group")
        for context, question in _CONTEXTS.items():
            rows, why = self.rolls[context], skipped.get(question)
            yield _single(f"doubles-{context}", question, rows.doubles(), why)
            if context not in _DOUBLES_ONLY:
                yield _single(f"pips-{context}", question, rows.pips(), why)
                yield self._luck(f"luck-{context}", question, rows, why)

    def _means_of_events(self) -> Iterator[Entry]:
        names = [f"opening-{side}" for side in _OPENING_SIDES]
        parts = [Part(name, self.chances[name].outcomes()) for name in names]
        yield Entry("opening-won", "openings", "events", parts)

        doubt = self._gaps.partial_lucky_rolls
        names = ["after-double", "after-group-double"]
        parts = [Part(name, self.chances[name].outcomes(), doubt) for name in names]
        skipped = None if "after-double" in self.chances else doubt
        yield Entry("after-double", "foresight", "events", parts, skipped)

        names = ["open-behind", "open-ahead"]
        parts = [Part(f"doubles-{name}", self.rolls[name].doubles()) for name in names]
        yield Entry("doubles-open-race", "races", "events", parts)

    def _sided_tests(self) -> Iterator[Entry]:
        comeback = self._sided(("losing", "winning"), ("pips-behind", "pips-ahead"))
        yield Entry("comeback", "comeback", "sided", comeback)

        flags = [(flag, f"against-{flag}") for flag in ("newcomer", "returning", "lost-two")]
        parts = [part for sides in flags for part in self._sided(sides, sides)]
        skipped = Why("no dates") if self._sums.dates[0] is None else None
        yield Entry("retention", "newcomers", "sided", parts, skipped)

        # Both parts take their sides from the errors, so both wait for them.
        sides = "worse", "better"
        parts = self._sided(sides, sides, self._gaps.partial_errors)
        skipped = None if "worse" in self.rolls or "better" in self.rolls else Why("no errors")
        yield Entry("worse-so-far", "ratings", "sided", parts, skipped)

    def _sided(
        self, for_luck: tuple[str, str], for_pips: tuple[str, str], doubt: Why | None = None
    ) -> list[Part]:
        """The two parts, from the contexts whose sides are +1 and −1."""
        luck = Tally.against(*(self.rolls[context].luck() for context in for_luck))
        pips = Tally.against(*(self.rolls[context].pips() for context in for_pips))
        return [
            self._gaps.luck(f"luck-for-{for_luck[0]}", luck, doubt),
            Part(f"pips-for-{for_pips[0].removeprefix('pips-')}", pips, doubt),
        ]


def _single(name: str, question: str, tally: Tally, skipped: Why | None = None) -> Entry:
    return Entry(name, question, tally.form, [Part(name, tally)], skipped)
