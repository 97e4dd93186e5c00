"""Each player's two tests: of their own rolls, and of their opponents'."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from pipeline.stats.audit.evalues import Floats, mix
from pipeline.stats.audit.evidence import PlayerEvidence, PlayerTest
from pipeline.stats.audit.sums import Columns, Sums, select
from pipeline.stats.audit.tally import Ints, Rows, Tally
from pipeline.stats.audit.verdict import GRAVEST_FIRST, opponents_threshold, player_threshold
from pipeline.stats.audit.weighing import Gaps, Part, combine, evidence, explain, strongest

_DAYS = 2**22  # More than any day's number.
_OF_THE_ALARM = (
    *("alarm", "status", "why", "faded", "alarmed_on", "faults"),
    *("strongest", "began", "overall", "since_began"),
)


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
            Rows(columns, np.searchsorted(keys, each), len(keys)) for columns, each in found
        )
        self._unknown = unknown[0].total(unknown[0]["rolls"]) if unknown else None
        self._days = keys % _DAYS
        self._firsts = np.searchsorted(keys, firsts)
        self._sizes = np.diff(self._firsts, append=len(keys))

    def tests(self, gaps: Gaps) -> Iterator[PlayerTest]:
        own, others = _tallies(self._own), _tallies(self._others)
        is_opening = self._chances["is_opening"]
        after_double = self._chances.where(~is_opening).outcomes()

        def parts(tallies: dict[str, Tally], prefix: str = "") -> list[Part]:
            return [
                (gaps.luck if tally.form == "luck" else Part)(prefix + name, tally)
                for name, tally in tallies.items()
            ]

        sided = {name: own[name].against(others[name]) for name in ("luck", "pips")}
        second = [
            *parts(others, "opponents-"),
            *parts(sided, "net-"),
            Part("openings-won", self._chances.where(is_opening).outcomes()),
            Part("after-own-double", after_double, gaps.partial_lucky_rolls),
        ]
        both = zip(
            self._weigh(parts(own), player_threshold),
            self._weigh(second, opponents_threshold),
            strict=True,
        )
        for number, (first, other) in zip(self._numbers, both, strict=True):
            opponents = PlayerEvidence(**other)
            if _gravity(other) < _gravity(first):
                first |= {name: getattr(opponents, name) for name in _OF_THE_ALARM}
            yield PlayerTest(name=self._names[number], number=number, opponents=opponents, **first)

    def _totals(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._firsts)

    def _path(self, gains: Floats) -> Floats:
        """The log e-value of each player at the end of each of their days."""
        restarting = gains.copy()
        restarting[self._firsts[1:]] -= self._totals(gains)[:-1]
        return mix(restarting.cumsum(axis=0, out=restarting))

    def _weigh(
        self, parts: list[Part], threshold: Callable[[int], float]
    ) -> Iterator[dict[str, Any]]:
        """The fields of each player's test, which is the mean of these parts."""
        one, lasts = np.zeros(len(self._days)), self._firsts + self._sizes - 1
        paths = [self._path(p.tally.charged(self._unknown)) if p.tally else one for p in parts]
        path = combine(paths)
        raw = combine([mix(self._totals(p.tally.raw)) if p.tally else one[lasts] for p in parts])
        convicting = combine(
            [
                each[lasts] * (self._totals(tally.lacking) == 0)
                if tally and not doubt
                else one[lasts]
                for (_, tally, doubt), each in zip(parts, paths, strict=True)
            ]
        )
        doubles = parts[0].tally
        assert doubles is not None
        rolls, hidden = self._totals(doubles.chances), self._totals(doubles.hidden)
        for at, number in enumerate(self._numbers):
            rows = slice(self._firsts[at], lasts[at] + 1)
            days, line = self._days[rows], threshold(number)
            fields = evidence(line, raw[at], path[rows], days, convicting[at], None)
            if fields["alarm"]:
                own = [part._replace(tally=part.tally and part.tally[rows]) for part in parts]
                peaks = [each[rows].max() for each in paths]
                part = strongest(own, peaks, fields["status"] == "problem")
                assert part.tally is not None
                if fields["status"] == "review" and not fields["faded"]:
                    doubts = (each.cannot_convict for each in (part, *own))
                    fields["why"] = next(filter(None, doubts), None)
                fields |= explain(part.name, part.tally, days)
                fields |= {"strongest": part.name, "overall": part.tally.estimate()}
            yield fields | {"rolls": int(rolls[at]), "hidden": int(hidden[at])}


def _tallies(rows: Rows) -> dict[str, Tally]:
    attempts = [(36 - closed**2, rows[f"entries_{closed}"]) for closed in range(1, 6)]
    return {
        "doubles": rows.doubles(),
        "pips": rows.pips(),
        "entry": rows.events(rows["entered"], attempts),
        "luck": rows.luck(),
    }


def _gravity(fields: dict[str, Any]) -> tuple[int, float]:
    """Lower is graver."""
    return GRAVEST_FIRST.index(fields["status"]), -fields["peak_log_e"] * fields["alarm"]
