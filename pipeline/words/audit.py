"""The audit's results in words that a player can read. No sentence here names a player.

Where a sentence takes `name_month`, the JSON leaves months as "2026-03" and a page spells them out.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from pipeline.words.audit_titles import TITLES
from pipeline.words.formats import counted, interval, rate

if TYPE_CHECKING:
    from pipeline.stats.audit.results import (
        Audit,
        Estimate,
        Evidence,
        PlayerTest,
        Question,
        Replay,
        SiteTest,
        Verdict,
        Why,
    )

HEADLINES: dict[Verdict, str] = {
    "problem": "Dice problem found",
    "review": "Needs review",
    "consistent": "Consistent with fair dice",
    "insufficient": "Not enough data",
}


COPIES_ACKNOWLEDGED = "The repeated dice are acknowledged."

_CHANCES = {"share": "chance", "pips": "roll", "luck": "roll"}
_UNITS = {"share": "", "pips": " pips a roll", "luck": " EMG a roll"}
_REASONS: dict[str, Callable[[float], str]] = {
    "luck fault": lambda bound: f"a luck value is beyond ±{bound}, which is a fault in the data",
    "no luck": lambda _: "no match has luck values; `pipeline analyse` adds them",
    "waiting": lambda n: f"luck values are still missing for {counted(n, 'match')}",
    "lacking": lambda n: f"luck values are missing for {counted(n, 'hidden or written roll')}",
    "hidden": lambda n: f"this test cannot allow for the {counted(n, 'hidden roll')}",
    "copies": lambda _: "it does not stand without the matches that repeat earlier dice",
    "ratings ignore": lambda _: 'audit.ratings is "ignore"',
    "ratings before": lambda _: "no match gives both players' ratings",
    "ratings earlier": lambda _: (
        "no match has both players' ratings from a match on an earlier day"
    ),
    "no group": lambda _: "the settings name no bots or other accounts to watch (audit.group)",
    "idle group": lambda _: "the listed accounts have no rolls",
}
_Months = Callable[[str], str]


def reason(why: Why) -> str:
    """Why a test did not run, or why its alarm cannot convict."""
    return _REASONS[why.code](why.number)


def measured(estimate: Estimate) -> str:
    """Observed against fair, with the interval."""
    unit = estimate.unit
    each = {"share": "of", "pips": "pips a roll over", "luck": "EMG a roll over"}[unit]
    return (
        f"{rate(estimate.rate, unit)} {each} {counted(estimate.chances, _CHANCES[unit])}, where "
        f"fair is {rate(estimate.expected_rate, unit)} "
        f"(99% interval {interval(estimate.low, estimate.high, unit)})"
    )


def replay(found: Replay) -> str:
    """Both places of a replay."""
    first, last = (
        f"match {place.match_id}, game {place.game}, from turn {place.turn}"
        for place in (found.first, found.last)
    )
    others = f" The first 20 stand in {found.copies:,} places in all." if found.copies > 2 else ""
    return (
        f"The same {found.rolls} rolls in a row stand in {first}, and in {last}.{others} A reused "
        "seed, a duplicate-dice event or an edited copy of a match would each explain it."
    )


def near_miss(estimate: Estimate) -> str:
    """What a reader must be told of an interval that leaves out the fair rate."""
    low, fair, high = estimate.low, estimate.expected_rate, estimate.high
    if low is None or fair is None or high is None or low <= fair <= high:
        return ""
    if (estimate.worst_low or low) <= fair <= (estimate.worst_high or high):
        return (
            " That interval misses the fair rate, but rolls that the log omits, as when a player "
            "sees a bad roll and resigns, could explain that."
        )
    return " That interval misses the fair rate, but the evidence falls short of an alarm."


def site_effect(test: SiteTest, name_month: _Months = str) -> str:
    """The size of an alarm's effect, and when it began."""
    title = f"{test.title}, most of all {test.cell}" if test.cell else test.title
    return _effect(title, test, test.began, test.since_began, name_month)


def player_effect(test: PlayerTest, name_month: _Months = str) -> str:
    """The same for a player, to follow "Your"."""
    assert test.strongest is not None
    assert test.overall is not None
    title = TITLES[test.strongest].lower()
    return _effect(title, test.overall, test.began, test.since_began, name_month)


def _effect(
    title: str, overall: Estimate, began: str | None, since: Estimate | None, name_month: _Months
) -> str:
    if began is None or since is None:
        return f"{title}: {measured(overall)}. The dates do not show when it began."
    if since.chances in (0, overall.chances):
        return (
            f"{title}: {measured(overall)}. It most likely began in {name_month(began)} or before."
        )
    return (
        f"{title}: the fault most likely began in {name_month(began)}. Since then: "
        f"{rate(since.rate, since.unit)}{_UNITS[since.unit]} in "
        f"{counted(since.chances, _CHANCES[since.unit])}, where fair is "
        f"{rate(since.expected_rate, since.unit)}. Over the whole archive: {measured(overall)}."
    )


def doubt(test: Evidence) -> str:
    """What follows the effect of an alarm that cannot convict."""
    return f" This alarm cannot convict: {test.reason}." if test.reason else ""


def player_finding(test: PlayerTest) -> str:
    return f"Player {test.number}'s {player_effect(test)}{doubt(test)}"


def answer(question: Question, name_month: _Months = str) -> str:
    """An accusation, answered by its gravest test or by the replays."""
    test = question.gravest
    if question.replays:
        is_open = question.status == "review"
        state = "This needs review." if is_open else "The site has given its reason."
        return f"{counted(question.replays, 'run')} of 20 rolls or more came up again. {state}"
    if test.status == "not run":
        return f"Not tested: {test.reason}."
    if not test.chances:
        return "No rolls to judge by yet."
    if test.status == "ok":
        return f"No test found a problem. {test.title}: {measured(test)}.{near_miss(test)}"
    if test.status == "explained":
        return (
            "The log is uneven here, but rolls missing from it could explain that. "
            f"{test.title}: {measured(test)}."
        )
    opening = {
        "problem": "A test found a problem.",
        "review": "A test needs review.",
        "acknowledged": "A test needed review, and the site has given its reason.",
    }
    return f"{opening[test.status]} {site_effect(test, name_month)}"


def verdict(audit: Audit) -> str:
    """The first sentence of the summary."""
    if not audit.rolls:
        return "There are no rolls to test yet."
    across = f"Across {counted(audit.rolls, 'roll')}"
    if audit.verdict == "problem":
        tests = counted(sum(finding.status == "problem" for finding in audit.findings), "test")
        return f"{across}, {tests} found dice that chance cannot reasonably explain."
    if audit.verdict == "review":
        return (
            f"{across}, no test found the dice at fault, but something in the log needs a person's "
            "review."
        )
    aside = ", apart from what the site has acknowledged" if audit.findings else ""
    if audit.verdict == "insufficient":
        aside += ", but the data cannot yet rule out a bias of one percentage point"
    return f"{across} no test found a problem{aside}."


def verdict_detail(audit: Audit) -> str:
    """The rest of the summary, which may be nothing."""
    doubles = audit.test("doubles")
    if audit.verdict == "review":
        return "The log, rather than the dice, may be the cause."
    if audit.verdict == "problem" or doubles.low is None or audit.margin is None:
        return ""
    return (
        f"Doubles came up {rate(doubles.rate)} of the time; with 99% confidence the true rate is "
        f"between {rate(doubles.low)} and {rate(doubles.high)}, and fair is 16.67%."
        f"{near_miss(doubles)} A bias of up to {100 * audit.margin:.2f} percentage points in "
        "doubles or in one face could have gone unseen."
    )
