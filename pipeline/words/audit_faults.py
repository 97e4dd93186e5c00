"""A fault in a player's words: what was wrong, by how much, and when. None names a player."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from pipeline.words.audit_titles import TITLES
from pipeline.words.formats import counted, long_date, number, percent

if TYPE_CHECKING:
    from pipeline.stats.audit.evidence import Day, Estimate, Evidence, Fault, PlayerTest, SiteTest
    from pipeline.stats.audit.results import Place

_ROUGH = {
    "luck": (
        "The cost is how much luckier the opponent was, in chances of winning the match: 0.50 "
        "turns an even match into a sure loss."
    ),
    "pips": "The cost is how many more pips the opponent rolled, each against a fair average.",
    "openings": "The cost is how many more opening rolls the opponent won.",
}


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


def dates(first: date, last: date, joint: str = "to") -> str:
    """As in "3 to 17 November 2026"."""
    if first == last:
        return long_date(first)
    if first.year != last.year:
        return f"{long_date(first)} {joint} {long_date(last)}"
    return f"{first.day}{f' {first:%B}' * (first.month != last.month)} {joint} {long_date(last)}"


def when(fault: Fault) -> str:
    if fault.began is None:
        return "in matches without a date"
    if fault.ended is None:
        return f"since about {long_date(fault.began)}"
    return (
        f"{'on' if fault.began == fault.ended else 'from'} about {dates(fault.began, fault.ended)}"
    )


def title(fault: Fault) -> str:
    return f"{TITLES[fault.measure]}{f', most of all {fault.cell}' if fault.cell else ''}"


def what(fault: Fault) -> str:
    """The fault in one sentence, with its size."""
    figure = fault.figure
    is_high = (figure.rate or 0) > (figure.expected_rate or 0)
    ways = ("too seldom", "too often") if figure.unit == "share" else ("too low", "too high")
    return f"{title(fault)}: {ways[is_high]} {when(fault)}, at {size(figure)}."


def following(fault: Fault) -> str:
    """The same, to follow "Your" or a player's name."""
    text = what(fault)
    return text[:1].lower() + text[1:]


def player_fault(test: PlayerTest) -> str:
    return following(test.faults[0])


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


def days_to_list(fault: Fault) -> list[Day]:
    """Those within a week of either end."""
    ends = [end for end in (fault.began, fault.last_day) if end]
    return [each for each in fault.days if any(abs((each.day - end).days) <= 7 for end in ends)]


def doubt(test: Evidence) -> str:
    """What follows an alarm that has faded or cannot convict."""
    if test.why and test.why.code == "faded":
        day = f" on {long_date(test.alarmed_on)}" if test.alarmed_on else ""
        return f" The test alarmed{day}, and its evidence has since faded."
    return f" This alarm cannot convict: {test.reason}." if test.reason else ""


def finding(test: SiteTest | PlayerTest, fault: Fault, name: str | None = None) -> str:
    """An alarm's fault. A player goes by number unless there is a `name`."""
    player = getattr(test, "number", None)
    whose = name or f"Player {player}"
    return (f"{whose}'s {following(fault)}" if player else what(fault)) + doubt(test)


def impossible_luck(place: Place) -> str:
    return (
        f"Data fault: match {place.match_id}, game {place.game}, turn {place.turn} has a luck "
        "value that no roll can have, so the luck tests are disabled until it is put right."
    )


def how_rough(unit: str) -> str:
    """What a list of costs means, and what it does not."""
    return (
        f"{_ROUGH[unit]} This is rough: ordinary luck is in it too and is usually the larger part, "
        "no single roll can be blamed on the fault, and the dates are estimates. Use it to order "
        "refunds, not to prove that a result would have changed."
    )
