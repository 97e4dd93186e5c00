"""The fair price for ending a game instead of rolling it out.

The formulas and the rule of thumb are those of the article "Fair Settlement in Backgammon Play".
"The player" is the one whose winning rolls are counted, and whose score comes first.

>>> round(settle(5, situation(cube=64)).amount, 2)
46.22
"""

import re
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from parsers.errors import quote
from parsers.rules.board import START
from parsers.rules.met import MatchEquityTable, load_met
from parsers.rules.position import Position, value
from pipeline.props.position import (
    Overrides,
    PropError,
    adjust,
    check_stake,
    check_table,
)
from pipeline.result import Result

ROLLS = 36
TABLE_CUBE = 16
"""The cube at which the rule of thumb is stated."""

_NOISE = 1e-12

Payer = Literal["player", "opponent"]


@dataclass(frozen=True)
class Case:
    """The settlement if `gammon_rate` of the player's losses are gammons."""

    gammon_rate: float
    equity: float
    """The player's, with the stake: negative when the player pays."""
    amount: float
    payer: Payer | None
    mwc: float | None
    cube_action: str | None
    """The favourite's, where a double is priced in."""


class RuleOfThumb(Result):
    """The mental rule's amount, to set beside the case without gammons."""

    base: int = Field(exclude=True)
    """Its amount is (base − underdog) × cube / 16, with the stake in the cube."""
    underdog: float = Field(exclude=True)
    cube: float = Field(exclude=True)
    amount: float
    error: float
    """Its amount minus the exact one."""
    relative_error: float
    """The size of the error over the rule's amount, as the article measures it."""


class Settlement(Result):
    """`amount`, `payer`, `equity` and `mwc` repeat the case at `gammon_rate`."""

    rolls: float
    chance: float
    cube: int
    length: int
    score: tuple[int, int]
    crawford: bool
    met: str | None
    stake: float
    gammon_rate: float
    can_double: bool
    amount: float
    payer: Payer | None
    equity: float
    mwc: float | None
    cases: tuple[Case, ...]
    """Without gammons, at `gammon_rate`, and with every loss a gammon."""
    rule_of_thumb: RuleOfThumb | None
    position: Position = Field(exclude=True)


def situation(
    cube: int, length: int | None = None, score: str | None = None, crawford: bool = False
) -> Position:
    """The checked cube and score of a settlement, whose board does not matter."""
    return adjust(Position(START), Overrides(length, score, cube, crawford=crawford))


def read_chance(text: str) -> float:
    """The winning rolls of 36 that a percentage such as "40%" stands for. Raises PropError."""
    found = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*(%?)\s*", text, re.ASCII)
    if not found or float(found[1]) > 100:
        raise PropError(f"{quote(text)} is not a chance from 0% to 100%")
    percent = float(found[1])
    if not found[2] and 0 < percent <= 1:
        raise PropError(f"{quote(text)} is ambiguous: write {100 * percent:g}% or {percent:g}%")
    return percent * ROLLS / 100


def settle(
    rolls: float,
    position: Position,
    met: MatchEquityTable | None = None,
    *,
    gammon_rate: float = 0.0,
    can_double: bool = False,
    stake: float = 1.0,
) -> Settlement:
    """Settle a game that the player wins with `rolls` of 36. Raises PropError."""
    met = met or load_met()
    if not 0 <= rolls <= ROLLS:
        raise PropError(f"the winning rolls must be from 0 to {ROLLS}, not {rolls:g}")
    if not 0 <= gammon_rate <= 1:
        raise PropError(f"the gammon rate must be from 0 to 1, not {gammon_rate:g}")
    if can_double and position.crawford:
        raise PropError("nobody may double in the Crawford game")
    check_stake(stake)
    check_table(position, met)
    cases = {
        rate: _case(rolls / ROLLS, rate, position, met, can_double, stake)
        for rate in sorted({0.0, gammon_rate, 1.0})
    }
    chosen = cases[gammon_rate]
    has_rule = not position.length and not can_double
    return Settlement(
        rolls=rolls,
        chance=rolls / ROLLS,
        cube=position.cube,
        length=position.length,
        score=position.score,
        crawford=position.crawford,
        met=met.name if position.length else None,
        stake=stake,
        gammon_rate=gammon_rate,
        can_double=can_double,
        amount=chosen.amount,
        payer=chosen.payer,
        equity=chosen.equity,
        mwc=chosen.mwc,
        cases=tuple(cases.values()),
        rule_of_thumb=_thumb(rolls, position.cube * stake, cases[0].amount) if has_rule else None,
        position=position,
    )


def payer_of(equity: float) -> Payer | None:
    """Who pays, when the player's equity is this."""
    return None if abs(equity) < _NOISE else "player" if equity < 0 else "opponent"


def _case(
    chance: float,
    gammon_rate: float,
    position: Position,
    met: MatchEquityTable,
    can_double: bool,
    stake: float,
) -> Case:
    def played_out(cube: int) -> float:
        win, loss, gammon = (value(position, met, times * cube) for times in (1, -1, -2))
        return chance * win + (1 - chance) * (loss + gammon_rate * (gammon - loss))

    cube, action = position.cube, None
    equity = played_out(cube)
    if can_double:
        level = (value(position, met, cube) + value(position, met, -cube)) / 2
        sign = 1 if equity >= level - _NOISE else -1  # From here on, for the favourite.
        taken, passed = sign * played_out(2 * cube), sign * value(position, met, sign * cube)
        action = "no double"
        if min(taken, passed) > sign * equity + _NOISE:
            action = "double, take" if taken <= passed + _NOISE else "double, pass"
            equity = sign * min(taken, passed)
    if abs(equity) < _NOISE:
        equity = 0.0
    return Case(
        gammon_rate=gammon_rate,
        equity=equity * stake,
        amount=abs(equity) * stake,
        payer=payer_of(equity),
        mwc=(equity + 1) / 2 if position.length else None,
        cube_action=action,
    )


def _thumb(rolls: float, cube: float, exact: float) -> RuleOfThumb | None:
    underdog = min(rolls, ROLLS - rolls)
    if not 0 < underdog < ROLLS / 2:
        return None
    base = 16 if underdog < 5 else 17 if underdog <= 13 else 18
    amount = (base - underdog) * cube / TABLE_CUBE
    error = amount - exact
    return RuleOfThumb(
        base=base,
        underdog=underdog,
        cube=cube,
        amount=amount,
        error=error,
        relative_error=abs(error) / amount,
    )
