"""Sort the tests under the accusations that players make."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from pipeline.stats.audit.replays import Count
from pipeline.stats.audit.results import Evidence, Finding, Question, SiteTest
from pipeline.stats.audit.verdict import GRAVEST_FIRST

# Each question's name, and the tests to quote when none has more to say: the first that has rolls.
_USUAL_TESTS = {
    "doubles": ["doubles"],
    "runs": ["double-after-own"],
    "entry": ["entry"],
    "shots": ["shots"],
    "races": ["doubles-race-behind"],
    "openings": ["opening-won"],
    "trailer": ["luck-trailing", "pips-trailing"],
    "comeback": ["comeback"],
    "cube": ["luck-own-cube", "pips-own-cube"],
    "foresight": ["after-double"],
    "group": ["luck-group", "doubles-group"],
    "ratings": ["worse-so-far", "luck-lower-rated", "pips-lower-rated"],
    "newcomers": ["retention"],
    "repeats": ["repeats"],
    "numbers": ["pips"],
    "luck": ["luck"],
}
# The measures of other questions' tests, and of the players' tests, that bear on a question too.
_RELATED = {
    "doubles": ["*doubles*"],
    "entry": ["*entry"],
    "openings": ["openings-won"],
    "trailer": ["opening-trailing"],
    "cube": ["after-*double"],
    "foresight": ["after-own-double"],
    "group": ["*-group*"],
    "ratings": ["opening-lower-rated"],
    "newcomers": ["opening-newcomer", "opening-after-loss"],
    "luck": ["*luck*"],
}


def questions(
    tests: Sequence[SiteTest], replays: Count, findings: Sequence[Finding]
) -> Iterator[Question]:
    """Each accusation, with its gravest test first."""
    explained = {finding.name for finding in findings if finding.explained_by}
    for name, usual in _USUAL_TESTS.items():
        own = sorted(
            (test for test in tests if test.question == name),
            key=lambda test: (
                GRAVEST_FIRST.index(test.status),
                -round(test.peak_log_e, 6) if test.alarm else not test.chances,
                [*usual, test.name].index(test.name),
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
            beside_alarms=bool(findings),
        )


def _related(question: str, findings: Sequence[Finding]) -> Iterator[Finding]:
    for finding in findings:
        if isinstance(finding.subject, Evidence):
            measure = finding.subject.faults[0].measure
            if any(fnmatchcase(measure, pattern) for pattern in _RELATED.get(question, ())):
                yield finding
