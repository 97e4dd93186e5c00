"""Count the log's rolls again, as the audit says that it counted them.

The audit may leave out three things, and each is held to the log or to what the front page says:
days, games that stand in two matches, and openings, which are never doubles.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.dice_log.chain import Log
from pipeline.dice_log.entries import Dice, agreement, day_of, entry_of, games_of
from pipeline.period import Period
from pipeline.result import Result

_TWIN_ROLLS = 8
_TWIN_SHARE = 0.9
"""Two records of a game may part after an illegal play."""
_OneGame = Annotated[str, Field(pattern="^[0-9-]+( [1-6]{2})+$")]


class Scope(Result):
    """What the audit leaves out of the log. The days are included, and undated matches count."""

    start: date | None
    until: date | None
    repeated_games: list[_OneGame]
    """As entries of one game: those that stand in another match too, and count there."""
    unopened_games: list[_OneGame]
    """As entries of their first roll, which is no opening: a position was set, or a roll lost."""

    def covers(self, day: date | None) -> bool:
        return day is None or (self.start or day) <= day <= (self.until or day)


class LogSummary(Result):
    """What a report says of the log: `log` in results.json."""

    code: str = Field(pattern="^[0-9a-f]{20}$")
    parts: int
    began: date
    written: date
    """The day of the newest part."""
    matches: int
    withdrawn: int
    """Apart from matches that only grew."""
    scope: Scope
    spans: list[list[str]] = Field(default_factory=list, exclude=True)
    """Of each part, for the checking page."""


class _Tally(BaseModel, allow_inf_nan=False):
    name: str = ""
    label: str = ""
    chances: int = 0
    observed: float = 0
    rate: float | None = None


class _Audit(BaseModel):
    matches: int
    rolls: int
    opening_rolls: int
    unsettled_matches: int
    tests: list[_Tally]
    roll_counts: list[_Tally]


class Published(BaseModel):
    """As much of results.json as the log can confirm."""

    matches: int
    rolls: int
    audit_start: date | None
    period: Period
    audit: _Audit
    log: LogSummary | None = None


@dataclass(frozen=True)
class Mismatch:
    figure: str
    published: object
    counted: object


@dataclass
class Recount:
    matches: int = 0
    rolls: Counter[int] = field(default_factory=Counter)
    """By the roll's byte, openings included."""
    openings: Counter[int] = field(default_factory=Counter)
    too_early: int = 0
    too_late: int = 0
    repeated_games: int = 0
    unopened_games: int = 0

    @property
    def ordinary(self) -> Counter[int]:
        return self.rolls - self.openings

    @property
    def doubles(self) -> int:
        return sum(count for roll, count in self.ordinary.items() if roll % 0x11 == 0)


def recount(log: Log, scope: Scope) -> Recount:
    """A game that the scope names is left out only if the log bears that out."""
    found = Recount()
    repeats = Counter(scope.repeated_games)
    unopened = Counter(scope.unopened_games)
    starts = {games_of(entry)[0][:_TWIN_ROLLS] for entry in repeats}
    twins: dict[Dice, list[Dice]] = {start: [] for start in starts}
    left_out: list[Dice] = []
    counted: list[Dice] = []
    for entry, copies in log.standing.items():
        day, games = day_of(entry), [game for game in games_of(entry) if game] * len(copies)
        is_covered = scope.covers(day)
        if is_covered:
            found.matches += len(copies)
        elif day and scope.start and day < scope.start:
            found.too_early += len(copies)
        else:
            found.too_late += len(copies)
        for game in games:
            if game[:_TWIN_ROLLS] in twins and len(game) >= _TWIN_ROLLS:
                if is_covered and _use(repeats, entry_of(day, [game])):
                    left_out.append(game)
                    continue
                twins[game[:_TWIN_ROLLS]].append(game)
            if is_covered:
                counted.append(game)
                if unopened and _use(unopened, entry_of(day, [game[:1]])):
                    found.unopened_games += 1
                else:
                    found.openings[game[0]] += 1
    for game in left_out:
        least = _TWIN_SHARE * len(game)
        if any(agreement(game, twin) >= least for twin in twins[game[:_TWIN_ROLLS]]):
            found.repeated_games += 1
        else:
            counted.append(game)
            found.openings[game[0]] += 1
    found.rolls = Counter(b"".join(counted))
    return found


def _use(allowed: Counter[str], entry: str) -> bool:
    allowed[entry] -= 1
    return allowed[entry] >= 0


def mismatches(published: Published, log: Log, found: Recount) -> Iterator[Mismatch]:
    """`log` is as it was when the results were published."""
    return (each for each in _figures(published, log, found) if each.published != each.counted)


def _figures(published: Published, log: Log, found: Recount) -> Iterator[Mismatch]:
    audit, summary, ordinary = published.audit, published.log, found.ordinary
    assert summary is not None
    scope, end = summary.scope, published.period.until
    yield Mismatch("the log's first day", summary.began, log.parts[0].written)
    yield Mismatch("matches in the log", summary.matches, log.matches)
    yield Mismatch("withdrawn entries", summary.withdrawn, log.withdrawals)
    yield Mismatch("the audit's first day", published.audit_start, scope.start)
    in_period = scope.model_copy(update={"until": end})
    days = Counter(day_of(entry) for entry, copies in log.standing.items() for _ in copies)
    waiting = sum(n for day, n in days.items() if in_period.covers(day) and not scope.covers(day))
    yield Mismatch("recent matches left out", audit.unsettled_matches, waiting)
    yield Mismatch("games that count once", len(scope.repeated_games), found.repeated_games)
    yield Mismatch("games without an opening", len(scope.unopened_games), found.unopened_games)
    for matches in {published.matches, audit.matches}:
        yield Mismatch("matches", matches, found.matches)
    for rolls in {published.rolls, audit.rolls}:
        yield Mismatch("rolls", rolls, found.rolls.total())
    yield Mismatch("opening rolls", audit.opening_rolls, found.openings.total())
    doubles = next((test for test in audit.tests if test.name == "doubles"), _Tally())
    yield Mismatch("doubles", round(doubles.observed), found.doubles)
    yield Mismatch("rolls tested for doubles", doubles.chances, ordinary.total())
    if doubles.chances and doubles.observed == found.doubles:
        share = round(found.doubles / doubles.chances, 6)
        yield Mismatch("the share of doubles", round(doubles.rate or 0, 6), share)
    each_roll = {each.label: round(each.observed) for each in audit.roll_counts}
    for label in sorted(each_roll.keys() | {"-".join(f"{roll:x}") for roll in ordinary}):
        count = sum(n for roll, n in ordinary.items() if "-".join(f"{roll:x}") == label)
        yield Mismatch(f"rolls of {label}", each_roll.get(label, 0), count)
