"""Sort the tests under the accusations that players make."""

from collections.abc import Iterator, Sequence

from pipeline.questions import QUESTIONS
from pipeline.stats.audit.evidence import Evidence, SiteTest
from pipeline.stats.audit.replays import ReplayCount
from pipeline.stats.audit.results import Finding, Question
from pipeline.stats.audit.verdict import GRAVEST_FIRST


def questions(
    tests: Sequence[SiteTest], replays: ReplayCount, findings: Sequence[Finding]
) -> Iterator[Question]:
    """Each accusation, with its gravest test first."""
    explained = {finding.name for finding in findings if finding.explained_by}
    for name in QUESTIONS:
        own = sorted(
            (test for test in tests if test.question == name),
            key=lambda test: (
                GRAVEST_FIRST.index(test.status),
                -round(test.peak_log_e, 6) if test.alarm else not test.chances,
                test.rank,
            ),
        )
        status, shown = own[0].status, 0
        if name == "repeats" and replays.total and status not in ("problem", "review"):
            status, shown = "review" if replays.open else "acknowledged", replays.total
        related = None if own[0].alarm else next(_related(name, findings), None)
        yield Question(
            name=name,
            status=related.status if related else status,
            tests=[test.name for test in own],
            gravest=own[0],
            replays=shown,
            related=related,
            is_side_effect=own[0].alarm
            and all(test.name in explained for test in own if test.alarm),
        )


def _related(question: str, findings: Sequence[Finding]) -> Iterator[Finding]:
    """The alarms of other questions' tests, and of the players' tests, that bear on it too."""
    for finding in findings:
        test = finding.subject
        if isinstance(test, Evidence) and question in test.faults[0].about.questions:
            yield finding
