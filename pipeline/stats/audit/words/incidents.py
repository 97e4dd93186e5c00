"""What happened when a test alarmed, and whom it cost. Only the parts name players."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import computed_field

from pipeline.answer import Answer, Sentence, Table, Weight
from pipeline.formats import counted, number, rate, signed
from pipeline.result import Worded
from pipeline.stats.audit.costs import CostedIncident, Incidents
from pipeline.stats.audit.evidence import Fault
from pipeline.stats.audit.words import faults
from pipeline.stats.audit.words.opening import of_finding
from pipeline.stats.audit.words.worded import WordedIncident

_LISTED = 10
_ANNOUNCED = 2
_ESTIMATES = (
    "The dates are estimates. A log shows that the dice were off, not why, nor which single rolls "
    "were affected."
)
_ROUGH = {
    "luck": (
        "The cost is how much luckier the opponent was, in chances of winning the match: 0.50 "
        "turns an even match into a sure loss."
    ),
    "pips": "The cost is how many more pips the opponent rolled, each against a fair average.",
    "openings": "The cost is how many more opening rolls the opponent won.",
}


def incidents_answer(found: Incidents, site: str | None = None) -> Answer:
    """As a reply it is a draft announcement. `site` is the site's name."""
    where = f" on {site}" if site else ""
    notice = faults.sites_notice(found.notice)
    others = [Sentence(str(faults.finding(each)), Weight.DETAIL) for each in found.others[:_LISTED]]
    if not found.incidents:
        nothing = f"No test of the dice{where} has alarmed, so there is no fault to announce."
        sentences = [Sentence(nothing, Weight.ESSENTIAL), *notice]
        return Answer(
            "Needs review" if found.others else "Nothing to announce", sentences, figures=others
        )
    shown = [each for each in found.incidents if each.status != "acknowledged"] or found.incidents
    is_sure = shown[0].status == "problem" or faults.has_only_faded(shown[0].subject)
    sentences = [*_announced(shown[0], Weight.ESSENTIAL, is_bare=found.lead is not None)]
    sentences += [each for later in shown[1:_ANNOUNCED] for each in _announced(later, Weight.EXTRA)]
    if found.incidents[1:]:
        count = f"The report lists {counted(len(found.incidents), 'fault')} in all."
        sentences.append(Sentence(count, Weight.ESSENTIAL))
    return Answer(
        ("We found a fault in the dice" if is_sure else "A test of the dice has alarmed") + where,
        [
            *([Sentence(of_finding(found.lead), Weight.ESSENTIAL)] if found.lead else []),
            *(replace(each, is_in_a_part=True) for each in sentences),
        ],
        figures=others,
        notes=[Sentence(_ESTIMATES + " We are sorry." * is_sure, Weight.EXTRA), *notice],
        parts=[_in_full(place, each) for place, each in enumerate(found.incidents, 1)],
    )


def _announced(
    incident: CostedIncident, weight: Weight, *, is_bare: bool = False
) -> Iterator[Sentence]:
    text = f"{faults.alarm(incident.subject, incident, is_bare=is_bare)} {_who_played(incident)}"
    if incident.began and not incident.ended:
        text += " The log does not yet show that it has ended."
    yield Sentence(text, weight)
    yield from faults.sites_reason(incident.reason, weight)


def _who_played(incident: CostedIncident) -> str:
    players, matches = len(incident.players), len(incident.matches)
    return f"{counted(players, 'player')} played {counted(matches, 'match')} in that span."


def _in_full(place: int, incident: CostedIncident) -> Answer:
    sentences = [faults.alarm(incident.subject, incident, is_named=True)]
    if incident.began:
        sentences.append(Sentence(faults.ranges(incident)))
    sentences += faults.sites_reason(incident.reason)
    if also := incident.also:
        more = " and more" if also[30:] else ""
        sentences.append(Sentence(f"It also explains: {', '.join(also[:30])}{more}."))
    every_match = "`pipeline incident --format csv` lists every match."
    return Answer(
        f"{place}. {incident.test} ({incident.status})",
        sentences,
        tables=[*_days(incident), *_worst_hit(incident)],
        notes=[Sentence(_how_rough(incident.cost_unit)), Sentence(every_match, Weight.ADMIN)],
    )


def _days(fault: Fault) -> Iterator[Table]:
    """Those within a week of either end."""
    began, last, unit = fault.began, fault.last_day, fault.figure.unit
    if began is None or last is None:
        return
    near = [
        each for each in fault.days if min(abs(each.day - began), abs(each.day - last)).days <= 7
    ]
    rows = [
        (
            str(each.day),
            number(each.chances),
            rate(each.rate, unit),
            rate(each.expected_rate, unit),
            "fault" if began <= each.day <= last else "",
        )
        for each in near
    ]
    caption = "The days near its ends (--json has the others)" if near != fault.days else "By day"
    yield Table(("Day", "Chances", "Observed", "Fair", ""), rows, caption, left=(0, 4))


def _worst_hit(incident: CostedIncident) -> Iterator[Table]:
    places = 2 if incident.cost_unit == "luck" else 0
    yield Table(
        ("Player", "Matches", "Lost", "Cost"),
        [
            (each.name, number(each.matches), number(each.lost), signed(each.cost, places))
            for each in incident.players[:_LISTED]
        ],
        f"{_who_played(incident)} The worst hit",
    )
    yield Table(
        ("Match", "Day", "Dice went against", "Opponent", "Result", "Cost"),
        [
            (
                each.match_id,
                str(each.day or ""),
                each.player,
                each.opponent,
                {True: "won", False: "lost", None: ""}[each.won],
                number(each.cost, places),
            )
            for each in incident.matches[:_LISTED]
        ],
        left=range(5),
    )


def _how_rough(unit: str) -> str:
    """What a list of costs means, and what it does not."""
    return (
        f"{_ROUGH[unit]} This is rough: ordinary luck is in it too and is usually the larger part, "
        "no single roll can be blamed on the fault, and the dates are estimates. Use it to order "
        "refunds, not to prove that a result would have changed."
    )


class WordedCostedIncident(CostedIncident, WordedIncident):
    @computed_field
    @property
    def cost_note(self) -> str:
        return _how_rough(self.cost_unit)


class WordedIncidents(Incidents, Worded):
    incidents: Sequence[WordedCostedIncident]

    @computed_field
    @property
    def other_findings(self) -> list[str]:
        return [str(faults.finding(each)) for each in self.others]
