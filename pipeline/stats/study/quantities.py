"""What the study finds. A quantity that the data cannot give is None."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from pipeline.result import Result

_Number = Annotated[
    float | None, AfterValidator(lambda x: x if x is not None and np.isfinite(x) else None)
]
NoThreshold = Literal["few", "collinear", "separated", "reversed"]


class LengthCount(Result):
    match_length: int
    n: int


class Posterior(LengthCount):
    """k wins in n, with the median and 95% interval of the chance under a uniform prior."""

    k: int
    lower: float
    median: float
    upper: float


class Variance(LengthCount):
    variance: _Number = None
    lower: _Number = None
    upper: _Number = None


class Box(LengthCount):
    stats: list[float]  # whisker, hinge, median, hinge, whisker
    beyond_whiskers: list[float]


class BetterLuck(Result):
    """How often the lower-PR player was the luckier."""

    count: int
    ties: int
    share: float
    null_interval_99: tuple[float, float]
    p_exact: float


class LuckSummary(Result):
    mean: float
    sd: _Number
    t: _Number
    df: int
    p_one_sided: _Number
    p_two_sided: _Number
    quartiles: list[float]
    median: float
    quartile_skew: _Number

    @property
    def se(self) -> float | None:
        return None if self.sd is None else self.sd / math.sqrt(self.df + 1)


class Histogram(Result):
    breaks: list[float]
    counts: list[int]


class Deciles(Result):
    breaks: list[float]
    breaks_type7: list[float]


class Anova(Result):
    df: tuple[int, int]
    sum_sq: tuple[float, float]
    mean_sq: tuple[float, float]
    f: float
    p: float


class Ks(Result):
    n_x: int
    n_y: int
    exact: bool
    repeated_values: int
    d: float
    p: float


class Term(Result):
    estimate: float
    se: float
    t: float
    p: float


class Regression(Result):
    intercept: Term
    slope: Term
    sigma: float
    df: int
    r_squared: float
    adj_r_squared: float
    f: float
    residual_quantiles: list[float]


class ResidualSplit(Result):
    median_skill_factor: float
    ks: Ks | None
    low_histogram: Histogram | None
    high_histogram: Histogram | None


class Threshold(Result):
    """The lower-PR player is more likely than not to win above RSL = intercept + slope × skill."""

    coefficients: list[float]
    intercept: float
    slope: float
    wrong_side: int
    wrong_side_ids: list[str]


class Outliers(Result):
    """Matches whose winner had neither the lower PR nor the better luck."""

    count: int
    match_ids: list[str]
    match_lengths: list[int]


class Qq(Result):
    theoretical: list[float]
    sample: list[float]
    line_slope: float
    line_intercept: float


class Mean(Result):
    mean: float
    se: _Number


class LuckParts(Result):
    """High-PR luck: on opening rolls, while already the worse player, and by turning out to be."""

    opening: Mean
    beforehand: Mean
    hindsight: Mean


class Shares(Result):
    """The shares of the winners' results, which add up to 1."""

    n: int
    luck: float
    skill: float
    rest: float
    variance_explained: float


class LengthShares(Shares):
    match_length: int


class ResultSplit(Result):
    """Result = luck + skill + rest, and the study's counts again, in match-winning chance."""

    overall: Shares
    by_length: list[LengthShares]
    luckier_won: int
    wrong_side: int
    """Of the threshold, which in these units is luck + skill = 0."""
    outliers: int
    """Matches won with neither the better luck nor the cheaper errors."""
    outliers_by_pr: int
    """Matches won with neither the better luck nor the lower PR."""
    emg_outliers_luckier: int
    """Those of the study's outliers whose winner was the luckier after all."""


class Quantities(Result):
    """Everything that is computed from a table with at least one match."""

    match_length_counts: list[LengthCount]
    luckier_won: int
    lower_pr_won: int
    better_luck: BetterLuck
    low_pr_luck: LuckSummary
    high_pr_luck: LuckSummary
    low_pr_luck_without_openings: LuckSummary | None
    high_pr_luck_without_openings: LuckSummary | None
    deciles: dict[str, Deciles]
    win_given_better_luck: list[Posterior]
    win_given_lower_pr: list[Posterior]
    variance: dict[str, list[Variance]]
    boxplots: dict[str, list[Box]]
    anova: dict[str, Anova | None]
    correlation: dict[str, _Number]
    histograms: dict[str, Histogram | None]
    ks_single_short: Ks | None
    ks_short_long: Ks | None
    regression: Regression | None
    regression_centred_by_length: Regression | None
    residual_split: ResidualSplit | None
    threshold: Threshold | None
    no_threshold: NoThreshold | None = Field(exclude=True)
    outliers: Outliers
    qq: dict[str, Qq]
    high_pr_luck_parts: LuckParts | None
    luck_and_skill: ResultSplit | None

    @property
    def n(self) -> int:
        return sum(each.n for each in self.match_length_counts)

    def ks_of(self, test: int) -> Ks | None:
        """That of test 6, 7 or 9."""
        residuals = self.residual_split.ks if self.residual_split else None
        return {6: self.ks_single_short, 7: self.ks_short_long, 9: residuals}[test]
