"""Check a downloaded copy of a report's folder, and a player's matches against it."""

import json
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, ValidationError, computed_field

from pipeline.dice_log.chain import BrokenLogError, Log, index_lines, read_log
from pipeline.dice_log.compare import Outcome, OwnMatch, compare
from pipeline.dice_log.parts import FOLDER, INDEX
from pipeline.dice_log.recount import Mismatch, Published, Recount, mismatches, recount
from pipeline.errors import PipelineError
from pipeline.result import Result

RESULTS = "results.json"


class OwnFile(NamedTuple):
    """One match of a player's file, or why the file or a match of it cannot be read."""

    name: str
    match: OwnMatch | None
    cause: str | None = None


class FileOutcome(Outcome):
    file: str
    cause: str | None = None


class OldCode(Result):
    code: str
    part: str | None = None
    """The newest part when that was the code. None if it never was."""
    written: date | None = None
    withdrawn_since: int = 0


class LogCheck(Result):
    broken: str | None = None
    """What is wrong with the log's own files. Then nothing else is checked."""
    code: str | None = None
    parts: int = 0
    began: date | None = None
    written: date | None = Field(default=None, exclude=True)
    last_day: str = Field(default="", exclude=True)
    matches: int = 0
    rolls: int = 0
    """With `matches`, of the whole log."""
    withdrawn: int = 0
    old_code: OldCode | None = None
    results_fault: str | None = None
    """Why the counts cannot be compared."""
    recount: Recount | None = Field(default=None, exclude=True)
    later_parts: int = 0
    """Written after the results."""
    mismatches: list[Mismatch] = Field(default_factory=list)
    files: Sequence[FileOutcome] = ()

    @computed_field
    @property
    def agrees(self) -> bool:
        is_pinned = self.old_code is None or self.old_code.part is not None
        is_sound = not (self.broken or self.results_fault or self.mismatches)
        return is_pinned and is_sound and all(each.status == "same" for each in self.files)


def check_folder(folder: Path, files: Sequence[OwnFile] = (), code: str | None = None) -> LogCheck:
    """`code` is one from an old post. Raises PipelineError if the folder holds no log."""
    if (folder / INDEX).is_file() and not (folder / FOLDER).is_dir():
        raise PipelineError(f"{folder} looks like the log itself. Name the folder that holds it.")
    try:
        log = read_log(folder / FOLDER)
    except BrokenLogError as error:
        return LogCheck(broken=str(error))
    if not log.parts:
        raise PipelineError(
            f"{folder} holds no dice log. Name a copy of the report's folder, with {RESULTS} and "
            f"{FOLDER}/{INDEX} in it."
        )
    summary = None
    counts: dict[str, object] = {}
    try:
        published, then = _published(folder / RESULTS, log)
    except PipelineError as error:
        counts["results_fault"] = str(error)
    else:
        summary = published.log
        assert summary is not None
        counts["recount"] = found = recount(then, summary.scope)
        counts["mismatches"] = list(mismatches(published, then, found))
        counts["later_parts"] = len(log.parts) - len(then.parts)
    outcomes = iter(compare([each.match for each in files if each.match], log, summary))
    return LogCheck(
        code=log.parts[-1].code,
        parts=len(log.parts),
        began=log.parts[0].written,
        written=log.parts[-1].written,
        last_day=log.last_day,
        matches=log.matches,
        rolls=sum(
            (entry.count(" ") - entry.count("/")) * len(copies)
            for entry, copies in log.standing.items()
        ),
        withdrawn=log.withdrawals,
        old_code=_old_code(log, code) if code else None,
        files=[
            FileOutcome(file=each.name, **dict(next(outcomes)))
            if each.match
            else FileOutcome(file=each.name, status="unreadable", cause=each.cause)
            for each in files
        ],
    ).model_copy(update=counts)


def _published(path: Path, log: Log) -> tuple[Published, Log]:
    """The results, and the log as it was for them. Raises PipelineError."""
    if not path.is_file():
        raise PipelineError(f"{RESULTS} is missing")
    try:
        published = Published.model_validate(json.loads(path.read_bytes()))
    except (ValidationError, ValueError, RecursionError):
        raise PipelineError(f"{RESULTS} is damaged, or is not a report's") from None
    if published.log is None:
        raise PipelineError(f"{RESULTS} was written without a log")
    then = log.up_to(published.log.code)
    if then is None or len(then.parts) != published.log.parts:
        raise PipelineError(
            f"{RESULTS} is for the log code {published.log.code}, which this log never had: its "
            "newest parts were changed or dropped, or the copy is not whole"
        )
    if len(index_lines(path.with_name(FOLDER))) < len(then.parts):
        raise PipelineError(f"{FOLDER}/{INDEX} does not list all the parts that they rest on")
    return published, then


def _old_code(log: Log, code: str) -> OldCode:
    if (then := log.up_to(code)) is None:
        return OldCode(code=code)
    last, since = then.parts[-1], log.withdrawals - then.withdrawals
    return OldCode(code=code, part=last.name, written=last.written, withdrawn_since=since)
