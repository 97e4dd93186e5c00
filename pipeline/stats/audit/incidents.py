"""Gather the alarms into faults: one fault sets off every test that shares its rolls."""

import math
from collections.abc import Iterable
from datetime import date

from pipeline.stats.audit.evidence import Evidence, Fault, PlayerTest, SiteTest
from pipeline.stats.audit.measures import SEARCH
from pipeline.stats.audit.results import Incident
from pipeline.stats.audit.verdict import GRAVEST_FIRST

Alarm = SiteTest | PlayerTest

_HABITS = ("stock rolls", "copies", "short games")
_BY_CHANCE = 2.5
"""How far chance may raise the square root of a gain: 3.5 standard deviations."""
_SIMILAR = 0.7
"""A test with this share of another's log evidence could as well have led."""


def alarm_name(test: Alarm) -> str:
    """What `audit.acknowledged` calls it."""
    return test.name if isinstance(test, SiteTest) else f"player-{test.number}"


def severity(test: Alarm) -> tuple[int, bool, float]:
    """Lower is graver: by status, then by how far the evidence went past its threshold.

    An alarm that the log's own habits raise is led by a site test rather than a player's. The
    search comes after any named test that is similarly strong, and so folds under it.
    """
    is_of_the_log = test.why is not None and test.why.code in _HABITS
    tests: list[Evidence] = [test, test.opponents] if isinstance(test, PlayerTest) else [test]
    share = _SIMILAR if alarm_name(test) == SEARCH else 1
    strength = max(share * each.peak_log_e - math.log(each.threshold) for each in tests)
    return GRAVEST_FIRST.index(test.status), is_of_the_log and len(tests) > 1, -round(strength, 6)


def is_similarly_strong(test: Alarm, cause: Alarm) -> bool:
    """Whether either of two site tests could have led, so that either names the fault."""
    both_site = isinstance(test, SiteTest) and isinstance(cause, SiteTest)
    return both_site and test.peak_log_e >= _SIMILAR * cause.peak_log_e


def is_followed(incident: Incident) -> bool:
    """Whether its test has a later fault too."""
    ended = incident.ended or date.max
    return any(fault.began and fault.began > ended for fault in incident.subject.faults)


def move_fault_last(incident: Incident) -> None:
    """Sort the acknowledged fault last among its test's faults."""
    incident.subject.faults.sort(key=lambda fault: fault.began == incident.began)


def gather(alarms: Iterable[Alarm]) -> tuple[list[Incident], dict[str, str]]:
    """The incidents, gravest first, and the name of the alarm that explains each other one."""
    incidents: list[Incident] = []
    explained_by = {}
    for test in sorted(alarms, key=severity):
        name, causes = alarm_name(test), []
        for fault in test.faults:
            cause = next((each for each in incidents if _explains(each, test, fault)), None)
            causes.append(cause)
            if cause is None:
                assert test.status in ("problem", "review", "acknowledged")
                player = test.number if isinstance(test, PlayerTest) else None
                incidents.append(
                    Incident(
                        **vars(fault), test=name, status=test.status, subject=test, player=player
                    )
                )
            elif name not in cause.also:
                cause.also.append(name)
        if causes[0] is not None and None not in causes:
            explained_by[name] = causes[0].test
    return incidents, explained_by


def _explains(incident: Incident, test: Alarm, fault: Fault) -> bool:
    """Whether the incident covers some of the same days, and could give that much evidence."""
    if incident.test == alarm_name(test) or not shares_rolls(incident, fault):
        return False
    share = _shared_evidence(incident, fault)
    most = math.sqrt(share * max(incident.log_gain, 0)) + _BY_CHANCE
    return share == 1 or fault.log_gain <= most**2


def shares_rolls(one: Fault, other: Fault) -> bool:
    (start, end), (other_start, other_end) = _widest(one), _widest(other)
    return start <= other_end and other_start <= end and _shared_evidence(one, other) > 0


def _widest(fault: Fault) -> tuple[date, date]:
    if fault.began_range is None or fault.ended_range is None:
        return date.min, date.max
    return fault.began_range[0], fault.ended_range[1]


def _shared_evidence(incident: Fault, fault: Fault) -> float:
    """Roughly the most of a fault's evidence that shows in another test, from 0 to 1."""
    cause, other = incident.about, fault.about
    families = {cause.family, other.family}
    if len(families) > 1 and families & {"who opens", "opening rolls"}:
        return 0  # The other tests leave the opening rolls out.
    if cause.is_own_rolls and other.is_own_rolls:
        return 0  # Two players' own rolls are different rolls.
    return 0.2 if families == {"doubles", "few rolls"} else 1
