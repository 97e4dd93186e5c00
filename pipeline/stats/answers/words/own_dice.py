"""What the audit says of one player's dice, and what the site's verdict means for them."""

from collections.abc import Iterator

from pipeline.answer import Sentence, Weight
from pipeline.formats import counted, uncapitalised
from pipeline.stats.answers.own_dice import TELLING_ROLLS, OwnDice, own_dice
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.results import Verdict
from pipeline.stats.audit.words import faults
from pipeline.stats.audit.words.verdict import HEADLINES

LABELS: dict[OwnDice, str] = {
    "problem": "Problem",
    "review": "Needs review",
    "acknowledged": "Acknowledged",
    "explained": "See note",
    "normal": "Normal",
    "too early": "Too early to tell",
    "not tested": "Not tested",
}
_ALARMS = {
    "problem": "We found a problem with the dice in your matches.",
    "review": "The dice in your matches raised an alarm, which needs review.",
    "acknowledged": "The dice in your matches raised an alarm, which the site has acknowledged.",
    "explained": "The rolls in your matches are uneven, but gaps in the log could explain it.",
}
_SITE_ALARMS = {
    "problem": "The audit found a problem with the site's dice",
    "review": "The audit of the site's dice needs review",
}


def is_urgent(test: PlayerTest | None, site: Verdict) -> bool:
    """Whether there is an alarm, which is said before all else."""
    return bool(test and test.alarm) or site in _SITE_ALARMS


def dice_sentences(test: PlayerTest | None, site: Verdict, has_faults: bool) -> list[Sentence]:
    """The gravest first. None hides an alarm, the site's included."""
    own = [Sentence(_own(test, has_faults), Weight.ESSENTIAL), *_alarm_details(test)]
    if site in _SITE_ALARMS:
        if test and test.alarm:
            return [*own, Sentence(f"{_SITE_ALARMS[site]}.", Weight.MAIN, key="site")]
        text = f"{_SITE_ALARMS[site]}, and your matches may be affected."
        return [Sentence(text, Weight.ESSENTIAL, key="site"), *own]
    if has_faults:
        text = (
            "The site has acknowledged a finding about its dice. The report gives the dates, "
            "and your matches of those days may be affected."
        )
        return [*own, Sentence(text, Weight.ESSENTIAL, key="site")]
    verdict = Sentence(f"The whole site: {HEADLINES[site].lower()}.", Weight.ESSENTIAL, key="site")
    if own_dice(test) != "too early":
        return [*own, verdict]
    meaning = "So far nothing has raised an alarm, in your rolls or in anyone's."
    if site == "consistent":
        meaning = "That takes in your rolls, though it could miss a fault in one player's alone."
    return [*own, verdict, Sentence(meaning)]


def _own(test: PlayerTest | None, site_has_faults: bool) -> str:
    found = own_dice(test)
    if test is None or found == "not tested":
        return "The audit has no test of your own rolls."
    if found in _ALARMS:
        if test.faded:
            return "The dice in your matches raised an alarm, which stays on record."
        return _ALARMS[found]
    rolls = counted(test.rolls, "roll")
    if found == "too early":
        needed = f": that takes at least {TELLING_ROLLS:,}" * (test.rolls < TELLING_ROLLS)
        return f"It is too early to judge your own dice from {rolls}{needed}."
    if site_has_faults:
        return f"Your own {rolls} raised no alarm."
    return f"Your dice have been normal, over {rolls}."


def _alarm_details(test: PlayerTest | None) -> Iterator[Sentence]:
    """What alarmed and by how much, and why that does not convict."""
    if test is None or not test.alarm:
        return
    for place, fault in enumerate(test.faults):
        weight = Weight.MAIN if place else Weight.ESSENTIAL
        yield Sentence(f"Your {uncapitalised(faults.what(fault))}", weight)
    if reservation := faults.reservation(test).strip():
        yield Sentence(reservation)
