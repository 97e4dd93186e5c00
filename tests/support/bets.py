"""The bets on luck, which the product adds up in SQL, for tests and simulations without it."""

import numpy as np

from pipeline.stats.audit.evalues import LUCK_STAKES


def luck_bets(luck):
    """What each single roll adds to each bet."""
    return np.log1p(np.asarray(luck, dtype=float)[..., np.newaxis] * LUCK_STAKES)
