"""Keep the earlier reports in a folder free of what is withdrawn, and of links to pages that go.

Reading them all is slow, so the notes say when that is needed. Without notes it always is.
"""

import re
from collections.abc import Set
from contextlib import suppress

from pipeline.addresses import MATCHES
from pipeline.errors import StoreError
from pipeline.formats import counted
from pipeline.privacy import Disclosure
from pipeline.report.earlier import clear_front_pages, set_named_reports_aside, unlink_front_pages
from pipeline.report.folder import Folder
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import reading
from pipeline.store.notes import NotedFolder, changing_notes, read_notes

_ASIDE = "withdrawn-reports"
_NOTES_IN_THE_FOLDER = ".pipeline-linked"  # Where release 0.2.0 kept them.


class CleanUp:
    """Call `before` a report is published, and `after`."""

    def __init__(self, settings: Settings, folder: Folder, disclosure: Disclosure) -> None:
        self._settings, self._folder, self._disclosure = settings, folder, disclosure
        self._key = ascii(str(folder.path.resolve()))
        notes, live = read_notes(settings.db), folder.live()
        noted = notes.folders.get(self._key)
        noted = noted if noted and live and noted.made_at == live.made_at else None
        self._linked = noted.linked if noted else set()
        self.is_due = noted is None or noted.withheld != disclosure.digest
        """Whether something may have been withdrawn since the last report."""
        self.given_out = set(notes.given_out)
        """The ids of the matches whose pages are kept."""
        self.removed = set(notes.removed_matches)
        self.are_notes_lost = bool(live and live.origin and not notes.folders)
        self.warnings: list[str] = []
        with suppress(FileNotFoundError):
            self.given_out |= {*re.findall(r"(?m)^reply (\S+)$", folder.read(_NOTES_IN_THE_FOLDER))}

    def before(self, gone: Set[str], fresh: str, *, keeps_index: bool) -> None:
        """`gone` are the pages that will be removed, and `fresh` the new front page and JSON."""
        if self.is_due or gone & self._linked or any(MATCHES not in each for each in gone):
            self._linked = unlink_front_pages(self._folder, gone)
        aside = self._settings.db.resolve().with_name(_ASIDE)
        is_anonymous = self._settings.report.anonymise
        if moved := is_anonymous and set_named_reports_aside(self._folder, aside):
            self.warnings.append(
                f"Moved {counted(moved, 'earlier report')} with names to {aside}. "
                "Do not publish that folder; delete it when you like."
            )
        if self.is_due and self._disclosure.erased.aliases and aside.is_dir():
            kept = self._disclosure.for_the_admin()
            clear_front_pages(Folder(aside), kept, fresh, self._known, with_index=False)
        if self.is_due:
            clear_front_pages(
                self._folder, self._disclosure, fresh, self._known, with_index=keeps_index
            )

    def _known(self, ids: set[str]) -> set[str]:
        with reading(self._settings) as connection:
            return set(queries.column(connection, "pages/known_ids", ids=" ".join(ids)))

    def after(self, linked: Set[str]) -> None:
        """`linked` are the matches' pages to which the new front page links."""
        if (live := self._folder.live()) is None:
            return
        noted = NotedFolder(
            made_at=live.made_at, withheld=self._disclosure.digest, linked=self._linked | linked
        )
        try:
            with changing_notes(self._settings.db) as notes:
                notes.folders[self._key] = noted
                notes.given_out |= self.given_out
        except StoreError as error:
            self.warnings.append(f"The report is written, but we {error}.")
        else:
            (self._folder.path / _NOTES_IN_THE_FOLDER).unlink(missing_ok=True)
