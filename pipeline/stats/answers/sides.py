"""What one side rolled in some matches, beside what fair dice would usually give.

These figures describe. The usual range holds 19 times in 20, so among a dozen of them one often
falls outside it by chance.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from duckdb import DuckDBPyConnection

from pipeline.result import Result
from pipeline.stats.answers.figure import Figure
from pipeline.stats.audit.evalues import MEAN_PIPS, ROLL_CHANCES, ROLL_PIPS
from pipeline.store import queries

_PIPS_VARIANCE = float(ROLL_CHANCES @ (ROLL_PIPS - MEAN_PIPS) ** 2)


class Dice(Result):
    """One side's dice. Only `rolls` and `openings_won` count opening rolls."""

    rolls: int
    doubles: Figure
    entries: Figure
    shots: Figure
    pips: Figure
    luck: Figure | None
    """In EMG, over the rolls that have a value; None if none has."""
    openings_won: Figure
    race_doubles: Figure
    """Doubles once there is no contact."""
    cube_doubles: Figure
    """Doubles on the first roll after a take, which is the doubler's."""
    cube_luck: Figure
    """Those rolls again: the ones with luck above zero, where the engine has valued all 21."""
    jokers: int | None
    """Rolls with luck above 0.3, and `anti_jokers` below -0.3. They have no exact expectation."""
    anti_jokers: int | None


def players_dice(connection: DuckDBPyConnection) -> dict[str, tuple[Dice, Dice]]:
    """Each chosen player's dice in the chosen matches, and their opponents'."""
    rows = queries.records(connection, "players/sides")
    return _pairs([(row.pop("player"), int(not row.pop("is_own")), row) for row in rows])


def players_chief_figures(connection: DuckDBPyConnection) -> dict[str, dict[str, Figure]]:
    """Of all that, only their own doubles, entries and shots: enough for a table of everyone."""
    rows = queries.records(connection, "players/chief_figures")
    found = {row["player"]: _chief_figures(row) for row in rows}
    return defaultdict(lambda: _chief_figures(Counter()), found)


def matches_dice(connection: DuckDBPyConnection) -> dict[int, tuple[Dice, Dice]]:
    """The dice of both seats of each chosen match, by its key."""
    rows = queries.records(connection, "matches/sides")
    return _pairs([(row.pop("match_key"), row.pop("seat"), row) for row in rows])


def _pairs(rows: list[tuple[Any, int, dict[str, Any]]]) -> dict[Any, tuple[Dice, Dice]]:
    """Each row is a key, a side and its sums. A key without rows gives two sides without rolls."""
    sums: dict[Any, list[Counter[str]]] = defaultdict(lambda: [Counter(), Counter()])
    for key, side, row in rows:
        sums[key][side].update({name: value or 0 for name, value in row.items()})

    def both(first: Counter[str], second: Counter[str]) -> tuple[Dice, Dice]:
        games = first["openings"] + second["openings"]
        return _dice(first, games), _dice(second, games)

    found = {key: both(*sides) for key, sides in sums.items()}
    return defaultdict(lambda: both(Counter(), Counter()), found)


def _doubles(doubles: int, rolls: int) -> Figure:
    return Figure.of_count(doubles, rolls, rolls / 6)


def _chief_figures(sums: Mapping[str, int]) -> dict[str, Figure]:
    return {
        "doubles": _doubles(sums["doubles"], sums["rolls"]),
        "entries": Figure.of_count(sums["entered"], sums["entries"], sums["entry_ways"] / 36),
        "shots": Figure.of_count(sums["hits"], sums["shots"], sums["shot_ways"] / 36),
    }


def _dice(sums: Counter[str], games: int) -> Dice:
    rolls = sums["rolls"]
    luck = Figure.of_sum(sums["luck"], sums["luck_rolls"], 0, math.sqrt(sums["luck_squared"]))
    return Dice(
        rolls=rolls + sums["openings"],
        **_chief_figures(sums),
        pips=Figure.of_sum(
            sums["pips"], rolls, rolls * MEAN_PIPS, math.sqrt(rolls * _PIPS_VARIANCE)
        ),
        luck=luck if luck.chances else None,
        openings_won=Figure.of_count(sums["openings"], games, games / 2),
        race_doubles=_doubles(sums["race_doubles"], sums["race_rolls"]),
        cube_doubles=_doubles(sums["cube_doubles"], sums["cube_rolls"]),
        cube_luck=Figure.of_count(
            sums["lucky_cube_rolls"], sums["valued_cube_rolls"], sums["lucky_ways"] / 36
        ),
        jokers=sums["jokers"] if luck.chances else None,
        anti_jokers=sums["anti_jokers"] if luck.chances else None,
    )
