"""What the admin is told of the job's health."""

from collections.abc import Iterator
from datetime import datetime

from pipeline.formats import counted
from pipeline.watch.health import Health
from pipeline.watch.notify import Cause, Unsent
from pipeline.watch.runs import Reminders

TEST_MESSAGE = "This is a test from `pipeline init`. What needs a person will come here."
_WEEKLY = "This is said once a week."
_CAUSES = {
    Cause.NO_APPRISE: "Apprise is not installed. In the clone, run: pip install '.[notify]'",
    Cause.NOT_AN_ADDRESS: "Apprise cannot read it as an address",
    Cause.NOT_DELIVERED: "its server could not be reached, or refused the message",
}
_OTHER_TROUBLES = {
    "failed": "the last run failed",
    "analysis": "the analysis is falling behind",
    "messages": "messages could not be sent",
}


def why_unsent(unsent: Unsent) -> str:
    cause = _CAUSES[unsent.cause]
    return f"nothing could be sent to address {unsent.number} of notify.urls: {cause}."


def unsent_warning(unsent: Unsent) -> str:
    return f"warning: {why_unsent(unsent)} The next run tries again."


def reminder_warnings(reminders: Reminders) -> Iterator[str]:
    if pace := reminders.stopped:
        if pace.days_since is None:
            seen = "the archive holds no match"
        else:
            seen = f"the newest match is from {pace.newest}, {counted(pace.days_since, 'day')} ago"
        if pace.usual_pause and pace.usual_pause < (pace.days_since or 0):
            seen += f", though new ones used to come within {counted(pace.usual_pause, 'day')}"
        yield f"warning: {seen}. Check that the site still exports its matches. {_WEEKLY}"
    if behind := reminders.behind:
        what, remedy = "PR and luck", "a larger --budget or more --jobs"
        if behind.is_deepening:
            what, remedy = "the deeper analysis", "a larger --budget, more --jobs or fewer --plies"
        yield (
            f"warning: the analysis falls further behind with each run: the matches that wait for "
            f"{what} have grown from {behind.before:,} to {behind.now:,}. "
            f"Give it {remedy}. {_WEEKLY}"
        )


def health_line(health: Health) -> str:
    def when(moment: datetime | None) -> str | None:
        return f"{moment:%Y-%m-%d %H:%M}" if moment else None

    facts = (
        ("run", "last good run", when(health.last_good_run)),
        ("backup", "last backup", when(health.last_backup)),
        ("matches", "newest match", health.newest_match),
    )
    parts = [words for trouble, words in _OTHER_TROUBLES.items() if trouble in health.troubles]
    for trouble, what, time in facts:
        mark = " (too long ago)" * (trouble in health.troubles)
        parts.append(f"{what} {time}{mark}" if time else f"{what}: none")
    return f"{'Well' if health.is_well else 'Needs a look'}: {'; '.join(parts)}"
