"""What the study finds. A quantity that the data cannot give is None."""

from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field, computed_field

from pipeline.stats import Result
from pipeline.words.study import LEVEL

Source = Literal["logged", "results"]
_Number = Annotated[
    float | None, AfterValidator(lambda x: x if x is not None and np.isfinite(x) else None)
]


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
    no_threshold_because: str | None
    outliers: Outliers
    qq: dict[str, Qq]


class Finding(Result):
    """One of the nine tests. `significant` is None when there is not enough data to run it."""

    number: int
    name: str
    method: str
    published_figures: tuple[str, ...] = Field(exclude=True)
    published_significant: bool
    figures: tuple[str, ...] = Field(exclude=True)
    p: float | None
    significant: bool | None
    finding: str

    @computed_field
    @property
    def published(self) -> str:
        return "; ".join(self.published_figures)

    @computed_field
    @property
    def result(self) -> str | None:
        return "; ".join(self.figures) or None


class Exclusion(Result):
    reason: str
    description: str
    matches: int


class Depth(Result):
    plies: int
    matches: int


class Study(Result):
    """The study of the logged matches, or of the rows of results tables."""

    source: Source
    n: int
    excluded: list[Exclusion]
    depths: list[Depth]
    tests: list[Finding]
    familywise_error_nine_tests: float = 1 - (1 - LEVEL) ** 9
    quantities: Quantities | None
