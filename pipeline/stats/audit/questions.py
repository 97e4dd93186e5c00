"""Sort the tests under the accusations that players make."""

from collections.abc import Iterator, Sequence

from pipeline.stats.audit.replays import Count
from pipeline.stats.audit.results import Question, SiteTest, Status

# Each question's name, and the test to quote when none has more to say.
_USUAL_TESTS = {
    "doubles": "doubles",
    "runs": "double-after-own",
    "entry": "entry",
    "shots": "shots",
    "races": "doubles-race-behind",
    "trailer": "doubles-trailing",
    "cube": "doubles-own-cube",
    "group": "doubles-group",
    "ratings": "doubles-lower-rated",
    "repeats": "repeats",
    "numbers": "pips",
    "luck": "luck",
}
_GRAVEST_FIRST: tuple[Status, ...] = (
    "problem",
    "review",
    "acknowledged",
    "explained",
    "ok",
    "not run",
)


def questions(tests: Sequence[SiteTest], replays: Count) -> Iterator[Question]:
    """Each accusation, with its gravest test first."""
    for name, usual in _USUAL_TESTS.items():
        own = sorted(
            (test for test in tests if test.question == name),
            key=lambda test: (
                _GRAVEST_FIRST.index(test.status),
                -test.log_e if test.alarm else test.name != usual,
            ),
        )
        status, shown = own[0].status, 0
        if name == "repeats" and replays.total and status not in ("problem", "review"):
            status, shown = "review" if replays.open else "acknowledged", replays.total
        names = [test.name for test in own]
        yield Question(name=name, status=status, tests=names, gravest=own[0], replays=shown)
