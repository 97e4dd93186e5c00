"""The answer to "are the dice fair?". Only its parts name players."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.answer import Answer, Sentence, Weight
from pipeline.formats import counted, dates, number, rate
from pipeline.seeds import words as seeds
from pipeline.stats.audit.evidence import Estimate
from pipeline.stats.audit.results import Audit, Incident, Question, Verdict
from pipeline.stats.audit.words import faults
from pipeline.stats.audit.words.findings import findings_answer
from pipeline.stats.audit.words.notes import caveats, notes
from pipeline.stats.audit.words.questions import question_answer, question_answers

HEADLINES: dict[Verdict, str] = {
    "problem": "Dice problem found",
    "review": "Needs review",
    "consistent": "Consistent with fair dice",
    "insufficient": "Not enough data",
}


_CHIEF_TESTS = ("doubles", "entry", "shots", "double-after-own")
_GUARANTEE = (
    "Fair dice have at most a 1% chance of ever being found at fault. "
    "No audit of a log can show that nobody could predict the dice."
)


def audit_answer(audit: Audit, site: str | None = None) -> Answer:
    """`site` is the site's name."""
    parts = [findings_answer(audit)] if audit.findings else []
    if audit.rolls:
        parts += [Answer("What people ask", parts=question_answers(audit), key="questions")]
    return Answer(
        HEADLINES[audit.verdict],
        [
            *_opening(audit),
            *(replace(each, is_in_a_part=True) for each in _lead(audit)),
            *faults.sites_notice(audit.notice),
        ],
        figures=[] if audit.findings else list(_chief_figures(audit)),
        notes=[*_coverage(audit, site), *_seeds(audit), *caveats(audit)],
        parts=[*parts, _method(audit)],
        tone=audit.verdict,
    )


def answer_about(audit: Audit, question: Question) -> Answer:
    """One question, with the verdict after it."""
    asked = question_answer(audit, question)
    alarmed = question.related or (question.gravest if question.gravest.alarm else None)
    lead = list(_lead(audit))
    if alarmed and alarmed.name == audit.findings[0].name:
        lead = faults.sites_reason(audit.findings[0].reason, Weight.USEFUL)
    elif alarmed:
        lead = [replace(each, weight=Weight.EXTRA) for each in lead]
    verdict = f"Our verdict on {_matches(audit)}: {HEADLINES[audit.verdict].lower()}."
    return replace(
        asked,
        sentences=[*asked.sentences, Sentence(verdict, Weight.ESSENTIAL), *lead],
        notes=[*faults.sites_notice(audit.notice), *_seeds(audit), *caveats(audit)],
    )


def summary(audit: Audit) -> str:
    """The verdict in a few sentences, with its figures."""
    is_bounded = audit.verdict in ("consistent", "insufficient")
    unseen = _unseen(audit.margin) if is_bounded and audit.margin is not None else ""
    return " ".join(filter(None, (_verdict(audit), _detail(audit), unseen)))


def _opening(audit: Audit) -> Iterator[Sentence]:
    """An open finding speaks for itself, so beside one the verdict's sentence is a detail."""
    weight = Weight.USEFUL if audit.findings else Weight.ESSENTIAL
    if any(each.status != "acknowledged" for each in audit.findings):
        weight = Weight.DETAIL
    yield Sentence(_verdict(audit), weight, key="verdict")
    if detail := _detail(audit):
        yield Sentence(detail, Weight.DETAIL, key="detail")


def _lead(audit: Audit) -> Iterator[Sentence]:
    """The gravest finding, without a name, for where the findings are not listed."""
    if not audit.findings:
        return
    first, *others = audit.findings
    opening = "Acknowledged by the site: " * (first.status == "acknowledged")
    yield Sentence(f"{opening}{faults.finding(first)}", Weight.ESSENTIAL)
    yield from faults.sites_reason(first.reason)
    if any(not each.explained_by for each in others):
        yield Sentence("The full audit lists more.")


def _chief_figures(audit: Audit) -> Iterator[Sentence]:
    for test in map(audit.test, _CHIEF_TESTS):
        if test.chances:
            weight = Weight.ESSENTIAL if test.name == "doubles" else Weight.EXTRA
            yield Sentence(f"{test.title}: {faults.size(test)}.", weight)


def _matches(audit: Audit) -> str:
    first, last = audit.first_date, audit.last_date
    if first is None or last is None:
        return counted(audit.matches, "match")
    when = f"{'of' if first == last else 'from'} {dates(first, last)}"
    return f"{counted(audit.matches, 'match')} {when}"


def _coverage(audit: Audit, site: str | None) -> Iterator[Sentence]:
    if not audit.rolls:
        return
    tested = f"We tested {_matches(audit)}"
    yield Sentence(f"{tested}{f' on {site}' if site else ''}.", Weight.ESSENTIAL, (f"{tested}.",))
    if audit.margin is not None and not audit.findings:
        yield Sentence(_unseen(audit.margin), Weight.ESSENTIAL)
    yield Sentence(_GUARANTEE, Weight.EXTRA)


def _unseen(margin: float) -> str:
    return (
        f"A bias of up to {100 * margin:.2f} percentage points in doubles or in one face could "
        "have gone unseen."
    )


def _seeds(audit: Audit) -> list[Sentence]:
    return [Sentence(seeds.count(audit.seeds), Weight.USEFUL, key="seeds")] if audit.seeds else []


def _method(audit: Audit) -> Answer:
    lines = [
        f"The search for repeated runs of 20 rolls found {number(audit.replay_count)}.",
        "An e-value is what a gambler who started with 1 has won by betting against the dice. "
        f"A site test alarms at {number(audit.tests[0].threshold)}. Pips and luck (in EMG) are "
        "per roll. A worst case is the interval whatever the hidden rolls were.",
    ]
    every = [*(lines if audit.rolls else []), *notes(audit)]
    return Answer("Notes", figures=[Sentence(each, Weight.DETAIL) for each in every], key="notes")


def _has_only_faded(incident: Incident) -> bool:
    return incident.subject.why is not None and incident.subject.why.code == "faded"


def _verdict(audit: Audit) -> str:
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


def _detail(audit: Audit) -> str:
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
        f"{_near_miss(doubles)}"
    )


def _near_miss(estimate: Estimate) -> str:
    """What a reader must be told of an interval that leaves out the fair rate."""
    low, fair, high = estimate.worst_low, estimate.expected_rate, estimate.worst_high
    if not estimate.misses_fair_rate or low is None or fair is None or high is None:
        return ""
    if low <= fair <= high:
        return (
            " That interval misses the fair rate, but rolls that the log omits, as when a player "
            "sees a bad roll and resigns, could explain that."
        )
    return " That interval misses the fair rate, but the evidence falls short of an alarm."
