"""Which games of an SGF file make a match. Some sites write the newest game first."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from parsers.rules.model import Claim
from parsers.sgf.syntax import Node, Tree


@dataclass
class Placed:
    """A game's tree, with what its root says of its place in a match."""

    tree: Tree
    root: Node
    players: tuple[str, str]
    length: int
    index: int
    score: tuple[int, int]
    claim: Claim | None

    @property
    def place(self) -> tuple[int, int]:
        return self.index, sum(self.score)

    def leads_to(self, later: "Placed") -> bool:
        """Whether the result and the scores allow that the later game is of the same match."""
        after = list(self.score)
        if self.claim is not None:
            after[self.claim.winner] += self.claim.points
        if self.place == later.place or 0 < self.length <= max(after):
            return False
        if self.claim is not None and later.index == self.index + 1:
            winner = self.claim.winner  # Written points are less sure than who won them.
            gains = [later.score[seat] - self.score[seat] for seat in (winner, 1 - winner)]
            return gains[0] > 0 == gains[1]
        return all(map(int.__le__, after, later.score))


def into_matches(games: Iterable[Placed]) -> Iterator[list[Placed]]:
    """Each match's games, in the order of play."""
    match: list[Placed] = []
    is_in_order = True
    for game in games:
        if match and (
            game.length == match[0].length and game.players in (match[0].players, ("", ""))
        ):
            at = bisect(match, game.place, key=lambda other: other.place)
            is_next = is_in_order and game.place != (0, 0) and _may_follow(match[-1], game)
            if is_next or (
                (at == 0 or match[at - 1].leads_to(game))
                and (at == len(match) or game.leads_to(match[at]))
            ):
                is_in_order = is_in_order and (is_next or at == len(match))
                match.insert(len(match) if is_next else at, game)
                continue
        if match:
            yield match
        match, is_in_order = [game], True
    if match:
        yield match


def _may_follow(last: Placed, game: Placed) -> bool:
    """In the usual order a score need not follow from the game before; that gets a warning."""
    if game.index == last.index:
        return sum(game.score) > sum(last.score)
    return game.index > last.index
