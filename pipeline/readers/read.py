"""Files to rows: the part of ingest that runs in the workers."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from parsers.errors import NotAMatchError, ParseError
from parsers.formats import IN_PARTS, family, read_contents
from parsers.limits import MAX_FILE_BYTES
from parsers.refusals import too_large
from parsers.rules.met import MatchEquityTable, load_met
from parsers.rules.model import Match
from pipeline.store.erased import ErasedNames
from pipeline.store.outline import digest
from pipeline.store.rows import Row, Rows, to_rows


class Item(NamedTuple):
    """A file, or a member of a packed one. Without `data`, the worker reads the file itself."""

    path: str
    source_key: str
    data: bytes | ParseError | None = None
    retry: bool = False


class Context(NamedTuple):
    """What a worker needs besides the files."""

    met: str
    erased: ErasedNames


@dataclass
class ParsedFile:
    """What came of one item."""

    path: str
    source_key: str
    status: Literal["read", "rejected", "skipped"] = "read"
    message: str | None = None
    line: int | None = None
    format: str | None = None
    matches: list[tuple[int, str]] = field(default_factory=list)
    """Each match's key in the batch's rows, and a digest of all that it was read from."""
    results: list[Row] = field(default_factory=list)
    retry: bool = False
    """Whether the fault may pass while the file stays as it is."""

    def refuse(self, error: ParseError) -> None:
        self.status = "skipped" if isinstance(error, NotAMatchError) else "rejected"
        self.message, self.line = error.cause, error.line


class WaitingPart(NamedTuple):
    """A file with part of a match, waiting for the others."""

    parsed: ParsedFile
    part: object
    digest: str


@dataclass
class ParsedBatch:
    """What came of some items."""

    files: list[ParsedFile] = field(default_factory=list)
    rows: Rows = field(default_factory=Rows)
    parts: list[WaitingPart] = field(default_factory=list)


def read_items(items: Sequence[Item], context: Context) -> ParsedBatch:
    """Read each item. One that cannot be read does not affect the others."""
    met = load_met(context.met)
    batch = ParsedBatch()
    matches: list[Match] = []
    for item in items:
        parsed = ParsedFile(item.path, item.source_key, retry=item.retry)
        try:
            data = _load(item)
            contents = read_contents(data, item.path, met)
        except ParseError as error:
            parsed.refuse(error)
        except OSError as error:
            parsed.refuse(ParseError(f"the file cannot be read: {error.strerror}"))
            parsed.retry = True
        except Exception as error:  # A fault of ours costs this file, not the night.
            parsed.refuse(ParseError(f"the reader failed ({error!r:.200}); please report this"))
        else:
            content = hashlib.sha256(data).hexdigest()
            parsed.format = contents.format
            parsed.results = [row.model_dump() for row in contents.results]
            for index, match in enumerate(contents.matches):
                parsed.matches.append(
                    (len(matches), digest(content, index, match.header.started_at))
                )
                matches.append(match)
            if contents.part is not None:
                batch.parts.append(WaitingPart(parsed, contents.part, content))
                continue
        batch.files.append(parsed)
    batch.rows = _rows(matches, met, context.erased)
    return batch


def join_parts_of_matches(parts: Sequence[WaitingPart], context: Context) -> ParsedBatch:
    """Join the parts that belong together."""
    met = load_met(context.met)
    families: dict[tuple[str, str], list[WaitingPart]] = defaultdict(list)
    for held in parts:
        families[held.parsed.format or "", family(held.parsed.path)].append(held)
    matches: list[Match] = []
    for (format_name, _), members in families.items():
        by_name = {held.parsed.path: held for held in members}
        named = [(name, held.part) for name, held in by_name.items()]
        joined = IN_PARTS[format_name].join(named, met)
        for index, (names, outcome) in enumerate(joined):
            content = digest(sorted(by_name[name].digest for name in names), index)
            for name in names:
                if isinstance(outcome, ParseError):
                    by_name[name].parsed.refuse(outcome)
                else:
                    by_name[name].parsed.matches.append((len(matches), content))
            if isinstance(outcome, Match):
                matches.append(outcome)
    return ParsedBatch([held.parsed for held in parts], _rows(matches, met, context.erased))


def _load(item: Item) -> bytes:
    if isinstance(item.data, ParseError):
        raise item.data
    if item.data is not None:
        return item.data
    with open(os.open(item.path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_FILE_BYTES:
            raise too_large(file.read(512))
        return file.read(size)


def _rows(matches: list[Match], met: MatchEquityTable, erased: ErasedNames) -> Rows:
    for match in matches if erased.aliases else ():
        players = tuple(map(erased.player, match.header.players))
        match.header = match.header.model_copy(update={"players": players})
        match.notes = [note._replace(message=erased.scrub(note.message)) for note in match.notes]
    return to_rows(matches, met)
