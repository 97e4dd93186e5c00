"""Made-up positions, and what each roll in them adds to the product's bets."""

import math
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from parsers.rules.dice import ROLLS
from pipeline.stats.audit import evalues
from pipeline.stats.audit.evalues import ROLL_CHANCES, ROLL_PIPS, Floats, event_bets
from tests.support.bets import luck_bets

HIGH, LOW = np.array(ROLLS).T
IS_DOUBLE = HIGH == LOW
FACES = np.array([(face == HIGH) * 1 + (face == LOW) for face in range(1, 7)])
HIDDEN = len(ROLLS)  # The outcome after the 21 rolls.
ENTRY_WAYS = 36 - np.arange(1, 6) ** 2


def luck_table(positions: int = 16) -> Floats:
    """Each roll's luck in some made-up positions: mean zero, skewed and heavy-tailed, like real."""
    rng = np.random.default_rng(0)
    luck = rng.gamma(4, size=(positions, len(ROLLS))) + ROLL_PIPS / 16
    luck -= (luck @ ROLL_CHANCES)[:, np.newaxis]
    luck *= np.geomspace(0.05, 1, positions)[:, np.newaxis]
    return luck * 0.23 / math.sqrt((luck**2 @ ROLL_CHANCES).mean())


LUCK = luck_table()


def roll_bets() -> Floats:
    """What a roll adds to the bets on doubles, pips and luck, by position and outcome."""
    written = [event_bets(IS_DOUBLE, np.ones((21, 1)), [6]), evalues.pip_bets(ROLL_PIPS, 1)]
    hidden = [event_bets(0, [0], [6], [1]), evalues.pip_bets(0, 0, 1)]
    dice = np.vstack([np.hstack(written), np.hstack(hidden)])
    return np.vstack(
        [np.hstack([dice, np.vstack([luck, luck.min(axis=0)])]) for luck in luck_bets(LUCK)]
    )


def outcome_bets() -> Floats:
    """What a failure, a success or a hidden chance adds to the bets, for 0 to 36 ways."""
    ways, one = np.arange(37), np.eye(37)
    outcomes = [
        event_bets(0, one, ways),
        event_bets(1, one, ways),
        event_bets(0, 0 * one, ways, one),
    ]
    return np.stack(outcomes, axis=1).reshape(37 * 3, -1)


ROLL_BETS, OUTCOME_BETS = roll_bets(), outcome_bets()
PARTS = slice(0, 20), slice(20, 40), slice(40, 52)


def with_doubles(share: float) -> Floats:
    return np.where(IS_DOUBLE, share / 6, (1 - share) / 15)
