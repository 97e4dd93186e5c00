"""One game of an SGF file: from its nodes to turns."""

import re
from string import digits

from parsers.errors import LimitError, ParseError, quote
from parsers.limits import MAX_CUBE, MAX_TURNS
from parsers.memo import Memo
from parsers.rules.board import BAR, OFF, SIDE, START, Board, Steps, make_board
from parsers.rules.model import Claim, Game, Kind, Note, Setup, Turn
from parsers.rules.playthrough import is_same_roll
from parsers.rules.slips import Unread, UnreadCells, add_turn
from parsers.sgf.analysis import Analysed
from parsers.sgf.syntax import STRAY, Node, split_values
from parsers.sgf.usual import UsualRoll

LETTERS = ("zabcdefghijklmnopqrstuvwxy", "zxwvutsrqponmlkjihgfedcbay")
"""For each seat, the letters of its own points from off (0) to the bar (25)."""
SEATS = {"W": 0, "B": 1}

_STEPS = [
    {a + b: (source, target) for source, a in enumerate(side) for target, b in enumerate(side)}
    for side in LETTERS
]
_PLAY = re.compile(r"(?:[a-y][a-xz]){0,4}")
_DICE = {f"{a}{b}": (max(a, b), min(a, b)) for a in range(1, 7) for b in range(1, 7)}
_LIKE_A_MOVE = re.compile(r"[1-6]{2}(?:[a-y][a-xz]){0,4}")
_LONGEST_MOVE = 10
_SWALLOWED = re.compile(r"(?:;\s*[WB]|DI)\[[1-6]{2}[a-z]{0,8}\Z")
_RESIGN = re.compile(r"resign(?:s|ed)?\b\W*([0-9]{0,6})")
_POINTS = re.compile(r"([a-z])(?::([a-z]))?")
_ANSWERS: dict[str, Kind] = {"take": "take", "accept": "take", "drop": "drop", "reject": "drop"}
_CUBES = {str(2**power): 2**power for power in range(MAX_CUBE.bit_length())}
_OWNERS = {"w": 0, "b": 1, "c": -1, "n": -1}
_SETUP = frozenset(("AE", "AW", "AB", "CV", "CP", "CO"))
_KNOWN = "W B DI C N AN BL BR BT CP CV EV GC GN MN ON OT PB PC PW RO SO US WL WR WT"
_NO_STRAYS = frozenset(_KNOWN.split())
"""Properties that are moves, or whose text or number may look like one."""


def _read_roll(seat: int, value: str) -> tuple[tuple[int, int] | None, Steps | None]:
    """The dice and the play, each None if it cannot be read."""
    play = value.lstrip(digits)
    dice = _DICE.get(value[: len(value) - len(play)])
    return dice, _read_steps(seat, play) if _PLAY.fullmatch(play) else None


def _read_steps(seat: int, play: str) -> Steps:
    steps = _STEPS[seat]
    return tuple([steps[play[at : at + 2]] for at in range(0, len(play), 2)])


def _read_usual_roll(written: str) -> tuple[int, int, int, Steps]:
    """The seat, the dice and the play of a move such as `W[31hefe`."""
    seat = SEATS[written[0]]
    return seat, *_DICE[written[2:4]], _read_steps(seat, written[4:])


_USUAL_ROLLS = Memo(_read_usual_roll)


def _stray_move(node: Node, *, is_root: bool) -> str | None:
    """A move after a bracket that is not closed, or under another name than W or B.

    The root's properties are free text.
    """
    for name, value in node.items():
        if "[" in value[-12:] and (swallowed := _SWALLOWED.search(value[-20:])):
            return swallowed[0]
        if name not in _NO_STRAYS and len(value) <= _LONGEST_MOVE and _LIKE_A_MOVE.fullmatch(value):
            is_free_text = is_root and not name.endswith(("W", "B"))
            if not is_free_text:
                return f"{name}[{value}]"
    return None


class SgfGameReader:
    """Fills in a game, node by node."""

    def __init__(self, game: Game, number: int, notes: list[Note], analysed: Analysed) -> None:
        self.game = game
        self.number = number
        self.notes = notes
        self.analysed = analysed
        self.is_resigned = False
        self._unread = UnreadCells(notes, game, number)
        self._setup = Setup()
        self._checkers: list[dict[str, int]] | None = None  # By seat and letter, while being set.
        self._on_roll: int | None = None
        self._resignation: Claim | None = None  # Offered, and not yet answered.
        self._line = 0

    def add(self, node: Node, line: int, *, is_root: bool) -> None:
        """Read a node. Raises ParseError if the game cannot go on."""
        self._line = line
        stray = node.get(STRAY)
        if len(node) > 1 or not ("W" in node or "B" in node):
            stray = stray or _stray_move(node, is_root=is_root)
            self._read_rest(node, is_root=is_root)
        if "W" in node or "B" in node:
            seat = int("B" in node)
            value, _, more = node["WB"[seat]][:99].partition("]")
            turn = self._read_move(seat, value.strip())
            stray = stray or more.strip("[] \n")
        elif "DI" in node:
            turn = self._read_unplayed(node["DI"][:99].strip())
        else:
            turn = None
        if turn is not None:
            self._add(turn)
            if len(node) > 1:
                self.analysed.read(node, turn)
            if "DI" in node and _read_roll(0, node["DI"][:99].strip())[0] != (turn.high, turn.low):
                self.add({"DI": node["DI"]}, line, is_root=False)  # Its ";" is missing.
        if stray:
            is_turn = bool(re.search(r"[WBwb\[][1-6]{2}(?![0-9])|^[1-6]{2}[a-z]", stray))
            self._unread.cells.append(Unread(self._next_seat(), stray, is_turn))

    def add_usual_rolls(self, rolls: list[UsualRoll], line: int) -> None:
        """The same for these nodes, of which the first is on that line."""
        turns = self.game.turns
        first, *others = read = [
            Turn("roll", seat, high, low, steps, None, None, number)
            for number, roll in enumerate(rolls, line)
            for seat, high, low, steps in [_USUAL_ROLLS[roll[1]]]
        ]
        self._line = line
        self._add(first)
        if len(turns) + len(others) > MAX_TURNS:
            raise self._too_long(line + MAX_TURNS - len(turns) + 1)
        turns += others  # After a played roll there is nothing to set up or to mend.
        self.analysed.read_usual(rolls, read)

    def close(self) -> None:
        """The game has no more nodes."""
        self.is_resigned |= self._resignation is not None
        self._unread.settle(None)

    def _note(self, code: str, message: str) -> None:
        self.notes.append(Note(code, message, self.number, len(self.game.turns) + 1))

    def _error(self, cause: str) -> ParseError:
        place = f"game {self.number}, turn {len(self.game.turns) + 1}"
        return ParseError(f"{place}: {cause}", self._line)

    def _too_long(self, line: int) -> LimitError:
        return LimitError(f"game {self.number} has over {MAX_TURNS} turns", line)

    def _next_seat(self) -> int:
        before = self._unread.cells or self.game.turns
        return 1 - before[-1].seat if before else 0

    def _read_rest(self, node: Node, *, is_root: bool) -> None:
        if not is_root and "MI" in node:
            raise self._error("a bracket is not closed, and hides the start of the next game")
        if not _SETUP.isdisjoint(node):
            self._read_setup(node, is_root=is_root)
        if "PL" in node:
            self._on_roll = SEATS.get(node["PL"].strip().upper())

    def _read_move(self, seat: int, value: str) -> Turn | None:
        dice, steps = _read_roll(seat, value)
        if dice is not None:
            if steps is None:
                self._note("text", f"the play in {quote(value)} cannot be read")
            return Turn("roll", seat, *dice, steps)
        word, turns = value.lower(), self.game.turns
        if found := _RESIGN.match(word):
            if turns and turns[-1].seat == seat and turns[-1].steps == ():
                turns[-1].steps = None  # Rolled, and perhaps not played.
            self._resignation = Claim(1 - seat, int(found[1] or 1))
        elif word in _ANSWERS and self._resignation is not None:
            if _ANSWERS[word] == "take":
                cube = 2 ** sum(turn.kind == "take" for turn in turns)
                winner, points = self._resignation
                points *= cube if points < cube else 1
                self.game.claim = self.game.claim or Claim(winner, points)
                self.is_resigned = True
            self._resignation = None
        elif word in ("double", "redouble", "beaver", "raccoon"):
            return Turn("double", seat)
        elif word in ("take", "drop") or (
            word in (*_ANSWERS, "pass") and turns and turns[-1].kind == "double"
        ):
            return Turn(_ANSWERS.get(word, "drop"), seat)
        else:
            is_turn = word != "pass" and bool(steps or word[:1].isdigit())
            self._unread.cells.append(Unread(seat, value, is_turn, steps or None))
        return None

    def _read_unplayed(self, value: str) -> Turn | None:
        dice, steps = _read_roll(0, value)
        if dice is not None and steps == () and self._on_roll is not None:
            return Turn("roll", self._on_roll, *dice, play="unplayed")
        if value.strip("0"):
            self._unread.cells.append(Unread(self._next_seat(), f"DI[{value}]", True))
        return None

    def _add(self, turn: Turn) -> None:
        turns = self.game.turns
        turn.line, self._resignation = self._line, None
        if turns and turns[-1].steps is None and is_same_roll(turns[-1], turn):
            last = turns.pop()  # The dice were set, and are now played or set again.
            turn.setup, turn.play_before = last.setup, last.play_before
        if self._checkers is not None:
            self._setup, self._checkers = self._setup._replace(board=self._board()), None
        if self._setup != (None, None, None):
            turn.setup, self._setup = self._setup, Setup()
        if len(turns) >= MAX_TURNS:
            raise self._too_long(self._line)
        if self._unread.cells:
            self._unread.settle(turn)
        add_turn(self.game, turn, self.number, self.notes)

    def _read_setup(self, node: Node, *, is_root: bool) -> None:
        if "AE" in node or "AW" in node or "AB" in node:
            self._set_checkers(node)
        if cube := node.get("CV", "").strip():
            if cube not in _CUBES:
                self._note("cube", f"{quote(cube)} is not a cube value, and was passed over")
            elif cube != "1" or not is_root:
                self._setup = self._setup._replace(cube=_CUBES[cube])
        if owner := (node.get("CO") or node.get("CP", "")).strip().lower():
            if owner in _OWNERS and (_OWNERS[owner] >= 0 or not is_root):
                self._setup = self._setup._replace(owner=_OWNERS[owner])
            elif not is_root:  # In the root, CP is also SGF's word for a copyright.
                self._note("cube", f"{quote(owner)} is not a cube owner, and was passed over")

    def _letters(self, node: Node, key: str) -> list[str]:
        """A list of points, in which `a:c` stands for a, b and c."""
        letters: list[str] = []
        for value in filter(None, map(str.strip, split_values(node.get(key, "")))):
            found = _POINTS.fullmatch(value)
            if found is None or len(letters) > 2 * SIDE:
                raise self._error("a position that is set has a side on no known point")
            first, last = sorted((found[1], found[2] or found[1]))
            letters += map(chr, range(ord(first), ord(last) + 1))
        return letters

    def _set_checkers(self, node: Node) -> None:
        cleared = set(self._letters(node, "AE"))
        if self._checkers is None:
            if cleared.issuperset(LETTERS[0][1:]) or (not cleared and {"AW", "AB"} <= set(node)):
                self._checkers = [{}, {}]
            elif self.game.turns:
                raise self._error("a position is set without first clearing the whole board")
            else:
                self._checkers = [dict(zip(side, START[:SIDE], strict=True)) for side in LETTERS]
        for side, key in zip(self._checkers, ("AW", "AB"), strict=True):
            side.update(dict.fromkeys(cleared, 0))
            for letter in self._letters(node, key):
                side[letter] = side.get(letter, 0) + 1

    def _board(self) -> Board:
        sides = [
            {point: side.get(letters[point], 0) for point in range(OFF + 1, BAR + 1)}
            for letters, side in zip(LETTERS, self._checkers or (), strict=True)
        ]
        if not all(any(side.values()) for side in sides):
            raise self._error("a position that is set has a side on no known point")
        try:
            return make_board(*sides)
        except ValueError as error:
            raise self._error(f"the position is impossible: {error}") from None
