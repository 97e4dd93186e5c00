"""GNU Backgammon's analysis in an SGF file: errors, luck, and the table behind them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from parsers.rules.cube import judge_cube
from parsers.rules.depth import Depths, covers_cube, game_depths
from parsers.rules.met import MatchEquityTable, built_in_tables, load_met
from parsers.rules.model import LEAST_COVERAGE, ROLLOUT_PLIES, Game, Header, Match, Note, Turn
from parsers.sgf.syntax import Node
from parsers.sgf.usual import UsualRoll, later_play, written_plays

_COST_TOLERANCE = 2e-4  # MWC; the file's own rounding stays under a tenth of it.
_CUBE_TOLERANCE = 2e-3  # EMG
_DEPTH = re.compile(r"(\d)C?")
_PLIES = {str(plies): plies for plies in range(10)}  # Quicker than int(), twice a roll.
_TOTALS = re.compile(r"([MCD]):([^\]]*)")
_NOISE = "the analysis was made with noise"
_UNREADABLE = "some of the analysis cannot be read"
_LARGEST = 1e4  # Far beyond any equity, yet small enough that no sum overflows.

_Blocks = dict[str, list[float]]


@dataclass
class Analysed:
    """What is learnt of a game's analysis while its nodes are read."""

    totals: str = ""
    depths: Depths = field(default_factory=Depths)
    flaw: str | None = None
    """Why its errors would not compare with others."""
    is_cubeless: bool = False

    def read(self, node: Node, turn: Turn) -> None:
        """Put a node's analysis on its turn. Cube values are left as the file has them."""
        try:
            if (luck := node.get("LU")) is not None:
                turn.luck = _finite("nan" if "#" in luck else luck)  # Windows writes -1.#INF.
            if cube := node.get("DA"):
                self._read_cube(cube.split(), turn)
            if (plays := node.get("A")) and turn.kind == "roll":
                self._read_plays(plays, turn)
        except (ValueError, IndexError):
            self.flaw = _UNREADABLE
        if turn.play == "unplayed":
            turn.move_error = turn.win_chance = None

    def read_usual(self, rolls: Sequence[UsualRoll], turns: Sequence[Turn]) -> None:
        """The same for each of these turns, from numbers that are known to be sound."""
        depths = self.depths
        for roll, turn in zip(rolls, turns, strict=True):
            _, cube, no_double, take, index, chance, best, depth, next_chance, second, luck = (
                roll.groups()
            )
            if luck:
                turn.luck = float(luck)
            if cube:
                turn.no_double, turn.double_take = float(no_double), float(take)
                depths.cubes.append(_PLIES[cube])
            if not index:
                continue
            lead = float(best) - float(second) if second else None
            if index == "0":
                turn.win_chance, turn.move_error = float(chance), 0.0 if second else None
            elif index == "1" and second:
                turn.win_chance, turn.move_error = float(next_chance), lead
            elif index != "1" and (played := later_play(roll, int(index))):
                turn.win_chance, turn.move_error = float(played[1]), float(best) - float(played[2])
            else:
                self.read({"A": written_plays(roll)}, turn)
                continue
            depths.add_play(_PLIES[depth], lead)

    def _read_cube(self, words: list[str], turn: Turn) -> None:
        if words[0] == "E":
            values = words[-8], words[-1]
            depth, has_noise, _ = _settings(" ".join(words[3 if words[1] == "ver" else 5 : -14]))
            if has_noise:
                self.flaw = _NOISE
        else:
            first = words.index("Output")
            values = words[first + 7], words[words.index("Output", first + 1) + 7]
            turn.rolled_out, depth = True, ROLLOUT_PLIES
        turn.no_double, turn.double_take = _finite(values[0]), _finite(values[1])
        self.depths.cubes.append(depth)

    def _read_plays(self, plays: str, turn: Turn) -> None:
        """Read the best two and the played candidate, and none of the others."""
        head, _, rest = plays.partition("[")
        index = int(head.rstrip().removesuffix("]"))
        if not rest:
            return
        if index < 0:
            raise ValueError("a negative index")
        candidates = rest.split("[", max(index, 1) + 1)
        depth, turn.win_chance, best = self._candidate(candidates[0], turn)
        second = self._candidate(candidates[1], turn)[2] if len(candidates) > 1 else None
        self.depths.add_play(depth, None if best is None or second is None else best - second)
        if index:
            self._read_played(candidates, index, best, turn)
        elif len(candidates) > 1:
            turn.move_error = 0.0

    def _read_played(
        self, candidates: list[str], index: int, best: float | None, turn: Turn
    ) -> None:
        """For a play that is not the best."""
        if index >= len(candidates):  # An illegal play counts as a decision without an error.
            turn.move_error, turn.win_chance = 0.0, None
        else:
            if not all(each.rstrip().endswith("]") for each in candidates[:index]):
                raise ValueError("a stray bracket would shift the count")
            _, turn.win_chance, played = self._candidate(candidates[index], turn)
            turn.move_error = None if best is None or played is None else best - played

    def _candidate(self, text: str, turn: Turn) -> tuple[int, float | None, float | None]:
        """A candidate's depth, winning chance and equity."""
        words = text.rstrip("] \n").split(None, 10)
        if words[1] != "E":
            words, turn.rolled_out = text.rstrip("] \n").split(), True
            chance = words[words.index("Output") + 1]
            return ROLLOUT_PLIES, _finite(chance), _finite(words[words.index("Score") + 1])
        at = 4 if words[2] == "ver" else 2
        depth, has_noise, is_cubeless = _settings(" ".join(words[at + 6 :]))
        if has_noise:
            self.flaw = _NOISE
        if is_cubeless:
            self.is_cubeless = True
        return depth, _finite(words[at]), _finite(words[at + 5])


@lru_cache(maxsize=256)
def _settings(text: str) -> tuple[int, bool, bool]:
    """An evaluation's depth; whether it has noise, the only setting with decimals; and no cube."""
    plies, *others = text.split()[:5] or [""]
    has_noise = any("." in word and float(word) for word in others)
    return int(plies[0]) if _DEPTH.fullmatch(plies) else 0, has_noise, plies.isdigit()


def _finite(word: str) -> float | None:
    value = float(word)
    return value if -_LARGEST < value < _LARGEST else None


def finish_analysis(
    match: Match, games: Sequence[Analysed], engine: str, met: MatchEquityTable
) -> None:
    """In a checked match: convert cube values to EMG, judge them, and mark the analysed games."""
    length = match.header.length
    depths = game_depths([analysed.depths for analysed in games])
    if all(plies is None for plies in depths) and not any(analysed.flaw for analysed in games):
        return
    for number, (game, analysed, plies) in enumerate(
        zip(match.games, games, depths, strict=True), 1
    ):
        flaw = _flaw(game, analysed, match.header)
        if flaw is None and plies is not None:
            if length:
                _to_emg(game, length, met)
            judge_cube(game)
            game.plies, game.engine = plies, engine
            continue
        if flaw and (analysed.flaw or analysed.depths != Depths()):
            message = f"{flaw}, so the game's errors were left out"
            match.notes.append(Note("partial_analysis", message, number))
        for turn in game.turns:
            turn.drop_errors()
    totals = [_blocks(analysed.totals) for analysed in games]
    if length and not (_costs_fit(match, totals, met) and _cube_errors_fit(match, totals)):
        others = (name for name in built_in_tables() if name != met.name)
        fits = next((name for name in others if _costs_fit(match, totals, load_met(name))), None)
        guess = f" (it fits {fits})" if fits and not _costs_fit(match, totals, met) else ""
        message = (
            f"analysed under another match equity table than {met.name}{guess}, "
            "so its cube errors, PR and MWC luck are approximate"
        )
        match.notes.append(Note("met", message))


def _to_emg(game: Game, length: int, met: MatchEquityTable) -> None:
    scales: dict[tuple[int, int], tuple[float, float]] = {}
    for turn in game.turns:
        if turn.no_double is None or turn.double_take is None:
            turn.no_double = turn.double_take = None
            continue
        seat = turn.seat if turn.kind in ("roll", "double") else 1 - turn.seat
        if (scale := scales.get((seat, turn.cube))) is None:
            aways = length - game.score[seat], length - game.score[1 - seat]
            scale = scales[seat, turn.cube] = met.scale(*aways, turn.cube)
        middle, half = scale
        if half > 0:
            turn.no_double = (turn.no_double - middle) / half
            turn.double_take = (turn.double_take - middle) / half
        else:
            turn.no_double = turn.double_take = None


def _flaw(game: Game, analysed: Analysed, header: Header) -> str | None:
    """A hint on one move, or one player's plays alone, would pass for a whole game's PR."""
    if analysed.flaw:
        return analysed.flaw
    if analysed.is_cubeless and header.has_cube and header.length != 1:
        return "the plays were analysed without regard to the cube"
    analysed_plays = [t.win_chance is not None for t in game.turns if t.steps and t.play == "legal"]
    if analysed_plays.count(True) < LEAST_COVERAGE * len(analysed_plays):
        return "only some plays are analysed"
    return None if covers_cube(game, header) else "cube decisions are not analysed"


def _blocks(totals: str) -> _Blocks:
    """A game's `GS` totals by block, leaving out any block that is not all numbers."""
    blocks = {}
    for name, words in _TOTALS.findall(totals):
        try:
            numbers = list(map(float, words.split()))
        except ValueError:
            continue
        if len(numbers) >= 4 and all(map(math.isfinite, numbers)):
            blocks[name] = numbers
    return blocks


def _costs_fit(match: Match, totals: Sequence[_Blocks], met: MatchEquityTable) -> bool:
    """Whether errors and luck cost, under this table, the MWC that the file says they cost."""
    length = match.header.length
    for game, blocks in zip(match.games, totals, strict=True):
        if game.plies is None:
            continue
        aways = length - game.score[0], length - game.score[1]
        halves = {cube: met.scale(*aways, cube)[1] for cube in {t.cube for t in game.turns}}
        errors, luck = [0.0] * 4, [0.0] * 4  # For each seat, in EMG and in MWC.
        for turn in game.turns:
            if turn.play != "unplayed":
                at, half = 2 * turn.seat, halves[turn.cube]
                if turn.move_error:
                    errors[at] += turn.move_error
                    errors[at + 1] += turn.move_error * half
                if turn.luck:
                    luck[at] += turn.luck
                    luck[at + 1] += turn.luck * half
        for block, ours in (("M", errors), ("D", luck)):
            if block not in blocks:
                continue
            gaps = [abs(a - b) for a, b in zip(ours, blocks[block][-4:], strict=True)]
            if max(gaps[::2]) < _CUBE_TOLERANCE and max(gaps[1::2]) > _COST_TOLERANCE:
                return False
    return True


def _cube_errors_fit(match: Match, totals: Sequence[_Blocks]) -> bool:
    for game, blocks in zip(match.games, totals, strict=True):
        numbers = blocks.get("C", [])
        if game.plies is None or len(numbers) != 44:
            continue
        ours = sum(turn.cube_error for turn in game.turns if turn.cube_error)
        if abs(ours - sum(numbers[20::2])) > _CUBE_TOLERANCE:
            return False
    return True
