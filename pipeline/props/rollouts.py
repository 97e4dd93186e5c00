"""Rollouts for props and settlements, and the folder that keeps the report's."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from parsers.rules.board import Board
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position
from pipeline.engine.equities import engine_ids
from pipeline.engine.rollouts import RolledEquity, Trials
from pipeline.files import give_to_owner_of, write_whole
from pipeline.props.position import PropError

DEFAULT_SEED = 1
_FEWEST_GAMES = 36  # One for each first roll. Fewer give no standard error to trust.
_MOST_GAMES = 36**3
_LARGEST_SEED = 2**31 - 1
_ESTIMATES = TypeAdapter(tuple[RolledEquity, RolledEquity])


@dataclass(frozen=True)
class Rollout:
    """How a figure was rolled out, and its standard error."""

    games: int
    seed: int
    standard_error: float


@dataclass(frozen=True)
class Sample:
    """What `games` games of each of two choices gave: two plays, or no double and double/take."""

    games: int
    seed: int
    estimates: tuple[RolledEquity, RolledEquity]

    @property
    def equities(self) -> tuple[float, float]:
        return self.estimates[0].equity, self.estimates[1].equity

    @property
    def standard_errors(self) -> tuple[float, float]:
        return self.estimates[0].standard_error, self.estimates[1].standard_error

    def result(self, standard_error: float) -> Rollout:
        return Rollout(self.games, self.seed, standard_error)


def ask_for_rollout(games: int | None, seed: int | None) -> Trials | None:
    """Check what the user gave. Raises PropError."""
    if games is None:
        if seed is not None:
            raise PropError("a seed is for the dice of a rollout, and none was asked for")
        return None
    if not _FEWEST_GAMES <= games <= _MOST_GAMES:
        raise PropError(f"a rollout takes {_FEWEST_GAMES} to {_MOST_GAMES:,} games, not {games:,}")
    if seed is not None and not 0 <= seed <= _LARGEST_SEED:
        raise PropError(f"the seed must be from 0 to {_LARGEST_SEED}, not {seed}")
    return Trials(games, DEFAULT_SEED if seed is None else seed)


class KeptRollouts:
    """A folder beside the database, with a small file for each rollout.

    It is not in the database, because a report only reads that, and may do so during another run.
    """

    def __init__(self, db: Path) -> None:
        self._db = db
        self.folder = db.with_name(f"{db.name}.rollouts")

    def place(
        self,
        engine: str,
        met: MatchEquityTable,
        position: Position,
        plays: Sequence[Board],
        trials: Trials,
    ) -> Path:
        """The file is named after all that determines the result."""
        table = met.xml.hex() if position.length else None
        boards = [play.hex() for play in plays]
        facts = [engine, table, engine_ids(position), boards, trials.games, trials.commands]
        return self.folder / f"{hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]}.json"

    def read(self, place: Path) -> tuple[RolledEquity, RolledEquity] | None:
        """None if it is missing or damaged."""
        try:
            return _ESTIMATES.validate_json(place.read_bytes())
        except (OSError, ValidationError):
            return None

    def write(self, place: Path, estimates: tuple[RolledEquity, RolledEquity]) -> None:
        """Raises OSError."""
        self.folder.mkdir(exist_ok=True)
        give_to_owner_of(self._db, self.folder)
        write_whole({place: _ESTIMATES.dump_json(estimates)}, self._db)
