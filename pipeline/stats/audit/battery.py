"""The site's tests, each with its title, its measures and its questions.

Each selects rolls only by what was known before they were rolled.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from parsers.rules.dice import ROLLS
from pipeline.settings import AuditSettings
from pipeline.stats.audit.evalues import ROLL_CHANCES, Floats
from pipeline.stats.audit.evidence import Why
from pipeline.stats.audit.measures import (
    LAST,
    Declaration,
    Form,
    Measure,
    doubles_measure,
    entry_measure,
    luck_measure,
    plain_measure,
)
from pipeline.stats.audit.sums import Columns, Sums
from pipeline.stats.audit.tally import Mask, SumRows, event_tally
from pipeline.stats.audit.weighing import Gaps, TestPart

ROLL_NAMES = [str(roll) for roll in ROLLS]
_ROLL_CODES = np.array([roll.code for roll in ROLLS])
_IS_PLAIN = _ROLL_CODES % 11 != 0


class _Context(NamedTuple):
    """Rolls that are tested apart, by their name in the sums."""

    name: str
    words: str
    question: str
    quoted: tuple[str, ...] = ()
    """Which of its tests answer the question while none has more to say, the best first."""
    has_doubles_only: bool = False


_CONTEXTS = (
    _Context("on-bar", "when on the bar", "entry", has_doubles_only=True),
    _Context("contact", "while there is contact", "shots"),
    _Context("race", "in the race", "races"),
    _Context("bear-off", "in the bear-off", "races"),
    _Context("trailing", "when trailing", "trailer", ("luck", "pips")),
    _Context("leading", "when leading", "trailer"),
    _Context("higher-rated", "of the higher rated", "ratings"),
    _Context("lower-rated", "of the lower rated", "ratings", ("luck", "pips")),
    _Context("own-cube", "when owning the cube", "cube", ("luck", "pips")),
    _Context("opponent-cube", "when the opponent owns the cube", "cube"),
    _Context("group", "of the listed accounts", "group", ("luck", "doubles")),
    _Context("race-ahead", "when ahead without contact", "races", has_doubles_only=True),
    _Context("race-behind", "when behind without contact", "races", ("doubles",), True),
)
_OPENING_WINNERS = (
    ("opening-group", "The listed accounts win the opening roll", "group"),
    ("opening-trailing", "The trailer wins the opening roll", "trailer"),
    ("opening-lower-rated", "The lower rated wins the opening roll", "ratings"),
    ("opening-newcomer", "A newcomer wins the opening roll", "newcomers"),
    ("opening-after-loss", "The last game's loser wins the opening roll", "newcomers"),
)
_COURTED = (
    ("newcomer", "newcomers"),
    ("returning", "players back after a month away"),
    ("lost-two", "players who lost their last two"),
)


@dataclass(frozen=True)
class RollTable:
    """Counts by day, row and cell. Every row has the same chances."""

    counts: Floats
    chances: Floats
    cells: list[str]
    rows: Sequence[str | None] = (None,)
    """The roll before, in each row."""

    def label(self, row: int, cell: int) -> str:
        before = self.rows[row]
        return f"{self.cells[cell]} after {before}" if before else self.cells[cell]


class Entry(NamedTuple):
    """A test, which is the mean of its parts, or else has one measure and a table."""

    declared: Declaration
    parts: list[TestPart]
    skipped: Why | None = None
    table: RollTable | None = None


def _single(part: TestPart, form: Form, rank: int = LAST, skipped: Why | None = None) -> Entry:
    """A test of one measure, which answers that measure's first question."""
    about = part.measure
    return Entry(
        Declaration(about.name, about.title, about.questions[0], form, rank), [part], skipped
    )


class _Named:
    """A query's rows, by the name in one of its columns."""

    def __init__(self, sums: Sums, columns: Columns, by: str) -> None:
        self._codes, names = pd.factorize(columns[by])
        self._names = {name: code for code, name in enumerate(names)}
        self._rows = sums.by_day({key: each for key, each in columns.items() if key != by})

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> SumRows:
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
        yield from self._of_all_rolls()
        yield from self._faces()
        yield from self._after_the_last_roll()
        yield from self._tables()
        yield from self._by_context()
        yield from self._means_of_events()
        yield from self._sided_tests()
        again = "The last game's opener opens again"
        opener = plain_measure("opener-repeats", again, "openings", family="who opens")
        yield _single(self._event(opener), "events")

    def _luck(self, about: Measure, rows: SumRows, rank: int, skipped: Why | None = None) -> Entry:
        part = self._gaps.luck(about, rows.luck())
        return _single(part, "luck", rank, skipped or self._gaps.no_luck)

    def _event(self, about: Measure, reservation: Why | None = None) -> TestPart:
        """The event that has the measure's name in the sums."""
        return TestPart(about, self.chances[about.name].outcomes(), reservation)

    def _of_all_rolls(self) -> Iterator[Entry]:
        every = self.rolls["all"]
        yield _single(TestPart(doubles_measure("doubles", "Doubles"), every.doubles()), "events", 0)
        yield _single(TestPart(plain_measure("pips", "Pips", "numbers"), every.pips()), "pips", 0)
        yield self._luck(luck_measure("luck", "Luck"), every, 0)
        yield _single(self._event(entry_measure("entry", "Entering from the bar")), "events", 0)
        shots = plain_measure("shots", "Rolling a direct shot", "shots", family="few rolls")
        yield _single(self._event(shots), "events", 0)

    def _faces(self) -> Iterator[Entry]:
        every = self.rolls["all"].doubles()
        dice, hidden = 2 * every.chances[:, np.newaxis], 2 * every.hidden[:, np.newaxis]
        for face in range(1, 7):
            about = plain_measure(
                f"face-{face}", f"A die shows {face}", "numbers", family="few rolls"
            )
            shown = self.roll_table[:, 0] @ [tuple(roll).count(face) for roll in ROLLS]
            yield _single(
                TestPart(about, event_tally(shown, dice, hidden, np.array([6]))), "events"
            )

    def _after_the_last_roll(self) -> Iterator[Entry]:
        for name, title, rank in (
            ("repeats", "A roll repeats the one before", 0),
            ("opening-repeated", "The second roll repeats the opening", LAST),
        ):
            about = plain_measure(name, title, "repeats", family="few rolls")
            yield _single(self._event(about), "events", rank)
        for name, title, rank in (
            ("double-after-own", "A double after one's own double", 0),
            ("double-after-opponent", "A double after the opponent's double", LAST),
        ):
            yield _single(self._event(plain_measure(name, title, "runs")), "events", rank)

    def _count(self, where: Mask, *, by_previous: bool = False) -> Floats:
        counts = self._counts.where(where & (self._counts["roll"] > 0))
        shape = counts.size, len(ROLLS) if by_previous else 1, len(ROLLS)
        row = np.searchsorted(_ROLL_CODES, counts["previous_roll"]) * by_previous
        cell = np.searchsorted(_ROLL_CODES, counts["roll"])
        place = np.ravel_multi_index((counts.index, row, cell), shape)
        return np.bincount(place, counts["rolls"], np.prod(shape)).astype(float).reshape(shape)

    def _tables(self) -> Iterator[Entry]:
        is_opening = self._counts["is_opening"]
        plain = [name for name, is_plain in zip(ROLL_NAMES, _IS_PLAIN, strict=True) if is_plain]
        pairs = self._count(~is_opening & (self._counts["previous_roll"] > 0), by_previous=True)
        for about, table in (
            (
                plain_measure("rolls", "The 21 rolls", "numbers"),
                RollTable(self.roll_table, ROLL_CHANCES, ROLL_NAMES),
            ),
            (
                plain_measure(
                    "openings", "The 15 opening rolls", "numbers", family="opening rolls"
                ),
                RollTable(self._count(is_opening)[..., _IS_PLAIN], np.full(15, 1 / 15), plain),
            ),
            (
                plain_measure("roll-after-roll", "Each roll after each roll", "repeats"),
                RollTable(pairs, ROLL_CHANCES, ROLL_NAMES, ROLL_NAMES),
            ),
        ):
            yield _single(TestPart(about, None), "table")._replace(table=table)

    def _by_context(self) -> Iterator[Entry]:
        skipped: dict[str, Why] = {}
        if "higher-rated" not in self.rolls:
            skipped["ratings"] = Why(f"ratings {self._settings.ratings}")
        if "group" not in self.rolls:
            skipped["group"] = Why("idle group" if self._settings.group else "no group")
        for name, words, question, quoted, has_doubles_only in _CONTEXTS:
            rows, why = self.rolls[name], skipped.get(question)
            ranks = {kind: place for place, kind in enumerate(quoted, 1)}
            about = doubles_measure(f"doubles-{name}", f"Doubles {words}", question)
            yield _single(
                TestPart(about, rows.doubles()), "events", ranks.get("doubles", LAST), why
            )
            if has_doubles_only:
                continue
            about = plain_measure(f"pips-{name}", f"Pips {words}", question)
            yield _single(TestPart(about, rows.pips()), "pips", ranks.get("pips", LAST), why)
            about = luck_measure(f"luck-{name}", f"Luck {words}", question)
            yield self._luck(about, rows, ranks.get("luck", LAST), why)

    def _means_of_events(self) -> Iterator[Entry]:
        yield Entry(
            Declaration("opening-won", "Who wins the opening roll", "openings", "events", 0),
            [self._event(plain_measure(*each, family="who opens")) for each in _OPENING_WINNERS],
        )
        reservation, title = (
            self._gaps.partial_lucky_rolls,
            "A good roll for the doubler, just after a take",
        )
        of_group = "A good roll for a listed account, just after its double is taken"
        yield Entry(
            Declaration("after-double", title, "foresight", "events", 0),
            [
                self._event(plain_measure("after-double", title, "cube"), reservation),
                self._event(
                    plain_measure("after-group-double", of_group, "cube", "group"), reservation
                ),
            ],
            None if "after-double" in self.chances else reservation,
        )
        yield Entry(
            Declaration("doubles-open-race", "Doubles in an open race", "races", "events"),
            [
                TestPart(
                    doubles_measure(f"doubles-open-{side}", f"Doubles when {side} in an open race"),
                    self.rolls[f"open-{side}"].doubles(),
                )
                for side in ("behind", "ahead")
            ],
        )

    def _sided_tests(self) -> Iterator[Entry]:
        yield Entry(
            Declaration("comeback", "Help for whoever is losing", "comeback", "sided", 0),
            [
                self._luck_for("whoever is losing the game", "losing", "winning"),
                self._pips_for("whoever is behind in the race", "behind", "ahead", "pips-"),
            ],
        )
        yield Entry(
            Declaration(
                "retention", "Help for new, returning and losing players", "newcomers", "sided", 0
            ),
            [
                part(words, flag, f"against-{flag}")
                for flag, words in _COURTED
                for part in (self._luck_for, self._pips_for)
            ],
            Why("no dates") if self._sums.dates[0] is None else None,
        )
        worse, reservation = "whoever has played worse so far", self._gaps.partial_errors
        luck, pips = (
            self._luck_for(worse, "worse", "better"),
            self._pips_for(worse, "worse", "better"),
        )
        yield Entry(
            Declaration("worse-so-far", f"Help for {worse}", "ratings", "sided", 0),
            # Both parts take their sides from the errors, so both wait for them.
            [part._replace(reservation=part.reservation or reservation) for part in (luck, pips)],
            None if "worse" in self.rolls or "better" in self.rolls else Why("no errors"),
        )

    def _luck_for(self, whom: str, side: str, other: str) -> TestPart:
        """From the contexts whose sides are +1 and −1."""
        tally = self.rolls[side].luck().against(self.rolls[other].luck())
        return self._gaps.luck(luck_measure(f"luck-for-{side}", f"Luck in favour of {whom}"), tally)

    def _pips_for(self, whom: str, side: str, other: str, prefix: str = "") -> TestPart:
        tally = self.rolls[prefix + side].pips().against(self.rolls[prefix + other].pips())
        return TestPart(plain_measure(f"pips-for-{side}", f"Pips in favour of {whom}"), tally)
