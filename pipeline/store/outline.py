"""A match's outline: as much of it as it takes to tell a copy from another match.

A game's *trail* has three characters a turn: the roll or cube action, and a hash of the board
before it. That is the same in every format, whichever way the seats and the steps are written.
"""

import hashlib
import marshal
import string
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple
from zlib import crc32

from parsers.rules.board import flip
from parsers.rules.dice import ROLLS
from parsers.rules.model import Claim, Game, Match, Setup
from pipeline.names import id_key, name_key

TOKEN = 3
UNKNOWN_BOARD = ".."
TELLING_ROLLS = 8
"""Two players repeat this many rolls by chance less than once in ten billion tries."""

_ID_ROLLS = 12
_ACTIONS: dict[object, str] = {
    **{roll: roll.letter for roll in ROLLS},
    "double": "X",
    "take": "Y",
    "drop": "Z",
}
_game_facts = attrgetter("score", "crawford", "winner", "points", "plies", "engine", "coarse")
_NO_CUBE = str.maketrans("", "", "XYZ")
_DIGITS = string.ascii_letters + string.digits + "+/"
_HASHES = [first + second for first in _DIGITS for second in _DIGITS]


def trail(game: Game) -> str:
    """The game's trail. Boards after an illegal play are left out: programs differ on them."""
    tokens = []
    trusted = True
    for turn in game.turns:
        board = turn.board
        tokens.append(_ACTIONS[(turn.high, turn.low) if turn.high else turn.kind])
        tokens.append(_HASHES[crc32(board) & 4095] if trusted and board else UNKNOWN_BOARD)
        if turn.play == "illegal":
            trusted = False
    return "".join(tokens)


def dice_of(trail: str) -> str:
    """A trail's rolls, a letter each."""
    return trail[::TOKEN].translate(_NO_CUBE)


def digest(*parts: object) -> str:
    """A hash of plain values."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


ClueKind = Literal["rolls", "label", "short match's label"]
"""A label is a start time or the site's number. It matters only where one of the matches that
share it is too short to be told by its rolls."""


class Clue(NamedTuple):
    clue: int
    kind: ClueKind


def _nameless_clue(fact: str) -> Clue:
    return Clue(
        int(hashlib.md5(fact.encode(), usedforsecurity=False).hexdigest()[:15], 16), "rolls"
    )


class GameOutline(NamedTuple):
    score: tuple[int, int]
    starter: int | None
    winner: int | None
    trail: str


@dataclass(frozen=True)
class Outline:
    """Players, dates and trails."""

    players: tuple[str, str]
    length: int
    started_at: datetime | None
    has_time: bool
    site_match_id: str | None
    games: tuple[GameOutline, ...]

    @classmethod
    def of(cls, match: Match) -> "Outline":
        header = match.header
        games = tuple(
            GameOutline(g.score, g.turns[0].seat if g.turns else None, g.winner, trail(g))
            for g in match.games
        )
        return cls(
            header.players,
            header.length,
            header.started_at,
            header.has_time,
            header.site_match_id,
            games,
        )

    @cached_property
    def names(self) -> tuple[str, str]:
        return name_key(self.players[0]), name_key(self.players[1])

    @property
    def fingerprint(self) -> str:
        """Of the dice and plays alone, so that renaming a player leaves it as it is."""
        return digest(self.length, [game.trail for game in self.games])

    @cached_property
    def dice(self) -> str:
        """All of its rolls, a letter each."""
        return "".join(dice_of(game.trail) for game in self.games)

    @property
    def is_telling(self) -> bool:
        """Whether it has enough rolls to be known by them alone."""
        return len(self.dice) >= TELLING_ROLLS

    def stretches(self) -> set[str]:
        """Runs of rolls, of which a copy would share one even if it is cut off or has a slip."""
        size = TELLING_ROLLS
        runs = {self.dice[:size], self.dice[size : 2 * size], self.dice[-size:]}
        runs |= {dice_of(game.trail)[:size] for game in self.games}
        return {run for run in runs if len(run) == size}

    def match_id(self, attempt: int = 0) -> str:
        """An id from the match's first rolls, so that a fuller export arrives at the same one.

        Later attempts, for a match whose id is taken, use all of it.
        """
        opening = first_rolls("".join(game.trail for game in self.games), _ID_ROLLS)
        whole = (self.fingerprint, self.started_at, self.site_match_id, attempt)
        names = tuple(map(id_key, self.players))
        return digest(names, whole if attempt or not opening else opening)[:12]

    def clues(self) -> set[Clue]:
        """Hashes of which a copy of this match, or of a game in it, would share at least one."""
        names = sorted(map(id_key, self.players))

        def hashes(kind: ClueKind, *facts: object) -> set[Clue]:
            return {Clue(int(digest(names, fact)[:15], 16), kind) for fact in facts if fact}

        labels = self.has_time and self.started_at, self.site_match_id
        if self.is_telling:
            return set(map(_nameless_clue, self.stretches())) | hashes("label", *labels)
        # A copy may lack the unplayed last roll.
        whole = "".join(game.trail for game in self.games)
        rolls = hashes("rolls", ("short", whole), ("short", whole[:-TOKEN]))
        if self.dice:
            rolls.add(
                _nameless_clue(f"{self.dice} {self.started_at.date() if self.started_at else ''}")
            )
        return rolls | hashes("short match's label", *labels)


def record_digest(match: Match) -> str:
    """A hash of all that is stored of a match, analysis included. Seats are put in order first."""
    seat_first_actor_first(match)
    games = [
        (
            _game_facts(game),
            game.claim and tuple(game.claim),
            _turn_facts(game),
            [turn.steps for turn in game.turns],
            game.next_turn and game.next_turn.board,
        )
        for game in match.games
    ]
    notes = sorted(map(repr, match.notes))
    record = match.header.model_dump_json(), match.format, match.ending, notes, games
    return hashlib.sha256(marshal.dumps(record, 2)).hexdigest()[:32]


def _turn_facts(game: Game) -> list[tuple[object, ...]]:
    """Written out, which takes a third of the time of an `attrgetter`."""
    return [
        (
            turn.kind,
            turn.seat,
            turn.high,
            turn.low,
            turn.play,
            turn.board,
            turn.cube,
            turn.owner,
            turn.luck,
            turn.move_error,
            turn.cube_error,
            turn.no_double,
            turn.double_take,
            turn.win_chance,
            turn.rolled_out,
        )
        for turn in game.turns
    ]


def first_rolls(trail: str, count: int) -> str | None:
    """A trail up to its `count`th roll, or None if it has fewer."""
    for end in range(0, len(trail), TOKEN):
        count -= trail[end].islower()
        if not count:
            return trail[: end + TOKEN]
    return None


def swap_seats(match: Match) -> None:
    """Exchange the seats of a checked match, in place."""
    header = match.header
    match.header = header.model_copy(
        update={"players": header.players[::-1], "ratings": header.ratings[::-1]}
    )
    match.score = match.score[::-1]
    match.winner = None if match.winner is None else 1 - match.winner
    for game in match.games:
        game.score = game.score[::-1]
        game.winner = None if game.winner is None else 1 - game.winner
        game.claim = game.claim and Claim(1 - game.claim.winner, game.claim.points)
        # In a game without turns nobody is known to be next, and seat 0 stands in.
        for turn in (*game.turns, game.next_turn) if game.turns and game.next_turn else ():
            turn.seat = 1 - turn.seat
            if turn.owner >= 0:
                turn.owner = 1 - turn.owner
            if turn.setup is not None:
                board, cube, owner = turn.setup
                owner = owner if owner is None or owner < 0 else 1 - owner
                turn.setup = Setup(board and flip(board), cube, owner)


def seat_first_actor_first(match: Match) -> None:
    """Give seat 0 to whoever acts first, so that every copy of a match has the same seats."""
    first = next((game.turns[0].seat for game in match.games if game.turns), None)
    if first == 1 or (first is None and match.header.players[0] > match.header.players[1]):
        swap_seats(match)
