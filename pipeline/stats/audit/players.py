"""Each player's two tests: of their own rolls, and of their opponents'."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from pipeline.stats.audit.evalues import Floats, mix
from pipeline.stats.audit.evidence import PlayerEvidence, PlayerTest
from pipeline.stats.audit.measures import (
    Measure,
    doubles_measure,
    entry_measure,
    luck_measure,
    plain_measure,
)
from pipeline.stats.audit.spans import find_faults
from pipeline.stats.audit.sums import Columns, Sums, select
from pipeline.stats.audit.tally import Ints, SumRows, Tally
from pipeline.stats.audit.verdict import GRAVEST_FIRST, opponents_threshold, player_threshold
from pipeline.stats.audit.weighing import Gaps, TestPart, combine, strongest, weigh

_DAYS = 2**22  # More than any day's number.
_OWN = [
    each.model_copy(update={"is_own_rolls": True})
    for each in (
        doubles_measure("doubles", "Doubles"),
        plain_measure("pips", "Pips"),
        entry_measure("entry", "Entering from the bar"),
        luck_measure("luck", "Luck"),
    )
]
_OPPONENTS = [
    doubles_measure("opponents-doubles", "Opponents' doubles"),
    plain_measure("opponents-pips", "Opponents' pips"),
    entry_measure("opponents-entry", "Opponents' entries from the bar"),
    luck_measure("opponents-luck", "Opponents' luck"),
]
_NET_LUCK = luck_measure("net-luck", "Luck against the opponents'")
_NET_PIPS = plain_measure("net-pips", "Pips against the opponents'")
_OPENINGS = plain_measure("openings-won", "Opening rolls won", "openings", family="who opens")
_AFTER_DOUBLE = plain_measure(
    "after-own-double", "Good rolls just after doubling", "cube", "foresight"
)


class _Tallies(NamedTuple):
    """In the order of `_OWN` and of `_OPPONENTS`."""

    doubles: Tally
    pips: Tally
    entry: Tally
    luck: Tally

    @classmethod
    def of(cls, rows: SumRows) -> "_Tallies":
        attempts = [(36 - closed**2, rows[f"entries_{closed}"]) for closed in range(1, 6)]
        return cls(rows.doubles(), rows.pips(), rows.events(rows["entered"], attempts), rows.luck())

    def parts(self, measures: list[Measure], gaps: Gaps) -> list[TestPart]:
        return [*map(TestPart, measures[:-1], self[:-1]), gaps.luck(measures[-1], self.luck)]


def judge_players(sums: Sums) -> list[PlayerTest]:
    """Both tests for each player who is not a shared name, in order of first appearance."""
    gaps = Gaps.of(sums)
    with ThreadPoolExecutor(2) as pool:  # NumPy and DuckDB let go of the interpreter.
        batches = pool.map(lambda numbers: list(_Batch(sums, numbers).tests(gaps)), sums.batches)
        return [test for batch in batches for test in batch]


class _Batch:
    """Some players. A tally has a row for each of their days, and one for the undated matches."""

    def __init__(self, sums: Sums, numbers: range) -> None:
        self._numbers, self._names = numbers, sums.names
        rolls, chances = sums.read_players(numbers)

        def of(columns: Columns, player: str) -> tuple[Columns, Ints]:
            number = columns[player].astype(np.int64)
            wanted = (number >= numbers.start) & (number < numbers.stop)
            wanted &= columns["day"] <= sums.last_day
            return select(columns, wanted), (number * _DAYS + columns["day"])[wanted]

        found = [of(rolls, "number"), of(rolls, "opponent_number"), of(chances, "number")]
        found += [of(sums.unknown, "number")] if sums.unknown else []
        firsts = np.array(numbers, np.int64) * _DAYS
        keys = np.unique(np.concatenate([firsts, *(keys for _, keys in found)]))
        self._own, self._others, self._chances, *unknown = (
            SumRows(columns, np.searchsorted(keys, each), len(keys)) for columns, each in found
        )
        self._unknown = unknown[0].total(unknown[0]["rolls"]) if unknown else None
        self._days = keys % _DAYS
        self._firsts = np.searchsorted(keys, firsts)
        self._sizes = np.diff(self._firsts, append=len(keys))

    def tests(self, gaps: Gaps) -> Iterator[PlayerTest]:
        own, others = _Tallies.of(self._own), _Tallies.of(self._others)
        is_opening = self._chances["is_opening"]
        after_double = self._chances.where(~is_opening).outcomes()
        second = [
            *others.parts(_OPPONENTS, gaps),
            gaps.luck(_NET_LUCK, own.luck.against(others.luck)),
            TestPart(_NET_PIPS, own.pips.against(others.pips)),
            TestPart(_OPENINGS, self._chances.where(is_opening).outcomes()),
            TestPart(_AFTER_DOUBLE, after_double, gaps.partial_lucky_rolls),
        ]
        for number, first, opponents in zip(
            self._numbers,
            self._weigh(own.parts(_OWN, gaps), player_threshold),
            self._weigh(second, opponents_threshold),
            strict=True,
        ):
            yield _player_test(self._names[number], number, first, opponents)

    def _totals(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._firsts)

    def _path(self, gains: Floats) -> Floats:
        """The log e-value of each player at the end of each of their days."""
        restarting = gains.copy()
        restarting[self._firsts[1:]] -= self._totals(gains)[:-1]
        return mix(restarting.cumsum(axis=0, out=restarting))

    def _weigh(
        self, parts: list[TestPart], threshold: Callable[[int], float]
    ) -> Iterator[PlayerEvidence]:
        """Each player's test, which is the mean of these parts."""
        one, lasts = np.zeros(len(self._days)), self._firsts + self._sizes - 1
        paths = [self._path(p.tally.worst_case(self._unknown)) if p.tally else one for p in parts]
        path = combine(paths)
        raw = combine([mix(self._totals(p.tally.raw)) if p.tally else one[lasts] for p in parts])
        convicting = combine(
            [
                each[lasts] * (self._totals(tally.lacking) == 0)
                if tally and not reservation
                else one[lasts]
                for (_, tally, reservation), each in zip(parts, paths, strict=True)
            ]
        )
        doubles = parts[0].tally
        assert doubles is not None
        rolls, hidden = self._totals(doubles.chances), self._totals(doubles.hidden)
        for at, number in enumerate(self._numbers):
            rows = slice(self._firsts[at], lasts[at] + 1)
            days = self._days[rows]
            weighed = weigh(threshold(number), raw[at], path[rows], days, convicting[at])
            reservation, faults = None, []
            if weighed.is_alarm:
                own = [part._replace(tally=part.tally and part.tally[rows]) for part in parts]
                peaks = [each[rows].max() for each in paths]
                part = strongest(own, peaks, weighed.status == "problem")
                assert part.tally is not None
                reservation = next(
                    filter(None, (each.cannot_convict for each in (part, *own))), None
                )
                faults = find_faults(part.measure, part.tally, days)
            evidence = weighed.evidence(int(hidden[at]), reservation, faults)
            yield PlayerEvidence(**vars(evidence), rolls=int(rolls[at]))


def _player_test(
    name: str, number: int, own: PlayerEvidence, opponents: PlayerEvidence
) -> PlayerTest:
    graver = min(own, opponents, key=_severity)
    return PlayerTest(
        name=name,
        number=number,
        opponents=opponents,
        rolls=own.rolls,
        hidden=own.hidden,
        threshold=own.threshold,
        e_value=own.e_value,
        log_e=own.log_e,
        raw_log_e=own.raw_log_e,
        peak_log_e=own.peak_log_e,
        alarm=graver.alarm,
        alarmed_on=graver.alarmed_on,
        faded=graver.faded,
        status=graver.status,
        why=graver.why,
        faults=graver.faults,
    )


def _severity(test: PlayerEvidence) -> tuple[int, float]:
    """Lower is graver."""
    return GRAVEST_FIRST.index(test.status), -test.peak_log_e * test.alarm
