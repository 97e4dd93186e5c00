"""Which of the audit's days have a finding, and which have none."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from pipeline.seeds.verification import SeedFault
from pipeline.stats.audit.results import Audit, Days, DoubledOpenings

_DAY = timedelta(days=1)


class Timeline(NamedTuple):
    """Runs of days in order. A finding in undated matches is in neither."""

    faulty: list[Days]
    clean: list[Days]


def timeline(audit: Audit) -> Timeline:
    faulty: list[Days] = []
    for first, last in sorted(_days_of_findings(audit)):
        if faulty and first - faulty[-1][1] <= _DAY:
            faulty[-1] = faulty[-1][0], max(last, faulty[-1][1])
        else:
            faulty.append((first, last))
    if audit.first_date is None or audit.last_date is None:
        return Timeline(faulty, [])
    firsts = [audit.first_date, *(last + _DAY for _, last in faulty)]
    lasts = [*(first - _DAY for first, _ in faulty), audit.last_date]
    return Timeline(faulty, [run for run in zip(firsts, lasts, strict=True) if run[0] <= run[1]])


def _days_of_findings(audit: Audit) -> Iterator[Days]:
    for incident in audit.incidents:
        if incident.began:
            yield incident.began, incident.ended or audit.last_date or incident.began
    for finding in audit.findings:
        if isinstance(finding.subject, SeedFault):
            yield from _spanning(finding.subject.day)
        elif isinstance(finding.subject, DoubledOpenings) and finding.subject.days:
            yield finding.subject.days
    for replay in audit.replays:
        if replay.copies == 2:
            yield from (*_spanning(replay.first.day), *_spanning(replay.last.day))
        else:
            yield from _spanning(replay.first.day, replay.last.day)
    if audit.replay_count > len(audit.replays):
        firsts = (replay.first.day for replay in audit.replays)
        yield from _spanning(*firsts, audit.coverage.last_replay)


def _spanning(*days: date | None) -> list[Days]:
    known = [day for day in days if day]
    return [(min(known), max(known))] if known else []
