"""The 51 site tests. Each selects rolls only by what was known before they were rolled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parsers.rules.dice import ROLLS
from pipeline.stats.audit.evalues import ROLL_CHANCES, Floats
from pipeline.stats.audit.tally import Mask, Rows, Tally

ROLL_NAMES = [str(roll) for roll in ROLLS]
_ROLL_CODES = np.array([roll.code for roll in ROLLS])
_IS_PLAIN = _ROLL_CODES % 11 != 0

_CONTEXTS = (
    ("contact", "shots", "phase", 0),
    ("race", "races", "phase", 1),
    ("bear-off", "races", "phase", 2),
    ("trailing", "trailer", "score_side", -1),
    ("leading", "trailer", "score_side", 1),
    ("higher-rated", "ratings", "rating_side", 1),
    ("lower-rated", "ratings", "rating_side", -1),
    ("own-cube", "cube", "cube_side", 1),
    ("opponent-cube", "cube", "cube_side", -1),
    ("group", "group", "in_group", 1),
)


@dataclass(frozen=True)
class Table:
    """Counts by month, row and cell. Every row has the same chances."""

    keys: NDArray[np.int64]
    counts: Floats
    chances: Floats
    cells: list[str]
    rows: Sequence[str | None] = (None,)
    """The roll before, in each row."""
    form: Literal["table"] = "table"


class Entry(NamedTuple):
    name: str
    question: str
    sums: Tally | Table


def battery(site: Rows, counts: Rows) -> list[Entry]:
    """Every test with its sums, from the rows of the queries site_sums and roll_counts."""
    return [*_overall(site), *_by_roll(counts), *_tables(counts), *_by_context(site)]


def entries(site: Rows, where: Mask) -> Tally:
    """Attempts to enter from the bar against one to five closed points."""
    return _outcomes(site, where, "entry_ways", "entered")


def _outcomes(site: Rows, where: Mask, ways: str, success: str) -> Tally:
    rolls = site["rolls"]
    return site.events(where & (site[ways] > 0), rolls * site[success], [(site[ways], rolls)])


def _overall(site: Rows) -> Iterator[Entry]:
    yield Entry("doubles", "doubles", site.doubles(site.all))
    yield Entry("pips", "numbers", site.pips(site.all))
    yield Entry("luck", "luck", site.luck(site.all))
    yield Entry("entry", "entry", entries(site, site.all))
    shots = _outcomes(site, site.all, "shot_ways", "hit")
    yield Entry("shots", "shots", shots)


def _by_roll(counts: Rows) -> Iterator[Entry]:
    later = counts["is_opening"] == 0
    rolls, roll = counts["rolls"], counts["roll"]

    def repeats(column: str) -> Tally:
        before = counts[column]
        ways = np.where(before % 11 == 0, 1, 2)
        return counts.events(later & (before > 0), rolls * (roll == before), [(ways, rolls)])

    def double_after(column: str) -> Tally:
        return counts.events(later & (counts[column] == 1), rolls * (roll % 11 == 0), [(6, rolls)])

    for face in range(1, 7):
        shown = rolls * (roll // 10 == face) + rolls * (roll % 10 == face)
        tally = counts.events(later, shown, [(6, 2 * rolls)])
        yield Entry(f"face-{face}", "numbers", tally)
    yield Entry("repeats", "repeats", repeats("previous_roll"))
    yield Entry("opening-repeated", "repeats", repeats("opening_roll"))
    yield Entry("double-after-own", "runs", double_after("after_own_double"))
    yield Entry("double-after-opponent", "runs", double_after("after_opponent_double"))


def _tables(counts: Rows) -> Iterator[Entry]:
    def count(where: Mask, row: NDArray[np.intp] | None = None) -> Floats:
        table = np.zeros((len(counts.keys), 1 if row is None else len(ROLLS), len(ROLLS)))
        where = where & ~counts.is_hidden
        cell = np.searchsorted(_ROLL_CODES, counts["roll"][where])
        place = counts.index[where], np.zeros_like(cell) if row is None else row[where], cell
        np.add.at(table, place, counts["rolls"][where])
        return table

    later = counts["is_opening"] == 0
    previous = counts["previous_roll"]
    rolls = Table(counts.keys, count(later), ROLL_CHANCES, ROLL_NAMES)
    yield Entry("rolls", "numbers", rolls)
    plain = [name for name, is_plain in zip(ROLL_NAMES, _IS_PLAIN, strict=True) if is_plain]
    openings = Table(counts.keys, count(~later)[..., _IS_PLAIN], np.full(15, 1 / 15), plain)
    yield Entry("openings", "numbers", openings)
    pairs = Table(
        counts.keys,
        count(later & (previous > 0), np.searchsorted(_ROLL_CODES, previous)),
        ROLL_CHANCES,
        ROLL_NAMES,
        ROLL_NAMES,
    )
    yield Entry("roll-after-roll", "repeats", pairs)


def _by_context(site: Rows) -> Iterator[Entry]:
    for name, question, column, value in (
        ("on-bar", "entry", "on_bar", 1),
        *_CONTEXTS,
        ("race-ahead", "races", "race_side", 1),
        ("race-behind", "races", "race_side", -1),
    ):
        where = site[column] == value
        yield Entry(f"doubles-{name}", question, site.doubles(where))
        if column not in ("on_bar", "race_side"):
            yield Entry(f"pips-{name}", question, site.pips(where))
            yield Entry(f"luck-{name}", question, site.luck(where))
