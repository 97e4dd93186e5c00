"""Whether a file's analysis of a game is whole, and how deep it is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from parsers.rules.model import LEAST_COVERAGE, Game, Header, Turn

CLOSE_PLAY = 0.02
"""In EMG. No move filter of GNU Backgammon drops a play that is this close to the best."""
_TELLING = 5
"""With fewer decisions of a kind, a game takes their depth from its match."""


@dataclass
class Depths:
    """The depth of each of a game's decisions. An analysis leaves obvious plays at 0-ply."""

    close_plays: list[int] = field(default_factory=list)
    other_plays: list[int] = field(default_factory=list)
    cubes: list[int] = field(default_factory=list)

    def add_play(self, depth: int, lead: float | None, per_emg: float = 1.0) -> None:
        """`lead` is that of the best play over the second, if there is one, in any unit."""
        is_close = lead is not None and lead < CLOSE_PLAY * per_emg
        (self.close_plays if is_close else self.other_plays).append(depth)


def game_depths(games: Sequence[Depths]) -> list[int | None]:
    """For each game, the depth that nearly all of its close plays and cube decisions reach.

    None if the match has no analysis. One play that was looked at again does not deepen a game:

    >>> game_depths([Depths([0, 0, 3, 0, 0]), Depths([2, 2, 2, 2, 2], [0, 0], [2])])
    [0, 2]
    """
    plays = _reached([plies for game in games for plies in game.close_plays])
    cubes = _reached([plies for game in games for plies in game.cubes])
    if plays is None and cubes is None:
        plays = max((plies for game in games for plies in game.other_plays), default=None)
    depths = []
    for game in games:
        both = (
            _reached(game.close_plays) if len(game.close_plays) >= _TELLING else plays,
            _reached(game.cubes) if len(game.cubes) >= _TELLING else cubes,
        )
        depths.append(min((plies for plies in both if plies is not None), default=None))
    return depths


def _reached(depths: list[int]) -> int | None:
    return sorted(depths)[int(len(depths) * (1 - LEAST_COVERAGE))] if depths else None


def covers_cube(game: Game, header: Header) -> bool:
    """Whether a checked game has the analysis of its cube decisions. PR counts those too."""
    decisions = cube_decisions(game, header)
    analysed = [turn for turn in decisions if turn.no_double is not None]
    return len(analysed) >= LEAST_COVERAGE * len(decisions)


def cube_decisions(game: Game, header: Header) -> list[Turn]:
    """The turns of a checked game on which a player could double to some purpose."""
    if not header.has_cube or game.crawford:
        return []
    return [
        turn
        for turn in game.turns[1:]
        if turn.board is not None
        and (turn.play == "legal" or turn.kind == "double")
        and turn.owner != 1 - turn.seat
        and not 0 < header.length <= game.score[turn.seat] + turn.cube
    ]
