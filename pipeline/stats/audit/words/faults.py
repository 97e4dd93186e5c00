"""A fault in a player's words: what was wrong, by how much, and when."""

from datetime import date

from pipeline.answer import Sentence, Weight
from pipeline.formats import capitalised, dates, long_date, percent, uncapitalised
from pipeline.seeds import words as seeds
from pipeline.seeds.verification import SeedFault
from pipeline.stats.audit.evidence import Evidence, Fault, PlayerTest, SiteTest, Why
from pipeline.stats.audit.results import DoubledOpenings, Finding, Place, Replay
from pipeline.stats.audit.words import openings, search
from pipeline.stats.audit.words.figures import size, title
from pipeline.stats.audit.words.reasons import reason, who_may_be_at_fault

_WAYS = {
    "share": ("came too seldom", "came too often"),
    "pips": ("ran too low", "ran too high"),
    "luck": ("ran too low", "ran too high"),
}
_CAUSES_OF_A_REPLAY = (
    " A reused seed, a duplicate-dice event or an edited copy of a match would each explain it."
)


def when(fault: Fault) -> str:
    if fault.began is None:
        return "in matches without a date"
    if fault.ended is None:
        return f"from about {long_date(fault.began)} on"
    if fault.began == fault.ended:
        return f"on or about {long_date(fault.began)}"
    return f"from about {dates(fault.began, fault.ended)}"


def what(fault: Fault) -> str:
    """The fault with its size."""
    figure = fault.figure
    is_high = (figure.rate or 0) > (figure.expected_rate or 0)
    text = f"{title(fault)} {_WAYS[figure.unit][is_high]} {when(fault)}: {size(fault, figure)}."
    return text + search.AFTER_A_FAULT * fault.about.is_of_search


def ranges(fault: Fault) -> str:
    """How sure the ends are."""
    if fault.began_range is None or fault.ended_range is None:
        return ""

    def within(first: date, last: date) -> str:
        if first == last:
            return f"on {long_date(first)}"
        return f"between {dates(first, last, 'and')}"

    began = f"It most likely began {within(*fault.began_range)}"
    if fault.days and fault.began_range[0] == fault.days[0].day:
        began += " or earlier"
    if fault.ended is None:
        return f"{began}, and may still go on."
    return f"{began}, and ended {within(*fault.ended_range)}."


def impossible_luck(place: Place) -> str:
    return (
        f"Data fault: match {place.match_id}, game {place.game}, turn {place.turn} has a luck "
        "value that no roll can have, so the luck tests are disabled until it is put right."
    )


def has_only_faded(found: object) -> bool:
    """Whether it is an alarm that only the later rolls keep from convicting."""
    return isinstance(found, Evidence) and found.why == Why("faded")


def one_players_export(share: float) -> str:
    part = "all" if share == 1 else f"{percent(min(share, 0.99), 0)} of"
    return f"one player is in {part} the matches, so their export may be incomplete"


def doubt(why: Why, one_players_share: float | None = None) -> str:
    """Whether the dice are at fault, for an alarm that cannot convict."""
    text = f"{who_may_be_at_fault(why)}: {reason(why)}."
    if one_players_share:
        return f"{capitalised(one_players_export(one_players_share))}, and {uncapitalised(text)}"
    return text


def reservation(test: Evidence) -> str:
    """What follows an alarm that later rolls have thinned, or that cannot convict."""
    if has_only_faded(test):
        day = f" on {long_date(test.alarmed_on)}" if test.alarmed_on else ""
        return f" The evidence went beyond chance{day}, and later rolls do not undo that."
    return f" {doubt(test.why)}" if test.why else ""


def alarm(
    test: SiteTest | PlayerTest, fault: Fault, *, is_named: bool = False, is_bare: bool = False
) -> Sentence:
    """An alarm's fault, with its reservation unless `is_bare`. A player has a name or none."""
    text = what(fault) + ("" if is_bare else reservation(test))
    if isinstance(test, SiteTest):
        return Sentence(text, Weight.ESSENTIAL)
    whose = "'s" if is_named else "One player's"
    return Sentence(f"{whose} {uncapitalised(text)}", Weight.ESSENTIAL, name=test.name * is_named)


def finding(found: Finding, *, is_named: bool = False, is_bare: bool = False) -> Sentence:
    match found.subject:
        case Replay():
            text = _replay(found.subject) + ("" if is_bare else _CAUSES_OF_A_REPLAY)
        case SeedFault():
            text = seeds.fault(found.subject)
        case Place():
            text = impossible_luck(found.subject)
        case DoubledOpenings():
            text = openings.doubled(found.subject)
            text += "" if is_bare else f" {openings.WHO_IS_AT_FAULT}"
        case _:
            return alarm(found.subject, found.subject.faults[0], is_named=is_named, is_bare=is_bare)
    return Sentence(text, Weight.ESSENTIAL)


def export_warning(share: float | None) -> list[Sentence]:
    """What comes before an alarm, where the verdict's own sentence does not."""
    return (
        [Sentence(f"{capitalised(one_players_export(share))}.", Weight.ESSENTIAL)] if share else []
    )


def sites_reason(text: str | None, weight: Weight = Weight.ESSENTIAL) -> list[Sentence]:
    return [Sentence("The site’s reason:", weight, quote=text)] if text else []


def sites_notice(text: str | None) -> list[Sentence]:
    return [Sentence("The site says:", Weight.ESSENTIAL, quote=text, key="notice")] if text else []


def _replay(found: Replay) -> str:
    """Both places of a replay."""
    first, last = (
        f"match {place.match_id}, game {place.game}, from turn {place.turn}"
        for place in (found.first, found.last)
    )
    others = f" The first 20 stand in {found.copies:,} places in all." if found.copies > 2 else ""
    return f"The same {found.rolls} rolls in a row stand in {first}, and in {last}.{others}"
