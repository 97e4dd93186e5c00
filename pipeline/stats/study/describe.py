"""Summaries of one sample, by R's conventions where those differ from NumPy's."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import special

from pipeline.stats.study.quantities import Box, Deciles, Histogram, Posterior, Qq, Variance

Values = NDArray[np.float64]
Flags = NDArray[np.bool_]

_MAX_QQ_POINTS = 1000
_ROUND_STEPS = ((1, 1.4), (2, 2.8), (5, 7.0))


def varies(x: Values) -> bool:
    """Whether the values differ by more than floating-point noise."""
    return len(x) > 1 and bool(np.ptp(x) > 1e-9 * max(1.0, np.abs(x).max()))


def deciles(x: Values) -> Deciles:
    tenths = np.arange(11) / 10
    return Deciles(
        breaks=np.quantile(x, tenths, method="weibull").tolist(),
        breaks_type7=np.quantile(x, tenths).tolist(),
    )


def histogram(x: Values, bins: int | None = None) -> Histogram | None:
    """About that many bins, or Sturges' number, between round numbers and closed on the right."""
    if not len(x):
        return None
    low, high = float(x.min()), float(x.max())
    bins = bins or math.ceil(math.log2(len(x)) + 1)
    width = _round_width((high - low) / bins if varies(x) else max(1.0, abs(low)))
    first = math.floor(low / width + 1e-7)
    last = max(math.ceil(high / width - 1e-7), first + 1)
    index = np.ceil(x / width - 1e-7 - first).astype(int) - 1
    return Histogram(
        breaks=[step * width for step in range(first, last + 1)],
        counts=np.bincount(index.clip(0, last - first - 1), minlength=last - first).tolist(),
    )


def _round_width(width: float) -> float:
    """1, 2, 5 or 10 times a power of ten, leaning to the larger as R's `pretty` does."""
    base = 10.0 ** math.floor(math.log10(width))
    return base * next((step for step, below in _ROUND_STEPS if width / base <= below), 10)


def posterior(length: int, wins: Flags) -> Posterior:
    n, k = len(wins), int(wins.sum())
    lower, median, upper = special.betaincinv(1 + k, 1 + n - k, [0.025, 0.5, 0.975])
    return Posterior(match_length=length, n=n, k=k, lower=lower, median=median, upper=upper)


def variance(length: int, x: Values) -> Variance:
    """With its 95% interval, which assumes a normal distribution."""
    df = len(x) - 1
    if not df:
        return Variance(match_length=length, n=1)
    value = float(x.var(ddof=1))
    lower, upper = df * value / special.chdtri(df, [0.025, 0.975])
    return Variance(match_length=length, n=len(x), variance=value, lower=lower, upper=upper)


def box(length: int, x: Values) -> Box:
    """Tukey's hinges, with whiskers to the last values within 1.5 times their spread."""
    x = np.sort(x)
    half = (len(x) + 1) // 2
    lower, upper = np.median(x[:half]), np.median(x[-half:])
    reach = 1.5 * (upper - lower)
    inside = (x >= lower - reach) & (x <= upper + reach)
    return Box(
        match_length=length,
        n=len(x),
        stats=[x[inside][0], float(lower), float(np.median(x)), float(upper), x[inside][-1]],
        beyond_whiskers=x[~inside].tolist(),
    )


def qq(x: Values) -> Qq:
    """Against the normal distribution. A large sample is thinned, least of all in its tails."""
    n = len(x)
    offset = 3 / 8 if n <= 10 else 1 / 2
    theoretical = special.ndtri((np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset))
    kept = np.arange(n)
    if n > _MAX_QQ_POINTS:
        grid = np.linspace(theoretical[0], theoretical[-1], _MAX_QQ_POINTS)
        kept = np.unique(np.searchsorted(theoretical, grid).clip(max=n - 1))
    first, third = np.quantile(x, [0.25, 0.75])
    return Qq(
        theoretical=theoretical[kept].tolist(),
        sample=np.sort(x)[kept].tolist(),
        line_slope=(third - first) / (2 * special.ndtri(0.75)),
        line_intercept=(first + third) / 2,
    )


def correlation(x: Values, y: Values) -> float | None:
    return float(np.corrcoef(x, y)[0, 1]) if len(x) > 2 and varies(x) and varies(y) else None
