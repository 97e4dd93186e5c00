"""What a reader must know beside the verdict: what was assumed, left out or explained away."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta

from pipeline.answer import Sentence, Weight
from pipeline.formats import capitalised, counted, dates, long_date
from pipeline.period import Period
from pipeline.stats.audit.results import Audit
from pipeline.stats.audit.words.faults import impossible_luck
from pipeline.stats.audit.words.reasons import reason, remedy

_UNEVEN = "The log is uneven where resigned games may omit a roll."
_LIMITS = (
    "The verdict assumes a complete archive, not hand-picked matches. No audit of a log can show "
    "that nobody could predict the dice; it can catch only someone who acts on knowing them."
)


def notes(audit: Audit) -> list[Sentence]:
    """All but the caveats."""
    public = [*_faults(audit), *_about_tests(audit), *_about_data(audit), _LIMITS]
    return [
        *(Sentence(each, Weight.DETAIL) for each in public),
        *(Sentence(each, Weight.ADMIN) for each in _for_the_admin(audit)),
    ]


def caveats(audit: Audit) -> Iterator[Sentence]:
    """What even a reply must give: a fresh start, and the alarms that hidden rolls explain."""
    if start := audit.coverage.start:
        days = _days_left_out(audit.coverage.period, start)
        yield Sentence(
            f"By the site's choice, {days}. Each fresh start spends a new 1% chance of a false "
            "alarm.",
            Weight.ESSENTIAL,
            (f"{capitalised(days)}.",),
            key="start",
        )
    if uneven := [test for test in audit.tests if test.status == "explained"]:
        titles = "; ".join(test.title.lower() for test in uneven)
        hidden = counted(audit.hidden_rolls, "hidden roll")
        yield Sentence(
            f"The written rolls alone would raise an alarm in {counted(len(uneven), 'test')} "
            f"({titles}), but {hidden}, which the log omits, could explain it.",
            Weight.ESSENTIAL,
            (_UNEVEN,),
        )
    if explained := [player for player in audit.players if player.status == "explained"]:
        hidden = counted(sum(player.hidden for player in explained), "hidden roll")
        yield Sentence(
            f"For {counted(len(explained), 'player')} the written rolls alone would raise an "
            f"alarm, but their {hidden} could explain it.",
            Weight.EXTRA if uneven else Weight.ESSENTIAL,
            (_UNEVEN,),
        )


def _days_left_out(period: Period, start: date) -> str:
    if period.until and period.until < start:
        return f"all of {period.label} is left out"
    if period.since and period.since < start:
        days = dates(period.since, start - timedelta(days=1))
        return f"the matches of {days} are left out, as are all before"
    return f"matches before {long_date(start)} are left out"


def _faults(audit: Audit) -> Iterator[str]:
    """What is wrong with the data."""
    coverage = audit.coverage
    if place := coverage.luck_fault:
        yield impossible_luck(place)
    if habitual := coverage.stock_roll_matches:
        yield (
            f"In {counted(habitual, 'match')} the transcript seems to write one stock roll, such "
            "as 6-6, for every dance. So an alarm convicts only if it also "
            "stands without the rolls from the bar."
        )


def _for_the_admin(audit: Audit) -> Iterator[str]:
    """What is wrong with the settings, and how to have more tested."""
    coverage = audit.coverage
    whys = (test.why for test in audit.tests if test.why and not test.alarm)
    for hint in dict.fromkeys(filter(None, map(remedy, whys))):
        yield f"To test more: {hint}."
    if unknown := coverage.unknown_members:
        yield f"The archive has no match by {counted(unknown, 'account')} in audit.group."
    for finding in audit.findings:
        if finding.status == "problem" and finding.name in coverage.acknowledged:
            yield f"The settings acknowledge {finding.name}, but a problem cannot be acknowledged."


def _about_tests(audit: Audit) -> Iterator[str]:
    """Hidden rolls, and the tests that did not run."""
    if audit.hidden_rolls:
        yield (
            f"{counted(audit.hidden_rolls, 'game')} ended early, perhaps after a roll that a "
            "player saw and the log omits. An alarm convicts only if it stands whatever those "
            "hidden rolls were."
        )
    skipped = Counter(reason(test.why) for test in audit.tests if test.why and not test.alarm)
    for cause, number in skipped.items():
        yield f"{counted(number, 'test')} did not run: {cause}."


def _about_data(audit: Audit) -> Iterator[str]:
    """Matches and rolls that count in part, or not at all."""
    if audit.waiting_matches and audit.coverage.has_luck:
        yield (
            f"Luck values are still missing for {counted(audit.waiting_matches, 'match')}. Until "
            "they come, a luck test can ask for a review but cannot convict."
        )
    if audit.coverage.has_luck and (unrated := audit.coverage.without_lucky_rolls):
        yield (
            f"The roll after a double has yet to be rated in {counted(unrated, 'match')}. Until "
            "that is done, its test cannot convict."
        )
    if unsettled := audit.unsettled_matches:
        days = counted(audit.coverage.settle_days, "day")
        yield (
            f"The audit leaves out {counted(unsettled, 'match')} that started in the last {days}, "
            "since slower matches of those days may still be in play."
        )
    if simulated := audit.simulated_matches:
        yield f"The audit leaves out {counted(simulated, 'simulated match')}, which nobody played."
    if failed := audit.failed_matches:
        yield f"The luck tests leave out {counted(failed, 'match')} that the engine cannot analyse."
    if undated := audit.undated_matches:
        yield (
            f"No date is known for {counted(undated, 'match')}. These count in every audit, but "
            "not in the monthly restarts."
        )
    if audit.coverage.outlasts_restarts:
        yield (
            "The archive has matches in over 240 months, after which the monthly restarts end "
            "and a new fault takes longer to find."
        )
    if odd := audit.coverage.doubled_openings:
        yield (
            f"{counted(odd, 'game')} opened with a double, which the rules do not allow; no test "
            "counts those rolls."
        )
