"""The analysis in GNU Backgammon's text export, which is rounded for print.

Each turn's figures are read first, and then fitted to the totals that the export prints for the
game. Those were summed before rounding, so PR comes out as the export's own.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from parsers.rules.cube import doubling_gain, judge_cube
from parsers.rules.depth import Depths, covers_cube
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import LEAST_COVERAGE, ROLLOUT_PLIES, Game, Header, Turn

_NUMBER = r"[-+]?\d{1,5}[.,]\d{1,9}"
_VALUE = rf"({_NUMBER})(%?)"
_LUCK = re.compile(rf"^Rolled \d\d(?: \( {{0,9}}{_VALUE}\))?:", re.M | re.ASCII)
_CANDIDATE = re.compile(
    rf"^([* ]) {{0,9}}(?:\d{{1,4}}\.|\?\? ) "  # The last of a long list has no rank.
    rf"(?:Cube(?:ful|less) (\d)-ply|(Rollout))[^\n]{{0,99}}?"
    rf"(?:Eq\.|MWC): {{0,9}}{_VALUE}(?: {{0,9}}\( {{0,9}}({_NUMBER})%?\))?"
    rf"(?: {{0,9}}\n {{1,20}}{_VALUE})?",
    re.M | re.ASCII,
)
_CUBE = re.compile(r"^(?:(\d)-ply|(Rollout)) cubeless", re.M | re.ASCII)
_EQUITY = re.compile(
    rf"^[123]\. (No (?:re)?double|(?:Red|D)ouble, (?:take|pass)) {{1,40}}{_VALUE}", re.M | re.ASCII
)
_NOISE = re.compile(r"\bnoise 0*[.,]?0*[1-9]")
_CUBELESS = re.compile(r"^[* ] {0,9}1\. Cubeless", re.M)
_COUNT = r" {1,60}(\d{1,5}) {1,60}(\d{1,5})\b"
_SUM = (
    rf" EMG \(\w+\) {{1,60}}({_NUMBER}) +\( *({_NUMBER})%?\) {{1,60}}({_NUMBER}) +\( *({_NUMBER})"
)
_EMG_STEP = 0.001
_MWC_STEP = 0.0001


@dataclass(slots=True)
class Printed:
    """A turn's figures in the export's unit: EMG, or MWC from 0 to 1."""

    is_mwc: bool = False
    play_plies: int | None = None
    cube_plies: int | None = None
    has_noise: bool = False
    is_cubeless: bool = False
    second_gap: float | None = None
    """How much worse the second candidate is than the best."""
    rolled_out: bool = False
    luck: float | None = None
    candidates: int = 0
    move_error: float = 0.0
    win_chance: float | None = None
    no_double: float | None = None
    double_take: float | None = None
    double_pass: float | None = None


class Totals(NamedTuple):
    """A game's statistics, each by seat."""

    unforced: tuple[int, int]
    cube_decisions: tuple[int, int]
    move_errors: tuple[float, float]
    cube_errors: tuple[float, float]
    costs: list[tuple[float, float]]
    """Every total of errors or luck, in EMG and in percent MWC."""
    counts_no_cube: bool
    """Whether neither player had a cube decision, close or not."""


def _number(written: str, percent: str = "") -> float:
    return float(written.replace(",", ".")) / (100 if percent else 1)


def read_turn_analysis(block: str) -> Printed:
    """The figures below one turn's diagram."""
    printed = Printed()
    printed.has_noise = "noise" in block and _NOISE.search(block) is not None
    printed.is_cubeless = "Cubeless " in block and _CUBELESS.search(block) is not None
    if (luck := _LUCK.search(block)) and luck[1]:
        printed.luck, printed.is_mwc = _number(luck[1], luck[2]), bool(luck[2])
    for found in _CANDIDATE.finditer(block):
        mark, plies, rollout, _, percent, gap, chance, chance_percent = found.groups()
        printed.candidates += 1
        printed.is_mwc = bool(percent)
        if printed.candidates == 1:
            printed.play_plies = int(plies or ROLLOUT_PLIES)
        elif printed.candidates == 2:
            printed.second_gap = abs(_number(gap or "0", percent))
        printed.rolled_out |= bool(rollout)
        if mark == "*":
            printed.move_error = 0.0 - _number(gap or "0", percent)
            if chance:
                value = _number(chance)
                # Percentages have two decimals fewer than chances, and not always a sign.
                is_percent = chance_percent or value > 1 or len(re.split("[.,]", chance)[1]) == 1
                printed.win_chance = min(max(value / 100 if is_percent else value, 0.0), 1.0)
    if cube := _CUBE.search(block):
        printed.cube_plies = int(cube[1] or ROLLOUT_PLIES)
        printed.rolled_out |= bool(cube[2])
        for label, written, percent in _EQUITY.findall(block):
            printed.is_mwc = bool(percent)
            if label.startswith("No"):
                printed.no_double = _number(written, percent)
            elif label.endswith("take"):
                printed.double_take = _number(written, percent)
            else:
                printed.double_pass = _number(written, percent)
    return printed


def read_totals(text: str) -> Totals | None:
    """The totals of the statistics with which the text opens; None if any is missing."""
    text = re.split(r"\n(?:Match|Session) statistics", text)[0]
    moves, _, cube = text.partition("\nCube statistics")
    cube = cube.partition("\nOverall statistics")[0]
    unforced = re.search("Unforced moves" + _COUNT, moves, re.ASCII)
    close = re.search("Close or actual cube decisions" + _COUNT, cube, re.ASCII)
    move_sums, cube_sums = (re.search("Error total" + _SUM, part, re.A) for part in (moves, cube))
    if not (unforced and close and move_sums and cube_sums):
        return None
    return Totals(
        (int(unforced[1]), int(unforced[2])),
        (int(close[1]), int(close[2])),
        (0.0 - _number(move_sums[1]), 0.0 - _number(move_sums[3])),
        (0.0 - _number(cube_sums[1]), 0.0 - _number(cube_sums[3])),
        [
            (_number(sums[at]), _number(sums[at + 1]))
            for sums in re.findall("(?:Error|Luck) total" + _SUM, text, re.ASCII)
            for at in (0, 2)
        ],
        re.search(r"Total cube decisions {1,60}0 {1,60}0\b", cube) is not None,
    )


class GameAnalysis:
    """Puts a checked game's figures on its turns, in EMG."""

    def __init__(
        self,
        game: Game,
        printed: Sequence[Printed],
        totals: Totals | None,
        header: Header,
        met: MatchEquityTable,
    ) -> None:
        self.game = game
        self.printed = printed
        self.totals = totals
        self.header = header
        self.length = header.length
        self.depths = Depths()
        self.met = met

    def _scale(self, seat: int, cube: int) -> tuple[float, float]:
        score = self.game.score
        return self.met.scale(self.length - score[seat], self.length - score[1 - seat], cube)

    def fits_table(self) -> bool:
        """Whether the export converts between EMG and MWC as the match equity table does."""
        if not self.length:
            return True
        for turn, printed in zip(self.game.turns, self.printed, strict=True):
            if printed.is_mwc and printed.double_pass is not None and turn.kind == "roll":
                cashed = sum(self._scale(turn.seat, turn.cube))
                if abs(cashed - printed.double_pass) > _MWC_STEP:
                    return False
        if self.totals is None or any(turn.cube > 1 for turn in self.game.turns):
            return True
        half = self._scale(0, 1)[1]
        return all(
            abs(emg * half - cost / 100) < _EMG_STEP * half + _MWC_STEP / 5
            for emg, cost in self.totals.costs
        )

    def apply(self) -> str | None:
        """Why the errors cannot be used, if so. Then only the luck is kept."""
        turns = self.game.turns
        slack = 0.0
        offer = None
        for turn, printed in zip(turns, self.printed, strict=True):
            middle, half = 0.0, 1.0
            if printed.is_mwc:
                middle, half = self._scale(turn.seat, turn.cube) if self.length else (0.0, 0.0)
            if offer is not None and turn.kind != "roll":
                turn.no_double, turn.double_take = offer.no_double, offer.double_take
            elif half > 0:
                _convert(turn, printed, middle, half)
                self._add_depth(printed, half)
                slack += _MWC_STEP / half if printed.is_mwc else _EMG_STEP
            offer = turn if turn.kind == "double" else None
        judge_cube(self.game)
        if any(printed.has_noise for printed in self.printed):
            flaw = "the analysis was made with noise"
        elif self.header.has_cube and self.length != 1 and any(p.is_cubeless for p in self.printed):
            flaw = "the plays were analysed without regard to the cube"
        elif self._is_covered() and self._has_cube_decisions() and self._fit_totals(slack):
            return None
        else:
            flaw = "the export does not show every decision"
        for turn in turns:
            turn.drop_errors()
        return flaw

    def _add_depth(self, printed: Printed, half: float) -> None:
        if printed.cube_plies is not None:
            self.depths.cubes.append(printed.cube_plies)
        if printed.play_plies is not None:
            self.depths.add_play(printed.play_plies, printed.second_gap, half)

    def _has_cube_decisions(self) -> bool:
        """An export may show only the close ones, if its totals say how many those are."""
        is_counted = self.totals is not None and any(self.totals.cube_decisions)
        return is_counted or covers_cube(self.game, self.header)

    def _is_covered(self) -> bool:
        counts = [
            printed.candidates
            for turn, printed in zip(self.game.turns, self.printed, strict=True)
            if turn.steps
        ]
        return sum(map(bool, counts)) >= LEAST_COVERAGE * len(counts)

    def _fit_totals(self, slack: float) -> bool:
        if self.totals is None:
            return True
        share = 0.0 if self.fits_table() else 0.5
        for seat in (0, 1):
            own = [turn for turn in self.game.turns if turn.seat == seat]
            if not (
                sum(turn.move_error is not None for turn in own) == self.totals.unforced[seat]
                and _fit_close(own, self.totals.cube_decisions[seat])
                and _fit_sum(own, "move_error", self.totals.move_errors[seat], slack, share)
                and _fit_sum(own, "cube_error", self.totals.cube_errors[seat], slack, share)
            ):
                return False
        return True


def _convert(turn: Turn, printed: Printed, middle: float, half: float) -> None:
    turn.rolled_out = printed.rolled_out
    if printed.no_double is not None and printed.double_take is not None:
        turn.no_double = (printed.no_double - middle) / half
        turn.double_take = (printed.double_take - middle) / half
    if turn.kind != "roll":
        return
    turn.luck = None if printed.luck is None else printed.luck / half
    turn.win_chance = printed.win_chance
    if printed.candidates > 1:
        turn.move_error = printed.move_error / half


def _fit_close(turns: list[Turn], count: int) -> bool:
    """Rounding can put a cube decision on the wrong side of close: the closest ones count."""
    rolls = sorted(
        (-doubling_gain(turn.no_double, turn.double_take), index)
        for index, turn in enumerate(turns)
        if turn.kind == "roll" and turn.no_double is not None and turn.double_take is not None
    )
    count -= sum(turn.kind != "roll" and turn.cube_error is not None for turn in turns)
    for rank, (_, index) in enumerate(rolls):
        turns[index].cube_error = (turns[index].cube_error or 0.0) if rank < count else None
    return 0 <= count <= len(rolls)


def _fit_sum(turns: list[Turn], name: str, total: float, slack: float, share: float) -> bool:
    """Spread the rounding over the errors, unless the gap is more than rounding could explain."""
    errors = [(turn, error) for turn in turns if (error := getattr(turn, name)) is not None]
    gap = total - sum(error for _, error in errors)
    if abs(gap) > slack + _EMG_STEP + share * total:
        return False
    weight = sum(abs(error) for _, error in errors)
    for turn, error in errors:
        setattr(turn, name, error + gap * (abs(error) / weight if weight else 1 / len(errors)))
    return True
