"""The page of a player or a match as text, from the templates in `pages/`."""

import hashlib
from collections.abc import Container

from pipeline.addresses import match_address, player_address
from pipeline.code_digest import code_digest
from pipeline.dice_log.parts import CHECK_PAGE
from pipeline.privacy import Disclosure, private_players
from pipeline.render.charts import over_time
from pipeline.render.match_parts import MATCH_PARTS, shared_files
from pipeline.render.templates import blaming, page_environment, replaced
from pipeline.report.match_page import MatchPage
from pipeline.report.site_figures import SiteFigures
from pipeline.settings import Settings
from pipeline.stats.answers.player import PlayerReview
from pipeline.stats.answers.words import history, turns
from pipeline.stats.answers.words.match import kind, match_answer, player_names
from pipeline.stats.answers.words.player import player_answer


class Links:
    """The addresses of the pages that may be linked, as seen from `base`."""

    def __init__(self, addresses: Container[str], disclosure: Disclosure, base: str = "") -> None:
        self._addresses, self._disclosure, self._base = addresses, disclosure, base
        self.matches_linked: set[str] = set()

    def player_page(self, name: str) -> str | None:
        address = player_address(name)
        return self._base + address if address in self._addresses else None

    def match_page(self, match_id: str) -> str | None:
        address = match_address(self._disclosure.public_id(match_id))
        if address not in self._addresses:
            return None
        self.matches_linked.add(address)
        return self._base + address


class PageRenderer:
    """`has_front` says whether there is a front page to link to."""

    def __init__(
        self, settings: Settings, disclosure: Disclosure, figures: SiteFigures, *, has_front: bool
    ) -> None:
        self._disclosure, self._figures = disclosure, figures
        self._overrides, self._notice = settings.report.templates, settings.audit.notice
        self._templates = page_environment(self._overrides)
        self._shared = {
            "site": settings.site,
            "private": set(private_players(settings)),
            "front": "../index.html" if has_front else None,
            "check": f"../{CHECK_PAGE}" if has_front and settings.report.log else None,
            "over_time": over_time,
        }
        folder = self._overrides
        styles = [(folder / name).read_bytes() for name in replaced(folder) if folder]
        site = settings.site.name, settings.site.verify_url, settings.report.log
        self._design = hashlib.sha256(repr((code_digest(), styles, site, has_front)).encode())

    def digest(self, *states: object) -> str:
        """Of all that goes into a page: these states, the admin's templates and our code."""
        digest = self._design.copy()
        digest.update(ascii(states).encode())
        return digest.hexdigest()[:32]

    def player(self, review: PlayerReview, linked: Container[str]) -> str:
        answer = player_answer(review, self._notice)
        page = self._render("player", linked, answer=answer, review=review, result=history.result)
        return page + self._figures.player_note(review, answer)

    def match(self, page: MatchPage, linked: Container[str]) -> str:
        review, names = page.review, player_names(page.review)
        answer = match_answer(review, names)
        given = {"page": page, "review": review, "names": names, "version": self.digest()[:8]}
        words = {"answer": answer, "kind": kind, "turns": turns}
        text = self._render("match", linked, **words, **given, **MATCH_PARTS)
        return text + self._figures.match_note(page)

    def shared_files(self) -> dict[str, str]:
        """What matches' pages load, by address."""
        with blaming(self._overrides):
            return shared_files(self._templates)

    def moved(self, address: str | None) -> str:
        """What stands at an address that was given out, once its subject has another or none."""
        return self._render("moved", (), address=address and f"../{address}")

    def _render(self, name: str, linked: Container[str], **context: object) -> str:
        links = Links(linked, self._disclosure, "../")
        with blaming(self._overrides):
            template = self._templates.get_template(f"pages/{name}.html")
            page = template.render(
                self._shared | context, player_page=links.player_page, match_page=links.match_page
            )
        return self._disclosure.with_public_ids(page)
