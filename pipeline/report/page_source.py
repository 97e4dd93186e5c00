"""Which pages of players and matches there are to be, and the content of those that changed.

A page's state stands for all that it shows, and comes from the stored sums. Figures of the whole
archive are left out of it, or each night would rewrite every page: `site_figures` watches those.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from duckdb import DuckDBPyConnection
from more_itertools import chunked

from parsers.errors import ParseError
from parsers.rules.met import MatchEquityTable, load_met
from pipeline.addresses import match_address, player_page
from pipeline.privacy import Disclosure, private_players, writes_pages
from pipeline.props.referee import Referee
from pipeline.report.disclosure import read_disclosure
from pipeline.report.log_update import log_parts
from pipeline.report.match_page import MatchPage, match_pages
from pipeline.report.site_figures import SiteFigures
from pipeline.seeds.stored import seed_checks
from pipeline.seeds.verification import Verification
from pipeline.settings import Settings
from pipeline.stats.answers.chosen import choose
from pipeline.stats.answers.match import MatchReview, review_matches
from pipeline.stats.answers.player import PlayerReview, review_chosen
from pipeline.stats.answers.words.own_dice import dice_sentences
from pipeline.stats.audit.results import Audit
from pipeline.stats.audit.run import audit_up_to
from pipeline.stats.audit.standing import Standing
from pipeline.store import queries
from pipeline.store.connection import reading

_AT_ONCE = 500
_LISTED_MATCHES = 500


class MatchState(NamedTuple):
    key: int
    players: list[str]
    state: str


class PageSource:
    """The archive, as the pages need it."""

    def __init__(self, connection: DuckDBPyConnection, settings: Settings) -> None:
        self._connection = connection
        self._settings = settings
        self._private = private_players(settings)
        self._seed_checks: dict[str, Verification] = {}
        self._log_parts: dict[str, str] = {}
        self.referee = Referee(settings)
        self.figures = SiteFigures(connection)

    @cached_property
    def _met(self) -> MatchEquityTable:
        try:
            return load_met(self._settings.analysis.met)
        except ParseError:  # The front page warns of it.
            return load_met()

    @cached_property
    def names(self) -> set[str]:
        """Everyone who has played."""
        return set(queries.column(self._connection, "players/names"))

    @property
    def engine_failure(self) -> str | None:
        """Why some pages lack the engine's plays, although there is an engine."""
        return self.referee.problem if self.referee.executable else None

    def disclosure(self) -> Disclosure:
        return read_disclosure(self._connection, self._settings)

    def audit(self) -> Audit:
        return audit_up_to(self._connection, self._settings)

    def stored(self, match_ids: Collection[str]) -> set[str]:
        return set(queries.column(self._connection, "pages/stored", ids=" ".join(match_ids)))

    def match_keys(self, newest: int, match_ids: Collection[str] = ()) -> dict[str, int]:
        """By id: that many of the newest matches and these, as far as they may have pages."""
        if not writes_pages(self._settings):
            return {}
        values = {"most": newest, "ids": " ".join(match_ids), "private": self._private}
        return dict(queries.rows(self._connection, "pages/matches", **values))

    def match_states(self, keys: dict[str, int]) -> dict[str, MatchState]:
        """By id."""
        choose(self._connection, keys.values())
        rows = {key: rest for key, *rest in queries.rows(self._connection, "pages/match_states")}
        self._seed_checks = seed_checks(self._connection, keys)
        self._log_parts = log_parts(self._connection, self._settings, keys)
        common = self.figures.site.scale.is_rough, self._met.name, bool(self.referee.executable)
        return {
            match_id: MatchState(key, rows[key][1], repr((common, rows[key][0], *own)))
            for match_id, key in keys.items()
            for own in [(self._seed_checks.get(match_id), self._log_parts.get(match_id))]
        }

    def player_states(self, audit: Audit, paged: Collection[int]) -> dict[str, str]:
        """By name, for those who get a page. `paged` are the keys of the matches that do."""
        if not writes_pages(self._settings):
            return {}
        choose(self._connection)
        values = {"paged": str(list(paged)), "private": self._private}
        standings = self._standings(audit)
        common = self.figures.site.scale.is_rough, audit.verdict, self._settings.audit.notice
        return {
            name: repr((common, state, dice_sentences(standings[name])))
            for name, state in queries.rows(self._connection, "pages/player_states", **values)
            if player_page(self._settings, name)
        }

    def _standings(self, audit: Audit) -> dict[str, Standing]:
        site = Standing.of_site(audit)
        tested = {test.name: site.with_test(test) for test in audit.players}
        return defaultdict(lambda: site, tested)

    def match_pages(self, keys: Collection[int]) -> Iterator[MatchPage]:
        """Of matches whose states were asked for."""
        if not keys:
            return
        scale, runs = self.figures.site.scale, self.figures.runs
        for part in chunked(sorted(keys), _AT_ONCE):
            found = list(review_matches(self._connection, part, scale, self._seed_checks))
            for page in match_pages(found, self._met, runs, self.referee):
                yield replace(page, log_part=self._log_parts.get(page.review.match_id))

    def player_pages(
        self, names: Collection[str], audit: Audit, paged: Collection[int]
    ) -> Iterator[PlayerReview]:
        """Each lists the player's newest matches, and all that are among the `paged`."""
        standings, site = self._standings(audit), self.figures.site
        for part in chunked(sorted(names), _AT_ONCE):
            choose(self._connection, players=part)
            yield from review_chosen(self._connection, standings, site, _LISTED_MATCHES, paged)


@contextmanager
def page_source(settings: Settings) -> Iterator[PageSource]:
    """One view of the archive, so that pages agree with each other and with their states."""
    with reading(settings) as connection:
        source = PageSource(connection, settings)
        with source.referee:
            yield source


def why_no_page(settings: Settings, review: MatchReview) -> str | None:
    """None if the match may have a page."""
    if not writes_pages(settings):
        return "`report.anonymise` is set" if settings.report.pages else "`report.pages` is false"
    if not review.is_stored:
        return "it is not in the archive. Run `pipeline ingest` on its file first"
    if {side.name for side in review.players} & set(private_players(settings)):
        return "one of its players is in `players.private`"
    return None


def find_match_page(settings: Settings, review: MatchReview) -> str | None:
    """The address, if the match has a page or gets one with the next report."""
    if why_no_page(settings, review):
        return None
    with page_source(settings) as source:
        address = match_address(source.disclosure().public_id(review.match_id))
        if os.path.isfile(settings.report.out / address):
            return address
        newest = source.match_keys(settings.report.match_pages)
    return address if review.match_id in newest else None
