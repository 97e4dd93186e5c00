"""Answer each accusation that players make, from the tests that are about it."""

from collections.abc import Iterator, Sequence

from pipeline.questions import QUESTIONS
from pipeline.stats.audit import outcomes
from pipeline.stats.audit.evidence import Evidence, PlayerTest, SiteTest, Status
from pipeline.stats.audit.incidents import is_similarly_strong
from pipeline.stats.audit.measures import LAST
from pipeline.stats.audit.outcomes import ROLLS_TO_JUDGE_A_PLAYER, Outcome
from pipeline.stats.audit.replays import ReplayCount
from pipeline.stats.audit.results import DoubledOpenings, Finding, PlayersQuestion, Question, Replay
from pipeline.stats.audit.verdict import GRAVEST_FIRST

_OF_ONE_EVENT = ("entry", "shots")
"""Questions that list tests of doubles, pips or luck for the rolls that they take. Those tests do
not answer them."""
_OF_ALL_ROLLS = ("doubles", "pips", "luck")
_ANSWERED_BY = {
    "numbers": tuple(f"face-{face}" for face in range(1, 7)),
    "races": ("doubles-open-race",),  # Elsewhere in a race, hidden rolls could cover anything.
    "ratings": ("luck-lower-rated", "pips-lower-rated"),
}
"""Where a question's figure is not simply that of its test with the lowest rank."""


def questions(
    tests: Sequence[SiteTest], replays: ReplayCount, findings: Sequence[Finding]
) -> Iterator[Question]:
    """`findings` are the gravest first."""
    by_name = {finding.name: finding for finding in findings}
    for name in QUESTIONS:
        own = sorted((test for test in tests if test.question == name), key=_gravest_first)
        alarms = [finding for finding in findings if _bears_on(finding, name)]
        on_point = [each for each in alarms if not _is_beside_the_point(each, name)]
        faults = [each for each in on_point if not _is_side_effect(each, name, by_name)]
        figure = _figure(name, own)
        outcome: Outcome = "fault" if faults else "side effect"
        if not on_point:
            outcome = outcomes.outcome_without_alarm(figure)
        alarm = min(
            faults or on_point or alarms,
            key=lambda each: (GRAVEST_FIRST.index(each.status), each.name != figure.name),
            default=None,
        )
        cause = by_name.get(alarm.explained_by or "") if alarm else None
        if faults and cause and isinstance(cause.subject, PlayerTest):
            alarm = cause  # One player's dice are at fault, and not everyone's.
        yield Question(
            name=name,
            status=_status(own[0], alarms),
            tests=[test.name for test in own],
            outcome=outcome,
            figure=figure,
            alarm=alarm,
            cause=None if faults else cause,
            replays=replays.total if alarm and isinstance(alarm.subject, Replay) else 0,
        )


def players_question(players: Sequence[PlayerTest], findings: Sequence[Finding]) -> PlayersQuestion:
    """Is any one player favoured or cheated? "No sign" needs enough rolls from most of them."""
    alarms = [each for each in findings if isinstance(each.subject, PlayerTest)]
    of_players = {each.name for each in alarms}
    faults = [each for each in alarms if each.explained_by in (None, *of_players)]
    judged = sum(test.rolls >= ROLLS_TO_JUDGE_A_PLAYER for test in players)
    outcome: Outcome = "no sign" if 2 * judged > len(players) else "too early"
    if alarms:
        outcome = "fault" if faults else "side effect"
    return PlayersQuestion(
        outcome=outcome if players else "not tested",
        players=len(players),
        with_enough_rolls=judged,
        with_alarm=len(alarms),
        alarm=next(iter(faults or alarms), None),
    )


def _gravest_first(test: SiteTest) -> tuple[int, float, int]:
    strength = -round(test.peak_log_e, 6) if test.alarm else not test.chances
    return GRAVEST_FIRST.index(test.status), strength, test.rank


def _status(gravest: SiteTest, alarms: Sequence[Finding]) -> Status:
    """That of its own gravest test, unless other findings alone, or graver replays, bear on it."""
    others = [each for each in alarms if not gravest.alarm or isinstance(each.subject, Replay)]
    statuses: list[Status] = [gravest.status, *(each.status for each in others)]
    return min(statuses, key=GRAVEST_FIRST.index)


def _figure(question: str, own: Sequence[SiteTest]) -> SiteTest:
    """The test whose figure answers it: the best that has rolls, and of the faces the widest."""
    names = _ANSWERED_BY.get(question)
    able = [test for test in own if names is None or test.name in names]
    if question == "numbers":
        return own[0] if own[0].alarm else max(able, key=lambda t: outcomes.could_hide(t) or 0)
    ranked = [test for test in able if test.rank < LAST] or able
    return min(ranked, key=lambda test: (not test.chances, test.status == "not run", test.rank))


def _bears_on(finding: Finding, question: str) -> bool:
    """As one of its own tests, as another's or a player's that measures the same, or a replay."""
    found = finding.subject
    if isinstance(found, SiteTest) and found.question == question:
        return True
    if isinstance(found, Evidence):
        return question in found.faults[0].about.questions
    if isinstance(found, DoubledOpenings):
        return question == "openings"
    return isinstance(found, Replay) and question == "repeats"


def _is_beside_the_point(finding: Finding, question: str) -> bool:
    found = finding.subject
    if question not in _OF_ONE_EVENT or not isinstance(found, Evidence):
        return False
    return found.faults[0].about.family != "few rolls"


def _is_side_effect(finding: Finding, question: str, by_name: dict[str, Finding]) -> bool:
    """Whether a fault that is not about this question explains the alarm."""
    cause = by_name.get(finding.explained_by or "")
    if cause is None:
        return False
    if _bears_on(cause, question) and not _is_beside_the_point(cause, question):
        return False
    test, other = finding.subject, cause.subject
    if isinstance(test, SiteTest) and isinstance(other, SiteTest) and test.name in _OF_ALL_ROLLS:
        # A test of most rolls, such as those with contact, can outweigh that of all by chance.
        is_alike = test.name == "doubles" or test.unit == other.unit
        return not (is_alike and is_similarly_strong(test, other))
    return True
