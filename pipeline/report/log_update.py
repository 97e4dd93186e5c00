"""The archive's dice, as the public log and its checking page."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from duckdb import DuckDBPyConnection

from parsers.rules.dice import ROLLS
from pipeline.dice_log.append import PART_BYTES, append_to_log
from pipeline.dice_log.chain import BrokenLogError, index_lines, read_log
from pipeline.dice_log.entries import entry_of
from pipeline.dice_log.parts import CHECK_PAGE, FOLDER, SPAN_CHARACTERS, sha256
from pipeline.dice_log.recount import LogSummary, Scope
from pipeline.dice_log.words import CANNOT_PROVE, PHRASES, SHORT_ROLLS, log_note
from pipeline.errors import PipelineError
from pipeline.render.replies import report_link
from pipeline.render.templates import blaming, page_environment
from pipeline.report.folder import INDEX, Folder
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.variables import set_variables

_SHOWN_CODE = re.compile('id="log-code">([0-9a-f]+)')
_DICE = bytes.maketrans(
    "".join(roll.letter for roll in ROLLS).encode() + b"/",
    bytes([*(16 * roll.high + roll.low for roll in ROLLS), 0xFF]),
)


@dataclass(frozen=True)
class AuditedDice:
    """The archive as one audit saw it."""

    entries: list[str]
    scope: Scope


def _read_entries(
    connection: DuckDBPyConnection, keys: Collection[int] | None = None
) -> dict[int, str]:
    """By match key, of those matches or of all."""
    set_variables(connection, chosen_matches=keys)
    found = queries.rows(connection, "log/entries")
    return {key: _entry(day, letters) for key, day, letters in found}


def _entry(day: date | None, letters: str) -> str:
    return entry_of(day, [letters.encode().translate(_DICE)])


def read_audited_dice(connection: DuckDBPyConnection) -> AuditedDice:
    """Call it straight after the audit, whose scope it reads."""
    ((start, until),) = queries.rows(connection, "log/scope")
    apart = queries.rows(connection, "log/set_apart")
    scope = Scope(
        start=start,
        until=until,
        repeated_games=sorted(_entry(*game) for is_repeat, *game in apart if is_repeat),
        unopened_games=sorted(_entry(*game) for is_repeat, *game in apart if not is_repeat),
    )
    return AuditedDice(list(_read_entries(connection).values()), scope)


def publish_log(folder: Folder, dice: AuditedDice) -> LogSummary:
    """Raises PipelineError if the folder's log has been changed."""
    place = folder.path / FOLDER
    try:
        log = append_to_log(place, dice.entries, date.today())
    except BrokenLogError as error:
        raise PipelineError(
            f"no report was written: in {folder.path}, {error}. Copy {FOLDER}/ back from your web "
            f"server or a backup. Or move {place} away to begin a new log, which the page will "
            "say, and against which the log codes in earlier posts will fail."
        ) from None
    return LogSummary(
        code=log.parts[-1].code,
        parts=len(log.parts),
        began=log.parts[0].written,
        written=log.parts[-1].written,
        matches=log.matches,
        withdrawn=log.withdrawals,
        scope=dice.scope,
        spans=[part.span for part in log.parts],
    )


def lost_log_warnings(folder: Folder) -> Iterator[str]:
    """Call it once the log is published, and before the checking page is."""
    has_page = (folder.path / CHECK_PAGE).is_file()
    shown = _SHOWN_CODE.search(folder.read(CHECK_PAGE)) if has_page else None
    if shown and not any(f" {shown[1]}" in line for line in index_lines(folder.path / FOLDER)):
        yield (
            f"{folder.path / FOLDER} had lost parts, so the log code {shown[1]} no longer checks "
            "out. To keep it, replace that folder by the one on your web server, and report again."
        )


def log_parts(
    connection: DuckDBPyConnection, settings: Settings, keys: Mapping[str, int]
) -> dict[str, str]:
    """By match id, the part that holds each of these matches, if the folder's log has it yet."""
    if not (keys and settings.report.log):
        return {}
    standing = read_log(settings.report.out / FOLDER, is_ours=True).standing
    entries = _read_entries(connection, keys.values())
    held = ((match_id, standing.get(entries.get(key, ""))) for match_id, key in keys.items())
    return {match_id: parts[0] for match_id, parts in held if parts}


def check_page(
    settings: Settings, folder: Folder, log: LogSummary | None, *, keep_index: bool
) -> dict[str, str]:
    """The page by its name, or nothing if the folder is to stay as it is.

    Earlier reports link to it, so it stays once the log is turned off, and says so.
    """
    exists = (folder.path / CHECK_PAGE).is_file()
    if keep_index if exists else log is None:
        return {}
    overrides = settings.report.templates
    with blaming(overrides):
        page = (
            page_environment(overrides)
            .get_template("check/page.html")
            .render(
                site=settings.site,
                front=None if keep_index and not folder.live() else INDEX,
                log=log,
                note=log and log_note(log),
                cannot_prove=CANNOT_PROVE,
                address=(report_link(settings, "./") or "ADDRESS").rstrip("/"),
                given={
                    "log": log and _log_facts(folder, log),
                    "phrases": PHRASES,
                    "shortRolls": SHORT_ROLLS,
                },
            )
        )
    return {} if exists and folder.read(CHECK_PAGE) == page else {CHECK_PAGE: page}


def _log_facts(folder: Folder, log: LogSummary) -> dict[str, object]:
    """The page reads too few parts to follow the chain to the code, so it gets the index's hash."""
    index = "\n".join(index_lines(folder.path / FOLDER)[: log.parts])
    return log.model_dump(mode="json", exclude={"scope": {"repeated_games", "unopened_games"}}) | {
        "indexHash": sha256(index.encode()),
        "spans": log.spans,
        "spanCharacters": SPAN_CHARACTERS,
        "partBytes": PART_BYTES,
    }
