"""Cells that cannot be read, or make no sense where they stand. Each costs only itself."""

from dataclasses import dataclass, field
from typing import NamedTuple

from parsers.errors import quote
from parsers.rules.board import Steps
from parsers.rules.model import Game, Note, Turn

_MOST_NOTES = 20
"""For one stretch of such cells."""


class Unread(NamedTuple):
    """A cell that gives neither dice nor a cube action. Its dice are never worked out."""

    seat: int
    text: str
    is_turn: bool
    """Whether it shows that the player rolled."""
    steps: Steps | None = None


@dataclass
class UnreadCells:
    """The cells of a game that could not be read since its last turn."""

    notes: list[Note]
    game: Game
    number: int
    cells: list[Unread] = field(default_factory=list)

    def settle(self, following: Turn | None) -> None:
        """Warn about them, before the next turn is added or at the game's end.

        One stray word that hid a turn shows when the other player moves twice. Two could hide a
        turn each, and leave no trace.
        """
        cells, self.cells = self.cells, []
        if len({cell.seat for cell in cells}) == 1 or not (self.game.turns and following):
            rolled = [cell for cell in cells if cell.is_turn]
        else:
            rolled = cells
        for cell in sorted(cells, key=lambda cell: not cell.is_turn)[:_MOST_NOTES]:
            if cell.is_turn or len(rolled) == len(cells):
                code, outcome = "unknown_roll", "its roll is unknown, and is not counted"
            elif cell.text:
                code, outcome = "text", "it was passed over"
            else:
                continue
            message = f"{quote(cell.text)} is not a roll or a cube action; {outcome}"
            self.notes.append(Note(code, message, self.number, len(self.game.turns) + 1))
        if following is not None and len(rolled) == 1 and rolled[0].seat != following.seat:
            following.play_before = rolled[0].steps


def add_turn(game: Game, turn: Turn, number: int, notes: list[Note]) -> None:
    """Add a turn to a game, mending a cube action that does not fit the turns around it."""
    turns = game.turns
    last = turns[-1].kind if turns else "roll"

    def note(message: str) -> None:
        notes.append(Note("cube", message, number, len(turns) + 1))

    if turn.kind in ("take", "drop"):
        if last in ("take", "drop") or (last == "double" and turns[-1].seat == turn.seat):
            note(f"a {turn.kind} answers no double by the other player, and was passed over")
            return
        if last == "roll":
            note(f"a {turn.kind} answers no double; one was put before it")
            turns.append(Turn("double", 1 - turn.seat, line=turn.line))
    elif last == "drop":
        note("play goes on after a double was passed, so the pass was read as a take")
        turns[-1].kind = "take"
    turns.append(turn)
