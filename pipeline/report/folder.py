"""The folder of reports. Files appear in it whole or not at all, one run at a time."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pipeline.addresses import MATCHES, PLAYERS
from pipeline.errors import PipelineError
from pipeline.files import DRAFT_PREFIX, folder_lock, give_to_owner_of, write_whole
from pipeline.formats import Style
from pipeline.privacy import check_public
from pipeline.stats.audit.results import Verdict

INDEX, RESULTS, STUDY = "index.html", "results.json", "study.csv"
REPLIES: dict[str, Style] = {"reply.md": "markdown", "reply.bbcode": "bbcode", "reply.txt": "plain"}
_DATED_PAGE = re.compile(r"report-\d{4}-\d\d-\d\d-[\w-]+\.html")
_STAMP = re.compile(rb"<!-- pipeline (\{.*\}) -->\s*\Z")
_STAMP_BYTES = 2000
# Control characters, and those that turn the direction of the text that follows.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Origin(BaseModel):
    """The archive that a report was made from: see `store.identity`."""

    archive: str | None
    state: str | None
    erased: int
    removed: int
    """How many names, and how many matches and files."""
    erased_seats: list[str] = []
    """Where the latest of those names stood, so that erasing another does not make up for one."""


class Stamp(BaseModel):
    """What a page says of itself, in its last line, to the reports that follow it."""

    made_at: datetime
    period: str
    label: str
    verdict: Verdict
    headline: str = ""
    rolls: int
    matches: int
    anonymised: bool
    origin: Origin | None = None
    """Releases before 0.3.0 gave none."""

    def comment(self) -> str:
        return f"\n<!-- pipeline {self.model_dump_json()} -->\n"


@dataclass(frozen=True)
class Earlier:
    """A dated page. It has no stamp if it was edited since."""

    name: str
    stamp: Stamp | None


class Folder:
    """A folder that this process alone is writing reports to."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def earlier(self) -> list[Earlier]:
        """Newest first."""
        pages = (path for path in self.path.iterdir() if _DATED_PAGE.fullmatch(path.name))
        found = [Earlier(path.name, _read_stamp(path)) for path in pages]
        return sorted(found, key=_age, reverse=True)

    def live(self) -> Stamp | None:
        """What the current index.html says of itself."""
        return _read_stamp(self.path / INDEX)

    def latest(self) -> Stamp | None:
        """That, or what a later dated page of its archive does. None if there is no report."""
        live = self.live()
        if not (os.access(self.path, os.R_OK) and self.path.is_dir()):
            return live
        dated = next((each.stamp for each in self.earlier() if each.stamp), None)
        if live and dated and dated.origin and dated.made_at > live.made_at:
            is_its_own = live.origin is None or live.origin.archive == dated.origin.archive
            return dated if is_its_own else live
        return live or dated

    def dated_stem(self, stamp: Stamp, *, has_end: bool) -> str:
        """The name for the dated files. A report takes the place of its archive's last one on the
        same period, but for a period without an end only within a month.
        """

        def slot(each: Stamp) -> object:
            month = None if has_end else (each.made_at.year, each.made_at.month)
            return each.origin and [each.origin.archive], each.period, month

        for page in self.earlier():
            if page.stamp and slot(page.stamp) == slot(stamp):
                return page.name.removesuffix(".html")
        stem = f"report-{stamp.made_at:%Y-%m-%d-%H%M%S}-{stamp.period}"
        stems = (stem if copy == 1 else f"{stem}_{copy}" for copy in count(1))
        return next(each for each in stems if not (self.path / f"{each}.html").exists())

    def read(self, name: str) -> str:
        return (self.path / name).read_text(encoding="utf-8", errors="replace")

    def publish(self, files: Mapping[str, str | bytes]) -> None:
        """Write all to disk as drafts, and only then move them into place, in order."""
        for name in files:
            check_public(name)
            if (self.path / name).is_dir():
                raise PipelineError(f"cannot write the report: {self.path / name} is a folder")
        data = {
            self.path / name: held if isinstance(held, bytes) else encoded(name, held)
            for name, held in files.items()
        }
        write_whole(data, self.path, durable=True)


@contextmanager
def report_folder(path: Path, owned_like: Path | None = None) -> Iterator[Folder]:
    """Create the folder and wait for any other run to finish with it. Raises PipelineError.

    A new folder gets the owner of `owned_like`.
    """
    try:
        new = [each for each in (path, *path.parents) if not each.exists()]
        path.mkdir(parents=True, exist_ok=True)
        if owned_like:
            give_to_owner_of(owned_like, *new)
        with folder_lock(path):
            _discard_drafts(path)
            yield Folder(path)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise PipelineError(
            f"cannot write the report to {path}: {cause}. Earlier reports are untouched."
        ) from error


def _discard_drafts(folder: Path) -> None:
    """Those that a killed run left."""
    for place in (folder, folder / PLAYERS, folder / MATCHES):
        for draft in place.glob(f"{DRAFT_PREFIX}*"):
            draft.unlink(missing_ok=True)


def encoded(name: str, text: str) -> bytes:
    """The bytes of a file. No control character from an export reaches a page."""
    if name.endswith(".html"):
        text = _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)
    return text.encode(errors="replace")


def _age(page: Earlier) -> tuple[str, str]:
    made = f"report-{page.stamp.made_at:%Y-%m-%d-%H%M%S.%f}" if page.stamp else page.name
    return made, page.name


def tail(path: Path) -> bytes:
    """Enough of a file's end to hold a stamp. Empty if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as page:
                page.seek(max(0, path.stat().st_size - _STAMP_BYTES))
                return page.read()
    return b""


def _read_stamp(path: Path) -> Stamp | None:
    found = _STAMP.search(tail(path))
    try:
        return Stamp.model_validate_json(found[1]) if found else None
    except ValidationError:
        return None
