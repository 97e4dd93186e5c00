"""What a player's tests allow us to say of their own dice."""

import math
from typing import Literal

from pipeline.stats.audit.evalues import event_bets, mix
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.outcomes import ROLLS_TO_JUDGE_A_PLAYER

OwnDice = Literal[
    "problem", "review", "acknowledged", "explained", "normal", "too early", "not tested"
]

_DOUBLES = 0.22
_PARTS = 4  # Doubles are one of that many in the test.


def own_dice(test: PlayerTest | None) -> OwnDice:
    """Dice are normal only where the rolls could have shown otherwise."""
    if test is None or test.status == "not run":
        return "not tested"
    if test.status != "ok":
        return test.status
    if not test.rolls:
        return "not tested"
    return "normal" if test.rolls >= ROLLS_TO_JUDGE_A_PLAYER and _would_alarm(test) else "too early"


def _would_alarm(test: PlayerTest) -> bool:
    """A late arrival's higher threshold, and many hidden rolls, ask for more than is usual."""
    bets = event_bets(_DOUBLES * test.rolls, [test.rolls], [6], [test.hidden])
    return float(mix(bets)) >= math.log(_PARTS * test.threshold)
