"""The study as it was published: its nine tests, its threshold and its outliers."""

from collections.abc import Iterator, Sequence

from pipeline.answer import Answer, Sentence, Table, Weight
from pipeline.formats import capitalised, number, percent
from pipeline.stats.study.quantities import Quantities
from pipeline.stats.study.words.worded import WordedQuantities, WordedStudy

_NO_EVIDENCE = (
    "A significant result here is no evidence against the dice. Who played worse is known only "
    "after the match. The study’s headline, a 1 in 31,500 result, came from a site where the rolls "
    "are drawn before the match begins, so they cannot react to play. These tests never feed the "
    "verdict."
)
_OUTCOMES = {True: "Significant", False: "Not significant", None: "Not enough data"}


def tests_part(study: WordedStudy) -> Answer:
    """A part for each test, whose key is its number, then the threshold and the outliers."""
    found = study.quantities
    parts = [_test(study, at) for at in range(len(study.tests))]
    return Answer(
        "The nine tests",
        [Sentence(_NO_EVIDENCE)],
        tables=list(_by_length(found)) if found else [],
        parts=[*parts, _threshold(found), _outliers(found)] if found else parts,
        key="tests",
    )


def _test(study: WordedStudy, at: int) -> Answer:
    test = study.tests[at]
    rows = [_outcome("This archive", test.significant, test.figures)]
    if study.control:
        other = study.control.tests[at]
        rows.append(_outcome("Control", other.significant, other.figures))
    rows.append(_outcome("Published", test.published_significant, test.published_figures))
    method = test.method if test.method.startswith("t ") else capitalised(test.method)
    return Answer(
        f"{test.number}. {test.name}",
        [Sentence(test.finding)],
        tables=[Table((), rows, left=range(3))],
        notes=[Sentence(f"{method}.")],
        key=str(test.number),
    )


def _outcome(whose: str, significant: bool | None, figures: Sequence[str]) -> tuple[str, str, str]:
    return whose, _OUTCOMES[significant], "; ".join(figures)


def _by_length(found: Quantities) -> Iterator[Table]:
    """For the terminal, where a page has the study's figures."""
    yield Table(
        ("Luck (EMG)", "Mean", "SD", "Median", "Quartile skew"),
        [
            (name, *(number(x, 3) for x in (luck.mean, luck.sd, luck.median, luck.quartile_skew)))
            for name, luck in (("Low PR", found.low_pr_luck), ("High PR", found.high_pr_luck))
        ],
        weight=Weight.ADMIN,
    )
    yield Table(
        ("Length", "Matches", "Luckier won", "Lower PR won", "Low-PR variance", "High-PR variance"),
        [
            (
                *map(number, (luckier.match_length, luckier.n, luckier.k, better.k)),
                *(number(each.variance, 3) for each in variances),
            )
            for luckier, better, *variances in zip(
                found.win_given_better_luck,
                found.win_given_lower_pr,
                found.variance["low"],
                found.variance["high"],
                strict=True,
            )
        ],
        weight=Weight.ADMIN,
    )


def _threshold(found: WordedQuantities) -> Answer:
    headline, line = "How much luck does the better player need?", found.threshold
    if line is None:
        why = f"No threshold is fitted: {found.no_threshold_because}."
        return Answer(headline, [Sentence(why)], key="threshold")
    slope = "does not fall: it asks for no less luck at a wider skill gap"
    if line.slope < 0:
        slope = "falls: the wider the skill gap, the less luck it asks for"
    text = (
        "The better player is more likely than not to win above the line "
        f"RSL = {number(line.intercept, 3)} {'−' if line.slope < 0 else '+'} "
        f"{number(abs(line.slope), 5)} × skill factor, in figure 18. The fitted line {slope}. "
        f"It has {number(line.wrong_side)} of {number(found.n)} matches on the wrong side "
        f"({percent(line.wrong_side / found.n)})."
    )
    note = (
        "This threshold is a logistic regression, scored on the matches it was fitted to. The "
        "study drew its line by eye, with 11 of 317 on the wrong side."
    )
    return Answer(headline, [Sentence(text)], notes=[Sentence(note)], key="threshold")


def _outliers(found: Quantities) -> Answer:
    count = found.outliers.count
    text = (
        "An outlier is a match won with neither the lower PR nor the better luck; here there "
        f"{'is' if count == 1 else 'are'} {number(count) if count else 'none'}. They can happen "
        "because EMG counts every game alike, while a late game or a high cube decides more of the "
        "match. The study had 3, all of 11 points or more."
    )
    return Answer("Outliers", [Sentence(text)], key="outliers")
