"""From a table of matches to every quantity of the study."""

from collections.abc import Callable
from typing import Any, TypeVar, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipeline.stats.study import describe, headline, inference, splits
from pipeline.stats.study.describe import Values
from pipeline.stats.study.nine_tests import nine_tests
from pipeline.stats.study.quantities import (
    LengthCount,
    LuckSummary,
    Outliers,
    Quantities,
    Regression,
    ResidualSplit,
    Threshold,
)
from pipeline.stats.study.results import (
    Depth,
    DominantPlayer,
    EngineCount,
    Exclusion,
    Reason,
    Source,
    Study,
)

_T = TypeVar("_T")
_SOURCES: tuple[Source, ...] = ("logged", "results")
_LONGEST_SHORT_MATCH = 7
_DOMINANT_SHARE = 1 / 4


def run_studies(candidates: pd.DataFrame) -> list[Study]:
    """One study for each source with any rows; with none at all, an empty one of logged matches."""
    present = [source for source in _SOURCES if (candidates["source"] == source).any()]
    return [_study(candidates, source) for source in present or _SOURCES[:1]]


def study_table(candidates: pd.DataFrame, source: Source) -> pd.DataFrame:
    """The matches of one study, with `low_std`, `high_std`, `rsl` and `skill_factor` added."""
    table = candidates[(candidates["source"] == source) & candidates["exclusion"].isna()]
    table = table.astype({"winner_had_lower_pr": bool, "winner_had_better_luck": bool})
    length = table["match_length"].astype(float)
    low, high = (
        (table[column] - table[column].mean()) / length**0.5
        for column in ("low_pr_luck", "high_pr_luck")
    )
    skill = (table["high_pr"] - table["low_pr"]) * length
    return table.assign(low_std=low, high_std=high, rsl=low - high, skill_factor=skill)


def length_bands(x: Values, length: NDArray[np.int64]) -> tuple[Values, Values, Values]:
    """The values of single games, of short matches and of long ones."""
    is_long = length > _LONGEST_SHORT_MATCH
    return x[length == 1], x[(length > 1) & ~is_long], x[is_long]


def residual_halves(skill: Values, rsl: Values, fit: Regression) -> tuple[Values, Values]:
    """The residuals up to the median skill factor, ties included, and those above it."""
    residuals = rsl - fit.intercept.estimate - fit.slope.estimate * skill
    is_low = skill.round(9) <= np.median(skill.round(9))
    return residuals[is_low], residuals[~is_low]


def _study(candidates: pd.DataFrame, source: Source) -> Study:
    table = study_table(candidates, source)
    reasons = candidates.loc[candidates["source"] == source, "exclusion"].value_counts()
    depths = np.unique(table["plies"].dropna().to_numpy(int), return_counts=True)
    quantities = _quantities(table) if len(table) else None
    tests = nine_tests(quantities)
    engines = table["engine"].value_counts(dropna=source == "results").sort_index()
    return Study(
        source=source,
        n=len(table),
        excluded=[
            Exclusion(reason=reason, matches=reasons[reason])
            for reason in get_args(Reason)
            if reason in reasons
        ],
        depths=[Depth(plies=plies, matches=n) for plies, n in zip(*depths, strict=True)],
        tests=tests,
        quantities=quantities,
        engines=[
            EngineCount(engine=name if isinstance(name, str) else None, matches=n)
            for name, n in engines.items()
        ],
        headline=headline.headline(quantities) if quantities else None,
        lesser_findings=headline.lesser_findings(quantities, tests),
        dominant_player=_dominant_player(table),
    )


def _dominant_player(table: pd.DataFrame) -> DominantPlayer | None:
    counts = pd.concat([table["player_0"], table["player_1"]]).value_counts().sort_index()
    if counts.empty or counts.max() <= _DOMINANT_SHARE * len(table):
        return None
    most = int(counts.max())
    return DominantPlayer(name=str(counts.idxmax()), matches=most, share=most / len(table))


def _quantities(table: pd.DataFrame) -> Quantities:
    low, high, low_std, high_std, rsl, skill = (
        table[column].to_numpy(float)
        for column in ("low_pr_luck", "high_pr_luck", "low_std", "high_std", "rsl", "skill_factor")
    )
    length = table["match_length"].to_numpy(int)
    better_won = table["winner_had_lower_pr"].to_numpy(bool)
    luckier_won = table["winner_had_better_luck"].to_numpy(bool)
    ids = table["match_id"].tolist()

    def by_length(summary: Callable[[int, Any], _T], x: NDArray[Any]) -> list[_T]:
        return [summary(each, x[length == each]) for each in np.unique(length).tolist()]

    raw = {"low": low, "high": high}
    standard = {"low_std": low_std, "high_std": high_std}
    single, short, long = length_bands(rsl, length)
    bands = {"rsl": rsl, "rsl_single": single, "rsl_short": short, "rsl_long": long}
    regression = inference.regression(skill, rsl)
    centred = rsl - table.groupby("match_length")["rsl"].transform("mean").to_numpy(float)
    threshold = inference.threshold(rsl, skill, better_won, ids)
    outliers = np.flatnonzero(~better_won & ~luckier_won)
    parts = splits.luck_parts(table)
    return Quantities(
        match_length_counts=by_length(lambda m, x: LengthCount(match_length=m, n=len(x)), length),
        luckier_won=int(luckier_won.sum()),
        lower_pr_won=int(better_won.sum()),
        better_luck=inference.better_luck(low, high),
        low_pr_luck=inference.luck_summary(low, lower_tail=True),
        high_pr_luck=inference.luck_summary(high, lower_tail=False),
        low_pr_luck_without_openings=_without_openings(table, "low"),
        high_pr_luck_without_openings=_without_openings(table, "high"),
        deciles={name: describe.deciles(x) for name, x in raw.items()},
        win_given_better_luck=by_length(describe.posterior, luckier_won),
        win_given_lower_pr=by_length(describe.posterior, better_won),
        variance={name: by_length(describe.variance, x) for name, x in (raw | standard).items()},
        boxplots={name: by_length(describe.box, x) for name, x in standard.items()},
        anova={name: inference.anova(by_length(lambda _, g: g, x)) for name, x in standard.items()},
        correlation={
            "raw": describe.correlation(low, high),
            "standardised": describe.correlation(low_std, high_std),
        },
        histograms={name: describe.histogram(x) for name, x in (raw | standard | bands).items()},
        ks_single_short=inference.ks(single, short),
        ks_short_long=inference.ks(short, long),
        regression=regression,
        regression_centred_by_length=inference.regression(skill, centred),
        residual_split=_residual_split(skill, rsl, regression) if regression else None,
        threshold=threshold if isinstance(threshold, Threshold) else None,
        no_threshold=threshold if isinstance(threshold, str) else None,
        outliers=Outliers(
            count=len(outliers),
            match_ids=[ids[row] for row in outliers],
            match_lengths=length[outliers].tolist(),
        ),
        qq={name: describe.qq(x) for name, x in (standard | {"rsl": rsl}).items()},
        high_pr_luck_parts=parts,
        luck_and_skill=splits.luck_and_skill(table),
    )


def _without_openings(table: pd.DataFrame, side: str) -> LuckSummary | None:
    luck = table[f"{side}_pr_luck"] - table[f"{side}_pr_opening_luck"]
    if luck.isna().any():
        return None
    return inference.luck_summary(luck.to_numpy(float), lower_tail=side == "low")


def _residual_split(skill: Values, rsl: Values, fit: Regression) -> ResidualSplit:
    low, high = residual_halves(skill, rsl, fit)
    return ResidualSplit(
        median_skill_factor=float(np.median(skill.round(9))),
        ks=inference.ks(low, high),
        low_histogram=describe.histogram(low),
        high_histogram=describe.histogram(high),
    )
