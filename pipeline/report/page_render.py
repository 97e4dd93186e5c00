"""The page of a player or a match as text, from the templates in `pages/`."""

import hashlib
from collections.abc import Container
from dataclasses import replace

from pipeline import __version__
from pipeline.content.addresses import match_address, player_address, private_players
from pipeline.content.match_page import MatchPage
from pipeline.content.pages import PlayerPage
from pipeline.report import plots
from pipeline.report.board import draw_board
from pipeline.report.pages import blaming, load_templates
from pipeline.settings import Settings
from pipeline.words import match as match_words

_TEMPLATES = ("pages/", "props/prop.html", "props/style.css", "seeds/match.html")


class Links:
    """The addresses of the pages that may be linked, as seen from `base`."""

    def __init__(self, addresses: Container[str], base: str = "") -> None:
        self._addresses, self._base = addresses, base
        self.matches_linked: set[str] = set()

    def player_page(self, name: str) -> str | None:
        address = player_address(name)
        return self._base + address if address in self._addresses else None

    def match_page(self, match_id: str) -> str | None:
        address = match_address(match_id)
        if address not in self._addresses:
            return None
        self.matches_linked.add(address)
        return self._base + address


class PageRenderer:
    """`has_front` says whether there is a front page to link to."""

    def __init__(self, settings: Settings, *, has_front: bool) -> None:
        self._overrides = settings.report.templates
        self._templates, _ = load_templates(self._overrides)
        self._templates.auto_reload = False
        self._templates.globals |= {
            "site": settings.site,
            "notice": settings.audit.notice,
            "private": set(private_players(settings)),
            "front": "../index.html" if has_front else None,
            "plots": plots,
            "draw_board": draw_board,
            "play_made": match_words.play_made,
        }
        loader = self._templates.loader
        assert loader is not None
        names = (name for name in loader.list_templates() if name.startswith(_TEMPLATES))
        with blaming(self._overrides):
            sources = [loader.get_source(self._templates, name)[0] for name in names]
        site = settings.site.name, settings.site.verify_url
        self._design = hashlib.sha256(repr((__version__, sources, site, has_front)).encode())

    def digest(self, *states: object) -> str:
        """Of all that goes into a page: these states, the templates and the release."""
        digest = self._design.copy()
        digest.update(ascii(states).encode())
        return digest.hexdigest()[:32]

    def player(self, page: PlayerPage, linked: Container[str]) -> str:
        return self._render("player", linked, review=page.review, history=page.history)

    def match(self, page: MatchPage, linked: Container[str]) -> str:
        props = [
            (error, shown and shown.model_copy(update={"board": draw_board(shown.position)}))
            for error, shown in page.props
        ]
        return self._render("match", linked, page=replace(page, props=props), review=page.review)

    def moved(self, address: str | None) -> str:
        """What stands at an address that was given out, once its subject has another or none."""
        return self._render("moved", (), address=address and f"../{address}")

    def _render(self, name: str, linked: Container[str], **context: object) -> str:
        links = Links(linked, "../")
        with blaming(self._overrides):
            template = self._templates.get_template(f"pages/{name}.html")
            return template.render(
                context, player_page=links.player_page, match_page=links.match_page
            )
