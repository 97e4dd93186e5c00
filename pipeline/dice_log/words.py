"""What is said of the log and of a check of it."""

from collections.abc import Iterator
from datetime import date

from pipeline.answer import Answer, Sentence, Weight
from pipeline.dice_log.check import RESULTS, FileOutcome, LogCheck, OldCode
from pipeline.dice_log.entries import UNDATED
from pipeline.dice_log.recount import LogSummary, Recount
from pipeline.formats import counted, long_date, number, one_line

PHRASES = {
    "in audit": "{count} of your {matches} {are} in the audit, with the same dice.",
    "in log": "Another {count} {are} in the log with the same dice, but outside the verdict.",
    "not read": "{files} could not be read.",
    "none read": "No match could be read.",
    "same": "The same {rolls}, in log/{part}.",
    "outside": "The verdict does not cover it: the site leaves that day out, or added it later.",
    "other day": "The log dates it {logged_day}.",
    "longer": "The log has {more} more of this match than the file has.",
    "differs": "Game {game}, roll {roll} differs: your file has {in_file}, and log/{part} has "
    "{in_log}.",
    "no roll": "no roll",
    "incomplete": "The log lacks game {game} from roll {roll} on. If the match was still being "
    "played when the log was written, check again after the next report.",
    "missing": "Not in the log, which was last written on {written}. If the match had ended by "
    "then, ask the site why.",
    "short": "Not in the log as a match of its own, and too short to be found within another.",
    "twin": "Not in the log. It has these dice, but for another of your matches.",
    "withdrawn": "Not in the log any more: the site withdrew it in log/{part}.",
    "newer": "Newer than the log{last_day}. Check again after the next report.",
    "last day": ", whose newest match is from {day}",
    "moved": "The log has these dice under {logged_day}, a day that the verdict leaves out.",
    "gap": "Cannot be compared: a roll of game {game} is missing from the file, or damaged.",
    "unreadable": "Cannot be read: {cause}.",
}
"""For a player's files. check.html is given the same."""

CANNOT_PROVE = (
    "It cannot prove that matches nobody checks are in the log, or that none was made up, and the "
    "same dice need not be fair dice: that is what the audit tests."
)
SHORT_ROLLS = 5


def log_note(log: LogSummary) -> str:
    began = f"The public dice log began on {long_date(log.began)}"
    return f"{began} and holds {counted(log.matches, 'match')}. {_withdrawn(log.withdrawn)}"


def _withdrawn(count: int, when: str = "") -> str:
    entries = {0: "No entry has", 1: "1 entry has"}.get(count, f"{number(count)} entries have")
    how = " (removed or corrected)" if count else ""
    return f"{entries} been withdrawn{how}{when}, apart from matches that only grew."


def trust_answer(has_log: bool, is_published: bool) -> Answer:
    """For "the audit is run by you, so why should I believe it?"."""
    if not (has_log and is_published):
        way = "The next report writes it." if has_log else "Set `report.log = true` to publish one."
        return Answer(
            "For now, you have only our word for it",
            [
                Sentence("We publish no log of the dice, so you cannot check the audit yourself."),
                Sentence(way, Weight.ADMIN),
            ],
        )
    sentences = (
        "We publish the dice of every match, without names, in a log that cannot be changed "
        "without it showing.",
        "Give your own match files to the report's “Check it yourself” page, and it tells you "
        "whether the audit has them with the same dice. The files stay on your device.",
        "Anyone can count the rolls and doubles again, and the code below pins the log as it is "
        "today.",
    )
    return Answer(
        "You do not have to take our word for it",
        [Sentence(each, Weight.ESSENTIAL) for each in sentences],
        notes=[Sentence(CANNOT_PROVE, Weight.ESSENTIAL)],
        key="trust",
    )


def check_answer(check: LogCheck) -> Answer:
    if check.broken:
        advice = "Download it again. If it is the same, the site's log was changed or damaged."
        return Answer("The log is broken.", [Sentence(f"{check.broken}."), Sentence(advice)])
    assert check.began is not None
    sentences = [
        f"The log's chain is whole: {counted(check.parts, 'part')} since {long_date(check.began)}, "
        f"with {counted(check.matches, 'match')} and {counted(check.rolls, 'roll')}. "
        f"Its code is {check.code}.",
        _withdrawn(check.withdrawn),
        *([_old_code(check.old_code)] if check.old_code else []),
        *_counts(check),
    ]
    return Answer(
        "Everything agrees." if check.agrees else "Not everything agrees.",
        list(map(Sentence, sentences)),
        [
            Sentence(f"{each.figure}: {each.published} published, {each.counted} by the log")
            for each in check.mismatches
        ],
        parts=[_files_answer(check)] if check.files else [],
    )


def _old_code(old: OldCode) -> str:
    if old.written is None:
        return (
            f"This log never had the code {old.code}. Unless the code is mistyped or newer than "
            "this copy, the log was rewritten or begun again since."
        )
    return (
        f"{old.code} was its code on {long_date(old.written)}, and nothing up to log/{old.part} "
        f"has changed. {_withdrawn(old.withdrawn_since, ' since then')}"
    )


def _counts(check: LogCheck) -> Iterator[str]:
    if (found := check.recount) is None:
        yield f"The audit's counts cannot be compared: {check.results_fault}."
        return
    yield (
        f"Counted again, the audit has {counted(found.rolls.total(), 'roll')} in "
        f"{counted(found.matches, 'match')}, with {counted(found.doubles, 'double')} after the "
        f"openings. {RESULTS} says {'otherwise' if check.mismatches else 'the same'}."
    )
    yield "That checks the counts, not the verdict, whose tests need the plays too."
    if left_out := list(_left_out(found)):
        yield f"As the audit says, it leaves out {'; '.join(left_out)}."
    if found.unopened_games:
        yield f"It counts the first roll of {counted(found.unopened_games, 'game')} as no opening."
    if check.later_parts:
        yield f"The log has {counted(check.later_parts, 'part')} more than those results cover."


def _left_out(found: Recount) -> Iterator[str]:
    if found.too_early:
        yield f"{counted(found.too_early, 'match')} before its first day"
    if found.too_late:
        yield f"{counted(found.too_late, 'match')} after its last day"
    if found.repeated_games:
        yield f"{counted(found.repeated_games, 'game')} that the log holds twice"


def _files_answer(check: LogCheck) -> Answer:
    files = check.files
    read = [each for each in files if each.cause is None]
    in_audit = sum(each.in_audit for each in read)
    outside = sum(each.status == "same" for each in read) - in_audit
    headline = PHRASES["in audit" if read else "none read"].format(
        count=number(in_audit), matches=counted(len(read), "match"), are=_are(in_audit)
    )
    sentences = []
    if outside:
        sentences.append(PHRASES["in log"].format(count=number(outside), are=_are(outside)))
    if len(read) < len(files):
        sentences.append(PHRASES["not read"].format(files=counted(len(files) - len(read), "file")))
    noted = [(each.file, list(_about_file(each, check))) for each in files]
    return Answer(
        headline,
        list(map(Sentence, sentences)),
        [
            Sentence(f": {' '.join(said)}", name=one_line(name))
            for (name, said), each in zip(noted, files, strict=True)
            if not each.in_audit or said[1:]
        ],
    )


def _are(count: int) -> str:
    return "is" if count == 1 else "are"


def _about_file(found: FileOutcome, check: LogCheck) -> Iterator[str]:
    keys: list[str] = [found.status]
    if found.status == "same":
        keys += ["outside"] * (not found.in_audit) + ["other day"] * found.is_other_day
        keys += ["longer"] * (found.logged_rolls > found.rolls)
    elif found.status == "missing":
        keys = ["twin" if found.has_twin else "short" if found.rolls < SHORT_ROLLS else "missing"]
    elif found.status == "unreadable" and found.cause is None:
        keys = ["gap"]
    newest = check.last_day != UNDATED and long_date(date.fromisoformat(check.last_day))
    values = dict(found) | {
        "rolls": counted(found.rolls, "roll"),
        "more": counted(found.logged_rolls - found.rolls, "roll"),
        "logged_day": found.logged_day and long_date(found.logged_day),
        "last_day": PHRASES["last day"].format(day=newest) if newest else "",
        "written": check.written and long_date(check.written),
        "in_file": found.in_file or PHRASES["no roll"],
        "in_log": found.in_log or PHRASES["no roll"],
        "cause": one_line(found.cause or "").rstrip("."),
    }
    return (PHRASES[key].format_map(values) for key in keys)
