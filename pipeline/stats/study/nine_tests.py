"""Which of the nine tests can be run, and which are significant."""

import math
from typing import NamedTuple

from pipeline.stats.study.quantities import Anova, Ks, LuckSummary, Quantities
from pipeline.stats.study.results import Finding
from pipeline.words import study as words
from pipeline.words.study import LEVEL


class _Run(NamedTuple):
    p: float
    significant: bool
    outcome: words.Outcome


def nine_tests(found: Quantities | None) -> list[Finding]:
    runs = _runs(found) if found else [None] * len(words.TESTS)
    return [
        Finding(
            number=number,
            name=test.name,
            method=test.method,
            published_figures=test.published,
            published_significant=test.published_significant,
            p=run.p if run else None,
            significant=run.significant if run else None,
            **(run.outcome if run else words.lacking(test))._asdict(),
        )
        for number, (test, run) in enumerate(zip(words.TESTS, runs, strict=True), 1)
    ]


def _runs(found: Quantities) -> list[_Run | None]:
    fit = found.regression
    return [
        _luckier(found),
        _mean(found.low_pr_luck, found.low_pr_luck_without_openings, of_worse=False),
        _mean(found.high_pr_luck, found.high_pr_luck_without_openings, of_worse=True),
        _by_length(found.anova["low_std"], of_worse=False),
        _by_length(found.anova["high_std"], of_worse=True),
        _shapes(6, found.ks_single_short),
        _shapes(7, found.ks_short_long),
        _judged(fit.slope.p, words.trend(fit, found.regression_centred_by_length)) if fit else None,
        _shapes(9, found.residual_split.ks if found.residual_split else None),
    ]


def _judged(p: float, outcome: words.Outcome) -> _Run:
    return _Run(p, p < LEVEL, outcome)


def _luckier(found: Quantities) -> _Run | None:
    luck = found.better_luck
    lower, upper = luck.null_interval_99
    if (lower, upper) == (0, 1):
        return None
    significant = not lower <= luck.share <= upper
    return _Run(luck.p_exact, significant, words.luckier(found, significant))


def _mean(luck: LuckSummary, later: LuckSummary | None, *, of_worse: bool) -> _Run | None:
    if luck.p_one_sided is None:
        return None
    return _judged(luck.p_one_sided, words.mean_luck(luck, later, of_worse=of_worse))


def _by_length(anova: Anova | None, *, of_worse: bool) -> _Run | None:
    return _judged(anova.p, words.by_length(anova, of_worse=of_worse)) if anova else None


def _shapes(number: int, ks: Ks | None) -> _Run | None:
    # With too few matches, not even two samples that lie wholly apart would be significant.
    if ks is None or (ks.exact and 2 / math.comb(ks.n_x + ks.n_y, ks.n_x) >= LEVEL):
        return None
    return _judged(ks.p, words.shapes(number, ks))
