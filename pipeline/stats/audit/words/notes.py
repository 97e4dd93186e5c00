"""What a reader must know beside the verdict: what was assumed, left out or explained away."""

from collections import Counter
from collections.abc import Iterator

from pipeline.answer import Sentence, Weight
from pipeline.formats import counted
from pipeline.stats.audit.results import Audit
from pipeline.stats.audit.words.faults import impossible_luck
from pipeline.stats.audit.words.reasons import reason

_UNEVEN = "The log is uneven where resigned games may omit a roll."
_LIMITS = (
    "The verdict assumes a complete archive, not hand-picked matches. No audit of a log can show "
    "that nobody could predict the dice; it can catch only someone who acts on knowing them."
)


def notes(audit: Audit) -> list[str]:
    """All but the caveats."""
    return [*_faults(audit), *_about_tests(audit), *_about_data(audit), _LIMITS]


def caveats(audit: Audit) -> Iterator[Sentence]:
    """What even a reply must give: a fresh start, and the alarms that hidden rolls explain."""
    if start := audit.coverage.start:
        yield Sentence(
            f"The audit starts on {start}; earlier matches are left out. Each fresh start "
            "spends a new 1% chance of a false alarm, and says nothing of the dice before it.",
            Weight.ESSENTIAL,
            (f"This covers only matches from {start}.",),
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


def _faults(audit: Audit) -> Iterator[str]:
    """What is wrong with the data or the settings."""
    coverage = audit.coverage
    if place := coverage.luck_fault:
        yield impossible_luck(place)
    if habitual := coverage.stock_roll_matches:
        yield (
            f"In {counted(habitual, 'match')} the transcript seems to write one stock roll, such "
            "as 66, for every dance (the warning stock_roll). So an alarm convicts only if it also "
            "stands without the rolls from the bar."
        )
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
            "`pipeline analyse` has done that, its test cannot convict."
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
