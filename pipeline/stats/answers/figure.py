"""A total beside what fair dice would usually give."""

import math

from pydantic import Field

from pipeline.result import Result
from pipeline.stats import binomial

USUAL = 1.96


def tail_chance(luck: float, typical_error: float) -> float:
    """The normal chance of a total this far out, or further, on the same side."""
    return math.erfc(abs(luck) / typical_error / math.sqrt(2)) / 2 if typical_error else 0.5


class Figure(Result):
    """A total over `chances`, its exact expectation, and the range that is usual."""

    chances: int
    observed: float
    expected: float
    usual_low: float
    usual_high: float
    chance: float = Field(exclude=True)
    """That fair dice stray this far, to either side."""

    @property
    def is_usual(self) -> bool:
        return self.usual_low <= self.observed <= self.usual_high

    @property
    def spread(self) -> float:
        """The standard deviation that the usual range stands for."""
        return (self.usual_high - self.usual_low) / (2 * USUAL)

    @classmethod
    def of_count(cls, observed: float, chances: float, expected: float) -> "Figure":
        """Binomial, which is a little too wide where the chances differ."""
        share = expected / chances if chances else 0
        tries, hits = int(chances), int(observed)
        return cls(
            chances=int(chances),
            observed=observed,
            expected=expected,
            usual_low=binomial.quantile(0.025, tries, share),
            usual_high=binomial.quantile(0.975, tries, share),
            chance=binomial.two_sided(hits, tries, share),
        )

    @classmethod
    def of_sum(cls, observed: float, chances: float, expected: float, spread: float) -> "Figure":
        """Normal, with the standard deviation `spread`."""
        return cls(
            chances=int(chances),
            observed=observed,
            expected=expected,
            usual_low=expected - USUAL * spread,
            usual_high=expected + USUAL * spread,
            chance=2 * tail_chance(observed - expected, spread),
        )
