"""Each accusation, answered by its gravest test or by the replays."""

from collections.abc import Iterator

from pipeline.answer import Answer, Sentence, Table, Weight
from pipeline.formats import counted, e_value, interval, number, rate
from pipeline.questions import QUESTIONS
from pipeline.stats.audit.evidence import Estimate, SiteTest, Status
from pipeline.stats.audit.results import Audit, Question
from pipeline.stats.audit.words import faults
from pipeline.stats.audit.words.reasons import plain_reason

LABELS: dict[Status, str] = {
    "ok": "No alarm",
    "problem": "Problem",
    "review": "Needs review",
    "acknowledged": "Acknowledged",
    "explained": "See note",
    "not run": "Not tested",
}
"""A status, as a badge or a table's cell has it."""
_IN_BRIEF: dict[Status, str] = {
    "ok": "No alarm.",
    "problem": "A problem was found.",
    "review": "A test needs review.",
    "acknowledged": "An alarm that the site has acknowledged.",
    "explained": "Uneven, but gaps in the log could explain it.",
    "not run": "Not tested.",
}
_OUTCOMES = {
    "problem": "found a problem",
    "review": "needs review",
    "acknowledged": "needed review, and the site has given its reason",
}
_WEAK = " Without the engine's luck values for every match, this is a weak test."
_UNEVEN = "The log is uneven here, but rolls missing from it could explain that."
_SIDE_EFFECT = "A test alarmed here too, but the wider fault would explain that."
_OPEN = ("problem", "review")


def question_answers(audit: Audit) -> list[Answer]:
    """Those with an open alarm first, and the untested last."""
    answers = [question_answer(audit, question) for question in audit.questions]
    if audit.players:
        answers.append(_players_answer(audit))
    return sorted(answers, key=lambda each: (each.tone not in _OPEN, each.tone == "not run"))


def question_answer(audit: Audit, question: Question) -> Answer:
    label, tone = _label(audit, question)
    return Answer(
        QUESTIONS[question.name],
        [site_answer(question)],
        tables=[_tests_table([test for test in audit.tests if test.question == question.name])],
        label=label,
        key=question.name,
        tone=tone,
    )


def site_answer(question: Question) -> Sentence:
    """Where room is short, an answer without an alarm is cut to its status."""
    text = _said(question)
    has_alarm = question.related or question.gravest.alarm
    return Sentence(text, Weight.ESSENTIAL, () if has_alarm else (text, in_brief(question)))


def in_brief(question: Question) -> str:
    return _IN_BRIEF[question.status]


def _said(question: Question) -> str:
    test = question.gravest
    if question.replays:
        is_open = question.status == "review"
        state = "This needs review." if is_open else "The site has given its reason."
        return f"{counted(question.replays, 'run')} of 20 rolls or more came up again. {state}"
    if related := question.related:
        return f"A related test {_OUTCOMES[related.status]}. {faults.finding(related)}"
    if test.why and test.status == "not run":
        return f"Not tested: {plain_reason(test.why)}."
    if not test.chances:
        return "No rolls to judge by yet."
    if question.is_side_effect:
        return f"{_SIDE_EFFECT} {faults.what(test.faults[0])}"
    if test.alarm:
        return f"A test {_OUTCOMES[test.status]}. {faults.alarm(test, test.faults[0])}"
    figure = f"{faults.title(test)}: {faults.size(test)}."
    if test.status == "explained":
        return f"{_UNEVEN} {figure}"
    weak = _WEAK * test.is_weak
    if test.misses_fair_rate:
        return f"No alarm. {figure} That is unusual, but too weak to show a fault.{weak}"
    return f"No sign of it. {figure} That is within chance.{weak}"


def _label(audit: Audit, question: Question) -> tuple[str, str]:
    """The answer in a word or two, and its tone."""
    if question.status != "ok":
        return LABELS[question.status], question.status
    if not question.gravest.chances:
        return LABELS["not run"], "not run"
    if question.gravest.misses_fair_rate:
        return "Unusual, no alarm", "unsure"
    return _no_sign(audit)


def _no_sign(audit: Audit) -> tuple[str, str]:
    return ("No sign yet", "unsure") if audit.verdict == "insufficient" else ("No sign", "ok")


def _players_answer(audit: Audit) -> Answer:
    statuses = [test.status for test in audit.players if test.alarm]
    gravest = next((each for each in LABELS if each in statuses), None)
    label, tone = (LABELS[gravest], gravest) if gravest else _no_sign(audit)
    text = (
        "Each player’s own rolls are tested too, and so are their opponents’. "
        f"Of {counted(len(audit.players), 'player')}, "
        f"{number(len(statuses)) if statuses else 'none'} raised an alarm."
    )
    return Answer(
        "Is any one player favoured or cheated?",
        [Sentence(text)],
        label=label,
        key="players",
        tone=tone,
    )


def _tests_table(tests: list[SiteTest]) -> Table:
    headings = ("Test", "Chances", "Observed", "Fair", "99% interval", "E-value", "")
    return Table(headings, [_row(test) for test in tests], left=(0, 6))


def _row(test: SiteTest) -> tuple[str, ...]:
    if test.why and test.status == "not run":
        return test.title, "", "", "", "", "", f"{LABELS[test.status]}: {plain_reason(test.why)}."
    title = test.title
    if test.cell:
        title += f" (furthest: {test.cell})"
    elif test.measure != test.name:
        title += f" ({test.about.title.lower()})"
    return (
        title,
        number(test.chances),
        rate(test.rate, test.unit),
        rate(test.expected_rate, test.unit),
        interval(test.low, test.high, test.unit),
        e_value(test.log_e),
        " ".join(_remarks(test)),
    )


def _remarks(test: SiteTest) -> Iterator[str]:
    if test.status != "ok":
        yield f"{LABELS[test.status]}."
    if test.hidden and test.worst_low is not None and test.form != "table":
        yield f"Worst case: {interval(test.worst_low, test.worst_high)}."


def estimate_aloud(estimate: Estimate) -> str:
    """An estimate for a screen reader."""
    seen, fair = (rate(each, estimate.unit) for each in (estimate.rate, estimate.expected_rate))
    if estimate.low is None:
        return f"{seen} against a fair {fair}"
    return (
        f"{seen} against a fair {fair}, band {interval(estimate.low, estimate.high, estimate.unit)}"
    )
