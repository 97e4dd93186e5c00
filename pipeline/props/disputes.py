"""The five disputes: what each side holds, and where each can arise."""

from dataclasses import dataclass, replace
from typing import Literal

from parsers.rules.board import Board
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position, why_no_double
from pipeline.props.plays import read_two_plays
from pipeline.props.position import PropError, check_stake, check_table, read_names

Kind = Literal["play", "double", "beaver", "take", "too-good"]

_CHOICES: dict[Kind, tuple[str, str]] = {
    "double": ("double", "not double"),
    "beaver": ("beaver", "not beaver"),
    "take": ("take", "pass"),
    "too-good": ("play on", "cash"),
}


@dataclass(frozen=True)
class Side:
    """One of the two parties, who would make `choice`."""

    choice: str
    name: str | None


@dataclass(frozen=True)
class Origin:
    """What is known of a position from a stored match."""

    is_cubeless: bool = False
    played: str | None = None
    """The play that was made, if it is one of the dispute's."""
    engines_play: str | None = None
    """The other, if the engine chose it: its best or, where that was played, its second."""
    played_best: bool = False


NO_ORIGIN = Origin()


@dataclass(frozen=True)
class Dispute:
    """A dispute that can arise. The first side favours the first play, or what the kind names."""

    kind: Kind
    position: Position
    met: MatchEquityTable
    stake: float
    sides: tuple[Side, Side]
    boards: tuple[Board, ...]
    """After each of the two plays, seen by the mover. Empty for a cube dispute."""
    own_cube: bool
    origin: Origin = NO_ORIGIN

    @property
    def is_paired(self) -> bool:
        """Whether the sides take turns as Blue."""
        return self.kind in ("play", "double")

    @property
    def seating(self) -> tuple[Side, Side]:
        """Who plays Blue and who White; where games are paired, in the first of a pair."""
        first, second = self.sides
        return (second, first) if self.kind in ("take", "beaver") else (first, second)

    @property
    def undoubled(self) -> Position:
        """The game that is played when the player on roll does not double."""
        return replace(self.position, owner="roller") if self.own_cube else self.position


def make_dispute(
    kind: Kind,
    position: Position,
    met: MatchEquityTable,
    *,
    stake: float = 1.0,
    plays: tuple[str, ...] = (),
    names: tuple[str, str] | None = None,
    own_cube: bool = False,
    origin: Origin = NO_ORIGIN,
) -> Dispute:
    """Check that the dispute can arise in a position from `adjust`. Raises PropError."""
    check_stake(stake)
    if own_cube and kind != "too-good":
        raise PropError("handing over the cube belongs to a too-good dispute only")
    boards: tuple[Board, ...] = ()
    if kind == "play":
        boards = read_two_plays(plays, position.board, position.dice)
        choices = tuple(f"play {' '.join(play.split())}" for play in plays)
    else:
        if plays:
            raise PropError(f"a {kind} dispute is about the cube, so it takes no plays")
        if reason := why_not(kind, position):
            raise PropError(f"a {kind} dispute cannot arise here: {reason}")
        position, choices = replace(position, dice=None), _CHOICES[kind]
    check_table(position, met)
    first, second = map(Side, choices, read_names(names) if names else (None, None))
    return Dispute(kind, position, met, stake, (first, second), boards, own_cube, origin)


def why_not(kind: Kind, position: Position) -> str | None:
    """Why this cube dispute cannot arise in the position, or None."""
    if kind == "beaver" and position.length:
        return "beavers are for money play, not for a match"
    if kind == "too-good" and not position.gammons:
        return "under the Jacoby rule gammons do not count while the cube is centred"
    return why_no_double(position)
