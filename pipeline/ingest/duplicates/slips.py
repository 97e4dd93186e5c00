"""Where two records of a match differ, and whether a slip of the pen explains it.

A wrong die or play leaves the other written plays as they were. With the same dice played anew,
one different play leads to others. That tells a slip from a replay.
"""

from collections import Counter
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache

from parsers.rules.board import Steps
from parsers.rules.model import Game, Match, Turn
from pipeline.ingest.duplicates.sameness import Overlap, align, circumstances_agree, seatings
from pipeline.names import Players
from pipeline.store.outline import TELLING_ROLLS, Outline

_TURNS_AFTER = 3
_LONG_AGREEMENT = 30


@dataclass
class TurnCounts:
    """Counts of turns, over the games that two records both hold."""

    equal: int = 0
    different: int = 0
    """Written otherwise, or in one record only. Other dice for a turn without a move are free."""
    rewritten: int = 0
    """Of those, the ones that both records have."""
    other_plays: int = 0
    """Of those, the ones with the same dice and a legal play in both."""
    equal_since: int = 0
    """Since the last difference."""
    places: list[tuple[int, int]] = field(default_factory=list)
    """Where each run of differences starts: the game's place in the overlap, and the turn."""

    @property
    def comes_back(self) -> bool:
        """Whether the two do more than open alike."""
        return self.equal_since >= _TURNS_AFTER or self.equal >= _LONG_AGREEMENT

    @property
    def is_slip(self) -> bool:
        """A longer record has room for more slips, but a short one must still agree for the most.

        A legal play against another is what a replay looks like, so far fewer of those may be.
        """
        return (
            self.different <= min(self.equal // TELLING_ROLLS, 2 + self.equal // 40)
            and self.other_plays <= 1 + self.equal // 150
            and self.comes_back
        )

    @property
    def is_other_match(self) -> bool:
        """For two whose trails agree, since those end at an illegal play."""
        return self.rewritten > max(3, self.equal // 4)

    def agree(self, turns: int) -> None:
        self.equal += turns
        self.equal_since += turns

    def differ(self, place: tuple[int, int], ours: list[Turn], theirs: list[Turn]) -> None:
        self.places.append(place)
        both = [(a, b) for a, b in zip(ours, theirs, strict=False)]
        free = sum(a.steps == b.steps == () for a, b in both)
        self.different += max(len(ours), len(theirs), 1) - free
        self.rewritten += len(both) - free
        self.other_plays += sum(
            (a.high, a.low) == (b.high, b.low) and a.play == b.play == "legal" for a, b in both
        )
        self.equal_since = 0


def compare(first: Match, second: Match, overlap: Overlap) -> TurnCounts:
    comparison = TurnCounts()
    for number, (i, j) in enumerate(overlap.games, 1):
        if i is not None and j is not None:
            _compare_games(first.games[i], second.games[j], overlap.swapped, number, comparison)
    return comparison


def is_played_alike(first: Game, second: Game) -> bool:
    """Whether two records of a game have the same turns, as far as both go."""
    comparison = TurnCounts()
    _compare_games(first, second, False, 1, comparison)
    return all(turn == 0 for _, turn in comparison.places)


def pair_games(first: Outline, second: Outline, swapped: bool) -> Overlap:
    """Line up two records, either of which may have a wrong score."""
    ours, theirs = first.games, second.games
    by_score = Overlap(align(ours, theirs), swapped)
    in_order = Overlap([(i, i) for i in range(len(ours))], swapped)

    def openings_alike(overlap: Overlap) -> int:
        return sum(ours[i].trail[:9] == theirs[j].trail[:9] for i, j in overlap.pairs)

    return max(by_score, in_order, key=openings_alike) if len(ours) == len(theirs) else by_score


def find_slip(
    first: Match, second: Match, outlines: tuple[Outline, Outline], players: Players
) -> Overlap | None:
    """Line up two transcripts of one match that differ in a slip or two, or return None."""
    for swapped, _ in seatings(*outlines, players):
        overlap = pair_games(*outlines, swapped)
        comparison = compare(first, second, overlap)
        # Another play on another occasion is no slip.
        if comparison.is_slip and (not comparison.other_plays or is_one_occasion(*outlines)):
            return overlap
    return None


def is_one_occasion(first: Outline, second: Outline) -> bool:
    """Whether nothing in their dates and numbers says that these were played apart."""
    return circumstances_agree(first, second, otherwise=True)


@lru_cache(maxsize=1 << 14)
def _net(steps: Steps | None) -> frozenset[tuple[int, int]] | None:
    """What a play does to the mover's points, in whatever order and by whatever route."""
    if steps is None:
        return None
    change = Counter(target for _, target in steps)
    change.subtract(source for source, _ in steps)
    return frozenset((point, checkers) for point, checkers in change.items() if checkers)


def _written(game: Game, other: Game, swapped: bool) -> list[tuple[object, ...]]:
    """Its turns as values to compare. A play that it omits is taken to be the other record's."""
    written: list[tuple[object, ...]] = []
    for index, turn in enumerate(game.turns):
        steps = turn.steps
        if steps is None and index < len(other.turns):
            steps = other.turns[index].steps
        written.append((turn.kind, turn.seat ^ swapped, turn.high, turn.low, _net(steps)))
    return written


def _compare_games(
    first: Game, second: Game, swapped: bool, number: int, comparison: TurnCounts
) -> None:
    ours, theirs = _written(first, second, False), _written(second, first, swapped)
    short, long = sorted((first, second), key=lambda game: len(game.turns))
    size = len(short.turns)
    # A record may be cut off, or lack the last roll alone.
    if short.winner is None or (len(long.turns) == size + 1 and ours[:size] == theirs[:size]):
        ours, theirs = ours[:size], theirs[:size]
    if ours == theirs:
        boards = enumerate(zip(first.turns, second.turns, strict=False))
        apart = next(
            (i for i, (a, b) in boards if a.board != b.board and a.board and b.board), None
        )
        if apart is not None and all(turn.play != "illegal" for turn in long.turns[:apart]):
            at = max(apart, 1)  # A hit on the way, which only one of them has.
            comparison.differ((number, at), first.turns[at - 1 : at], second.turns[at - 1 : at])
        comparison.agree(len(ours))
    else:
        for kind, a, end_a, b, end_b in SequenceMatcher(None, ours, theirs).get_opcodes():
            if kind == "equal":
                comparison.agree(end_a - a)
            else:
                place = number, min(a, b) + 1
                comparison.differ(place, first.turns[a:end_a], second.turns[b:end_b])
    if second.winner is not None and first.winner == 1 - (second.winner ^ swapped):
        comparison.places.append((number, 0))
