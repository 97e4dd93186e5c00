"""Files to rows: the part of ingest that runs in the workers."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from parsers.errors import NotAMatchError, ParseError
from parsers.foreign import too_large
from parsers.formats import Part, family, join_parts, read_contents
from parsers.limits import MAX_FILE_BYTES
from parsers.met import MatchEquityTable, load_met
from parsers.model import Match
from pipeline.ingest.find import Source
from pipeline.store.erased import ErasedNames
from pipeline.store.outline import digest
from pipeline.store.rows import Row, Rows, to_rows


class Item(NamedTuple):
    """A file or an archive member. Without `data`, the worker reads the file itself."""

    path: str
    source: Source
    data: bytes | ParseError | None = None


class Context(NamedTuple):
    """What a worker needs besides the files."""

    met: str
    erased: ErasedNames


@dataclass
class Reading:
    """What came of one item."""

    path: str
    source_key: str
    status: Literal["read", "rejected", "skipped"] = "read"
    message: str | None = None
    line: int | None = None
    format: str | None = None
    matches: list[tuple[int, str]] = field(default_factory=list)
    """Each match's key in the parcel's rows, and a digest of all that it was read from."""
    results: list[Row] = field(default_factory=list)
    retry: bool = False
    """Whether the fault may pass while the file stays as it is."""

    def refuse(self, error: ParseError) -> None:
        self.status = "skipped" if isinstance(error, NotAMatchError) else "rejected"
        self.message, self.line = error.cause, error.line


class HeldPart(NamedTuple):
    """A file of a text export, waiting for the others."""

    reading: Reading
    part: Part
    digest: str


@dataclass
class Parcel:
    """What came of some items."""

    readings: list[Reading] = field(default_factory=list)
    rows: Rows = field(default_factory=Rows)
    parts: list[HeldPart] = field(default_factory=list)


def read_items(items: Sequence[Item], context: Context) -> Parcel:
    """Read each item. One that cannot be read does not affect the others."""
    met = load_met(context.met)
    parcel = Parcel()
    matches: list[Match] = []
    for item in items:
        reading = Reading(item.path, item.source.key, retry=item.source.problem is not None)
        try:
            data = _load(item)
            contents = read_contents(data, item.path, met)
        except ParseError as error:
            reading.refuse(error)
        except OSError as error:
            reading.refuse(ParseError(f"the file cannot be read: {error.strerror}"))
            reading.retry = True
        except Exception as error:  # A fault of ours costs this file, not the night.
            reading.refuse(ParseError(f"the reader failed ({error!r:.200}); please report this"))
        else:
            content = hashlib.sha256(data).hexdigest()
            reading.format = contents.format
            reading.results = [row.model_dump() for row in contents.results]
            for index, match in enumerate(contents.matches):
                reading.matches.append(
                    (len(matches), digest(content, index, match.header.started_at))
                )
                matches.append(match)
            if contents.part is not None:
                parcel.parts.append(HeldPart(reading, contents.part, content))
                continue
        parcel.readings.append(reading)
    parcel.rows = _rows(matches, met, context.erased)
    return parcel


def join_held(parts: Sequence[HeldPart], context: Context) -> Parcel:
    """Join the files of each text export into its match."""
    met = load_met(context.met)
    families: dict[str, list[HeldPart]] = defaultdict(list)
    for held in parts:
        families[family(held.reading.path)].append(held)
    matches: list[Match] = []
    for members in families.values():
        by_name = {held.reading.path: held for held in members}
        joined = join_parts([(name, held.part) for name, held in by_name.items()], met)
        for index, (names, outcome) in enumerate(joined):
            content = digest(sorted(by_name[name].digest for name in names), index)
            for name in names:
                if isinstance(outcome, ParseError):
                    by_name[name].reading.refuse(outcome)
                else:
                    by_name[name].reading.matches.append((len(matches), content))
            if isinstance(outcome, Match):
                matches.append(outcome)
    return Parcel([held.reading for held in parts], _rows(matches, met, context.erased))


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
