"""The answer to "are the dice fair?". Only its parts name players."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.answer import Answer, Sentence, Weight
from pipeline.formats import counted, dates, number, rate, uncapitalised
from pipeline.seeds import words as seeds
from pipeline.stats.audit import outcomes
from pipeline.stats.audit.evidence import SiteTest
from pipeline.stats.audit.results import Audit, Question
from pipeline.stats.audit.words import faults, figures
from pipeline.stats.audit.words.findings import findings_answer
from pipeline.stats.audit.words.notes import caveats, notes
from pipeline.stats.audit.words.opening import headline, is_acknowledged, plain_sentence, tone
from pipeline.stats.audit.words.questions import (
    how_many_answered,
    question_answer,
    question_answers,
)

_CHIEF_TESTS = ("doubles", "entry", "shots", "double-after-own")
_GUARANTEE = (
    "In a complete log, fair dice have at most a 1% chance of ever being found at fault. "
    "No audit of a log can show that nobody could predict the dice."
)


def audit_answer(audit: Audit, site: str | None = None) -> Answer:
    """`site` is the site's name. The headline and the first sentence each stand alone."""
    parts = [findings_answer(audit)] if audit.findings else []
    if audit.rolls:
        parts += [Answer("What people ask", parts=question_answers(audit), key="questions")]
    detail = _doubles(audit)
    return Answer(
        headline(audit),
        [
            Sentence(plain_sentence(audit), Weight.ESSENTIAL, key="verdict"),
            *([Sentence(detail, Weight.DETAIL, key="detail")] if detail else []),
            *(replace(each, is_in_a_part=True) for each in _lead(audit)),
            *faults.sites_notice(audit.notice),
        ],
        figures=[] if audit.findings else list(_chief_figures(audit)),
        notes=[*_coverage(audit, site), *_seeds(audit), *caveats(audit)],
        parts=[*parts, _method(audit)],
        tone=tone(audit),
    )


def answer_about(audit: Audit, question: Question, *, is_named: bool = False) -> Answer:
    """One question, with the verdict after it."""
    asked = question_answer(audit, question, is_named=is_named)
    verdict = f"Our verdict on {_matches(audit)}: {uncapitalised(headline(audit))}."
    after = [Sentence(verdict, Weight.ESSENTIAL)]
    if audit.findings:
        first = audit.findings[0]
        own = question.alarm if question.outcome == "fault" else None
        is_told = own is not None and first.name in (own.name, own.explained_by)
        if not (is_told or is_acknowledged(audit)):
            after.append(Sentence(plain_sentence(audit), Weight.MAIN))
        after += faults.sites_reason(first.reason, Weight.MAIN)
    return replace(
        asked,
        sentences=[*asked.sentences, *after],
        notes=[*asked.notes, *faults.sites_notice(audit.notice), *_seeds(audit), *caveats(audit)],
    )


def summary(audit: Audit) -> str:
    """The verdict in a few sentences, with its figures."""
    lead = str(faults.finding(audit.findings[0], is_bare=True)) if audit.findings else ""
    return " ".join(filter(None, (plain_sentence(audit), lead, _doubles(audit), _unseen(audit))))


def _lead(audit: Audit) -> Iterator[Sentence]:
    """The gravest finding, without a name, for where the findings are not listed."""
    if not audit.findings:
        return
    first, *others = audit.findings
    finding = faults.finding(first, is_bare=True)
    yield replace(finding, weight=Weight.MAIN) if is_acknowledged(audit) else finding
    yield from faults.sites_reason(first.reason)
    if any(not each.explained_by for each in others):
        yield Sentence("The full audit lists more.")


def _chief_figures(audit: Audit) -> Iterator[Sentence]:
    for test in map(audit.test, _CHIEF_TESTS):
        if test.chances:
            weight = Weight.ESSENTIAL if test.name == "doubles" else Weight.EXTRA
            yield Sentence(figures.figure(test), weight)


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
    if unseen := _unseen(audit):
        yield Sentence(unseen, Weight.ESSENTIAL)
    yield how_many_answered(audit)
    yield Sentence(_GUARANTEE, Weight.EXTRA)


def _unseen(audit: Audit) -> str:
    """Nothing beside a finding, since the bound is on the average over all the days."""
    if audit.margin is None or audit.findings:
        return ""
    bias = figures.bias(audit.margin, "share")
    return f"A bias of up to {bias} in doubles or in one face could have gone unseen."


def _seeds(audit: Audit) -> list[Sentence]:
    return [Sentence(seeds.count(audit.seeds), Weight.USEFUL, key="seeds")] if audit.seeds else []


def _method(audit: Audit) -> Answer:
    lines = [
        f"The search for repeated runs of 20 rolls found {number(audit.replay_count)}.",
        "An e-value is what a gambler who started with 1 has won by betting against the dice. "
        f"A site test alarms at {number(audit.tests[0].threshold)}. Pips and luck (in EMG) are "
        "per roll. A worst case is the interval whatever the hidden rolls were.",
        figures.widths(),
    ]
    said = [Sentence(each, Weight.DETAIL) for each in lines if audit.rolls]
    return Answer("Notes", figures=[*said, *notes(audit)], key="notes")


def _doubles(audit: Audit) -> str:
    """Their range, where nothing was found."""
    doubles = audit.test("doubles")
    if audit.findings or doubles.low is None:
        return ""
    return (
        f"Doubles came up {rate(doubles.rate)} of the time; with 99% confidence the true rate is "
        f"between {rate(doubles.low)} and {rate(doubles.high)}, and fair is 16.67%."
        f"{_near_miss(doubles)}"
    )


def _near_miss(test: SiteTest) -> str:
    """What a reader must be told of an interval that leaves out the fair rate."""
    if outcomes.is_unusual(test):
        return " That interval misses the fair rate, but the evidence falls short of an alarm."
    if test.misses_fair_rate:
        return (
            " That interval misses the fair rate, but rolls that the log omits, as when a player "
            "sees a bad roll and resigns, could explain that."
        )
    return ""
