"""One game of a Jellyfish-style text match: from rows of cells to each player's turns."""

import re

from parsers.errors import LimitError, ParseError, quote
from parsers.limits import MAX_NAME_CHARS, MAX_TURNS
from parsers.mat.deeds import without_names
from parsers.mat.rows import (
    RIGHT_COLUMN,
    Cell,
    read_cells,
    read_dump,
    read_two_rolls,
    salvage_play,
    shows_a_turn,
)
from parsers.rules.board import Board, flip
from parsers.rules.dice import Roll
from parsers.rules.ids import read_id
from parsers.rules.model import Claim, Game, Kind, Match, Note, Setup, Turn
from parsers.rules.notation import read_steps
from parsers.rules.slips import Unread, UnreadCells, add_turn

_SCORE = re.compile(r": ?[0-9]{1,6}(?= |$)")
_DICE = {f"{a}{b}": Roll.of(a, b) for a in range(1, 7) for b in range(1, 7)}
_RESULTS = ("wins", "loses", "resigns", "reply", "remark")


class GameReader:
    """Adds a game to a match, row by row.

    `is_swapped` says that seat 0 is on the right, and `is_aligned` that columns can be trusted.
    """

    def __init__(
        self, match: Match, game: Game, score_line: str, *, is_swapped: bool, is_aligned: bool
    ) -> None:
        match.games.append(game)
        self.match = match
        self.game = game
        self.is_aligned = is_aligned
        self.left = int(is_swapped)
        self.claims_match = False
        self.is_winner_clear = True
        self._line = 0
        self._row = 0
        self._rows_begun = 0  # Since the last cell.
        self._last_rolls = ""
        self._result_line: int | None = None
        self._board: Board | None = None  # Set by the file, for the next turn.
        self._is_beavered = False
        self._cube = 1
        self._score_line = " ".join(score_line.split())
        self._unread = UnreadCells(match.notes, game, len(match.games))
        self._half_roll: str | None = None
        self._is_resigning = False  # A resignation awaits its answer.
        self._named_winner: int | None = None  # On this line.

    def add_line(self, text: str, line: int) -> None:
        """Read a line of one or more rows. A cell that cannot be read gets a warning."""
        self._line = line
        turns = self.game.turns
        is_usual = not (self._board or self._is_beavered or self._result_line or self._unread.cells)
        is_usual = is_usual and 1 < len(turns) < MAX_TURNS - 1 and turns[-1].kind != "drop"
        is_usual = is_usual and not (self._half_roll or self._rows_begun)
        if is_usual and (usual := read_two_rolls(text)):
            number, left, left_steps, right, right_steps = usual
            if number == self._row + 1:
                turns.append(Turn("roll", self.left, *_DICE[left], left_steps, line=line))
                turns.append(Turn("roll", 1 - self.left, *_DICE[right], right_steps, line=line))
                self._row, self._last_rolls, self._is_resigning = number, text, False
                return
        if len(self.match.notes) + len(self._unread.cells) > MAX_TURNS:
            raise LimitError(f"the match is over the limit of {MAX_TURNS:,} faults", line)
        try:
            bare, self._named_winner = without_names(text, self.match.header.players)
            cells = read_cells(bare if turns else self._without_score(bare))
            if any(cell.kind == "roll" for cell in cells):
                if text.split() == self._last_rolls.split() and cells[0].kind == "row":
                    self.note("doubled_roll", "a row is written twice, and was counted once")
                    return
                self._last_rolls = text
            row: list[Cell] = []
            margin = 0
            for cell in cells:
                if cell.kind == "row":
                    self._add_row(row, margin)
                    row, margin = [], cell.found.end()
                    self._number_row(int(cell.found["row"]))
                elif cell.kind == "illegal" and row and row[-1].kind == "roll":
                    row[-1] = cell._replace(column=row[-1].column, play=row[-1].found["roll"])
                else:
                    row.append(cell)
            self._add_row(row, margin)
        except ParseError as error:
            place = f"game {len(self.match.games)}, turn {len(self.game.turns) + 1}"
            raise type(error)(f"{place}: {error.cause}", line) from None

    def _without_score(self, text: str) -> str:
        """Some programs repeat a player's name and score in the first row's empty cell."""
        number, _, rest = text.partition("1)")
        if not number.strip():
            for found in list(_SCORE.finditer(rest[:MAX_NAME_CHARS]))[::-1]:
                if " ".join(rest[: found.end()].split()) in self._score_line:
                    return f"{number}1){' ' * max(found.end(), RIGHT_COLUMN)}{rest[found.end() :]}"
        return text

    def names_its_result(self, text: str) -> bool:
        """Whether a line tells how the game ended by a player's name. Later ones are prose."""
        return self.game.claim is None and without_names(text, self.match.header.players)[0] != text

    def starts_again(self, text: str) -> bool:
        """Whether a row is the first of another game, whose heading is lost."""
        return self._row > 1 and text.lstrip().startswith("1)") and self.game.claim is not None

    def set_position(self, written: str, line: int) -> None:
        """Take up eXtreme Gammon's "; Set Pos=", whose capitals are the left player's checkers."""
        try:
            board = read_id(f"XGID={written[:26]}:0:0:1:00:0:0:0:0:10").board
        except ParseError:
            raise ParseError('the position after "Set Pos=" cannot be read', line) from None
        self._board = flip(board) if self.left else board

    def note(self, code: str, message: str) -> None:
        """Warn about the turn that comes next."""
        self.match.notes.append(
            Note(code, message, len(self.match.games), len(self.game.turns) + 1)
        )

    def close(self) -> None:
        """The game has no more rows."""
        if self._half_roll:  # Some sites write half a roll as a player resigns.
            self._unread.cells.pop()
            fault = f"{quote(self._half_roll)} is not a roll"
            self.note("text", f"{fault}, and was passed over since it ends the game")
            self._half_roll = None
        self._unread.settle(None)
        if self._is_beavered and self.game.claim is not None:
            self._result_line = None
            self._add("take", 1 - self.game.turns[-1].seat)

    def _number_row(self, number: int) -> None:
        if number > self._row + 1 and self._result_line is None:
            self.note("missing_row", f"the row numbers jump from {self._row} to {number}")
        self._row = number
        self._rows_begun += 1

    def _add_row(self, row: list[Cell], margin: int) -> None:
        if sum(cell.kind not in _RESULTS for cell in row) > 2 or not margin:
            row = [_as_remark(cell) for cell in row]
        actions = [cell for cell in row if cell.kind not in _RESULTS]
        if len(actions) > 2:
            self.note("unknown_roll", "a row has more than two turns; none of them is counted")
            row = [cell for cell in row if cell.kind in _RESULTS]
        turns = self.game.turns
        if not self.is_aligned and len(turns) == 1 and actions and self._row == 2:
            turns[0].seat = 1 - self.left  # The first row's empty cell left no trace.
        for cell in row:
            if cell.kind == "remark":
                self.note("text", f"{quote(cell.play)} was passed over")
        row = [cell for cell in row if cell.kind != "remark"]
        for cell in row:
            if len(actions) == 2 and cell is actions[0]:
                is_right = False
            elif cell.kind == "wins" and self.is_aligned and margin and row[0].kind == "roll":
                # After a roll that was not played, the winner's column can be the roller's own.
                is_right = cell.column - margin >= RIGHT_COLUMN or len(actions) == 2
            elif not margin and turns and cell.kind not in _RESULTS:
                is_right = cell is not row[0] or self._last_seat() == self.left  # A wrapped row.
            else:
                is_right = cell is not row[0] or cell.column - margin >= RIGHT_COLUMN
            if cell.kind == "wins" and self._named_winner is not None:
                is_right = self._named_winner != self.left
            elif cell.kind == "wins" and not self.is_aligned:
                self.is_winner_clear = len(actions) == 2 or cell.column - margin >= RIGHT_COLUMN
            self._add_cell(cell, self.left ^ is_right)

    def _last_seat(self) -> int:
        return (self._unread.cells or self.game.turns)[-1].seat

    def _add_unread(self, text: str, seat: int, *, is_turn: bool) -> None:
        self._unread.cells.append(Unread(seat, text, is_turn, salvage_play(text)))
        self._half_roll = None

    def _add_cell(self, cell: Cell, seat: int) -> None:
        if self._rows_begun > 1 and self.game.turns and cell.kind not in _RESULTS:
            self.note("missing_row", f"the row before row {self._row} is empty")
        self._rows_begun = 0
        turns = self.game.turns
        is_reply = self._is_resigning and not (turns and turns[-1].kind == "double")
        self._is_resigning = cell.kind == "resigns"
        if is_reply and cell.found[0].lower().startswith(("accept", "reject")):
            return
        if cell.kind == "unread":
            self._add_unread(cell.play, seat, is_turn=shows_a_turn(cell.play))
        elif cell.kind == "wins":
            self.game.claim = Claim(seat, max(int(cell.found["points"]), 0))
            self.claims_match = self.claims_match or bool(cell.found["match"])
            self._result_line = self._line
        elif cell.kind == "roll":
            self._add_roll(cell.found["roll"], cell.play, seat)
        elif cell.kind == "illegal":
            self._add_illegal_play(cell, seat)
        elif cell.kind == "double":
            self._add_double(cell, seat)
        elif cell.kind in ("take", "drop"):  # Who loses or resigns is not told by its column.
            self._add_answer("take" if cell.kind == "take" else "drop", seat)

    def _add_roll(self, written: str, play: str, seat: int) -> Turn | None:
        dice = _DICE.get(written)
        if dice is None:
            cell = f"{written}: {play}".strip()
            is_played = bool(salvage_play(cell))
            if written != "00" or is_played:
                self._add_unread(cell, seat, is_turn=True)
                self._half_roll = None if is_played or max(written) > "6" else f"{written}:"
            return None
        if self._is_beavered:  # No take is written after a beaver.
            self._add("take", 1 - self.game.turns[-1].seat)
        turn = self._add("roll", seat)
        turn.high, turn.low = dice
        try:
            turn.steps = read_steps(play)
        except ParseError as error:
            number = len(self.game.turns)
            self.match.notes.append(Note("text", error.cause, len(self.match.games), number))
            return turn
        if turn.steps is None and play:
            turn.play = "unplayed" if "?" in play else "illegal" if "/" in play else None
        return turn

    def _add_illegal_play(self, cell: Cell, seat: int) -> None:
        turn = self._add_roll(cell.play or "00", "", seat)
        if turn is not None:
            turn.play = "illegal"
        dump = read_dump(cell.found["dump"] or "")
        if dump is not None:
            name, board = dump
            players = self.match.header.players
            viewer = seat if name == players[seat] != players[1 - seat] else 1 - seat
            self._board = flip(board) if viewer else board
        elif turn is None:
            self._add_unread(cell.found[0], seat, is_turn=True)

    def _add_double(self, cell: Cell, seat: int) -> None:
        turns = self.game.turns
        is_answer = bool(turns) and turns[-1].kind == "double"
        if cell.found["beaver"] and not is_answer:
            self.note("cube", "a beaver answers no double; one was put before it")
            self._add("double", 1 - seat)
            self._cube *= 2
            is_answer = True
        self._cube *= 2
        written = int(cell.found["cube"] or self._cube)
        if written != self._cube:
            self.note(
                "cube", f"the file doubles to {written}; the cube was counted as {self._cube}"
            )
        self._add("double", 1 - turns[-1].seat if is_answer else seat)
        self._is_beavered = is_answer

    def _add_answer(self, kind: Kind, seat: int) -> None:
        turns = self.game.turns
        last = turns[-1].kind if turns else "roll"
        self._cube *= 2 if last == "roll" else 1
        self._add(kind, 1 - turns[-1].seat if last == "double" else seat)

    def _add(self, kind: Kind, seat: int) -> Turn:
        if len(self.game.turns) >= MAX_TURNS:
            raise LimitError(f"the game is over the limit of {MAX_TURNS:,} turns")
        if self._result_line not in (None, self._line):
            self.note("result", "play goes on after a result, which was passed over")
            self._result_line = self.game.claim = None
        turn = Turn(kind, seat, line=self._line)
        if self._board is not None:
            turn.setup, self._board = Setup(self._board), None
        self._is_beavered, self._half_roll = False, None
        self._unread.settle(turn)
        add_turn(self.game, turn, len(self.match.games), self.match.notes)
        return turn


def _as_remark(cell: Cell) -> Cell:
    """Beside two turns, or outside a numbered row, words that show no turn are no cell."""
    is_remark = cell.kind == "unread" and not shows_a_turn(cell.play)
    return cell._replace(kind="remark") if is_remark else cell
