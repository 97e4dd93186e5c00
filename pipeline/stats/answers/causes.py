"""A player's result and its causes: the sum of the stories of their matches."""

import math

from duckdb import DuckDBPyConnection
from pydantic import computed_field

from pipeline.result import Result
from pipeline.stats.answers.figure import USUAL, tail_chance
from pipeline.store import queries


class Causes(Result):
    """start + dice + checker + cube + resignations + rest = result, in wins or in points.

    Each part is both sides' together, as this player gained by it.
    """

    matches: int
    start: float
    dice: float
    checker: float
    cube: float
    resignations: float
    rest: float
    result: float
    typical_dice: float
    """The spread of `dice`, had each match's luck been as likely to go to the other side."""

    @property
    def errors(self) -> float:
        return self.checker + self.cube

    @computed_field
    @property
    def chance(self) -> float:
        """That `dice` lies this far out, or further, on the same side."""
        beyond = abs(self.dice) - _half_step(self.typical_dice, self.matches)
        return tail_chance(max(beyond, 0), self.typical_dice)


def usual_dice(typical: float, matches: int) -> float:
    """Chance keeps what the dice give within this of zero, 19 times in 20."""
    return USUAL * typical + _half_step(typical, matches)


def _half_step(typical: float, matches: int) -> float:
    """Luck comes a match at a time. Without this the loser of one would be 1 in 6, not 1 in 2."""
    return typical / math.sqrt(matches) if matches else 0


def read_causes(connection: DuckDBPyConnection) -> dict[tuple[str, bool], Causes]:
    """By chosen player, and by whether it is money play."""
    rows = queries.records(connection, "players/causes")
    return {(row.pop("player"), row.pop("is_money")): Causes(**row) for row in rows}
