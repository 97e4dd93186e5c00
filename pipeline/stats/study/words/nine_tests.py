"""The study's nine tests in words, beside the published results."""

import math
from typing import NamedTuple

from pydantic import Field, computed_field

from pipeline.formats import signed, typeset
from pipeline.stats.study.limits import LEVEL, MIN_MATCHES
from pipeline.stats.study.quantities import Anova, Ks, LuckSummary, Quantities, Regression
from pipeline.stats.study.results import StudyTest


class PublishedTest(NamedTuple):
    name: str
    method: str
    published: tuple[str, ...]
    published_significant: bool
    needs: str


_SPREAD = f"at least {MIN_MATCHES} matches whose luck differs"
_LENGTHS = "two match lengths, one of them with matches whose luck differs"
_TESTS = (
    PublishedTest(
        "Is the better player the luckier more or less than half of the time?",
        "binomial test",
        ("145 of 317, 45.7%", "chance allows 42.9% to 57.1%"),
        False,
        "at least 8 matches",
    ),
    PublishedTest(
        "Is the better player’s average luck below zero?",
        "t test of low-PR luck, lower tail",
        ("mean −0.107", "p = 0.170", "two-sided p = 0.339"),
        False,
        _SPREAD,
    ),
    PublishedTest(
        "Is the worse player’s average luck above zero?",
        "t test of high-PR luck, upper tail",
        ("mean +0.463", "p = 0.0000317", "two-sided p = 0.0000635"),
        True,
        _SPREAD,
    ),
    PublishedTest(
        "Does the better player’s luck change with the match length?",
        "analysis of variance of standardised low-PR luck",
        ("F(6, 310) = 1.194", "p = 0.309"),
        False,
        _LENGTHS,
    ),
    PublishedTest(
        "Does the worse player’s luck change with the match length?",
        "analysis of variance of standardised high-PR luck",
        ("F(6, 310) = 1.771", "p = 0.105"),
        False,
        _LENGTHS,
    ),
    PublishedTest(
        "Does the luck gap differ between single games and short matches?",
        "Kolmogorov–Smirnov test of RSL",
        ("D = 0.406", "p = 0.000415"),
        True,
        "more matches of 1 point, or more of 2 to 7 points",
    ),
    PublishedTest(
        "Does the luck gap differ between short and long matches?",
        "Kolmogorov–Smirnov test of RSL",
        ("D = 0.095", "p = 0.7025"),
        False,
        "more matches of 2 to 7 points, or more of 8 points and over",
    ),
    PublishedTest(
        "Does the luck gap move with the skill gap?",
        "regression of RSL on the skill factor",
        ("slope −0.006655", "R² = 0.042", "p = 0.000221"),
        True,
        f"at least {MIN_MATCHES} matches that differ in skill factor and do not lie on one line",
    ),
    PublishedTest(
        "Does the scatter about that line differ between small and large skill gaps?",
        "Kolmogorov–Smirnov test of the residuals",
        ("D = 0.105", "p = 0.3416"),
        False,
        "test 8’s line, and more matches on each side of the median skill factor",
    ),
)


def p_text(p: float) -> str:
    """As in "p = 0.0312" or "p < 0.000001", and never rounded across the 1% level."""
    if p < 1e-6:
        return "p < 0.000001"
    places = 2 - math.floor(math.log10(p))
    if p < LEVEL <= round(p, places):
        return "p < 0.01"
    return f"p = {p:.{max(places, 3)}f}"


class Said(NamedTuple):
    """One test on this archive: its figures, and a sentence that follows from them."""

    figures: tuple[str, ...]
    finding: str


def _lacking(test: PublishedTest) -> Said:
    return Said((), f"Not enough data: it needs {test.needs}.")


def _signed(x: float, places: int = 3) -> str:
    return typeset(signed(x, places))


def _luckier(found: Quantities, significant: bool) -> Said:
    luck = found.better_luck
    lower, upper = luck.null_interval_99
    finding = f"The better player was the luckier in {luck.share:.1%} of matches, "
    if significant:
        finding += f"{'more' if luck.share > upper else 'less'} often than a coin toss explains."
    else:
        finding += "which a coin toss explains."
    if luck.ties:
        finding += f" Equal luck ({luck.ties:,} of the matches) counts as not luckier."
    count = f"{luck.count:,} of {found.n:,}, {luck.share:.1%}"
    return Said((count, f"chance allows {lower:.1%} to {upper:.1%}", p_text(luck.p_exact)), finding)


def _mean_luck(luck: LuckSummary, later: LuckSummary | None, *, of_worse: bool) -> Said:
    """`later` is without the opening rolls."""
    assert luck.p_one_sided is not None
    assert luck.p_two_sided is not None
    who, tail = ("worse", "above") if of_worse else ("better", "below")
    finding = f"The {who} player’s luck averaged {_signed(luck.mean)} a match, "
    if luck.p_one_sided < LEVEL:
        finding += f"significantly {tail} zero."
    elif luck.p_two_sided < LEVEL:
        finding += f"clearly not {tail} zero: it lies on the side that this test does not look at."
    else:
        finding += f"not significantly {tail} zero."
    if later and later.p_one_sided is not None:
        finding += (
            f" Without opening rolls it is {_signed(later.mean)} "
            f"({'; '.join(_both_tails(later))}), which is "
            f"{'' if later.p_one_sided < LEVEL else 'not '}significantly {tail} zero."
        )
    return Said((f"mean {_signed(luck.mean)}", *_both_tails(luck)), finding)


def _both_tails(luck: LuckSummary) -> tuple[str, str]:
    assert luck.p_one_sided is not None
    assert luck.p_two_sided is not None
    return p_text(luck.p_one_sided), f"two-sided {p_text(luck.p_two_sided)}"


def _by_length(anova: Anova, *, of_worse: bool) -> Said:
    return Said(
        (f"F({anova.df[0]}, {anova.df[1]}) = {anova.f:.3f}", p_text(anova.p)),
        f"The {'worse' if of_worse else 'better'} player’s average standardised luck differs "
        f"between match lengths by {'more' if anova.p < LEVEL else 'no more'} "
        "than chance explains.",
    )


def _shapes(number: int, ks: Ks) -> Said:
    """For test 6, 7 or 9."""
    what, first, second = {
        6: ("the luck gap", "single games", "short matches"),
        7: ("the luck gap", "short matches", "long matches"),
        9: ("the scatter", "closely matched pairs", "uneven ones"),
    }[number]
    groups = f"{first} ({ks.n_x:,}) and {second} ({ks.n_y:,})"
    return Said(
        (f"D = {ks.d:.3f}", f"{p_text(ks.p)} ({'exact' if ks.exact else 'asymptotic'})"),
        f"The distribution of {what} differs between {groups}."
        if ks.p < LEVEL
        else f"No difference was found in the distribution of {what} between {groups}.",
    )


def _trend(fit: Regression, centred: Regression | None) -> Said:
    if fit.slope.p < LEVEL:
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
    line = f"slope {_signed(fit.slope.estimate, 6)}", f"intercept {_signed(fit.intercept.estimate)}"
    return Said((*line, f"R² = {fit.r_squared:.3f}", p_text(fit.slope.p)), finding)


class WordedStudyTest(StudyTest):
    name: str
    method: str
    published_figures: tuple[str, ...] = Field(exclude=True)
    published_significant: bool
    figures: tuple[str, ...] = Field(exclude=True)
    finding: str

    @computed_field
    @property
    def published(self) -> str:
        return "; ".join(self.published_figures)

    @computed_field
    @property
    def result(self) -> str | None:
        return "; ".join(self.figures) or None


def worded_test(test: StudyTest, found: Quantities | None) -> WordedStudyTest:
    published = _TESTS[test.number - 1]
    said = _said(test, found) if found and test.significant is not None else _lacking(published)
    return WordedStudyTest(
        number=test.number,
        p=test.p,
        significant=test.significant,
        name=published.name,
        method=published.method,
        published_figures=published.published,
        published_significant=published.published_significant,
        figures=said.figures,
        finding=said.finding,
    )


def _said(test: StudyTest, found: Quantities) -> Said:
    """Of a test that could be run."""
    match test.number:
        case 1:
            return _luckier(found, bool(test.significant))
        case 2:
            return _mean_luck(found.low_pr_luck, found.low_pr_luck_without_openings, of_worse=False)
        case 3:
            return _mean_luck(
                found.high_pr_luck, found.high_pr_luck_without_openings, of_worse=True
            )
        case 4 | 5:
            anova = found.anova["high_std" if test.number == 5 else "low_std"]
            assert anova is not None
            return _by_length(anova, of_worse=test.number == 5)
        case 8:
            assert found.regression is not None
            return _trend(found.regression, found.regression_centred_by_length)
    ks = found.ks_of(test.number)
    assert ks is not None
    return _shapes(test.number, ks)
