"""The gamblers: e-values and intervals from sums.

Each test has a fixed list of bets against the dice at fair odds. The `*_bets` functions give each
bet's log wealth along a new last axis, and `mix` averages the wealth into one log e-value.

>>> round(float(mix(event_bets(1200, [6000], ways=[6]))), 6)
19.589719
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

from parsers.rules.dice import ROLLS
from pipeline.store.prospects import LUCK_BOUND

Floats = NDArray[np.float64]

ROLL_CHANCES: Floats = np.array([roll.ways for roll in ROLLS]) / 36
ROLL_PIPS: Floats = np.array([roll.pips for roll in ROLLS], dtype=float)
MEAN_PIPS = 49 / 6
RESTARTS = 240

_THETA = np.array([sign * 1.6 / 2**j for sign in (1, -1) for j in range(10)])
_GAIN = np.expm1(_THETA)
LUCK_STAKES = np.array(
    [sign * 0.16 / 2**j for sign in (1, -1) for j in range(6)]
)  # As in audit_rolls.
_SCORE_STAKES = np.array([sign * 1.6 / 2**j for sign in (1, -1) for j in range(8)])
_SCORE_COST = np.expm1(abs(_SCORE_STAKES)) - abs(_SCORE_STAKES)
_KAPPA = 10.0 ** np.arange(2, 6)
_FEWEST_PIPS, _MOST_PIPS = 3, 24
_LOG_PIP_MOMENT = np.log(np.exp(np.outer(_THETA, ROLL_PIPS) / 10) @ ROLL_CHANCES)


def _per_bet(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=float)[..., np.newaxis]


def mix(bets: Floats) -> Floats:
    """The log of the mean wealth along the last axis."""
    count = bets.shape[-1]
    with np.errstate(over="ignore", divide="ignore"):
        logs = np.asarray(np.log(np.exp(bets) @ np.full(count, 1 / count)))
    if (extreme := np.abs(logs) > 600).any():  # The safe way is several times slower.
        logs[extreme] = np.logaddexp.reduce(bets[extreme], axis=-1) - math.log(count)
    return logs


def event_bets(
    successes: ArrayLike, chances: ArrayLike, ways: ArrayLike, hidden: ArrayLike | None = None
) -> Floats:
    """Bets on an event. `chances` and `hidden` have a last axis with one count for each of `ways`.

    A hidden chance is taken to have gone against the bet.
    """
    cost = np.log1p(np.outer(np.asarray(ways) / 36, _GAIN))
    bets: Floats = _per_bet(successes) * _THETA - np.asarray(chances) @ cost
    return bets if hidden is None else bets + np.asarray(hidden) @ (np.minimum(_THETA, 0) - cost)


def pip_bets(pips: ArrayLike, rolls: ArrayLike, hidden: ArrayLike = 0) -> Floats:
    """Bets on the total of pips. A hidden roll is taken to be the one that hurts the bet most."""
    worst = np.where(_THETA > 0, _FEWEST_PIPS, _MOST_PIPS)
    each = np.stack([_THETA / 10, -_LOG_PIP_MOMENT, _THETA * worst / 10 - _LOG_PIP_MOMENT])
    return np.asarray(np.stack(np.broadcast_arrays(pips, rolls, hidden), axis=-1) @ each)


def score_bets(low: ArrayLike, high: ArrayLike, variance: ArrayLike) -> Floats:
    """Bets on the sum of a centred score within ±1, by Bennett's inequality.

    The sum is `low` with each hidden roll at its lowest, and `high` with each at its highest.

    >>> round(float(mix(score_bets(60, 60, 120))), 6)
    10.237325
    """
    total = np.where(_SCORE_STAKES > 0, _per_bet(low), _per_bet(high))
    return np.asarray(total * _SCORE_STAKES - _per_bet(variance) * _SCORE_COST)


def table_bets(counts: ArrayLike, chances: Floats) -> Floats:
    """Dirichlet bets on a table whose last two axes are rows and cells; rows share `chances`."""
    cells = _per_bet(counts)
    prior = np.outer(chances, _KAPPA)
    by_cell = gammaln(prior + cells) - gammaln(prior) - cells * np.log(chances)[:, np.newaxis]
    by_row = gammaln(_KAPPA) - gammaln(_KAPPA + cells.sum(axis=-2)) + by_cell.sum(axis=-2)
    return np.asarray(by_row.sum(axis=-2))


def most_lost(form: str, rolls: ArrayLike) -> Floats:
    """A bound on what each bet loses to rolls of which nothing is known, not even the position."""
    each = {
        "events": 2 * abs(_THETA),  # A face has two chances in a roll.
        "pips": abs(_THETA) * (_MOST_PIPS - _FEWEST_PIPS) / 10,
        "score": abs(_SCORE_STAKES) + _SCORE_COST / 4,  # From 0 to 1, it varies by at most 1/4.
        "luck": -np.log(np.maximum(1 - abs(LUCK_STAKES) * LUCK_BOUND, 1e-300)),
    }
    return np.asarray(_per_bet(rolls) * each[form])


def opposite(bets: Floats) -> Floats:
    """The same bets with their signs reversed: what these rolls add where their side is −1."""
    return np.roll(bets, bets.shape[-1] // 2, axis=-1)


def with_restarts(daily: Floats, months: ArrayLike) -> Floats:
    """The log of E* at the end of each day, from the bets' gains along the last two axes.

    Half the stake is on all data. The rest starts afresh on each of the first 240 days whose month
    differs from the day before's, and holds wealth 1 until then.
    """
    total = daily.cumsum(axis=-2)
    starts = np.flatnonzero(np.diff(months))[:RESTARTS] + 1
    whole = np.full_like(total[..., :1, :], math.log(1 / 2))
    fresh = -total[..., starts - 1, :] - math.log(2 * RESTARTS)
    stakes = np.logaddexp.accumulate(np.concatenate([whole, fresh], axis=-2), axis=-2)
    begun = np.searchsorted(starts, np.arange(total.shape[-2]), side="right")
    with np.errstate(divide="ignore"):
        unused = np.log((RESTARTS - begun) / (2 * RESTARTS))
    return np.asarray(np.logaddexp(mix(total + stakes[..., begun, :]), unused))


def rate_interval(successes: float, chances: float, level: float = 100) -> tuple[float, float]:
    """Every rate against which the bets on the event have won less than `level`.

    It covers the average rate even where the rate differs from one chance to the next.
    """
    return _interval(
        lambda rate: successes * _THETA - chances * np.log1p(rate * _GAIN),
        (0.0, successes / chances, 1.0),
        level,
    )


def pips_interval(
    excess: float, squares: float, rolls: float, *, sided: bool = False
) -> tuple[float, float]:
    """The 99% interval for the mean of y = pips − 49/6, from its sum and its sum of squares.

    It holds whatever shape a bias might have: a bet of λ on y is worth at least λy − ψy² (Fan,
    Grama and Liu's inequality). Where y is `sided`, it may have either sign.
    """
    most = _MOST_PIPS - MEAN_PIPS
    least = -most if sided else _FEWEST_PIPS - MEAN_PIPS
    stakes = _THETA[np.abs(_THETA) < 0.5] / 10
    worst = np.where(stakes > 0, -least, most)
    risk = np.abs(stakes) * worst
    cost = squares * (-np.log1p(-risk) - risk) / worst**2
    return _interval(
        lambda mean: stakes * (excess - rolls * mean) - cost, (least, excess / rolls, most)
    )


def luck_interval(bets: Floats, luck: float, rolls: float) -> tuple[float, float]:
    """The 99% interval for the mean luck of a roll, from the bets on it."""
    return _interval(
        lambda mean: bets - LUCK_STAKES * rolls * mean, (-LUCK_BOUND, luck / rolls, LUCK_BOUND)
    )


def _interval(
    bets_against: Callable[[float], Floats], span: tuple[float, float, float], level: float = 100
) -> tuple[float, float]:
    """Search outward from the estimate, the middle of `span`, for where wealth reaches `level`."""
    least, estimate, most = span

    def excess(value: float) -> float:
        bets = bets_against(value)
        return float(np.logaddexp.reduce(bets) - math.log(level * len(bets)))

    def end(limit: float) -> float:
        # The excess is convex, so secants from outside close in without crossing. Importing
        # SciPy's solvers would take longer than the whole audit of a small archive.
        if (height := excess(limit)) < 0:
            return float(limit)
        at, step = limit, (estimate - limit) * 1e-6
        while abs(step) > 1e-13:
            at, before, height = at + step, height, excess(at + step)
            step = step * height / (before - height) if before > height else 0
        return float(at)

    return end(least), end(most)
