"""The findings under the verdict, each alarm under the fault that explains it."""

from collections.abc import Iterator

from pipeline.answer import Answer, Sentence, Weight
from pipeline.formats import counted, number
from pipeline.stats.audit.evidence import Why
from pipeline.stats.audit.results import Audit, Finding, Incident
from pipeline.stats.audit.words import faults
from pipeline.stats.audit.words.evidence_table import LABELS
from pipeline.stats.audit.words.reasons import remedy

_MOST = 150


def findings_answer(audit: Audit) -> Answer:
    """A part for each, gravest first. It names the players, so no reply may lay it out."""
    separate = [each for each in audit.findings if not each.explained_by]
    notes = []
    if separate[_MOST:]:
        notes.append(f"Only the first {_MOST} are listed; the JSON results have the rest.")
    if audit.replay_count > len(audit.replays):
        notes.append(
            f"Only {len(audit.replays)} of {number(audit.replay_count)} replays are listed."
        )
    hint = "`pipeline incident` gives the days, the matches and the players."
    return Answer(
        "Findings",
        notes=[
            *(Sentence(note, Weight.DETAIL) for note in notes),
            *([Sentence(hint, Weight.ADMIN)] if audit.incidents else []),
        ],
        parts=[each for finding in separate[:_MOST] for each in _of_finding(audit, finding)],
        key="findings",
    )


def _of_finding(audit: Audit, finding: Finding) -> Iterator[Answer]:
    own = [(at, each) for at, each in enumerate(audit.incidents, 1) if each.test == finding.name]
    # The verdict's own sentence says how sure the first is, and the site's reason for the others.
    is_bare = finding is audit.findings[0] or finding.status == "acknowledged"
    if not own:
        yield _alone(finding, is_bare)
    for place, incident in own:
        yield Answer(
            finding.name,
            [
                faults.alarm(incident.subject, incident, is_named=True, is_bare=is_bare),
                *faults.sites_reason(incident.reason),
            ],
            notes=_remedy(incident.subject.why),
            parts=list(_side_effects(audit, incident)),
            key=f"incident-{place}",
            tone=incident.status,
            label=LABELS[incident.status],
        )


def _remedy(why: Why | None) -> list[Sentence]:
    hint = why and remedy(why)
    return [Sentence(f"To check it: {hint}.", Weight.ADMIN)] if hint else []


def _alone(finding: Finding, is_bare: bool) -> Answer:
    """Its headline is the name that `audit.acknowledged` takes."""
    sentences = [
        faults.finding(finding, is_named=True, is_bare=is_bare),
        *faults.sites_reason(finding.reason),
    ]
    return Answer(finding.name, sentences, tone=finding.status, label=LABELS[finding.status])


def _side_effects(audit: Audit, incident: Incident) -> Iterator[Answer]:
    others = [each for each in audit.findings if each.name in incident.also][:_MOST]
    if others:
        yield Answer(
            f"The same cause set off {counted(len(incident.also), 'more test')}",
            figures=[faults.finding(each, is_named=True, is_bare=True) for each in others],
            notes=[
                Sentence(f"Their names: {', '.join(each.name for each in others)}.", Weight.ADMIN)
            ],
        )
