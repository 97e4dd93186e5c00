"""The nine tests beside the published results, each with a sentence that follows from its own."""

import math
from typing import NamedTuple

from pipeline.stats.study.inference import MIN_MATCHES
from pipeline.stats.study.results import LEVEL, Anova, Finding, Ks, LuckSummary, Quantities


class _Test(NamedTuple):
    name: str
    method: str
    published: str
    published_significant: bool
    needs: str


class _Outcome(NamedTuple):
    result: str
    p: float
    significant: bool
    finding: str


_SPREAD = f"at least {MIN_MATCHES} matches whose luck differs"
_LENGTHS = "two match lengths, one of them with matches whose luck differs"
_TESTS = (
    _Test(
        "Is the better player the luckier more or less than half of the time?",
        "binomial test",
        "145 of 317, 45.7%; chance allows 42.9% to 57.1%",
        False,
        "at least 8 matches",
    ),
    _Test(
        "Is the better player’s average luck below zero?",
        "t test of low-PR luck, lower tail",
        "mean −0.107; p = 0.170; two-sided p = 0.339",
        False,
        _SPREAD,
    ),
    _Test(
        "Is the worse player’s average luck above zero?",
        "t test of high-PR luck, upper tail",
        "mean +0.463; p = 0.0000317; two-sided p = 0.0000635",
        True,
        _SPREAD,
    ),
    _Test(
        "Does the better player’s luck change with the match length?",
        "analysis of variance of standardised low-PR luck",
        "F(6, 310) = 1.194; p = 0.309",
        False,
        _LENGTHS,
    ),
    _Test(
        "Does the worse player’s luck change with the match length?",
        "analysis of variance of standardised high-PR luck",
        "F(6, 310) = 1.771; p = 0.105",
        False,
        _LENGTHS,
    ),
    _Test(
        "Does the luck gap differ between single games and short matches?",
        "Kolmogorov–Smirnov test of RSL",
        "D = 0.406; p = 0.000415",
        True,
        "more matches of 1 point, or more of 2 to 7 points",
    ),
    _Test(
        "Does the luck gap differ between short and long matches?",
        "Kolmogorov–Smirnov test of RSL",
        "D = 0.095; p = 0.7025",
        False,
        "more matches of 2 to 7 points, or more of 8 points and over",
    ),
    _Test(
        "Does the luck gap move with the skill gap?",
        "regression of RSL on the skill factor",
        "slope −0.006655; R² = 0.042; p = 0.000221",
        True,
        f"at least {MIN_MATCHES} matches that differ in skill factor and do not lie on one line",
    ),
    _Test(
        "Does the scatter about that line differ between small and large skill gaps?",
        "Kolmogorov–Smirnov test of the residuals",
        "D = 0.105; p = 0.3416",
        False,
        "test 8’s line, and more matches on each side of the median skill factor",
    ),
)


def nine_tests(found: Quantities | None) -> list[Finding]:
    outcomes = _outcomes(found) if found else [None] * len(_TESTS)
    return [
        Finding(
            number=number,
            name=test.name,
            method=test.method,
            published=test.published,
            published_significant=test.published_significant,
            result=outcome.result if outcome else None,
            p=outcome.p if outcome else None,
            significant=outcome.significant if outcome else None,
            finding=outcome.finding if outcome else f"Not enough data: it needs {test.needs}.",
        )
        for number, (test, outcome) in enumerate(zip(_TESTS, outcomes, strict=True), 1)
    ]


def p_text(p: float) -> str:
    """As in "p = 0.0312" or "p < 0.000001", and never rounded across the 1% level."""
    if p < 1e-6:
        return "p < 0.000001"
    places = 2 - math.floor(math.log10(p))
    if p < LEVEL <= round(p, places):
        return "p < 0.01"
    return f"p = {p:.{max(places, 3)}f}"


def _signed(x: float, places: int = 3) -> str:
    return f"{x:+z.{places}f}".replace("-", "−")


def _outcomes(found: Quantities) -> list[_Outcome | None]:
    return [
        _luckier(found),
        _mean("better", "below", found.low_pr_luck, found.low_pr_luck_without_openings),
        _mean("worse", "above", found.high_pr_luck, found.high_pr_luck_without_openings),
        _by_length("better", found.anova["low_std"]),
        _by_length("worse", found.anova["high_std"]),
        _shapes("the luck gap", "single games", "short matches", found.ks_single_short),
        _shapes("the luck gap", "short matches", "long matches", found.ks_short_long),
        _trend(found),
        _shapes(
            "the scatter",
            "closely matched pairs",
            "uneven ones",
            found.residual_split.ks if found.residual_split else None,
        ),
    ]


def _luckier(found: Quantities) -> _Outcome | None:
    luck = found.better_luck
    lower, upper = luck.null_interval_99
    if (lower, upper) == (0, 1):
        return None
    n = sum(each.n for each in found.match_length_counts)
    significant = not lower <= luck.share <= upper
    finding = f"The better player was the luckier in {luck.share:.1%} of matches, "
    if significant:
        finding += f"{'more' if luck.share > upper else 'less'} often than a coin toss explains."
    else:
        finding += "which a coin toss explains."
    if luck.ties:
        finding += f" Equal luck ({luck.ties:,} of the matches) counts as not luckier."
    result = (
        f"{luck.count:,} of {n:,}, {luck.share:.1%}; chance allows {lower:.1%} to {upper:.1%}; "
        + p_text(luck.p_exact)
    )
    return _Outcome(result, luck.p_exact, significant, finding)


def _mean(who: str, tail: str, luck: LuckSummary, later: LuckSummary | None) -> _Outcome | None:
    if luck.p_one_sided is None or luck.p_two_sided is None:
        return None
    significant = luck.p_one_sided < LEVEL
    finding = f"The {who} player’s luck averaged {_signed(luck.mean)} a match, "
    if significant:
        finding += f"significantly {tail} zero."
    elif luck.p_two_sided < LEVEL:
        finding += f"clearly not {tail} zero: it lies on the side that this test does not look at."
    else:
        finding += f"not significantly {tail} zero."
    if later and later.p_one_sided is not None and later.p_two_sided is not None:
        finding += (
            f" Without opening rolls it is {_signed(later.mean)} ({_both_tails(later)}), "
            f"which is {'' if later.p_one_sided < LEVEL else 'not '}significantly {tail} zero."
        )
    result = f"mean {_signed(luck.mean)}; {_both_tails(luck)}"
    return _Outcome(result, luck.p_one_sided, significant, finding)


def _both_tails(luck: LuckSummary) -> str:
    assert luck.p_one_sided is not None
    assert luck.p_two_sided is not None
    return f"{p_text(luck.p_one_sided)}; two-sided {p_text(luck.p_two_sided)}"


def _by_length(who: str, anova: Anova | None) -> _Outcome | None:
    if anova is None:
        return None
    significant = anova.p < LEVEL
    amount = "more" if significant else "no more"
    return _Outcome(
        f"F({anova.df[0]}, {anova.df[1]}) = {anova.f:.3f}; {p_text(anova.p)}",
        anova.p,
        significant,
        f"The {who} player’s average standardised luck differs between match lengths by {amount} "
        "than chance explains.",
    )


def _shapes(what: str, first: str, second: str, ks: Ks | None) -> _Outcome | None:
    # With too few matches, not even two samples that lie wholly apart would be significant.
    if ks is None or (ks.exact and 2 / math.comb(ks.n_x + ks.n_y, ks.n_x) >= LEVEL):
        return None
    significant = ks.p < LEVEL
    groups = f"{first} ({ks.n_x:,}) and {second} ({ks.n_y:,})"
    return _Outcome(
        f"D = {ks.d:.3f}; {p_text(ks.p)} ({'exact' if ks.exact else 'asymptotic'})",
        ks.p,
        significant,
        f"The distribution of {what} differs between {groups}."
        if significant
        else f"No difference was found in the distribution of {what} between {groups}.",
    )


def _trend(found: Quantities) -> _Outcome | None:
    fit, centred = found.regression, found.regression_centred_by_length
    if fit is None:
        return None
    significant = fit.slope.p < LEVEL
    if significant:
        who = "worse" if fit.slope.estimate < 0 else "better"
        finding = f"The wider the skill gap, the more the luck leaned to the {who} player."
    else:
        finding = "No trend was found in the luck gap as the skill gap widens."
    if centred:
        finding += (
            f" With luck centred within each match length the slope is "
            f"{_signed(centred.slope.estimate, 6)} ({p_text(centred.slope.p)}), "
            f"which is {'' if centred.slope.p < LEVEL else 'not '}significant."
        )
    result = (
        f"slope {_signed(fit.slope.estimate, 6)}; intercept {_signed(fit.intercept.estimate)}; "
        f"R² = {fit.r_squared:.3f}; {p_text(fit.slope.p)}"
    )
    return _Outcome(result, fit.slope.p, significant, finding)
