"""Which of the nine tests can be run, and which are significant."""

import math

from pipeline.stats.study.limits import LEVEL
from pipeline.stats.study.quantities import Ks, Quantities
from pipeline.stats.study.results import StudyTest


def nine_tests(found: Quantities | None) -> list[StudyTest]:
    if found is None:
        return [StudyTest(number=number) for number in range(1, 10)]
    low, high = found.anova["low_std"], found.anova["high_std"]
    p_values = {
        2: found.low_pr_luck.p_one_sided,
        3: found.high_pr_luck.p_one_sided,
        4: low.p if low else None,
        5: high.p if high else None,
        6: _shapes(found.ks_of(6)),
        7: _shapes(found.ks_of(7)),
        8: found.regression.slope.p if found.regression else None,
        9: _shapes(found.ks_of(9)),
    }
    return [
        _luckier(found),
        *(
            StudyTest(number=number, p=p, significant=None if p is None else p < LEVEL)
            for number, p in p_values.items()
        ),
    ]


def _luckier(found: Quantities) -> StudyTest:
    luck = found.better_luck
    lower, upper = luck.null_interval_99
    if (lower, upper) == (0, 1):
        return StudyTest(number=1)
    return StudyTest(number=1, p=luck.p_exact, significant=not lower <= luck.share <= upper)


def _shapes(ks: Ks | None) -> float | None:
    # With too few matches, not even two samples that lie wholly apart would be significant.
    if ks is None or (ks.exact and 2 / math.comb(ks.n_x + ks.n_y, ks.n_x) >= LEVEL):
        return None
    return ks.p
