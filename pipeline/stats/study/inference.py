"""The hypothesis tests and fitted lines. Each gives None where the data cannot support it."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special

from pipeline.stats import binomial
from pipeline.stats.study.describe import Flags, Values, varies
from pipeline.stats.study.limits import LEVEL, MIN_MATCHES, MIN_OF_EACH_OUTCOME
from pipeline.stats.study.quantities import (
    Anova,
    BetterLuck,
    Ks,
    LuckSummary,
    NoThreshold,
    Regression,
    Term,
    Threshold,
)

_EXACT_KS_BELOW = 10_000


def better_luck(low: Values, high: Values) -> BetterLuck:
    n, count = len(low), int((low > high).sum())
    lower, upper = (binomial.quantile(level, n, 0.5) / n for level in (LEVEL / 2, 1 - LEVEL / 2))
    return BetterLuck(
        count=count,
        ties=int((low == high).sum()),
        share=count / n,
        null_interval_99=(lower, upper),
        p_exact=binomial.two_sided(count, n, 0.5),
    )


def _t_above(t: float, df: int) -> float:
    return float(special.stdtr(df, -t))


def luck_summary(x: Values, *, lower_tail: bool) -> LuckSummary:
    """Location and skew, with a t test of a zero mean against the given tail."""
    df = len(x) - 1
    sd = float(x.std(ddof=1)) if df else None
    t = one_sided = two_sided = None
    if sd and len(x) >= MIN_MATCHES and varies(x):
        t = float(x.mean()) * math.sqrt(len(x)) / sd
        one_sided = _t_above(-t if lower_tail else t, df)
        two_sided = 2 * _t_above(abs(t), df)
    first, median, third = np.quantile(x, [0.25, 0.5, 0.75], method="weibull").tolist()
    return LuckSummary(
        mean=float(x.mean()),
        sd=sd,
        t=t,
        df=df,
        p_one_sided=one_sided,
        p_two_sided=two_sided,
        quartiles=[first, median, third],
        median=median,
        quartile_skew=(third + first - 2 * median) / (third - first) if third > first else None,
    )


def anova(groups: Sequence[Values]) -> Anova | None:
    if len(groups) < 2 or not any(varies(group) for group in groups):
        return None
    pooled = np.concatenate(groups)
    df = len(groups) - 1, len(pooled) - len(groups)
    between = float(sum(len(group) * (group.mean() - pooled.mean()) ** 2 for group in groups))
    within = float(sum(len(group) * group.var() for group in groups))
    mean_sq = between / df[0], within / df[1]
    f = mean_sq[0] / mean_sq[1]
    p = float(special.fdtrc(df[0], df[1], f))
    return Anova(df=df, sum_sq=(between, within), mean_sq=mean_sq, f=f, p=p)


def ks(x: Values, y: Values) -> Ks | None:
    """Two-sample Kolmogorov–Smirnov as in R 4.2: SciPy's p-values ignore ties."""
    m, n = len(x), len(y)
    if not m or not n:
        return None
    # Values that are equal on paper can differ in the last bit.
    x, y = np.sort(x.round(9)), np.sort(y.round(9))
    values = np.unique(np.concatenate([x, y]))
    in_x, in_y = np.searchsorted(x, values, "right"), np.searchsorted(y, values, "right")
    gap = int(np.abs(in_x * n - in_y * m).max())
    d = gap / (m * n)
    exact = m * n < _EXACT_KS_BELOW
    if exact:
        p = _share_of_paths_reaching(gap, m, n, set((in_x + in_y).tolist()))
    else:
        p = float(special.kolmogorov(d * math.sqrt(m * n / (m + n))))
    return Ks(n_x=m, n_y=n, exact=exact, repeated_values=m + n - len(values), d=d, p=p)


def _share_of_paths_reaching(gap: int, m: int, n: int, checkpoints: set[int]) -> float:
    """Of all orders of the two samples, those with |i·n − j·m| ≥ gap where a tie ends."""
    within = [1] + [0] * n
    for i in range(m + 1):
        for j in range(n + 1):
            if i + j in checkpoints and abs(i * n - j * m) >= gap:
                within[j] = 0
            elif j:
                within[j] += within[j - 1]
    paths = math.comb(m + n, m)
    return (paths - within[n]) / paths


def regression(x: Values, y: Values) -> Regression | None:
    if len(x) < MIN_MATCHES or not varies(x) or not varies(y):
        return None
    slope = float(np.cov(x, y, ddof=0)[0, 1] / x.var())
    intercept = float(y.mean() - slope * x.mean())
    r_squared = slope**2 * x.var() / y.var()
    residuals = y - intercept - slope * x
    if not varies(residuals):
        return None
    df = len(x) - 2
    sigma = math.sqrt(residuals @ residuals / df)
    slope_se = sigma / math.sqrt(len(x) * x.var())

    def term(estimate: float, se: float) -> Term:
        t = estimate / se
        return Term(estimate=estimate, se=se, t=t, p=2 * _t_above(abs(t), df))

    return Regression(
        intercept=term(intercept, slope_se * math.sqrt((x**2).mean())),
        slope=term(slope, slope_se),
        sigma=sigma,
        df=df,
        r_squared=r_squared,
        adj_r_squared=1 - (1 - r_squared) * (df + 1) / df,
        f=(slope / slope_se) ** 2,
        residual_quantiles=np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1]).tolist(),
    )


def threshold(
    rsl: Values, skill: Values, won: Flags, ids: Sequence[str]
) -> Threshold | NoThreshold:
    """The 50% line of a logistic regression of the result, or the reason that there is none."""
    if min(won.sum(), (~won).sum()) < MIN_OF_EACH_OUTCOME:
        return "few"
    if regression(skill, rsl) is None:
        return "collinear"
    design = np.column_stack([np.ones(len(won)), rsl, skill])
    beta = _logistic(design, won)
    if beta is None:
        return "separated"
    if beta[1] <= 0:
        return "reversed"
    wrong = np.flatnonzero((design @ beta > 0) != won)
    return Threshold(
        coefficients=beta.tolist(),
        intercept=-beta[0] / beta[1],
        slope=-beta[2] / beta[1],
        wrong_side=len(wrong),
        wrong_side_ids=[ids[row] for row in wrong.tolist()],
    )


def _logistic(design: Values, outcome: Flags) -> Values | None:
    """Newton's method. The steps never shrink when a line separates the outcomes."""
    scale = np.abs(design).max(axis=0)
    scaled = design / scale
    beta = np.zeros(len(scale))
    for _ in range(100):
        chance = special.expit(scaled @ beta)
        curvature = scaled.T @ (scaled * (chance * (1 - chance))[:, None])
        if np.linalg.cond(curvature) > 1e13:
            return None
        step = np.linalg.solve(curvature, scaled.T @ (outcome - chance))
        beta += step
        if np.abs(step).max() < 1e-9 * max(1.0, np.abs(beta).max()):
            return np.asarray(beta / scale, dtype=np.float64)
    return None
