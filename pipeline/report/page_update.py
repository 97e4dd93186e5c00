"""Bring the pages of players and matches up to date, in an order that leaves no dead link.

A page is written only after those that it links to, and removed only after the links to it.
"""

from collections.abc import Collection
from pathlib import Path

from parsers.errors import quote
from pipeline.addresses import (
    MATCHES,
    match_address,
    player_address,
)
from pipeline.privacy import Disclosure, private_players, writes_pages
from pipeline.report.clean_up import CleanUp
from pipeline.report.folder import Folder, tail
from pipeline.report.page_files import NO_DIGEST, PageFiles
from pipeline.report.page_render import PageRenderer
from pipeline.report.page_source import MatchState, PageSource
from pipeline.settings import Settings
from pipeline.stats.audit.results import Audit


class PageUpdate:
    """Call `plan`, `write` and, once the front page is published, `finish`.

    Without `plan` the pages stay as they are.
    """

    def __init__(
        self, settings: Settings, folder: Folder, source: PageSource, disclosure: Disclosure
    ) -> None:
        self._settings, self._folder, self._source = settings, folder, source
        self._disclosure, self._files = disclosure, PageFiles(folder.path)
        self._renderer = PageRenderer(settings, disclosure, source.figures, has_front=True)
        self._existing = self._files.digests()
        self._audit: Audit | None = None
        self._matches: dict[str, MatchState] = {}
        self._players: list[str] = []
        self._moved: dict[str, str | None] = {}
        self._wanted = dict(self._existing)
        self.written = 0

    @property
    def addresses(self) -> Collection[str]:
        """Those of the pages that there are after `write`, and that stay."""
        return self._wanted.keys()

    @property
    def gone(self) -> set[str]:
        """Those that `finish` removes."""
        return self._existing.keys() - self._wanted.keys()

    def _address(self, match_id: str) -> str:
        return match_address(self._disclosure.public_id(match_id))

    def plan(self, audit: Audit, clean_up: CleanUp) -> None:
        """`audit` is that of the whole archive."""
        needed = [fault.match_id for fault in audit.seeds.faults] if audit.seeds else []
        settings, source, renderer = self._settings, self._source, self._renderer
        given_out = clean_up.given_out
        if clean_up.are_notes_lost:
            given_out |= self._older_matches()
        keys = source.match_keys(settings.report.match_pages, {*given_out, *needed})
        players = source.player_states(audit, keys.values())
        self._audit, self._players, self._matches = audit, list(players), source.match_states(keys)
        # A match that has lost a name by a correction changes its address when that is erased.
        erased = len(self._disclosure.erased.aliases)
        wanted = {player_address(name): renderer.digest(players[name], erased) for name in players}
        for match_id, state in self._matches.items():
            wanted[self._address(match_id)] = match_digest(renderer, state, wanted)
        if writes_pages(settings):
            left = given_out - source.stored(given_out)
            if self._disclosure.stand_ins:  # Nobody can tell any more whose the others were.
                left &= clean_up.removed
            self._moved = dict.fromkeys(map(self._address, left))
        for spelling, name in settings.players.by_spelling.items():
            old = player_address(spelling)
            if name in players and old in self._existing and old not in wanted:
                self._moved[old] = player_address(name)
        self._wanted = wanted | {old: renderer.digest(new) for old, new in self._moved.items()}

    def _older_matches(self) -> set[str]:
        """Those that have pages but are not among the newest. Any may have been given out."""
        ids = {Path(each).stem for each in self._existing if each.startswith(MATCHES)}
        ids |= {own for own, public in self._disclosure.stand_ins.items() if public in ids}
        newest = self._source.match_keys(self._settings.report.match_pages)
        return self._source.stored(ids) - newest.keys()

    def _is_due(self, address: str) -> bool:
        if self._existing.get(address) != self._wanted[address]:
            return True
        return self._source.figures.have_moved(tail(self._folder.path / address))

    def write(self) -> None:
        if self._audit is None:
            return
        source, renderer, files, wanted = self._source, self._renderer, self._files, self._wanted
        names = [name for name in self._players if self._is_due(player_address(name))]
        keys = [each.key for id_, each in self._matches.items() if self._is_due(self._address(id_))]
        paged = [each.key for each in self._matches.values()]
        # A new player and their matches link to each other, so one has to begin without its links.
        new = [name for name in names if player_address(name) not in self._existing]
        for player in source.player_pages(new, self._audit, paged):
            files.write(player_address(player.name), renderer.player(player, ()), NO_DIGEST)
        if self._matches:
            files.write_shared(renderer.shared_files())
        for match in source.match_pages(keys):
            address = self._address(match.review.match_id)
            digest = NO_DIGEST if source.engine_failure else wanted[address]
            files.write(address, renderer.match(match, wanted), digest)
        for player in source.player_pages(names, self._audit, paged):
            address = player_address(player.name)
            files.write(address, renderer.player(player, wanted), wanted[address])
        for old, address_now in self._moved.items():
            if self._is_due(old):
                files.write(old, renderer.moved(address_now), wanted[old])
        self.written = len(names) + len(keys)

    def finish(self) -> None:
        """Prune, once nothing links to the pages that go."""
        gone = self.gone
        self._files.remove(gone)
        if gone and not any(each.startswith(MATCHES) for each in self._wanted):
            self._files.remove_shared()

    def warnings(self) -> list[str]:
        found = [
            f"players.private lists {quote(name)}, but no player is called exactly that."
            for name in private_players(self._settings)
            if name not in self._source.names
        ]
        if problem := self._source.engine_failure:
            found.append(f"Some matches' pages lack the engine's plays until next time. {problem}")
        return found


def match_digest(renderer: PageRenderer, match: MatchState, linked: Collection[str]) -> str:
    return renderer.digest(match.state, [player_address(name) in linked for name in match.players])
