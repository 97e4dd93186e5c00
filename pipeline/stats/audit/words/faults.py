"""A fault in a player's words: what was wrong, by how much, and when."""

from datetime import date

from pipeline.answer import Sentence, Weight
from pipeline.formats import counted, dates, long_date, number, percent, uncapitalised
from pipeline.seeds import words as seeds
from pipeline.seeds.verification import SeedFault
from pipeline.stats.audit.evidence import Estimate, Evidence, Fault, PlayerTest, SiteTest
from pipeline.stats.audit.results import Finding, Place, Replay
from pipeline.stats.audit.words.reasons import reason


def size(figure: Estimate) -> str:
    """As in "24.1% of 9,100 chances, where fair is 16.7%"."""
    rate, fair, rolls = figure.rate or 0, figure.expected_rate or 0, counted(figure.chances, "roll")
    if figure.unit == "share":
        places = 1 if abs(rate - fair) >= 0.01 else 2
        chances = counted(figure.chances, "chance")
        return f"{percent(rate, places)} of {chances}, where fair is {percent(fair, places)}"
    if figure.unit == "pips" and fair:
        return f"{number(rate, 2)} pips a roll over {rolls}, where fair is {number(fair, 2)}"
    unit = "pips" if figure.unit == "pips" else "points"
    return f"{100 * rate:+z,.1f} {unit} in every 100 rolls, over {rolls}, where fair is 0"


def when(fault: Fault) -> str:
    if fault.began is None:
        return "in matches without a date"
    if fault.ended is None:
        return f"since about {long_date(fault.began)}"
    return (
        f"{'on' if fault.began == fault.ended else 'from'} about {dates(fault.began, fault.ended)}"
    )


def title(of: Fault | SiteTest) -> str:
    """What the figures are of."""
    return f"{of.about.title}{f', most of all {of.cell}' if of.cell else ''}"


def what(fault: Fault) -> str:
    """The fault in one sentence, with its size."""
    figure = fault.figure
    is_high = (figure.rate or 0) > (figure.expected_rate or 0)
    ways = ("too seldom", "too often") if figure.unit == "share" else ("too low", "too high")
    return f"{title(fault)}: {ways[is_high]} {when(fault)}, at {size(figure)}."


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


def reservation(test: Evidence) -> str:
    """What follows an alarm that has faded or cannot convict."""
    if test.why and test.why.code == "faded":
        day = f" on {long_date(test.alarmed_on)}" if test.alarmed_on else ""
        return f" The test alarmed{day}, and its evidence has since faded."
    return f" This alarm cannot convict: {reason(test.why)}." if test.why else ""


def alarm(test: SiteTest | PlayerTest, fault: Fault, *, is_named: bool = False) -> Sentence:
    """An alarm's fault. A player goes by number unless `is_named`."""
    if isinstance(test, SiteTest):
        return Sentence(what(fault) + reservation(test), Weight.ESSENTIAL)
    text = f"'s {uncapitalised(what(fault))}{reservation(test)}"
    return Sentence(text, Weight.ESSENTIAL, name=test.name if is_named else f"Player {test.number}")


def finding(found: Finding, *, is_named: bool = False) -> Sentence:
    match found.subject:
        case Replay():
            text = _replay(found.subject)
        case SeedFault():
            text = seeds.fault(found.subject)
        case Place():
            text = impossible_luck(found.subject)
        case _:
            return alarm(found.subject, found.subject.faults[0], is_named=is_named)
    return Sentence(text, Weight.ESSENTIAL)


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
    return (
        f"The same {found.rolls} rolls in a row stand in {first}, and in {last}.{others} A reused "
        "seed, a duplicate-dice event or an edited copy of a match would each explain it."
    )
