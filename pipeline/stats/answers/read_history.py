"""Read the chosen players' histories."""

from collections import defaultdict

from duckdb import DuckDBPyConnection

from pipeline.stats.answers.figure import USUAL
from pipeline.stats.answers.history import History, LuckAndSkill, LuckSoFar, Stretch
from pipeline.stats.answers.ledger import Scale
from pipeline.store import queries

_STRETCHES = 40


def read_histories(connection: DuckDBPyConnection, scale: Scale) -> dict[str, History]:
    """Of the chosen players."""
    found = defaultdict(list)
    for player, *sums in queries.rows(connection, "players/stretches", most=_STRETCHES):
        found[player].append(Stretch(*sums))
    return {player: _history(stretches, scale) for player, stretches in found.items()}


def _history(stretches: list[Stretch], scale: Scale) -> History:
    so_far = [LuckSoFar(0, 0, 0)]
    one_pointers = points = 0
    for stretch in stretches:
        one_pointers, points = one_pointers + stretch.one_pointers, points + stretch.points
        matches, net_luck, _ = so_far[-1]
        usual = USUAL * scale.typical_error(one_pointers, points)
        so_far.append(
            LuckSoFar(matches + stretch.matches, net_luck + (stretch.net_luck or 0), usual)
        )
    results = LuckAndSkill(
        sum(each.explained for each in stretches),
        sum(each.result for each in stretches),
        sum(each.luck for each in stretches),
        sum(each.skill for each in stretches),
    )
    return History(stretches, so_far if one_pointers or points else [], results)
