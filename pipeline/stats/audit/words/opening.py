"""The headline, and the sentence under it: whether the dice are at fault, and how sure that is.

Both stand alone, as in a link's preview, and name nobody.
"""

from collections.abc import Sequence

from pipeline.formats import capitalised, counted, dates, long_date
from pipeline.seeds.verification import SeedFault
from pipeline.stats.audit.evidence import Evidence, PlayerTest, Why
from pipeline.stats.audit.results import (
    Audit,
    Days,
    DoubledOpenings,
    Finding,
    Place,
    Replay,
    Verdict,
)
from pipeline.stats.audit.timeline import timeline
from pipeline.stats.audit.words import faults, openings

HEADLINES: dict[Verdict, str] = {
    "problem": "Dice problem found",
    "review": "Needs review",
    "consistent": "Consistent with fair dice",
    "insufficient": "Not enough data",
}
_MOST_RUNS = 2


def is_acknowledged(audit: Audit) -> bool:
    """Whether there are findings, and the site has answered them all."""
    return bool(audit.findings) and audit.verdict in ("consistent", "insufficient")


def tone(audit: Audit) -> str:
    """No green covers days that had a finding."""
    return "acknowledged" if is_acknowledged(audit) else audit.verdict


def headline(audit: Audit) -> str:
    if is_acknowledged(audit):
        return _acknowledged_headline(audit)
    if audit.verdict == "review" and faults.has_only_faded(audit.findings[0].subject):
        is_over = all(each.ended for each in audit.incidents)
        return f"{HEADLINES['review']}: a likely {'past ' * is_over}fault in the dice"
    start = audit.coverage.start
    if start and audit.coverage.before_start and not audit.findings:
        return f"{HEADLINES[audit.verdict]} since {long_date(start)}"
    return HEADLINES[audit.verdict]


def plain_sentence(audit: Audit) -> str:
    if is_acknowledged(audit):
        return _after_acknowledgement(audit)
    if audit.findings:
        return of_finding(audit.findings[0])
    rolls, untested = counted(audit.rolls, "roll"), ""
    if audit.coverage.before_start:
        untested = (
            f"; this says nothing of the {counted(audit.coverage.before_start, 'match')} before"
        )
    if not audit.rolls:
        return f"There are no rolls to test yet, so nothing is known about the dice{untested}."
    if audit.verdict == "insufficient":
        return (
            f"It is too early to tell whether the dice are fair: no test found a fault in {rolls}, "
            f"but that is too few to rule one out{untested}."
        )
    return (
        f"No test found the dice at fault in {rolls}, enough to rule out all but a small bias in "
        f"doubles or in any one number{untested}."
    )


def of_finding(finding: Finding) -> str:
    """The plain sentence where that finding leads."""
    match found := finding.subject:
        case Replay():
            return (
                "The same long run of rolls came up twice, which chance cannot explain; the cause "
                "may be the dice, a duplicate-dice event or a copied record."
            )
        case SeedFault():
            return (
                "A match does not follow from its seed as it should; the dice, the records or the "
                "table of seeds may be at fault."
            )
        case Place():
            return "The records are at fault, not the dice: one has an impossible luck value."
        case DoubledOpenings():
            return openings.WHO_IS_AT_FAULT
    if found.why and not faults.has_only_faded(found):
        return faults.doubt(found.why, finding.one_players_share)
    fault = found.faults[0]
    dice = "the dice in a single player's matches" if isinstance(found, PlayerTest) else "the dice"
    verb = "have been" if fault.began and not fault.ended else "were"
    when = (
        f"since about {long_date(fault.began)}"
        if fault.began and not fault.ended
        else faults.when(fault)
    )
    if found.why:
        text = f"{dice} {verb} very likely faulty {when}: a test went beyond what chance allows"
    else:
        text = f"{dice} {verb} faulty {when}, beyond what chance can explain"
    if share := finding.one_players_share:
        text = f"{faults.one_players_export(share)}; if it is complete, {text}"
    return f"{capitalised(text)}."


def _acknowledged_headline(audit: Audit) -> str:
    (faulty, clean), what = timeline(audit), _what_and_when(audit)
    if audit.verdict == "insufficient":
        return f"{capitalised(what)}; otherwise too early to tell"
    if faulty and clean and clean[-1][0] > faulty[-1][1]:
        return f"No fault found since {long_date(clean[-1][0])}; {what}"
    if faulty and clean and clean[0][1] < faulty[0][0]:
        return f"{capitalised(what)}; no fault found before"
    return f"{capitalised(what)}; no other fault found"


def _what_and_when(audit: Audit) -> str:
    """What the site has acknowledged."""
    kinds = {_kind(each) for each in audit.findings if not each.explained_by}
    what, faulty = kinds.pop() if len(kinds) == 1 else "faults", timeline(audit).faulty
    when = [_runs(faulty, "and")] if faulty else []
    if len(faulty) > _MOST_RUNS:
        when = [f"at times between {dates(faulty[0][0], faulty[-1][1], 'and')}"]
    if not faulty or any(each.began is None for each in audit.incidents):
        when.append("in matches without a date")
    return f"{what} {' and '.join(when)}"


def _kind(finding: Finding) -> str:
    found = finding.subject
    if isinstance(found, Evidence):
        if found.why == Why("copies"):
            return "repeated dice"
        return "faulty dice" if faults.has_only_faded(found) else "uneven rolls"
    if isinstance(found, SeedFault):
        return "a failed seed check"
    return "repeated dice" if isinstance(found, Replay) else "irregular records"


def _after_acknowledgement(audit: Audit) -> str:
    clean = timeline(audit).clean
    when = f" {_runs(clean, 'or')}" if 0 < len(clean) <= _MOST_RUNS else ""
    rest = f"no test found a fault{when}" if when else "no test found another fault"
    few = ", though the rolls are too few to rule one out" * (audit.verdict == "insufficient")
    return f"The site has acknowledged {_what_and_when(audit)}; {rest}{few}."


def _runs(runs: Sequence[Days], joint: str) -> str:
    each = (f"{'on' if first == last else 'from'} {dates(first, last)}" for first, last in runs)
    return f" {joint} ".join(each)
