"""Tell a match that only grew from one that was corrected or removed.

An entry only grew if the part that withdraws it adds one that holds all of its rolls, game by
game, under the same day or under a day where it had none. Anyone can count that from the log.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache

from pipeline.dice_log.entries import UNDATED, Dice, games_of, written_day
from pipeline.dice_log.parts import Part

_KEY_ROLLS = 6


def count_withdrawals(part: Part) -> int:
    """The entries that it withdraws, apart from those that only grew."""
    grown = successors(sorted(part.added), part.withdrawn) if part.withdrawn else []
    return grown.count(None)


def successors(added: Sequence[str], withdrawn: Sequence[str]) -> list[int | None]:
    """For each withdrawn entry, which of the sorted `added` it grew into, if any.

    Several pieces may grow into one match, but no game stands for two.
    """
    taken: dict[int, set[int]] = {}
    found: list[int | None] = [None] * len(withdrawn)

    @cache
    def by_start(rolls: int) -> dict[Dice, list[int]]:
        index: dict[Dice, list[int]] = {}
        for at, entry in enumerate(added):
            for game in games_of(entry):
                index.setdefault(game[:rolls], []).append(at)
        return index

    def candidates(entry: str) -> Iterator[tuple[int, set[int] | None]]:
        at = bisect_left(added, entry)
        while at < len(added) and added[at].startswith(entry):  # The usual: it was played on.
            if at not in taken:
                yield at, set(range(entry.count("/") + 1))
            at += 1
        games = games_of(entry)
        start = max(games, key=len)[:_KEY_ROLLS]
        for at in by_start(len(start)).get(start, ()):
            if written_day(entry) in (UNDATED, written_day(added[at])):
                yield at, _places(games, games_of(added[at]), taken.get(at, set()))

    # The longest first, since a short one may fit anywhere.
    for number in sorted(range(len(withdrawn)), key=lambda number: -len(withdrawn[number])):
        for at, places in candidates(withdrawn[number]):
            if places is not None:
                found[number] = at
                taken.setdefault(at, set()).update(places)
                break
    return found


def _places(games: list[Dice], fuller: list[Dice], taken: set[int]) -> set[int] | None:
    """Which of the `fuller` games begin with these, in order. None if one has no place."""
    free = (at for at in range(len(fuller)) if at not in taken)
    places = {next((at for at in free if fuller[at].startswith(game)), -1) for game in games}
    return None if -1 in places else places
