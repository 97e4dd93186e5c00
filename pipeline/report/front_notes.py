"""What the front page says around the verdict: what it covers, what changed, and the choices."""

from collections.abc import Iterator

from pipeline.answer import Answer, Sentence
from pipeline.formats import counted, long_date, number, percent, uncapitalised
from pipeline.period import ALL_TIME
from pipeline.report.folder import Stamp
from pipeline.report.gather import Content
from pipeline.stats.audit.results import Audit, Snapshot
from pipeline.stats.audit.words.figures import bias
from pipeline.stats.audit.words.opening import HEADLINES

_CHOICES = {
    "report.period": "Period",
    "report.anonymise": "Players numbered, not named",
    "analysis.met": "Match equity table for analysis",
    "study.resign_chance": "Winning chance up to which the study accepts a resignation",
    "audit.start": "The audit’s first day",
    "audit.settle_days": "Days that a match waits to be audited",
    "audit.ratings": "Ratings used",
    "audit.group": "Listed to watch",
    "audit.acknowledged": "Acknowledged",
    "players.aliases": "With other names",
    "players.shared": "Shared by several people",
}
_VALUES = {
    "true": "yes",
    "false": "no",
    "earlier": "from a match on an earlier day",
    "before": "the match’s own",
    "ignore": "none",
}


def choices(content: Content) -> list[tuple[str, str]]:
    """The settings that change a result, in a reader's words."""
    return [(_CHOICES[key], _VALUES.get(each, each)) for key, each in content.data.settings.items()]


def scope(content: Content) -> Iterator[str]:
    """Which matches the page's parts cover."""
    audit, period = content.audit, content.period
    if (newest := content.data.last_match) and not content.pace.has_stopped:
        yield f"Newest match: {long_date(newest)}."
    if period != ALL_TIME:
        start = f" from {long_date(content.audit_start)}" if content.audit_start else ""
        end = f" up to {long_date(period.until)}" if period.until else ""
        if audit.rolls:
            yield f"The verdict and the questions cover all matches{start}{end}."
        matches = counted(content.data.matches_in_period, "match")
        yield f"The rest describes only {period.label}, with {matches}."
    if audit.unsettled_matches:
        yield (
            f"The verdict waits for {counted(audit.unsettled_matches, 'recent match')}, until the "
            "slower ones of their days have ended."
        )
    if audit.verdict == "insufficient":
        yield "Fair dice usually need 30,000 to 60,000 rolls to earn a verdict."


def changes(content: Content, last_report: Stamp | None) -> Answer:
    """Since the period before, and since the last report of the same period."""
    audit, period, then = content.audit, content.period, content.audit.previous
    said = ["There is no earlier period with rolls to compare with."]
    if then and then.rolls and content.compared_with:
        when = f"In {period.label}" if period.since else f"Since {long_date(content.compared_with)}"
        said = list(_since(then, audit, when))
    if last_report:
        added = audit.rolls - last_report.rolls
        rolls = f"{'up' if added > 0 else 'down'} by {number(abs(added))}" if added else "the same"
        verdict = _verdict(last_report.verdict == audit.verdict, headline_of(last_report))
        said.append(
            f"Against the last report, of {long_date(last_report.made_at)}, the count of rolls is "
            f"{rolls} and {verdict}."
        )
    why = "The verdict is never narrowed to a period: a test of chosen dates has no guarantee."
    notes = [Sentence(why)] if period != ALL_TIME else []
    return Answer("What changed.", [Sentence(each) for each in said], notes=notes)


def headline_of(stamp: Stamp) -> str:
    """An earlier report's, to stand within a sentence."""
    return uncapitalised(stamp.headline or HEADLINES[stamp.verdict])


def _since(then: Snapshot, now: Audit, when: str) -> Iterator[str]:
    added = now.rolls - then.rolls
    rolls = (
        f"{counted(added, 'roll')} {'was' if added == 1 else 'were'}" if added else "no rolls were"
    )
    before = uncapitalised(HEADLINES[then.verdict])
    if then.verdict == "consistent" and (then.alarms or then.replay_count):
        before = "no fault beyond what was acknowledged"
    yield f"{when}, {rolls} added and {_verdict(then.verdict == now.verdict, before)}."
    if added and then.margin is not None and now.margin is not None and not now.findings:
        doubles = _change(percent(then.doubles.rate, 2), percent(now.test("doubles").rate, 2))
        margin = _change(bias(then.margin, "share"), bias(now.margin, "share"))
        yield f"Doubles {doubles} overall. The bias that could hide in them or in a face {margin}."
    alarms = sum(test.alarm for test in (*now.tests, *now.players))
    if alarms or then.alarms:
        yield f"Tests in alarm: {number(len(then.alarms))} then, {number(alarms)} now."
    if now.replay_count or then.replay_count:
        yield f"Replays: {number(then.replay_count)} then, {number(now.replay_count)} now."


def _verdict(is_same: bool, before: str) -> str:
    return "the verdict is unchanged" if is_same else f"the verdict has changed from “{before}”"


def _change(old: str, new: str) -> str:
    return f"stayed at {new}" if old == new else f"went from {old} to {new}"
