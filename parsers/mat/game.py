"""One game of a Jellyfish-style text match: from rows of cells to each player's turns."""

from parsers.errors import LimitError, ParseError, quote
from parsers.limits import MAX_TURNS
from parsers.mat.rows import Cell, read_cells, read_dump, read_two_rolls
from parsers.rules.board import Board, flip
from parsers.rules.dice import Roll
from parsers.rules.ids import read_id
from parsers.rules.model import Claim, Game, Kind, Match, Note, Setup, Turn
from parsers.rules.notation import read_steps

_RIGHT_COLUMN = 16
"""A cell that stands alone, and at least this far into its row, is the right-hand player's."""
_DICE = {f"{a}{b}": Roll.of(a, b) for a in range(1, 7) for b in range(1, 7)}
_RESULTS = ("wins", "loses", "resigns")


class GameReader:
    """Adds a game to a match, row by row.

    `is_swapped` says that seat 0 is on the right, and `is_aligned` that columns can be trusted.
    """

    def __init__(self, match: Match, game: Game, *, is_swapped: bool, is_aligned: bool) -> None:
        match.games.append(game)
        self.match = match
        self.game = game
        self.is_aligned = is_aligned
        self.left = int(is_swapped)
        self.claims_match = False
        self._line = 0
        self._row = 0
        self._last_rolls = ""
        self._result_line: int | None = None
        self._board: Board | None = None  # Set by the file, for the next turn.
        self._is_beavered = False
        self._cube = 1
        self._half_roll = ""

    def add_line(self, text: str, line: int) -> None:
        """Read a line of one or more rows. Raises ParseError unless all of it is understood."""
        self._line = line
        turns = self.game.turns
        is_usual = not (self._board or self._is_beavered or self._result_line or self._half_roll)
        if is_usual and 1 < len(turns) < MAX_TURNS - 1 and (usual := read_two_rolls(text)):
            number, left, left_steps, right, right_steps = usual
            if number == self._row + 1:
                turns.append(Turn("roll", self.left, *_DICE[left], left_steps, line=line))
                turns.append(Turn("roll", 1 - self.left, *_DICE[right], right_steps, line=line))
                self._row, self._last_rolls = number, text
                return
        try:
            cells = read_cells(text)
            row: list[Cell] = []
            margin = 0
            for cell in cells:
                if cell.kind == "row":
                    self._add_row(row, margin)
                    row, margin = [], cell.found.end()
                    self._number_row(int(cell.found["row"]))
                elif cell.kind == "illegal" and row and row[-1].kind == "roll":
                    read_steps(row[-1].play)  # Whatever stands between them must be a play.
                    row[-1] = cell._replace(column=row[-1].column, play=row[-1].found["roll"])
                else:
                    row.append(cell)
            if any(cell.kind == "roll" for cell in cells):
                if text == self._last_rolls and margin:
                    raise ParseError("the row is written twice")
                self._last_rolls = text
            self._add_row(row, margin)
        except ParseError as error:
            place = f"game {len(self.match.games)}, turn {len(self.game.turns) + 1}"
            raise type(error)(f"{place}: {error.cause}", line) from None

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
        if self._is_beavered and self.game.claim is not None:
            self._result_line = None
            self._add("take", 1 - self.game.turns[-1].seat)

    def _number_row(self, number: int) -> None:
        if number > self._row + 1 and self._result_line is None:
            self.note("missing_row", f"the row numbers jump from {self._row} to {number}")
        self._row = number

    def _add_row(self, row: list[Cell], margin: int) -> None:
        actions = [cell for cell in row if cell.kind not in _RESULTS]
        if len(actions) > 2:
            raise ParseError("the row has more than two turns")
        turns = self.game.turns
        if not self.is_aligned and len(turns) == 1 and actions and self._row == 2:
            turns[0].seat = 1 - self.left  # The first row's empty cell left no trace.
        for cell in row:
            if len(actions) == 2 and cell is actions[0]:
                is_right = False
            elif not margin and turns and cell.kind not in _RESULTS:
                is_right = cell is not row[0] or turns[-1].seat == self.left  # A wrapped row.
            else:
                is_right = cell is not row[0] or cell.column - margin >= _RIGHT_COLUMN
            self._add_cell(cell, self.left ^ is_right)

    def _add_cell(self, cell: Cell, seat: int) -> None:
        if cell.kind == "wins":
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
        steps = read_steps(play)
        dice = _DICE.get(written)
        if dice is None:
            fault = f"{quote(written + ':')} is not a roll"
            if max(written) > "6":
                raise ParseError(fault)
            if written != "00" or steps:  # Some sites write half a roll as a player resigns.
                self.note("text", f"{fault}, and was passed over since it ends the game")
                self._half_roll = fault
            return None
        if self._is_beavered:  # No take is written after a beaver.
            self._add("take", 1 - self.game.turns[-1].seat)
        turn = self._add("roll", seat)
        turn.high, turn.low = dice
        turn.steps = steps
        if steps is None and play:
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
            raise ParseError("an illegal play has neither a roll nor a position")

    def _add_double(self, cell: Cell, seat: int) -> None:
        turns = self.game.turns
        is_answer = bool(turns) and turns[-1].kind == "double"
        if cell.found["beaver"] and not is_answer:
            raise ParseError("a beaver answers no double")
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
        if not turns or turns[-1].kind != "double":
            if turns and turns[-1].kind != "roll":
                raise ParseError(f"a {kind} answers no double")
            self.note("cube", f"a {kind} answers no double; one was put before it")
            self._add("double", 1 - seat)
            self._cube *= 2
        self._add(kind, 1 - turns[-1].seat)

    def _add(self, kind: Kind, seat: int) -> Turn:
        turns = self.game.turns
        if len(turns) == MAX_TURNS:
            raise LimitError(f"the game is over the limit of {MAX_TURNS:,} turns")
        if self._half_roll:
            raise ParseError(f"the turn before is lost: {self._half_roll}")
        if self._result_line not in (None, self._line):
            raise ParseError("play goes on after the game's result")
        turn = Turn(kind, seat, line=self._line)
        if self._board is not None:
            turn.setup, self._board = Setup(self._board), None
        self._is_beavered = False
        turns.append(turn)
        return turn
