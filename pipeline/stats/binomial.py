"""The binomial distribution, without `scipy.stats`, which takes a second to import.

>>> quantile(0.025, 100, 0.5), quantile(0.975, 100, 0.5), at_least(2, 2, 0.5), two_sided(0, 3, 0.5)
(40, 60, 0.25, 0.25)
"""

import math

# These take one number, in a quarter of the time of those for arrays.
from scipy.special.cython_special import bdtr, bdtrc, ndtri


def quantile(level: float, tries: int, share: float) -> int:
    """The least number of hits whose cumulative chance reaches `level`."""
    mean = tries * share
    hits = min(max(round(mean + float(ndtri(level)) * math.sqrt(mean * (1 - share))), 0), tries)
    while hits < tries and bdtr(float(hits), tries, share) < level:
        hits += 1
    while hits and bdtr(hits - 1.0, tries, share) >= level:
        hits -= 1
    return hits


def at_least(hits: int, tries: int, share: float) -> float:
    return float(bdtrc(hits - 1.0, tries, share))


def two_sided(hits: int, tries: int, share: float) -> float:
    """Twice the smaller tail."""
    if not tries:
        return 1.0
    return min(2 * min(float(bdtr(float(hits), tries, share)), at_least(hits, tries, share)), 1.0)
