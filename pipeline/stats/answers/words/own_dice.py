"""What the audit says of one player's dice, and what the site's verdict means for them."""

from collections.abc import Iterator

from pipeline.answer import Sentence, Weight
from pipeline.formats import counted, dates, long_date, uncapitalised
from pipeline.stats.answers.own_dice import OwnDice, own_dice
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.outcomes import ROLLS_TO_JUDGE_A_PLAYER
from pipeline.stats.audit.standing import Standing
from pipeline.stats.audit.words import faults
from pipeline.stats.audit.words.opening import HEADLINES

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
_FADED = "The dice in your matches were very likely faulty for a time, which needs review."
_SITE_CLAUSES = {
    "problem": "a problem was found with the site's dice",
    "review": "the site's dice are under review",
}


def with_sites_alarm(headline: str, site: Standing) -> str:
    """A headline may stand alone, as in a link's preview, so it must not hide an alarm."""
    clause = _SITE_CLAUSES.get(site.verdict)
    return f"{headline.removesuffix('.')}, and {clause}." if clause else headline


def dice_sentences(standing: Standing) -> list[Sentence]:
    """The gravest first. None hides an alarm, the site's included."""
    test = standing.test
    own = [Sentence(_own(standing), Weight.ESSENTIAL), *_alarm_details(test)]
    since = f" since {long_date(standing.since)}" if standing.since else ""
    verdict = f"The whole site{since}: {HEADLINES[standing.verdict].lower()}."
    if test and test.alarm and standing.verdict in _SITE_CLAUSES:
        return [*own, Sentence(verdict)]
    if standing.has_faults:
        return [Sentence(_sites_finding(standing), Weight.ESSENTIAL), *own]
    said = [*own, Sentence(verdict, Weight.ESSENTIAL)]
    if own_dice(test) == "too early" and standing.verdict == "consistent":
        said += [Sentence("That includes your rolls, but could miss a fault in yours alone.")]
    elif own_dice(test) == "too early":
        said += [Sentence("So far nothing has raised an alarm, in your rolls or in anyone's.")]
    return said


def _sites_finding(site: Standing) -> str:
    first, last = site.faulty_from, site.faulty_until
    when = f" from {long_date(first)} on" if first else ""
    if first and last:
        when = f" {'of' if first == last else 'from'} {dates(first, last)}"
    finding = {
        "problem": "A test of the site's dice went beyond what chance can explain, so",
        "review": "A test of the site's dice raised an alarm that is not settled. If it holds,",
    }.get(site.verdict, "The site has acknowledged a finding about its dice, so")
    return f"{finding} matches{when} may be affected."


def _own(standing: Standing) -> str:
    test = standing.test
    found = own_dice(test)
    if test is None or found == "not tested":
        return "The audit has no test of your own rolls."
    if found in _ALARMS:
        return _FADED if found == "review" and faults.has_only_faded(test) else _ALARMS[found]
    rolls = counted(test.rolls, "roll")
    rolls += f" since {long_date(standing.since)}" if standing.since else ""
    if found == "too early":
        needed = f": that takes at least {ROLLS_TO_JUDGE_A_PLAYER:,}"
        is_short = test.rolls < ROLLS_TO_JUDGE_A_PLAYER
        return f"It is too early to judge your own dice from {rolls}{needed * is_short}."
    if standing.has_faults:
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
