"""Each accusation with one of the five answers, and how many of them are answered."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.answer import Answer, Sentence, Weight
from pipeline.formats import counted, number, uncapitalised
from pipeline.questions import QUESTIONS
from pipeline.stats.audit import outcomes
from pipeline.stats.audit.evidence import Evidence, SiteTest
from pipeline.stats.audit.outcomes import ROLLS_TO_JUDGE_A_PLAYER, Outcome
from pipeline.stats.audit.results import Audit, Finding, Open, PlayersQuestion, Question
from pipeline.stats.audit.words import faults, figures, search
from pipeline.stats.audit.words.evidence_table import tests_table
from pipeline.stats.audit.words.reasons import brief_reason, reason, remedy

PLAYERS_QUESTION = "Is any one player favoured or cheated?"

_Wording = tuple[str, str, str]
"""A label, its tone, and the answer's first sentence."""
_FAULTS: dict[Open, _Wording] = {
    "problem": ("Fault found", "problem", "A fault was found, beyond what chance can explain."),
    "review": ("Possible fault", "review", "There may be a fault, which needs review."),
    "acknowledged": ("Acknowledged", "acknowledged", "The site has acknowledged a finding."),
}
_OUTCOMES: dict[Outcome, _Wording] = {
    "side effect": (
        "Side effect",
        "explained",
        "This is a side effect of a fault found elsewhere.",
    ),
    "no sign": ("No sign", "ok", "No sign of it."),
    "too early": ("Too early", "unsure", "Too early to tell."),
    "not tested": ("Not tested", "not run", "Not tested."),
}
_FADED = "Likely fault", "review", "There was very likely a fault, which needs review."
_UNSURE_SIDE_EFFECT = "Side effect", "explained", "This is a side effect of an alarm elsewhere."
_TONES_IN_ORDER = ("problem", "review", "acknowledged", "explained", "ok", "unsure", "not run")
_TOPICS = {
    "runs": "runs of doubles",
    "entry": "entering",
    "trailer": "the trailer",
    "comeback": "comebacks",
    "cube": "the cube",
    "foresight": "foreseeing rolls",
    "group": "bots",
    "other": "other rigs",
    "players": "single players",
}
"""Where a question's name does not say what it is about."""
_MOST_TOPICS = 4


def question_answers(audit: Audit) -> list[Answer]:
    """The gravest first, and the untested last. They name the players, as the findings do."""
    answers = [question_answer(audit, question, is_named=True) for question in audit.questions]
    label, tone, _ = _wording(audit.players_question)
    said = list(_about_players(audit.players_question, audit))
    answers.append(Answer(PLAYERS_QUESTION, said, label=label, key="players", tone=tone))
    return sorted(answers, key=lambda each: _TONES_IN_ORDER.index(each.tone))


def question_answer(audit: Audit, question: Question, *, is_named: bool = False) -> Answer:
    label, tone, _ = _wording(question)
    own = [test for test in audit.tests if test.question == question.name]
    hint = question.figure.why and remedy(question.figure.why)
    return Answer(
        QUESTIONS[question.name],
        [*_said(question, audit if is_named else None), *_beyond_the_figure(question, own)],
        tables=[tests_table(own)],
        notes=[Sentence(f"To test it: {hint}.", Weight.ADMIN)]
        if hint and question.outcome == "not tested"
        else [],
        label=label,
        key=question.name,
        tone=tone,
    )


def site_answer(question: Question) -> Sentence:
    """The answer as one text, which names nobody. Where room is short, it is cut to its outcome."""
    said = list(_said(question, None))
    text = " ".join(map(str, said))
    chief = " ".join(str(each) for each in said if each.weight == Weight.ESSENTIAL)
    return Sentence(text, Weight.ESSENTIAL, (chief, in_brief(question)))


def players_answer(question: PlayersQuestion) -> str:
    return " ".join(map(str, _about_players(question, None)))


def in_brief(question: Question | PlayersQuestion) -> str:
    return _wording(question)[2]


def how_many_answered(audit: Audit) -> Sentence:
    """With what is not, as far as that is short."""
    found = {each.name: each.outcome for each in audit.questions}
    found["players"] = audit.players_question.outcome
    early = [_TOPICS.get(name, name) for name, each in found.items() if each == "too early"]
    untested = defaultdict(list)
    for each in audit.questions:
        if each.outcome == "not tested" and each.figure.why:
            untested[brief_reason(each.figure.why)].append(_TOPICS.get(each.name, each.name))
    if found["players"] == "not tested":
        untested["no names"].append(_TOPICS["players"])
    skipped = sum(map(len, untested.values()))
    answered = len(found) - len(early) - skipped
    count = f"{answered or 'None'} of {len(found)} questions {'are' if answered > 1 else 'is'}"
    full, short = [f"{count} answered."], [f"{count} answered"]
    if early:
        topics = (
            f"{len(early)}{' more' * bool(answered)}" if early[_MOST_TOPICS:] else _listed(early)
        )
        full.append(f"It is too early to tell for {topics}.")
    if untested:
        causes = (f"{_listed(topics)} ({why})" for why, topics in untested.items())
        full.append(f"Not tested: {'; '.join(causes)}.")
        short.append(f"{skipped} cannot be tested")
    text = " ".join(full)
    return Sentence(text, Weight.ESSENTIAL, (text, f"{'; '.join(short)}."), key="answered")


def _listed(topics: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(topics[:-1]), topics[-1])))


def _wording(question: Question | PlayersQuestion) -> _Wording:
    alarm = question.alarm
    if alarm and question.outcome == "fault":
        has_faded = alarm.status == "review" and faults.has_only_faded(alarm.subject)
        return _FADED if has_faded else _FAULTS[alarm.status]
    if alarm and question.outcome == "side effect" and alarm.status != "problem":
        return _UNSURE_SIDE_EFFECT
    return _OUTCOMES[question.outcome]


def _finding(found: Finding, audit: Audit | None) -> Sentence:
    """With an audit it names a player as that audit does, which may have been anonymised."""
    if audit:
        found = next(each for each in audit.findings if each.name == found.name)
    return faults.finding(found, is_named=audit is not None)


def _said(question: Question, named_by: Audit | None) -> Iterator[Sentence]:
    test, alarm = question.figure, question.alarm
    if question.outcome == "not tested" and test.why:
        yield Sentence(f"Not tested: {reason(test.why)}.", Weight.ESSENTIAL)
        return
    is_fault = question.outcome == "fault"
    if alarm and is_fault:
        yield from faults.export_warning(alarm.one_players_share)
    yield Sentence(in_brief(question), Weight.ESSENTIAL)
    if question.replays:
        runs = counted(question.replays, "run")
        yield Sentence(f"{runs} of 20 rolls or more came up again.", Weight.ESSENTIAL)
    elif alarm and is_fault:
        yield _finding(alarm, named_by)
    is_example = test.form == "search" and not test.alarm
    if is_example:
        yield Sentence(search.BEFORE_AN_EXAMPLE, Weight.ESSENTIAL)
    if not test.chances:
        if not (alarm or is_example):
            yield Sentence("No roll of this kind has been seen yet.", Weight.ESSENTIAL)
    elif not is_fault:
        yield Sentence(figures.figure(test), Weight.ESSENTIAL)
    elif alarm and alarm.name != test.name:
        yield Sentence(figures.figure(test, ", in all matches together"), Weight.MAIN)
    if question.could_hide is not None:
        yield from _what_could_hide(question, question.could_hide)
        if is_example:
            yield Sentence(search.ITS_LIMITS, Weight.ESSENTIAL)
    if alarm and not is_fault:
        yield from _elsewhere(question, alarm, named_by)


def _what_could_hide(question: Question, amount: float) -> Iterator[Sentence]:
    test = question.figure
    if outcomes.is_unusual(test):
        yield Sentence("That is unusual, but too weak to show a fault.", Weight.ESSENTIAL)
    elif outcomes.is_uneven(test):
        text = "The log is uneven here, but rolls missing from it could explain that."
        yield Sentence(text, Weight.ESSENTIAL)
    text = f"A bias of up to {figures.bias(amount, test.unit)} could still hide"
    if amount > question.no_sign_within:
        text += f"; an answer needs that down to {figures.bias(question.no_sign_within, test.unit)}"
    yield Sentence(f"{text}.", Weight.ESSENTIAL)


def _elsewhere(question: Question, alarm: Finding, named_by: Audit | None) -> Iterator[Sentence]:
    """An alarm that is not this question's fault: a side effect, or one beside the point."""
    assert isinstance(alarm.subject, Evidence)
    what = uncapitalised(figures.title(alarm.subject.faults[0]))
    if question.outcome != "side effect":
        why = "as a side effect of one elsewhere" if question.cause else "which is another matter"
        yield Sentence(f"There was an alarm on {what}, {why}.", Weight.USEFUL)
    elif alarm.name != question.figure.name:
        yield Sentence(f"The alarm here is on {what}.", Weight.USEFUL)
    if question.outcome == "side effect" and question.cause:
        yield Sentence("Its cause:", Weight.USEFUL)
        yield replace(_finding(question.cause, named_by), weight=Weight.USEFUL)


def _beyond_the_figure(question: Question, own: Sequence[SiteTest]) -> Iterator[Sentence]:
    """What an answer without an alarm has left out, and what was tested in the place of ratings."""
    if question.figure.chances and question.figure.unit == "luck":
        yield Sentence("Luck is in points, where a single game is worth 1.", Weight.DETAIL)
    if question.outcome in ("fault", "side effect"):
        return
    if question.figure.chances and any(
        test.is_weak or (test.form == "luck" and test.status == "not run") for test in own
    ):
        text = "Luck itself is not fully tested here until all the matches are analysed."
        yield Sentence(text, Weight.USEFUL)
    for test in own:
        if test.name == "worse-so-far" and test.chances:
            outcome = outcomes.outcome_without_alarm(test)
            found = "found none" if outcome == "no sign" else "needs more rolls"
            text = f"A separate test, of help for whoever has played worse in a match, {found}."
            if outcome == "no sign" and (amount := outcomes.could_hide(test)):
                text += f" There, up to {figures.bias(amount, test.unit)} could still hide."
            yield Sentence(text, Weight.USEFUL)


def _about_players(question: PlayersQuestion, named_by: Audit | None) -> Iterator[Sentence]:
    if not question.players:
        yield Sentence("Not tested: no match has a player’s own name.")
        return
    fault = question.alarm if question.outcome == "fault" else None
    yield from faults.export_warning(fault.one_players_share if fault else None)
    yield Sentence(in_brief(question))
    if fault:
        yield _finding(fault, named_by)
    alarms, enough = question.with_alarm, question.with_enough_rolls
    yield Sentence(
        "Each player’s own rolls are tested, and so are their opponents’. "
        f"Of {counted(question.players, 'player')}, {number(alarms) if alarms else 'none'} "
        "raised an alarm."
    )
    if not alarms:
        yield Sentence(
            f"It takes about {number(ROLLS_TO_JUDGE_A_PLAYER)} of a player’s rolls to catch 22% "
            f"doubles, where fair is 16.7%, and {number(enough) if enough else 'none'} of them "
            f"{'have' if enough > 1 else 'has'} that many. A smaller bias could still hide."
        )
