"""Read an .xg file: a run of records of one size. Its errors and luck are left out."""

import struct
from datetime import datetime, timedelta

from parsers.dates import believable
from parsers.errors import LimitError, UnsupportedError
from parsers.export import Contents, Export
from parsers.inflate import damaged
from parsers.limits import MAX_CUBE, MAX_MATCH_LENGTH
from parsers.names import clean_name
from parsers.refusals import suffix_of
from parsers.rules.board import START, Board, flip
from parsers.rules.cube_limit import limit_cube
from parsers.rules.dice import Roll
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Claim, Game, Header, Match, Note, Setup, Turn
from parsers.rules.playthrough import check_match
from parsers.rules.variants import check_start
from parsers.text import decode
from parsers.xg.container import SIGNATURE, match_records
from parsers.xg.plays import has_steps, read_board, read_steps, seen_by_mover, steps_between

RECORD_BYTES = 2560
_MATCH, _GAME, _CUBE, _ROLL, _RESULT, _END = range(6)
_SEATS = {1: 0, -1: 1}
_MONEY_PLAY = 99999
_DAY_ZERO = datetime(1899, 12, 30)
_WIDE_NAMES_VERSION = 24
_KNOWN_VERSIONS = range(30, 33)
_LAST_VERSION = 40
_KNOWN_ENDINGS = (0, 1, 2, 3, 101, 102, 103, 104)
_MAX_SCORE = 999_999


def recognises(export: Export) -> bool:
    return export.data.startswith(SIGNATURE)


def read(export: Export, met: MatchEquityTable) -> Contents:
    if suffix_of(export.name) == ".xgp":
        raise UnsupportedError("eXtreme Gammon's .xgp is one position, not a match")
    data = match_records(export.data)
    if not data or len(data) % RECORD_BYTES or data[8] != _MATCH or data[556:560] != b"DMLI":
        raise damaged("it does not hold the records of a match")
    reader = _XgReader(data[:RECORD_BYTES], export.encoding)
    for start in range(RECORD_BYTES, len(data), RECORD_BYTES):
        reader.add(data[start : start + RECORD_BYTES])
    return Contents([reader.finish()])


def _int(record: bytes, at: int) -> int:
    return int.from_bytes(record[at : at + 4], "little", signed=True)


def _not_read(what: str) -> UnsupportedError:
    return UnsupportedError(
        f"{what} is not read from an .xg file; open the file in eXtreme Gammon, export the match "
        "as text (File > Export), and ingest that"
    )


def _unseen(what: str, game: int | None = None) -> Note:
    return Note("unseen", f"{what}; no such .xg file was tested, so compare it with XG", game)


def _header(record: bytes, encoding: str, notes: list[Note]) -> Header:
    version, length, is_imported = _int(record, 552), _int(record, 92), bool(record[416])
    if _int(record, 96):
        raise UnsupportedError("the match is of a variant; only standard backgammon is read")
    if version > _LAST_VERSION:
        raise _not_read(f"version {version} of the format")
    if version not in _KNOWN_VERSIONS:
        notes.append(_unseen(f"the format has version {version}"))
    if not is_imported:
        notes.append(_unseen("the match was played or entered in eXtreme Gammon, not imported"))
    length = 0 if length == _MONEY_PLAY else length
    if not 0 <= length <= MAX_MATCH_LENGTH:
        raise LimitError(f"a match to {length} is outside the limit of {MAX_MATCH_LENGTH} points")
    if version < _WIDE_NAMES_VERSION:
        names = [decode(n, encoding) for n in struct.unpack_from("41p41p", record, 9)]
    else:
        names = [record[at : at + 258].decode("utf-16-le", "replace") for at in (880, 1138)]
    first, second = (clean_name(name.partition("\0")[0]) for name in names)
    *ratings, experience_1, experience_2, days = struct.unpack_from("<2d2id", record, 104)
    start = _start(days, notes)
    has_time = bool(start and days % 1 and not is_imported)  # An import has its own time of day.
    return Header(
        players=(first, second),
        length=length,
        started_at=start if has_time or not start else datetime(*start.timetuple()[:3]),
        has_time=has_time,
        ratings=(_rating(ratings[0], experience_1), _rating(ratings[1], experience_2)),
        crawford_rule=bool(record[100]) or length <= 1,
        jacoby=bool(record[101]) and not length,
    )


def _cube_limit(record: bytes) -> int | None:
    """The file has its exponent. A match to 1 has no use for a cube, whatever that says."""
    power = _int(record, 612)
    return 2**power if 0 <= power < MAX_CUBE.bit_length() and _int(record, 92) != 1 else None


def _start(days: float, notes: list[Note]) -> datetime | None:
    try:
        return believable(_DAY_ZERO + timedelta(seconds=round(days * 86400)), notes)
    except (OverflowError, ValueError):
        notes.append(Note("date", f"day {days:g} is no date; no date is kept"))
        return None


def _rating(rating: float, experience: int) -> float | None:
    is_placeholder = (rating, experience) == (1600, 0)
    return round(rating, 2) if 0 < rating < 10_000 and not is_placeholder else None


class _XgReader:
    """The match, as its records go by."""

    def __init__(self, record: bytes, encoding: str) -> None:
        notes: list[Note] = []
        self.match = Match(_header(record, encoding, notes), [], "xg", notes)
        self.cube_limit = _cube_limit(record)
        self.start: Board | None = None  # As the game's own record has it.
        self.game: Game | None = None  # None between games.
        self.board: Board | None = START  # After the last play, seen by seat 0.
        self.cubes: list[tuple[int, Turn, int]] = []  # By game and roll, as the file has it.
        self.is_analysed = False

    def add(self, record: bytes) -> None:
        kind = record[8]
        if kind == _GAME:
            self._start_game(record)
        elif kind == _END:
            self.game = None
        elif kind not in (_CUBE, _ROLL, _RESULT):
            raise _not_read(f"a record of type {kind} within the match")
        elif self.game is None:
            raise damaged("a turn or a result stands outside any game")
        elif kind == _CUBE:
            self._cube_action(self.game, record)
        elif kind == _ROLL:
            self._roll(self.game, record)
        else:
            self._result(self.game, record)

    def finish(self) -> Match:
        match = self.match
        match.cut_off = bool(match.games) and match.games[-1].claim is None
        check_match(match)
        limit_cube(match, self.cube_limit)
        for game in match.games:
            check_start(game)
        if match.ending == "unfinished":
            match.notes.append(_unseen("the match is unfinished", len(match.games)))
        if self.cubes and not self.is_analysed:
            match.notes.append(_unseen("the match was never analysed"))
        wrong = {
            number for number, turn, power in self.cubes if turn.cube.bit_length() != power + 1
        }
        message = "the file has another cube value than its doubles give; the doubles were followed"
        match.notes += (Note("cube", message, number) for number in sorted(wrong))
        return match

    def _place(self) -> str:
        games = self.match.games
        return f"game {len(games)}, turn {len(games[-1].turns) + 1}"

    def _note(self, code: str, message: str) -> None:
        games = self.match.games
        self.match.notes.append(Note(code, message, len(games), len(games[-1].turns) + 1))

    def _seat(self, record: bytes, at: int) -> int:
        if _int(record, at) not in _SEATS:
            raise damaged(f"{self._place()} is by neither player")
        return _SEATS[_int(record, at)]

    def _start_game(self, record: bytes) -> None:
        score = _int(record, 12), _int(record, 16)
        number = len(self.match.games) + 1
        if not 0 <= min(score) <= max(score) <= _MAX_SCORE:
            raise damaged(f"game {number} starts at {score[0]}-{score[1]}")
        if _int(record, 64):
            raise _not_read(f"game {number}: an automatic double")
        if record[52]:
            self.match.notes.append(_unseen("the game is marked as still in progress", number))
        is_crawford = bool(record[20]) and self.match.header.length > 1
        self.game, self.board = Game(score, crawford=is_crawford), START
        self.start = read_board(record, 21)
        self.match.games.append(self.game)

    def _cube_action(self, game: Game, record: bytes) -> None:
        action, answer = _int(record, 16), _int(record, 20)
        if action in (0, -1, -2):
            return
        if answer == 2:
            raise _not_read(f"{self._place()}: a beaver")
        if action != 1 or answer not in (-1, 0, 1):
            raise _not_read(f"{self._place()}: cube action {action} with the answer {answer}")
        seat = self._seat(record, 12)
        double = Turn("double", seat)
        if not game.turns:
            if self.start in (None, START):
                raise _not_read(f"{self._place()}: a double in a position that is not stored")
            self._set_up(double, self.start, _int(record, 32))
        game.turns.append(double)
        if answer >= 0:
            game.turns.append(Turn("take" if answer else "drop", 1 - seat))

    def _set_up(self, first: Turn, board: Board | None, cube: int) -> None:
        """Start the game from a position. `cube` is an exponent, whose sign is the owner."""
        if abs(cube) >= MAX_CUBE.bit_length():
            raise damaged(f"{self._place()} has an impossible cube")
        owner = None if cube == 0 else int(cube < 0)
        first.setup, self.board = Setup(board, 2 ** abs(cube) if cube else None, owner), board
        self._note("unseen", "the game starts from a set-up position")

    def _roll(self, game: Game, record: bytes) -> None:
        dice = _int(record, 100), _int(record, 104)
        is_played = bool(record[2308]) or has_steps(record)  # Some programs never set the flag.
        if dice == (0, 0) and not is_played:
            return
        if not 1 <= min(dice) <= max(dice) <= 6:
            raise damaged(f"{self._place()} has the dice {dice[0]} and {dice[1]}")
        turn = Turn("roll", self._seat(record, 64), *Roll.of(*dice))
        before = read_board(record, 9)
        if not game.turns and before not in (None, START):
            self._set_up(turn, before, _int(record, 108))
        if is_played:
            self._play(turn, before, record)
            self.cubes.append((len(self.match.games), turn, abs(_int(record, 108))))
            self.is_analysed |= _int(record, 2472) >= 0
        elif not any(record[68:100]):  # Otherwise the board tells a dance from an unplayed roll.
            turn.play, self.board = "unplayed", None
        game.turns.append(turn)

    def _play(self, turn: Turn, before: Board | None, record: bytes) -> None:
        if before is None:
            raise damaged(f"{self._place()} has an impossible position")
        if before != self.board:
            turn.setup = Setup(before)
            if self.board is not None:
                self._note("unseen", "the position was changed by hand; the game goes on from it")
        elif record[2528]:
            self._note("unseen", "the position is marked as edited, but is as the play left it")
        after, written = read_board(record, 35), read_steps(record)
        if after is None:
            self._note("unseen", "the position after the play is missing; its steps were followed")
            turn.steps, self.board = written, None
            return
        mover_sees = flip(before) if turn.seat else before
        after = (
            seen_by_mover(mover_sees, after, turn.high, turn.low, written) if turn.seat else after
        )
        turn.steps = steps_between(mover_sees, after, turn.high, turn.low, written)
        if turn.steps is None:
            turn.play, self.board = "illegal", None
        else:
            self.board = flip(after) if turn.seat else after

    def _result(self, game: Game, record: bytes) -> None:
        winner, points, ending = (_int(record, at) for at in (24, 28, 32))
        number = len(self.match.games)
        if winner not in _SEATS or not 0 <= points <= _MAX_SCORE:
            self.match.notes.append(_unseen("the result cannot be read, and was left out", number))
            self.game = None
            return
        if ending not in _KNOWN_ENDINGS:
            how = "was settled" if ending >= 1000 else f"has the unknown ending {ending}"
            self.match.notes.append(_unseen(f"the game {how}, and is read as resigned", number))
        game.claim, self.game = Claim(_SEATS[winner], points), None
