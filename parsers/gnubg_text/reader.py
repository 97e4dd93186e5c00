"""Read one file of GNU Backgammon's text export, which writes each game to its own."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from parsers.dates import read_date
from parsers.errors import LimitError, ParseError, UnsupportedError, quote
from parsers.gnubg_text.analysis import Printed, Totals, read_totals, read_turn_analysis
from parsers.limits import MAX_GAMES, MAX_MATCH_LENGTH, MAX_TURNS
from parsers.names import clean_name, plain_spaces, split_name
from parsers.refusals import TRANSLATED
from parsers.rules.board import START, Board, find_play, flip, force_play
from parsers.rules.ids import read_id
from parsers.rules.model import SIMULATED, Claim, Game, Header, Kind, Note, Setup, Turn
from parsers.rules.notation import read_steps
from parsers.rules.playthrough import drop_doubled_roll
from parsers.rules.position import Position
from parsers.rules.slips import add_turn

HEADING = re.compile(r"^The score \(after (\d{1,6}) games?\) is: (.{0,1000})$", re.M | re.ASCII)
_SCORES = re.compile(
    r"(.*) (\d{1,6}), (.*) (\d{1,6})(?: \(match to (\d{1,6}) points?\)(.*))?", re.A
)
_MOVE = re.compile(r"^Move number (\d{1,6}): ", re.M | re.ASCII)
_TASK = re.compile(r"(.*?) ?(?:to play ([1-6])([1-6])|on roll, cube decision\?|doubles to \d+)")
_IDS = re.compile(r"Position ID: (\S{14})\s{1,99}Match ID {0,9}: (\S{12})")
_ACTION = re.compile(
    r"^\* (.{0,400}?) ?\b(?:moves ([^\n]{0,99})|(cannot move|(?:re)?doubles|accepts|rejects)) *$",
    re.M,
)
_KINDS: dict[str, Kind] = {
    "doubles": "double",
    "redoubles": "double",
    "accepts": "take",
    "rejects": "drop",
}
_RESULT = re.compile(r"^(.{0,400}?) ?wins (\d{1,6}) points?\b", re.M | re.ASCII)
_DATE = re.compile(r"^Date: (.*)", re.M)
_FOOTER = re.compile(  # Two lines until 1.07, and one since.
    r"^(?:Output generated [^\n]{0,80})? ?by (GNU Backgammon \d[\d.,]{0,20})"
    r"(?:[^\n]{0,200}\n|[^\n]{0,200}\)\Z| \d{8}\Z)",
    re.M | re.ASCII,
)
_SIMULATED = re.compile(f"^Comments: {SIMULATED}", re.M)
_LAST = re.compile(r"^(?:Match|Session) statistics", re.M)
_TOTALS = re.compile(r"^Game statistics for game", re.M)


@dataclass
class ExportedGame:
    """A game as its file gives it, before the playthrough."""

    number: int
    header: Header
    game: Game
    notes: list[Note]
    """Their game numbers are filled in when the match is joined."""
    printed: list[Printed] = field(default_factory=list)
    """One for each turn."""
    totals: Totals | None = None
    engine: str = "GNU Backgammon"
    is_whole: bool = False
    is_last: bool = False


@dataclass
class Part:
    """One file of a text export. It holds several games if files were joined by hand."""

    games: list[ExportedGame]


def read_part(text: str, left_out: list[ParseError]) -> Part:
    """Read the games of one file. Why any cannot be read is added to `left_out`.

    Raises ParseError if none can.
    """
    text = plain_spaces(text.replace("\ufeff", "")).lstrip(" ")
    if text.count("\nThe score (after ") >= MAX_GAMES:
        raise LimitError(f"the file is over the limit of {MAX_GAMES:,} games")
    starts = [found.start() for found in HEADING.finditer(text)]
    games, line = [], text.count("\n", 0, starts[0]) + 1 if starts else 1
    for start, end in pairwise([*starts, len(text)]):
        try:
            games.append(_read_game(text[start:end], line))
        except ParseError as error:
            left_out.append(error.with_traceback(None))
        line += text.count("\n", start, end)
    if not games:
        raise left_out[0] if left_out else ParseError("the file holds no game", 1)
    if all(first.number == second.number + 1 for first, second in pairwise(games)):
        games.reverse()
    return Part(games)


def _read_game(text: str, line: int) -> ExportedGame:
    totals, footer = _TOTALS.search(text), _FOOTER.search(text)
    play_end = totals.start() if totals else len(text)
    starts = []
    for found in _MOVE.finditer(text, 0, play_end):
        starts.append(found.start())
        if len(starts) > MAX_TURNS:
            raise LimitError(f"the game is over the limit of {MAX_TURNS:,} turns", line)
    opening = text[: starts[0] if starts else play_end]
    if not starts and _IDS.search(opening):
        raise UnsupportedError(TRANSLATED)
    if not starts and footer is None:
        raise ParseError("the file is cut off before its first roll", line)
    exported = _read_heading(opening, line)
    exported.is_whole, exported.is_last = footer is not None, bool(_LAST.search(text, play_end))
    if footer:
        exported.engine = footer[1]
        exported.totals = read_totals(text[play_end : play_end + 10_000]) if totals else None

    reader = _TurnReader(exported)
    line += opening.count("\n")
    block = opening
    for start, end in pairwise([*starts, play_end]):
        block = text[start:end]
        is_cut = end == len(text) and footer is None
        try:
            reader.add(block[: block.rfind("\n") + 1] if is_cut else block, line, is_cut=is_cut)
        except ParseError as error:
            reader.lose_turn(error.cause)
        if block.count("Position ID") > 1 and end == play_end:
            reader.lose_turn("the last turn's first line cannot be read")
        line += block.count("\n")
    drop_doubled_roll(exported.game, 0, exported.notes)
    del exported.printed[len(exported.game.turns) :]
    players = exported.header.players
    for result in _RESULT.finditer(block):
        if (name := clean_name(result[1])) in players and players[0] != players[1]:
            exported.game.claim = Claim(players.index(name), int(result[2]))
    return exported


def _read_heading(text: str, line: int) -> ExportedGame:
    heading = HEADING.match(text)
    scores = _SCORES.fullmatch(heading[2].rstrip()) if heading else None
    if heading is None or scores is None:
        raise ParseError("the score line cannot be read", line)
    length = int(scores[5] or 0)
    if length > MAX_MATCH_LENGTH:
        raise LimitError(
            f"a match to {length} is over the limit of {MAX_MATCH_LENGTH} points", line
        )
    notes: list[Note] = []
    date = _DATE.search(text)
    (first, first_rating), (second, second_rating) = (split_name(scores[at], line) for at in (1, 3))
    header = Header(
        players=(first, second),
        length=length,
        started_at=read_date(date[1] if date else "", "", notes)[0],
        ratings=(first_rating, second_rating),
        is_simulated=_SIMULATED.search(text) is not None,
    )
    game = Game((int(scores[2]), int(scores[4])), line=line)
    game.crawford = "Crawford game" in (scores[6] or "")
    return ExportedGame(int(heading[1]) + 1, header, game, notes)


class _TurnReader:
    """Reads turns, and sets the board wherever a diagram is not what the plays led to."""

    def __init__(self, exported: ExportedGame) -> None:
        self.exported = exported
        self.board: Board | None = START  # Seen by seat 0.
        self.roller: int | None = None
        self.number = 0
        self.block = ""  # Of the last turn.

    def lose_turn(self, cause: str) -> None:
        """Warn of a turn that gives no roll. The game goes on from the next diagram."""
        self.board, self.roller = None, None
        self._note("unknown_roll", f"{cause}; any roll in it is unknown, and is not counted")

    def _note(self, code: str, message: str) -> None:
        self.exported.notes.append(Note(code, message, 0, len(self.exported.game.turns) + 1))

    def add(self, block: str, line: int, *, is_cut: bool) -> None:
        if (second := block.find("Position ID", block.find("Position ID") + 1)) > 0:
            block = block[:second]
        first_line = block[:1000].partition("\n")[0]
        move = _MOVE.match(first_line)
        task = _TASK.fullmatch(first_line[move.end() :].strip()) if move else None
        ids, action = _IDS.search(block), _ACTION.search(block)
        if is_cut and (task is None or (action is None and not task[2])):
            return
        expected, self.number = self.number + 1, int(move[1]) if move else self.number + 1
        if self.number < expected and block.split() == self.block.split():
            self._note("doubled_roll", "a turn is written twice, and was counted once")
            return
        self.block = block
        if self.number > expected:
            self.lose_turn(f"the turns jump from {expected - 1} to {self.number}")
        if task is None:
            raise ParseError("a turn's first line cannot be read")
        try:
            position = read_id(f"{ids[1]}:{ids[2]}") if ids else None
        except ParseError:
            position = None
            self._note("text", "the IDs of the diagram cannot be read, and were passed over")
        if task[2]:
            turn = self._read_roll(task, action, position, is_cut=is_cut)
        elif action is None or action[3] not in _KINDS:
            raise ParseError("the cube action cannot be read")
        else:
            turn = self._read_cube_action(_KINDS[action[3]], action[1], position)
        turn.line = line
        if position is not None and (turn.kind == "roll" or "cube decision" in first_line):
            self._compare(turn, position)
        if turn.kind == "roll":
            self._follow(turn)
        game, printed = self.exported.game, self.exported.printed
        add_turn(game, turn, 0, self.exported.notes)
        while len(printed) < len(game.turns):
            printed.append(read_turn_analysis(block if game.turns[len(printed)] is turn else ""))

    def _seat(self, name: str, position: Position | None) -> int:
        players, name = self.exported.header.players, clean_name(name)
        if name in players and players[0] != players[1]:
            seat = players.index(name)
            if position is None or position.seat == seat:
                return seat
        elif position is not None:
            return position.seat
        raise ParseError("it is not clear whose turn it is")

    def _read_roll(
        self,
        task: re.Match[str],
        action: re.Match[str] | None,
        position: Position | None,
        *,
        is_cut: bool,
    ) -> Turn:
        low, high = sorted((int(task[2]), int(task[3])))
        if position is not None and position.dice not in (None, (high, low)):
            raise ParseError(f"the roll {quote(task[2] + task[3])} differs from its match ID's")
        turn = Turn("roll", self._seat(task[1], position), high, low)
        try:
            if action is not None and action[3] in (None, "cannot move"):
                turn.steps = read_steps(action[3] or action[2])
            elif not is_cut:
                raise ParseError("the play cannot be read")
        except ParseError as error:
            self._note("text", error.cause)
        return turn

    def _read_cube_action(self, kind: Kind, name: str, position: Position | None) -> Turn:
        turns = self.exported.game.turns
        if turns and turns[-1].kind == "double":
            return Turn(kind, 1 - turns[-1].seat)
        return Turn(kind, self._seat(name, position))

    def _compare(self, turn: Turn, position: Position) -> None:
        exported = self.exported
        board = flip(position.board) if turn.seat else position.board
        number = len(exported.game.turns) + 1
        if number == 1:
            exported.header = exported.header.model_copy(update={"jacoby": position.jacoby})
            if position.cube > 1:
                owner = {"centre": -1, "roller": turn.seat, "opponent": 1 - turn.seat}
                turn.setup = Setup(cube=position.cube, owner=owner[position.owner])
        is_skipped = self.roller not in (None, turn.seat)
        if board != self.board or is_skipped:
            turn.setup = (turn.setup or Setup())._replace(board=board)
            if is_skipped:
                message = "the other player's turn is missing; the game goes on from the diagram"
                exported.notes.append(Note("missing_turn", message, 0, number))
        self.board, self.roller = board, turn.seat

    def _follow(self, turn: Turn) -> None:
        before, self.board, self.roller = self.board, None, 1 - turn.seat
        if before is not None and turn.steps is not None:
            before = flip(before) if turn.seat else before
            found = find_play(before, turn.high, turn.low, turn.steps)
            if after := found[0] if found else force_play(before, turn.steps):
                self.board = flip(after) if turn.seat else after
