"""The figures of the whole archive that a page quotes, and when they have moved too far for it.

They move a little every night. So a page ends with the range of each within which it would say
much the same, and it is written again once one has left its range.
"""

import re
from functools import cached_property

from duckdb import DuckDBPyConnection

from pipeline.answer import Answer
from pipeline.report.match_page import MatchPage
from pipeline.stats.answers.figure import Figure
from pipeline.stats.answers.player import PlayerReview
from pipeline.stats.answers.streaks import RunsByMatch
from pipeline.stats.answers.whole_site import WholeSite, read_whole_site
from pipeline.stats.answers.words.crowd import counts_players

# How far each may move, as a share of itself.
_COUNT = 0.1
_NEWCOMERS = 2  # So many never matter, however small the club.
_SPREAD = 0.05
_RARITY = 0.15
"""Of a "1 in 39", which a spread moves the more, the further out the figure lies."""
_DEVIATIONS = 0.2
"""For an expected count, this is in standard deviations instead."""

_NET_SPREADS = ("one_point_net_sigma", "longer_net_sigma")
_NOTE = re.compile(rb"<!-- holds for ([^>]*) -->")


class SiteFigures:
    """As they are now."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection

    @cached_property
    def site(self) -> WholeSite:
        return read_whole_site(self._connection)

    @cached_property
    def runs(self) -> RunsByMatch:
        return RunsByMatch(self._connection)

    def _value(self, name: str) -> float:
        match name.split("."):
            case ["players"]:
                return self.site.players
            case ["matches"]:
                return self.runs.matches
            case ["leads"]:
                return self.site.leads or 0
            case ["runs", "doubles" | "dances" as kind, length]:
                return self.runs.share(kind, int(length)).holding
            case ["scale", field]:
                return getattr(self.site.scale, field, None) or 0
            case [kind, field]:
                return getattr(self.site.jokers.get(kind), field, 0)
        return 0

    def have_moved(self, page_end: bytes) -> bool:
        """Whether one has left the range that this page gives for it."""
        note = _NOTE.search(page_end)
        ranges = re.findall(r"(\S+)=(\S+):(\S+)", note[1].decode()) if note else []
        return any(not float(low) <= self._value(name) <= float(high) for name, low, high in ranges)

    def player_note(self, review: PlayerReview, answer: Answer) -> str:
        """To end the page with."""
        leeway = {}
        if counts_players(answer):
            leeway["players"] = max(_COUNT, _NEWCOMERS / review.site_players)
        if review.ledger:
            leeway |= {f"scale.{name}": _SPREAD for name in _NET_SPREADS}
        both = review.leads.own, review.leads.opponents
        if leads := [each for each in both if each and each.expected]:
            leeway["leads"] = min(map(_rates_leeway, leads))
        for kind in self.site.jokers:
            sides = review.jokers.own, review.jokers.opponents
            if figures := [each for side in sides if (each := getattr(side, kind))]:
                leeway[f"{kind}.share"] = min(map(_rates_leeway, figures))
                leeway[f"{kind}.dispersion"] = 2 * _spreads_leeway(figures)
        return self._note(leeway)

    def match_note(self, page: MatchPage) -> str:
        """To end the page with."""
        review = page.review
        leeway = {f"runs.{run.kind}.{run.length}": _COUNT for run in review.runs}
        if leeway:
            leeway["matches"] = _COUNT
        if review.net_luck and review.match_length and not review.uses_bots_scale:
            own = [side.luck for side in review.players if side.luck]
            leeway["scale.sigma"] = _spreads_leeway(own)
            leeway[f"scale.{_NET_SPREADS[review.match_length > 1]}"] = _spreads_leeway(
                [review.net_luck]
            )
        return self._note(leeway)

    def _note(self, leeway: dict[str, float]) -> str:
        ranges = [
            f"{name}={value * (1 - share):.6g}:{value * (1 + share):.6g}"
            for name, share in leeway.items()
            for value in [self._value(name)]
        ]
        return f"\n<!-- holds for {' '.join(ranges)} -->" if ranges else ""


def _deviations(figure: Figure) -> float:
    """How far out it lies. Beyond five, a page says only "fewer than 1 in a million"."""
    return min(abs(figure.observed - figure.expected) / figure.spread, 5) if figure.spread else 0


def _spreads_leeway(figures: list[Figure]) -> float:
    return min(_SPREAD, _RARITY / max(1, *map(_deviations, figures)) ** 2)


def _rates_leeway(figure: Figure) -> float:
    deviations = min(_DEVIATIONS, 2 * _RARITY / max(_deviations(figure), 1))
    return min(_SPREAD, deviations * max(figure.spread, 0.5) / figure.expected)
