"""Files to rows: the part of ingest that runs in the workers."""

import os
import pickle
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from parsers.errors import NotAMatchError, ParseError
from parsers.export import SeedRow
from parsers.formats import IN_PARTS, family, read_contents
from parsers.limits import MAX_FILE_BYTES
from parsers.names import note_garbled_names
from parsers.refusals import too_large
from parsers.rules.met import load_met
from parsers.rules.model import Match
from parsers.text import DEFAULT_ENCODING
from pipeline.store.erased import ErasedNames
from pipeline.store.outline import Outline, record_digest
from pipeline.store.rows import Row, Rows, to_rows


class FileToRead(NamedTuple):
    """A file, or a member of a packed one. Without `data`, the worker reads the file itself."""

    path: str
    source_key: str
    data: bytes | ParseError | None = None
    retry: bool = False
    held: frozenset[str] = frozenset()
    """The digests of the matches that it held when it was read before."""


class ReadOptions(NamedTuple):
    """What a worker needs besides the files."""

    met: str
    erased: ErasedNames
    encoding: str = DEFAULT_ENCODING


@dataclass
class ParsedFile:
    """What came of one item."""

    path: str
    source_key: str
    status: Literal["read", "rejected", "skipped"] = "read"
    message: str | None = None
    line: int | None = None
    format: str | None = None
    assumed_encoding: str | None = None
    matches: list[tuple[int | None, str]] = field(default_factory=list)
    """Each match's key in the batch's rows, and its digest. A file that was read before has no
    rows: its matches are as they were, or are revisions."""
    results: list[Row] = field(default_factory=list)
    seeds: list[SeedRow] = field(default_factory=list)
    left_out: list[tuple[int | None, str]] = field(default_factory=list)
    """The line and the cause of each match or row that could not be read."""
    retry: bool = False
    """Whether the fault may pass while the file stays as it is."""

    def refuse(self, error: ParseError) -> None:
        self.status = "skipped" if isinstance(error, NotAMatchError) else "rejected"
        self.message, self.line, self.left_out = error.cause, error.line, []


class WaitingPart(NamedTuple):
    """A file with part of a match, waiting for the others."""

    parsed: ParsedFile
    part: object
    held: frozenset[str]


class Revision(NamedTuple):
    """A match that its file did not hold before in this form. It may correct one that it did."""

    outline: Outline
    pickled: bytes

    def match(self) -> Match:
        match: Match = pickle.loads(self.pickled)
        return match


@dataclass
class ParsedBatch:
    """What came of some items."""

    files: list[ParsedFile] = field(default_factory=list)
    rows: Rows = field(default_factory=Rows)
    parts: list[WaitingPart] = field(default_factory=list)
    revisions: dict[str, Revision] = field(default_factory=dict)
    """By digest."""

    @property
    def size(self) -> int:
        """About the number of turns."""
        return self.rows.size + sum(len(each.outline.dice) for each in self.revisions.values())


def read_items(items: Sequence[FileToRead], options: ReadOptions) -> ParsedBatch:
    """Read each item. One that cannot be read does not affect the others."""
    met = load_met(options.met)
    batch = ParsedBatch()
    matches: list[Match] = []
    for item in items:
        parsed = ParsedFile(item.path, item.source_key, retry=item.retry)
        try:
            contents = read_contents(load(item), item.path, met, options.encoding)
        except ParseError as error:
            parsed.refuse(error)
        except OSError as error:
            parsed.refuse(ParseError(f"the file cannot be read: {error.strerror}"))
            parsed.retry = True
        except Exception as error:  # A fault of ours costs this file, not the night.
            parsed.refuse(ParseError(f"the reader failed ({error!r:.200}); please report this"))
        else:
            parsed.format, parsed.seeds = contents.format, contents.seeds
            parsed.assumed_encoding = contents.assumed_encoding
            parsed.results = [row.model_dump() for row in contents.results]
            parsed.left_out = [(error.line, error.cause) for error in contents.left_out]
            for match in contents.matches:
                _add(match, [(parsed, item.held)], batch, matches, options.erased)
            if contents.part is not None:
                batch.parts.append(WaitingPart(parsed, contents.part, item.held))
                continue
        batch.files.append(parsed)
    batch.rows = to_rows(matches, met)
    return batch


def join_parts_of_matches(parts: Sequence[WaitingPart], options: ReadOptions) -> ParsedBatch:
    """Join the parts that belong together."""
    met = load_met(options.met)
    families: dict[tuple[str, str], list[WaitingPart]] = defaultdict(list)
    for waiting in parts:
        families[waiting.parsed.format or "", family(waiting.parsed.path)].append(waiting)
    batch = ParsedBatch([waiting.parsed for waiting in parts])
    matches: list[Match] = []
    for (format_name, _), members in families.items():
        by_name = {waiting.parsed.path: waiting for waiting in members}
        named = [(name, waiting.part) for name, waiting in by_name.items()]
        for names, outcome in IN_PARTS[format_name].join(named, met):
            files = [(by_name[name].parsed, by_name[name].held) for name in names]
            if isinstance(outcome, Match):
                _add(outcome, files, batch, matches, options.erased)
            else:
                for parsed, _ in files:
                    parsed.left_out.append((outcome.line, outcome.cause))
    for parsed in batch.files:
        if parsed.left_out and not parsed.matches:
            line, cause = parsed.left_out[0]
            parsed.refuse(ParseError(cause, line))
    batch.rows = to_rows(matches, met)
    return batch


def _add(
    match: Match,
    files: Sequence[tuple[ParsedFile, frozenset[str]]],
    batch: ParsedBatch,
    matches: list[Match],
    erased: ErasedNames,
) -> None:
    """Give the files their match: for the rows, as a revision, or as one that they held already."""
    encoding = files[0][0].assumed_encoding
    if erased.aliases:
        erased.scrub_match(match, encoding)
    if encoding:
        note_garbled_names(match, encoding)
    digest = record_digest(match)
    index = None
    if not any(held for _, held in files):
        index = len(matches)
        matches.append(match)
    elif not all(digest in held for _, held in files):
        batch.revisions[digest] = Revision(Outline.of(match), pickle.dumps(match))
    for parsed, _ in files:
        parsed.matches.append((index, digest))


def load(item: FileToRead) -> bytes:
    if isinstance(item.data, ParseError):
        raise item.data
    if item.data is not None:
        return item.data
    with open(os.open(item.path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_FILE_BYTES:
            raise too_large(file.read(512))
        return file.read(size)
