"""What a reader must know beside the verdict: what was assumed, left out or explained away."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pipeline.plurals import counted
from pipeline.settings import AuditSettings
from pipeline.stats.audit.evalues import RESTARTS
from pipeline.stats.audit.results import Finding, PlayerTest, SiteTest
from pipeline.stats.audit.site import Site
from pipeline.stats.audit.sums import UNDATED, Sums

LIMITS = (
    "The verdict assumes a complete archive, not hand-picked matches. No audit of a log can show "
    "that nobody could predict the dice."
)


def caveats(
    site: Site, tests: Sequence[SiteTest], players: Sequence[PlayerTest], settings: AuditSettings
) -> Iterator[str]:
    """A fresh start, and the alarms that hidden rolls explain."""
    if settings.start:
        yield (
            f"The audit starts on {settings.start}; earlier matches are left out. Each fresh start "
            "spends a new 1% chance of a false alarm, and says nothing of the dice before it."
        )
    if uneven := [test for test in tests if test.status == "explained"]:
        titles = "; ".join(test.title.lower() for test in uneven)
        hidden = counted(site.hidden, "hidden roll")
        yield (
            f"The written rolls alone would raise an alarm in {counted(len(uneven), 'test')} "
            f"({titles}), but {hidden}, which the log omits, could explain it."
        )
    if explained := [player for player in players if player.status == "explained"]:
        hidden = counted(sum(player.hidden for player in explained), "hidden roll")
        yield (
            f"For {counted(len(explained), 'player')} the written rolls alone would raise an "
            f"alarm, but their {hidden} could explain it."
        )


def about_findings(findings: Sequence[Finding], settings: AuditSettings) -> Iterator[str]:
    """Acknowledgements that cannot be honoured."""
    wanted = {entry.review for entry in settings.acknowledged}
    for finding in findings:
        if finding.status == "problem" and finding.name in wanted:
            yield f"The settings acknowledge {finding.name}, but a problem cannot be acknowledged."


def about_tests(site: Site, tests: Sequence[SiteTest]) -> Iterator[str]:
    """Hidden rolls, and the tests that did not run."""
    if site.hidden:
        yield (
            f"{counted(site.hidden, 'game')} ended early, perhaps after a roll that a player saw "
            "and the log omits. An alarm convicts only if it stands whatever those hidden rolls "
            "were."
        )
    skipped = Counter(test.reason for test in tests if test.status == "not run")
    for reason, number in skipped.items():
        yield f"{counted(number, 'test')} did not run: {reason}."


def about_data(sums: Sums, site: Site) -> Iterator[str]:
    """Matches and rolls that count in part, or not at all."""
    matches, counts = sums.matches, sums.counts
    if (waiting := matches["waiting"].sum()) and sums.site["luck_rolls"].any():
        yield (
            f"Luck values are still missing for {counted(waiting, 'match')}. Until they come, a "
            "luck test can ask for a review but cannot convict."
        )
    if failed := matches["failed"].sum():
        yield f"The luck tests leave out {counted(failed, 'match')} that the engine cannot analyse."
    if undated := matches["matches"][matches["month"] == UNDATED].sum():
        yield (
            f"No date is known for {counted(undated, 'match')}. These count in every audit, but "
            "not in the monthly restarts."
        )
    if (matches["month"] > site.first_month + RESTARTS).any():
        yield (
            "The archive spans over 20 years, after which the monthly restarts end and a new fault "
            "takes longer to find. If an early date is wrong, set audit.start."
        )
    is_odd = (counts["is_opening"] == 1) & (counts["roll"] % 11 == 0)
    if odd := counts["rolls"][is_odd].sum():
        yield (
            f"{counted(odd, 'game')} opened with a double, which the rules do not allow; no test "
            "counts those rolls."
        )
