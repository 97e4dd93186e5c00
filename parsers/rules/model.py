"""A match, as every format is read into it.

A format's module fills in what the file says, then `playthrough.check_match` plays the games
through and fills in the rest. Seats are 0 and 1: White and Black in SGF, left and right in text.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from parsers.limits import MAX_MATCH_LENGTH
from parsers.rules.board import Board, Steps

Kind = Literal["roll", "double", "take", "drop"]
Play = Literal["legal", "illegal", "missing", "unchecked", "unplayed"]
"""`missing`: the file omits the play. `unchecked`: the board was lost earlier in the game.
`unplayed`: the game's last roll, which the player saw and did not play."""

GameEnding = Literal["borne off", "passed", "resigned", "unknown", "unfinished"]
"""`unknown`: the game has a result, but the board was lost before it."""

MatchEnding = Literal["finished", "unfinished", "session"]
"""`session`: money play whose last game has a result."""


ROLLOUT_PLIES = 4
"""The depth given to an analysis that holds nothing but rollouts."""


LEAST_COVERAGE = 0.8
"""The share of a game's plays that must be analysed for its errors to count."""

SIMULATED = "Simulated by pipeline"
"""How the comment in a simulated match opens."""

_GAP_CODES = ("missing_row", "missing_turn", "unknown_roll")


class Header(BaseModel):
    """What is known of a match before its first roll."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    players: tuple[str, str]
    length: int = Field(ge=0, le=MAX_MATCH_LENGTH, description="0 is money play")
    started_at: datetime | None = None
    has_time: bool = Field(default=False, description="False when only the day is known")
    ratings: tuple[float | None, float | None] = (None, None)
    crawford_rule: bool = True
    jacoby: bool = False
    has_cube: bool = True
    site_match_id: str | None = None
    is_simulated: bool = Field(default=False, description="Written by `pipeline simulate`")


class Setup(NamedTuple):
    """A position or cube that the file sets instead of reaching it by play.

    None leaves that part as it is. The board is seen by seat 0; owner -1 centres the cube.
    """

    board: Board | None = None
    cube: int | None = None
    owner: int | None = None


class Claim(NamedTuple):
    """A game's result as the file writes it, which the board or the score lines may overrule."""

    winner: int
    points: int


class Note(NamedTuple):
    """A warning: something in a readable file was wrong or had to be inferred."""

    code: str
    message: str
    game: int | None = None
    turn: int | None = None


@dataclass(slots=True)
class Turn:
    """A roll with its play, or a cube action. A beaver is a `double` that answers a `double`."""

    kind: Kind
    seat: int
    high: int = 0
    low: int = 0
    steps: Steps | None = None
    """Empty when the file says that nothing moved; None when it does not say."""
    play: Play | None = None
    """Set by the playthrough. A reader may set `unplayed` or `illegal` where the file says so."""
    setup: Setup | None = None
    """Applied before this turn."""
    line: int | None = None
    play_before: Steps | None = None
    """The other player's play of an unknown roll. The playthrough turns it into `setup`."""

    # Filled in by the playthrough: the state before the turn.
    board: Board | None = None
    """Seen by `seat`; None once the board is lost."""
    cube: int = 1
    owner: int = -1
    is_opening: bool = False

    # Analysis, in EMG. An error is None unless the decision counts towards PR.
    luck: float | None = None
    move_error: float | None = None
    cube_error: float | None = None
    no_double: float | None = None
    """For the player on roll, as is `double_take`, even on a take or a drop."""
    double_take: float | None = None
    win_chance: float | None = None
    """The mover's chance to win the game after the play."""
    rolled_out: bool = False

    def take_errors(self, other: "Turn") -> None:
        """Replace all of the analysis but the luck, which does not depend on the depth."""
        self.move_error, self.cube_error = other.move_error, other.cube_error
        self.no_double, self.double_take = other.no_double, other.double_take
        self.win_chance, self.rolled_out = other.win_chance, other.rolled_out

    def drop_errors(self) -> None:
        """Keep only the luck of the analysis."""
        self.take_errors(Turn(self.kind, self.seat))


@dataclass(slots=True)
class Game:
    """One game. Turns are numbered from 1 in the order of the list, cube actions included."""

    score: tuple[int, int]
    """Before the game."""
    turns: list[Turn] = field(default_factory=list)
    claim: Claim | None = None
    crawford: bool | None = None
    """None asks the playthrough to work it out."""
    line: int | None = None

    plies: int | None = None
    """The depth of the errors; None when the game's decisions are not analysed."""
    engine: str | None = None
    coarse: bool = False
    """Whether the analysis was rounded for print, as in a text export."""
    luck_range: tuple[float, float] | None = None
    """The lowest and highest luck that the hidden roll could have had."""
    lucky_rolls: dict[int, int] = field(default_factory=dict)
    """For the first roll after each take, by its index in `turns` (a hidden roll comes last): bit
    i is set if `ROLLS[i]` would have had luck above zero."""

    # Filled in by the playthrough.
    ending: GameEnding = "unfinished"
    winner: int | None = None
    points: int = 0
    next_turn: Turn | None = None
    """The state after the last turn, as a roll without dice by whoever would roll next."""

    @property
    def hides_a_roll(self) -> bool:
        """Whether a player may have seen a roll that the log omits."""
        if self.ending in ("borne off", "passed"):
            return False
        return not self.turns or self.turns[-1].play != "unplayed"


@dataclass(slots=True)
class Match:
    """A match or a money session. Games are numbered from 1 in the order of the list."""

    header: Header
    games: list[Game]
    format: str
    notes: list[Note] = field(default_factory=list)
    cut_off: bool = False
    """Whether the file stops short of its last result, whatever the board shows."""

    # Filled in by the playthrough.
    ending: MatchEnding = "unfinished"
    score: tuple[int, int] = (0, 0)
    winner: int | None = None

    def gaps(self) -> set[tuple[int | None, int | None]]:
        """Each game and turn before which a roll is missing or unknown."""
        return {(note.game, note.turn) for note in self.notes if note.code in _GAP_CODES}


class ResultRow(BaseModel):
    """One match in a table of results, which holds no rolls."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    match_length: int = Field(ge=0, le=MAX_MATCH_LENGTH)
    low_pr: float = Field(ge=0)
    high_pr: float = Field(ge=0)
    low_pr_luck: float
    high_pr_luck: float
    winner_had_lower_pr: bool
    winner_had_better_luck: bool
