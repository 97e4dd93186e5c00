"""What comparing a match with its seed returns. Nothing here holds a player's name."""

from datetime import date
from typing import Literal

from pydantic import Field, computed_field

from pipeline.result import Result

Outcome = Literal[
    "agrees", "differs", "broken commitment", "no fit", "gap in log", "list too short", "no rolls"
]
"""`differs`: after a long agreement. `no fit`: from the first rolls."""

UNDECIDED: tuple[Outcome, ...] = ("no fit", "gap in log", "list too short", "no rolls")
"""The outcomes that say nothing about the dice."""

Proof = Literal["nobody chose", "committed", "short seed", "short match", "long seed", "listed"]
"""What agreement shows, by what is known of the seed."""


class Difference(Result):
    """The first place where the match is not what the seed gives."""

    game: int
    turn: int
    written: str
    due: str | None
    """None where a list of dice has ended."""
    wrong_opener: bool = False
    """Whether the dice are right, but the other player should have opened the game."""
    after_gap: bool = False
    """Whether the log lacks rolls here or just before, which would explain the difference."""


class Verification(Result):
    """It is stored as JSON, so a field is never renamed, and a new one has a default."""

    scheme: str
    seed: str | None
    """None for a list of dice."""
    offset: int
    commitment: str | None
    commitment_holds: bool | None
    has_contributions: bool
    outcome: Outcome
    rolls: int
    """Written in the match."""
    rolls_agreeing: int
    """Before the first difference."""
    first_difference: Difference | None
    is_unfinished: bool
    """Whether the log stops before the match is decided."""
    first_die_seat: int | None
    """Whose die is drawn first at each opening; seat 0 acted first in the match. None when the
    seed does not fit, or a list does not show it."""
    opening_ties: int
    skipped_rolls: int
    repeated_openings: int
    proof: Proof | None
    generator: str | None = None
    """Which of the scheme's generators fits, if it has several."""
    reuses_seed_of: str | None = None
    """The id of an earlier stored match with the same seed."""
    may_serve_others: bool = Field(default=False, exclude=True)
    """Whether the archive leaves it open that the seed is still in use."""

    @property
    def is_seed_live(self) -> bool:
        """Whether the seed could tell a coming roll, so that no page or reply may show it."""
        return self.may_serve_others or self.is_unfinished or self.offset > 0

    @computed_field
    @property
    def agrees(self) -> bool:
        return self.outcome == "agrees"


class SeedFault(Result):
    """A seeded match that needs review."""

    match_id: str
    day: date | None
    check: Verification

    @property
    def name(self) -> str:
        """What `audit.acknowledged` calls it."""
        return f"seed-{self.match_id}"


class SeedCount(Result):
    """How the seeded matches of an archive have fared."""

    matches: int
    reproduced: int
    not_fitting: int
    """That could not be checked: the seed does not fit, or the log or the list lacks rolls."""
    waiting: int
    """Seeds that belong to no stored match."""
    faults: list[SeedFault] = Field(exclude=True)
