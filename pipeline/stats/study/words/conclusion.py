"""The answer to the study: one paragraph that is right whichever way the results fell.

It names no player, and stays short enough for a reply of 150 words.
"""

from pipeline.formats import counted, percent, signed
from pipeline.stats.audit.words.figures import bias
from pipeline.stats.study.limits import PUBLISHED_LUCK
from pipeline.stats.study.results import Cause, DiceTest, Headline, LesserFindings, Study

URL = "https://rstudio-pubs-static.s3.amazonaws.com/1385141_4374e30042f94d41a5151f9c4efd63c4.html"
NO_ROLLS = "A results table has no rolls, so its luck cannot be split."

CLAIM = "A published study found that the worse player gets the luck."
_LESSER = {
    "luckier_wins": "the luckier player usually wins",
    "single_games_differ": "single games differ from matches",
    "luck_follows_skill_gap": "luck follows the skill gap",
}
_AFTERWARDS = "Fair dice can produce the effect, since who played worse is known only afterwards."
_CAUSES = {
    "hindsight": "Hindsight accounts for it: lucky players later played worse, as fair dice allow.",
    "opening": "Opening rolls, which count as lucky even with fair dice, account for most of it.",
    "beforehand": "It is not just hindsight: luck came to players already playing worse.",
}
_ALARMS = {
    "problem": "found a problem: rolls depend on who has been playing worse",
    "review": "raised an alarm that needs review",
    "acknowledged": "raised an alarm that the site has acknowledged",
}
_OUTCOMES = _ALARMS | {
    "explained": "found an unevenness that missing rolls could explain",
    "not run": "lacks the analysed rolls that it needs",
}


def conclusion(study: Study) -> list[str]:
    """In paragraphs: the main finding, the lesser ones, and the dice."""
    found = study.headline
    groups = [
        [_headline(found, study.n) if found else _untested(study), _whose(study)],
        [_lesser(study.lesser_findings)],
        [
            _why(_cause(study), study.dice_test),
            NO_ROLLS if study.source == "results" else "",
            _dice(_cause(study), study.dice_test),
        ],
    ]
    return [" ".join(filter(None, sentences)) for sentences in groups if any(sentences)]


def _untested(study: Study) -> str:
    if not study.n:
        return "No finished, analysed match is here to test that on."
    return f"The {counted(study.n, 'match')} here cannot test that."


def _headline(found: Headline, n: int) -> str:
    if not found.recurs:
        is_absent = found.large_enough and found.high < PUBLISHED_LUCK
        answer = "That does not recur here" if is_absent else "That is not confirmed here"
        if found.high < 0:
            answer = "Here the opposite holds"
    elif found.high < PUBLISHED_LUCK:
        answer = "That recurs here, but smaller"
    else:
        # The test has one tail and the interval two, so the interval can still reach zero.
        answer = "That recurs here" if found.low > 0 else "That narrowly recurs here"
    if found.large_enough:
        size = "are enough to find an effect that size"
    else:
        size = f"are too few to find that size reliably; it takes {found.matches_needed:,}"
    return (
        f"{answer}: the worse player’s luck averaged {signed(found.mean, 3)} a match "
        f"(99% interval {signed(found.low, 3)} to {signed(found.high, 3)}), against the "
        f"published {signed(PUBLISHED_LUCK, 3)}. These {n:,} matches {size}."
    )


def _whose(study: Study) -> str:
    player = study.dominant_player
    if player is None or study.headline is None:
        return ""
    if player.matches == study.n:
        return "One player is in all of them."
    return f"One player is in {percent(min(player.share, 0.99), 0)} of them."


def _lesser(found: LesserFindings) -> str:
    def listed(outcome: bool | None) -> str:
        return "; ".join(text for name, text in _LESSER.items() if getattr(found, name) is outcome)

    recurring, missing, untested = listed(True), listed(False), listed(None)
    if not recurring and not missing:
        return "Its lesser findings need more matches."
    if not recurring and not untested:
        return "None of its lesser findings is confirmed."
    sentences = [
        f"Lesser findings that recur: {recurring}." if recurring else "",
        f"{'Not' if recurring else 'Lesser findings not'} confirmed: {missing}." if missing else "",
        f"Too few to test: {untested}." if untested else "",
    ]
    return " ".join(filter(None, sentences))


def _cause(study: Study) -> Cause | None:
    return study.headline.cause if study.headline and study.headline.recurs else None


def _why(cause: Cause | None, test: DiceTest | None) -> str:
    """Nothing here may explain away an alarm of the audit's test."""
    if test and test.status in _ALARMS and cause != "beforehand":
        return ""
    return _CAUSES[cause] if cause else _AFTERWARDS


def _dice(cause: Cause | None, test: DiceTest | None) -> str:
    if test is None:
        return ""
    if test.status in _ALARMS and test.explained_by:
        found = "found a problem" if test.status == "problem" else "raised an alarm"
        outcome = f"{found}, perhaps as part of a wider fault"
    elif test.status == "ok" and test.is_unusual:
        outcome = "looks unusual, short of an alarm"
    elif test.status == "ok" and cause == "beforehand":
        outcome = "has raised no alarm so far"
    elif test.status == "ok":
        outcome = _without_alarm(test)
    else:
        outcome = _OUTCOMES[test.status]
    sentence = f"The dice are judged by the audit’s worse-so-far test, which {outcome}"
    if test.verdict == "problem" and test.status != "problem":
        return f"{sentence}; other tests found a problem."
    return f"{sentence}{_doubt(test) if test.status in ('ok', 'explained') else ''}."


def _without_alarm(test: DiceTest) -> str:
    if test.outcome != "no sign" or test.could_hide is None:
        return f"cannot tell yet from {counted(test.rolls, 'roll')}"
    return f"found no sign of bias, to within {bias(test.could_hide, test.unit)}"


def _doubt(test: DiceTest) -> str:
    """What a clean answer may not leave unsaid."""
    if test.verdict == "review":
        return ", though the audit needs review"
    is_weak = test.outcome == "no sign" and not test.has_luck
    return ", but is weak without full analysis" * is_weak
