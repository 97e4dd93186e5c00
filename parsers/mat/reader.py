"""Read Jellyfish-style text (.mat, .txt), in the dialects that sites and programs write."""

import re

from parsers.errors import LimitError, ParseError, quote
from parsers.export import Contents, Export
from parsers.limits import MAX_FILE_TURNS, MAX_GAMES, MAX_NAME_CHARS
from parsers.mat.game import GameReader
from parsers.mat.header import Preamble, ScoreLine, read_score_line
from parsers.mat.rows import WINS
from parsers.mat.unstated import find_rules
from parsers.names import plain_spaces
from parsers.refusals import is_readme
from parsers.rules.cube_limit import limit_cube
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Game, Match, Note
from parsers.rules.playthrough import check_match
from parsers.rules.variants import check_start
from parsers.text import numbered_lines

_HEADING = r"game +#?([0-9]{1,6})(?: of [0-9]+| \([a-z -]{1,30}\))? ?:? *"
_GAME = re.compile(f" *{_HEADING}", re.I)
_HEAD_CHARS = 20_000
_GAME_LINE = re.compile(f"^ {{0,80}}{_HEADING}$", re.I | re.M)
_LENGTH = re.compile(r"^ {0,80}[0-9]{1,9} points? match", re.I | re.M)
_ROW = re.compile(
    r" *(?:[0-9]+\)|[0-9]{2} ?:(?![0-9]{2}(?![0-9/]))|(?:wins?|losses|loses) +-?[0-9]|resign"
    rf"|(?:wants|offers) to resign|{WINS}[0-9]"
    r"|illegal play|(?:re)?doubles? *=|(?:takes?|drops?|pass(?:es)?)(?:$| +(?:wins|[0-9])))",
    re.I,
)
_PIECE_OF_PLAY = re.compile(r"(?<![0-9])[0-9]{2}:(?![0-9])|[0-9]/[0-9]|: *[0-9]+ *$")
_ROW_WITH_ROLL = re.compile(r"[0-9]\) {1,60}[1-6]{2}:(?![0-9]{2}(?![0-9/]))")
_COMMENTED_ROW = re.compile(r"[;# ]{1,9}[0-9]{0,5}\).* [1-6]{2}:")
_SPACES = str.maketrans(dict.fromkeys("\u2007\u202f\u3000\f\v\ufeff\x1a", " "))
_ROLL = re.compile(" [1-6]{2}:")
_TOO_MANY_TURNS = f"the file is over the limit of {MAX_FILE_TURNS:,} turns; split it"
_CUT_AT_START = "the file is cut off before its first roll"
_BY_CLAIM = ("resigned", "unknown")
_UNCLEAR_WINNER = (
    "the file has lost the spaces between its columns, so the last game's winner may be the other "
    "player; export it again"
)
_SCORE_LINE = re.compile(r"(?:^|[^0-9]): ?[0-9]{1,6}  +.*: ?[0-9]{1,6}$")
_TURNS_PER_GAME = 10
"""What a game costs against the limit on a file's turns, so that empty games have a limit too."""


def recognises(export: Export) -> bool:
    """Whether the file has a "Game 1" line near its start, and a match length or a roll."""
    head = plain_spaces(export.text[:_HEAD_CHARS]).translate(_SPACES).expandtabs(1)
    is_match = _GAME_LINE.search(head) and (_LENGTH.search(head) or _ROW_WITH_ROLL.search(head))
    return bool(is_match) and not is_readme(export.name)


def read(export: Export, met: MatchEquityTable) -> Contents:
    left_out: list[ParseError] = []
    matches = read_mat(export.text, left_out)
    return Contents(matches, left_out=left_out, assumed_encoding=export.assumed_encoding)


def read_mat(text: str, left_out: list[ParseError] | None = None) -> list[Match]:
    """Read and check every match in the text.

    The errors of matches that cannot be read go to `left_out`. Without it, or if no match can be
    read, the first is raised.
    """
    if text.count(": ") > MAX_FILE_TURNS and sum(1 for _ in _ROLL.finditer(text)) > MAX_FILE_TURNS:
        raise LimitError(_TOO_MANY_TURNS)
    reader = _Reader()
    last_line = 0 if text.endswith("\n") else text.count("\n") + 1
    for line, written in numbered_lines(text):
        plain = written
        if not plain.isprintable():
            plain = plain_spaces(plain).translate(_SPACES).expandtabs()
        try:
            reader.add(plain.rstrip(), line, has_tab="\t" in written)
        except ParseError as error:
            if line == last_line and type(error) is ParseError:
                cause = f"{error.cause}; the file may be cut off"
                is_begun = reader.match is not None
                error = ParseError(cause if is_begun else _CUT_AT_START, line)
            reader.leave_out(error)
        if reader.size > MAX_FILE_TURNS:
            raise LimitError(_TOO_MANY_TURNS)
    tail = text[-20:].rpartition("\n")[2].strip().lower()
    reader.finish(is_in_heading=bool(tail) and "game".startswith(tail))
    errors = reader.errors
    if not reader.matches or (errors and left_out is None):
        raise errors[0] if errors else ParseError("the file is cut off before its first game")
    if left_out is not None:
        left_out += errors
    return reader.matches


def _orphan(row: str, line: int) -> ParseError:
    return ParseError(f"the row {quote(row.strip())} belongs to no game", line)


class _Reader:
    """The matches of one file, as its lines go by."""

    def __init__(self) -> None:
        self.matches: list[Match] = []
        self.match: Match | None = None
        self.rows: GameReader | None = None
        self.opening = Preamble()  # Of the match being read.
        self.preamble = Preamble()  # Since the last score line.
        self.heading: tuple[int, int] | None = None  # A game's number and line, until its score.
        self.number = 0
        self.numbers: list[int] = []  # Of the match's games, as the file has them.
        self.size = 0
        self.errors: list[ParseError] = []
        self.is_skipping = False  # The rest of a match that is left out.
        self.is_game_lost = False  # Its rows are passed over.

    def leave_out(self, error: ParseError) -> None:
        """Give up the match that is being read, and go on at the next."""
        if not self.is_skipping:
            self.errors.append(error.with_traceback(None))
        self.size += _TURNS_PER_GAME + (len(self.rows.game.turns) if self.rows else 0)
        self.match = self.rows = self.heading = None
        self.preamble, self.is_skipping, self.is_game_lost = Preamble(), True, False

    def add(self, text: str, line: int, *, has_tab: bool) -> None:
        bare = text.lstrip()
        if not bare:
            return
        if self.heading is not None:
            if not bare.startswith(("; ", ";[")) and bare != ";":
                self._start_game(text, line, has_tab=has_tab)
        elif self.rows is not None and (_ROW.match(text) or self.rows.names_its_result(text)):
            if self.rows.starts_again(text):
                self._lose_game(_orphan(text, line))
            if not self.is_game_lost:
                self.rows.add_line(text, line)
        elif self.rows is not None and bare.startswith("; Set Pos="):
            self.rows.set_position(bare.partition("=")[2], line)
        elif found := _GAME.fullmatch(text):
            self.heading = int(found[1]), line
        elif self.preamble.add(text, line):
            return
        elif self.rows is not None and self._is_score_line(text, line):
            self.rows.note("text", f'line {line} is a score line without its "Game" line')
            is_first = read_score_line(text, line, ()).score == (0, 0)
            self.heading = 1 if is_first else self.number + 1, line
            self._start_game(text, line, has_tab=has_tab)
        elif bare[0] not in ";#" and not (self.is_skipping or self.is_game_lost):
            self._pass_over(text, line)
        elif self.rows is not None and _COMMENTED_ROW.match(bare):
            self.rows.note("text", f"line {line} is a row made into a comment, and was passed over")

    def _is_score_line(self, text: str, line: int) -> bool:
        """Whether a line has this match's players and a score, after a game's result."""
        assert self.match is not None
        players = self.match.header.players
        return (
            self.match.games[-1].claim is not None
            and len(text) < MAX_NAME_CHARS
            and _SCORE_LINE.search(text) is not None
            and read_score_line(text, line, players).players == players
        )

    def _lose_game(self, error: ParseError, *, is_first: bool = False) -> None:
        """Pass over a game without a heading or a score. The games before it are kept."""
        if self.match is None or is_first or self.preamble.length is not None:
            self._close_match()
            raise error
        if not self.is_game_lost:
            self.match.notes.append(Note("missing_games", f"{error}; that game was left out"))
        self.is_game_lost = True

    def _pass_over(self, text: str, line: int) -> None:
        """Prose may stand around a match. Within one, it must not look like a damaged row."""
        rows = self.rows
        is_within = rows is not None and rows.game.claim is None and self.preamble == Preamble()
        if not is_within and _ROW_WITH_ROLL.search(text):
            self._lose_game(_orphan(text, line))
        if rows is not None and is_within:
            if _PIECE_OF_PLAY.search(text):
                rows.add_line(text, line)
            else:
                rows.note("text", f"line {line} is not a row of the game and was passed over")

    def _start_game(self, text: str, line: int, *, has_tab: bool) -> None:
        assert self.heading is not None
        (number, game_line), self.heading = self.heading, None
        known = self.preamble.names() or (self.match.header.players if self.match else ())
        if self.is_skipping and number > 1 and self.preamble.length is None:
            return
        self.is_skipping = False
        try:
            scores = read_score_line(text, line, known)
        except ParseError as error:
            self._lose_game(error, is_first=number <= 1)
            return
        self.is_game_lost = False
        if self.match is None or self._starts_match(number, scores):
            self._close_match()
            if self.preamble.length is None:
                self.preamble.length = self.opening.length
            self.opening, self.number, self.numbers = self.preamble, number - 1, []
            notes: list[Note] = []
            self.match = Match(self.preamble.header(scores, game_line, notes), [], "mat", notes)
        self._close_game()
        match = self.match
        if len(match.games) == MAX_GAMES:
            raise LimitError(f"the match is over the limit of {MAX_GAMES:,} games", game_line)
        players = match.header.players
        is_swapped = scores.players != players and scores.players[::-1] == players
        if not is_swapped and scores.players != players:
            message = "the score line has other names than the first game's, which were kept"
            match.notes.append(Note("names", message, len(match.games) + 1))
        game = Game(scores.score[::-1] if is_swapped else scores.score, line=game_line)
        if number > self.number + 1 and sum(game.score) > sum(match.games[-1].score):
            message = f"the file goes from game {self.number} to game {number}"
            match.notes.append(Note("missing_games", message, len(match.games) + 1))
        is_aligned = not has_tab and ("  " in text.strip() or len(text) > 36)
        self.rows = GameReader(match, game, text, is_swapped=is_swapped, is_aligned=is_aligned)
        self.number, self.preamble = number, Preamble()
        self.numbers.append(number)

    def _starts_match(self, number: int, scores: ScoreLine) -> bool:
        assert self.match is not None
        header = self.match.header
        is_same_pair = sorted(scores.players) == sorted(header.players)
        if is_same_pair and self.preamble.length in (None, header.length):
            is_descending = number + 1 == self.number == self.numbers[0] + 1 - len(self.numbers)
            if is_descending and self._precedes(scores):
                return False  # Some sites write the newest game first.
            if len(self.numbers) > 1 and self.numbers[0] > self.number == 1:
                return True
        if self.preamble.length is not None:  # Some programs repeat the header for every game.
            goes_on = number == self.number + 1 and is_same_pair
            return not goes_on or self.preamble.length != header.length
        return number <= 1 and (scores.score == (0, 0) or not is_same_pair)

    def _precedes(self, scores: ScoreLine) -> bool:
        assert self.match is not None
        return sum(scores.score) < sum(self.match.games[-1].score)

    def _close_game(self) -> None:
        if self.rows is not None:
            self.rows.close()
            self.size += len(self.rows.game.turns) + _TURNS_PER_GAME

    def _close_match(self) -> None:
        self._close_game()
        match, rows, self.match, self.rows = self.match, self.rows, None, None
        if match is None or rows is None:
            return
        self.size += len(match.notes)
        is_reversed = len(match.games) > 1 and self.numbers == sorted(set(self.numbers))[::-1]
        if is_reversed:
            match.games.reverse()
            last = len(match.games) + 1
            match.notes[:] = [n._replace(game=n.game and last - n.game) for n in match.notes]
        try:
            self._check(match, claims_match=rows.claims_match and not is_reversed)
            if not (rows.is_winner_clear or is_reversed) and rows.game.ending in _BY_CLAIM:
                match.notes.append(Note("result", _UNCLEAR_WINNER, len(match.games)))
        except ParseError as error:
            self.errors.append(error.with_traceback(None))

    def _check(self, match: Match, *, claims_match: bool) -> None:
        if match.games[-1].claim is None or match.cut_off:
            match.cut_off = True
            message = "the file stops before the last game's result, so the match is unfinished"
            match.notes.append(Note("cut_off", message, len(match.games)))
        find_rules(match, self.opening)
        check_match(match)
        limit_cube(match, self.opening.cube_limit())
        for game in match.games:
            check_start(game)
        is_claimed = claims_match or match.games[-1].winner is None
        if is_claimed and match.ending == "unfinished" and not match.cut_off:
            message = "the written result does not decide the match, so it is kept as unfinished"
            match.notes.append(Note("result", message, len(match.games)))
        self.matches.append(match)

    def finish(self, *, is_in_heading: bool) -> None:
        match = self.match
        if match is None or self.rows is None:
            return
        self.rows.close()
        last = match.games[-1]
        if len(match.games) > 1 and not last.turns and last.claim is None:
            match.games.pop()  # Only its heading was written, and perhaps not all of that.
            match.notes[:] = [note for note in match.notes if (note.game or 0) <= len(match.games)]
            match.cut_off = not 0 < match.header.length <= max(last.score)
        if self.preamble != Preamble():
            message = "the file ends with the heading of another match, and no game of it"
            match.notes.append(Note("text", message))
        elif (self.heading or is_in_heading or self.is_game_lost) and not match.header.length:
            match.cut_off = True
        self._close_match()
