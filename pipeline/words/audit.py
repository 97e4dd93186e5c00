"""The audit's results in words that a player can read. No sentence here names a player.

Where a sentence takes `name_month`, the JSON leaves months as "2026-03" and a page spells them out.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from pipeline.words import audit_faults, audit_notes
from pipeline.words.audit_titles import TITLES
from pipeline.words.formats import counted, interval, rate

if TYPE_CHECKING:
    from pipeline.stats.audit.results import (
        Audit,
        Estimate,
        Incident,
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

WEAK = "Without the engine's luck values for every match, this is a weak test."

_BRIEF_WORDS = 20
_HABIT = "some transcripts write one stock roll, such as 66, for every dance"
_UNEVEN = "The log is uneven here, but rolls missing from it could explain that."
_SIDE_EFFECT = "A test alarmed here too, but the wider fault would explain that."
_OUTCOMES = {
    "problem": "found a problem",
    "review": "needs review",
    "acknowledged": "needed review, and the site has given its reason",
}
_NOT_RUN = {
    "luck fault": "the luck values have a fault",
    "no dates": "the matches have no dates",
    "no group": "the site has listed no accounts to watch",
    "idle group": "the listed accounts have no rolls",
}
_CHANCES = {"share": "chance", "pips": "roll", "luck": "roll"}
_UNITS = {"share": "", "pips": " pips a roll", "luck": " EMG a roll"}
_REASONS: dict[str, Callable[[float], str]] = {
    "luck fault": lambda bound: f"a luck value is beyond ±{bound}, which is a fault in the data",
    "no luck": lambda _: "no match has luck values; `pipeline analyse` adds them",
    "waiting": lambda n: f"luck values are still missing for {counted(n, 'match')}",
    "lacking": lambda n: (
        f"luck values are missing for {counted(n, 'roll')}, some perhaps not in the log"
    ),
    "hidden": lambda n: (
        f"this test cannot allow for the {counted(n, 'roll')} that the log may omit"
    ),
    "copies": lambda _: "it does not stand without the matches that repeat earlier dice",
    "copies in part": lambda _: "it is weaker without the matches that repeat earlier dice",
    "stock rolls": lambda _: f"it does not stand without the rolls from the bar, and {_HABIT}",
    "stock rolls in part": lambda _: f"it is weaker without the rolls from the bar, and {_HABIT}",
    "unknown rolls": lambda n: f"the log lacks {counted(n, 'roll')}, which could explain it",
    "unknown rolls in part": lambda n: (
        f"the log lacks {counted(n, 'roll')}, which could explain part of it"
    ),
    "faded": lambda _: "it has faded",
    "no dates": lambda _: "no match has a date",
    "no errors": lambda _: "no match has had its plays analysed; `pipeline analyse` does that",
    "without errors": lambda n: f"the plays of {counted(n, 'match')} are not analysed yet",
    "without lucky rolls": lambda n: (
        f"the engine has yet to rate the rolls after a double in {counted(n, 'match')}"
    ),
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


def _has_one_lasting_fault(test: SiteTest | PlayerTest) -> bool:
    return len(test.faults) == 1 and not (test.faults[0].ended or test.faded)


def site_effect(test: SiteTest, name_month: _Months = str) -> str:
    """The size of an alarm's effect, and when it began."""
    if not _has_one_lasting_fault(test):
        return audit_faults.what(test.faults[0])
    return _effect(figure_title(test), test, test.began, test.since_began, name_month)


def figure_title(test: SiteTest) -> str:
    """What a test's estimate is of."""
    return f"{TITLES[test.measure]}{f', most of all {test.cell}' if test.cell else ''}"


def player_effect(test: PlayerTest, name_month: _Months = str) -> str:
    """The same for a player, to follow "Your"."""
    assert test.strongest is not None
    assert test.overall is not None
    if not _has_one_lasting_fault(test):
        return player_fault(test)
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


doubt = audit_faults.doubt
player_fault = audit_faults.player_fault
short_caveats = audit_notes.short_caveats
faults = audit_faults
"""For the templates, which have this module as `wording`."""


def answer(question: Question, name_month: _Months = str) -> str:
    """An accusation, answered by its gravest test or by the replays."""
    test = question.gravest
    if question.replays:
        is_open = question.status == "review"
        state = "This needs review." if is_open else "The site has given its reason."
        return f"{counted(question.replays, 'run')} of 20 rolls or more came up again. {state}"
    if related := question.related:
        return f"A related test {_OUTCOMES[related.status]}. {related.text}"
    if test.status == "not run":
        return f"Not tested: {test.reason}."
    if not test.chances:
        return "No rolls to judge by yet."
    if test.status == "ok":
        opening = "No alarm here." if question.beside_alarms else "No test found a problem."
        weak = f" {WEAK}" if test.is_weak else ""
        return f"{opening} {figure_title(test)}: {measured(test)}.{near_miss(test)}{weak}"
    if test.status == "explained":
        return f"{_UNEVEN} {figure_title(test)}: {measured(test)}."
    opening = _SIDE_EFFECT if question.is_side_effect else f"A test {_OUTCOMES[test.status]}."
    return f"{opening} {site_effect(test, name_month)}{doubt(test)}"


def plain_answer(question: Question) -> str:
    """The same for a player, without intervals, settings or commands."""
    test = question.gravest
    if question.replays or question.related:
        return answer(question)
    if test.why and test.status == "not run":
        return f"Not tested: {_NOT_RUN.get(test.why.code, 'the matches are not analysed yet')}."
    if not test.chances:
        return answer(question)
    if question.is_side_effect:
        return f"{_SIDE_EFFECT} {audit_faults.what(test.faults[0])}"
    if test.alarm:
        return f"A test {_OUTCOMES[test.status]}. {audit_faults.finding(test, test.faults[0])}"
    figure = f"{figure_title(test)}: {audit_faults.size(test)}."
    if test.status == "explained":
        return f"{_UNEVEN} {figure}"
    is_unusual = bool(near_miss(test))
    judged = (
        "That is unusual, but too weak to show a fault." if is_unusual else "That is within chance."
    )
    opening = "No alarm." if is_unusual else "No sign of it."
    return f"{opening} {figure} {judged}{f' {WEAK}' if test.is_weak else ''}"


def shortened(text: str, brief: int) -> str:
    """The admin's text, cut where a reply must be brief, and by half again at the last step."""
    parts, most = text.split(), _BRIEF_WORDS // (2 if brief > 2 else 1)
    return " ".join(parts[:most]) + " …" if brief and parts[most:] else text


def _has_only_faded(incident: Incident) -> bool:
    return incident.subject.why is not None and incident.subject.why.code == "faded"


def verdict(audit: Audit) -> str:
    """The first sentence of the summary."""
    if not audit.rolls:
        return "There are no rolls to test yet."
    across = f"Across {counted(audit.rolls, 'roll')}"
    if audit.verdict == "problem":
        return f"{across}, the tests found dice that chance cannot reasonably explain."
    alarms = [each for each in audit.incidents if each.status == "review"]
    if alarms and all(_has_only_faded(each) for each in alarms):
        return f"{across}, a test alarmed for a time. That fault stays on record until reviewed."
    if alarms:
        return f"{across}, a test alarmed, but it cannot convict until the log has been checked."
    if audit.verdict == "review":
        return f"{across}, something in the log needs a person's review."
    short = ""
    if audit.verdict == "insufficient":
        short = ", but the data cannot yet rule out a bias of one percentage point"
    if audit.findings:
        return f"{across} nothing stands beyond what the site has acknowledged{short}."
    return f"{across} no test found a problem{short}."


def verdict_detail(audit: Audit) -> str:
    """The rest of the summary, which may be nothing."""
    doubles = audit.test("doubles")
    if audit.verdict == "review":
        if audit.seeds and any(
            each.status == "review" and each.subject in audit.seeds.faults
            for each in audit.findings
        ):
            return (
                "A match does not follow from its seed as it should; the dice, the log or the "
                "table of seeds may be the cause."
            )
        if any(each.status == "review" and _has_only_faded(each) for each in audit.incidents):
            return ""
        return "The log, rather than the dice, may be the cause."
    if audit.verdict == "problem" or doubles.low is None or audit.margin is None:
        return ""
    return (
        f"Doubles came up {rate(doubles.rate)} of the time; with 99% confidence the true rate is "
        f"between {rate(doubles.low)} and {rate(doubles.high)}, and fair is 16.67%."
        f"{near_miss(doubles)} A bias of up to {100 * audit.margin:.2f} percentage points in "
        "doubles or in one face could have gone unseen."
    )
