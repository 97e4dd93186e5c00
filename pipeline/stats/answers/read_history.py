"""Read the chosen players' histories."""

import math
from collections import defaultdict

from duckdb import DuckDBPyConnection

from pipeline.stats.answers.causes import usual_dice
from pipeline.stats.answers.history import History, LuckSoFar, Stretch
from pipeline.store import queries

_STRETCHES = 40


def read_histories(connection: DuckDBPyConnection) -> dict[str, History]:
    """Of the chosen players."""
    found = defaultdict(list)
    for player, *sums in queries.rows(connection, "players/stretches", most=_STRETCHES):
        found[player].append(Stretch(*sums))
    return {player: _history(stretches) for player, stretches in found.items()}


def _history(stretches: list[Stretch]) -> History:
    so_far = [LuckSoFar(0, 0, 0)]
    explained, squares = 0, 0.0
    for stretch in stretches:
        explained, squares = explained + stretch.explained, squares + stretch.dice_squared
        matches, dice, _ = so_far[-1]
        usual = usual_dice(math.sqrt(squares), explained)
        so_far.append(LuckSoFar(matches + stretch.matches, dice + stretch.dice, usual))
    return History(stretches, so_far)
