"""Read Jellyfish-style text (.mat, .txt), in the dialects that sites and programs write."""

import re
from copy import copy

from parsers.errors import LimitError, ParseError, quote
from parsers.export import Contents, Export
from parsers.limits import MAX_FILE_TURNS, MAX_GAMES
from parsers.mat.game import GameReader
from parsers.mat.header import Preamble, ScoreLine, read_score_line
from parsers.refusals import is_readme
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
    r"|illegal play|(?:re)?doubles? *=|(?:takes?|drops?|pass(?:es)?)(?:$| +(?:wins|[0-9])))",
    re.I,
)
_PIECE_OF_PLAY = re.compile(r"(?<![0-9])[0-9]{2}:(?![0-9])|[0-9]/[0-9]|: *[0-9]+ *$")
_ROW_WITH_ROLL = re.compile(r"[0-9]\) {1,60}[1-6]{2}:(?![0-9]{2}(?![0-9/]))")
_COMMENTED_ROW = re.compile(r"[;# ]{1,9}[0-9]{0,5}\).* [1-6]{2}:")
_SPACES = str.maketrans(dict.fromkeys("\xa0\u2007\u202f\u3000\f\v\ufeff\x1a", " "))
_GALAXY_MONEY_LENGTH = 16
_ROLL = re.compile(" [1-6]{2}:")
_TOO_MANY_TURNS = f"the file is over the limit of {MAX_FILE_TURNS:,} turns; split it"
_TURNS_PER_GAME = 10
"""What a game costs against the limit on a file's turns, so that empty games have a limit too."""


def recognises(export: Export) -> bool:
    """Whether the file has a "Game 1" line near its start, and a match length or a roll."""
    head = export.text[:_HEAD_CHARS].translate(_SPACES).expandtabs(1)
    is_match = _GAME_LINE.search(head) and (_LENGTH.search(head) or _ROW_WITH_ROLL.search(head))
    return bool(is_match) and not is_readme(export.name)


def read(export: Export, met: MatchEquityTable) -> Contents:
    return Contents(read_mat(export.text))


def read_mat(text: str) -> list[Match]:
    """Read and check every match in the text."""
    if text.count(": ") > MAX_FILE_TURNS and sum(1 for _ in _ROLL.finditer(text)) > MAX_FILE_TURNS:
        raise LimitError(_TOO_MANY_TURNS)
    reader = _Reader()
    last_line = 0 if text.endswith("\n") else text.count("\n") + 1
    for line, written in numbered_lines(text):
        plain = written if written.isprintable() else written.translate(_SPACES).expandtabs()
        try:
            reader.add(plain.rstrip(), line, has_tab="\t" in written)
        except ParseError as error:
            if line != last_line or type(error) is not ParseError:
                raise
            if reader.match is None:
                raise ParseError("the file is cut off before its first roll", line) from None
            raise ParseError(f"{error.cause}; the file may be cut off", line) from None
    tail = text[-20:].rpartition("\n")[2].strip().lower()
    return reader.finish(is_in_heading=bool(tail) and "game".startswith(tail))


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
        self.size = 0

    def add(self, text: str, line: int, *, has_tab: bool) -> None:
        bare = text.lstrip()
        if not bare:
            return
        if self.heading is not None:
            if not bare.startswith(("; ", ";[")) and bare != ";":
                self._start_game(text, line, has_tab=has_tab)
        elif self.rows is not None and _ROW.match(text):
            self.rows.add_line(text, line)
        elif self.rows is not None and bare.startswith("; Set Pos="):
            self.rows.set_position(bare.partition("=")[2], line)
        elif found := _GAME.fullmatch(text):
            self.heading = int(found[1]), line
        elif self.preamble.add(text, line):
            return
        elif bare[0] not in ";#":
            self._pass_over(text, line)
        elif self.rows is not None and _COMMENTED_ROW.match(bare):
            self.rows.note("text", f"line {line} is a row made into a comment, and was passed over")

    def _pass_over(self, text: str, line: int) -> None:
        """Prose may stand around a match. Within one, it must not look like a damaged row."""
        rows = self.rows
        is_within = rows is not None and rows.game.claim is None and self.preamble == Preamble()
        if _ROW_WITH_ROLL.search(text):
            raise ParseError(f"the row {quote(text.strip())} belongs to no game", line)
        if rows is not None and is_within:
            if _PIECE_OF_PLAY.search(text):
                rows.add_line(text, line)
            else:
                rows.note("text", f"line {line} is not a row of the game and was passed over")

    def _start_game(self, text: str, line: int, *, has_tab: bool) -> None:
        assert self.heading is not None
        (number, game_line), self.heading = self.heading, None
        known = self.preamble.names() or (self.match.header.players if self.match else ())
        scores = read_score_line(text, line, known)
        self._close_game()
        if self.match is None or self._starts_match(number, scores):
            self._close_match()
            if self.preamble.length is None and self.matches:
                self.preamble.length = self.opening.length
            notes: list[Note] = []
            self.match = Match(self.preamble.header(scores, game_line, notes), [], "mat", notes)
            self.opening, self.number = self.preamble, number - 1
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
        self.rows = GameReader(match, game, is_swapped=is_swapped, is_aligned=is_aligned)
        self.number, self.preamble = number, Preamble()

    def _starts_match(self, number: int, scores: ScoreLine) -> bool:
        assert self.match is not None
        header = self.match.header
        is_same_pair = sorted(scores.players) == sorted(header.players)
        if self.preamble.length is not None:  # Some programs repeat the header for every game.
            goes_on = number == self.number + 1 and is_same_pair
            return not goes_on or self.preamble.length != header.length
        return number <= 1 and (scores.score == (0, 0) or not is_same_pair)

    def _close_game(self) -> None:
        if self.rows is not None:
            self.rows.close()
            self.size += len(self.rows.game.turns) + _TURNS_PER_GAME
        if self.size > MAX_FILE_TURNS:
            raise LimitError(_TOO_MANY_TURNS)

    def _close_match(self) -> None:
        match, rows = self.match, self.rows
        if match is None or rows is None:
            return
        if match.games[-1].claim is None or match.cut_off:
            match.cut_off = True
            message = "the file stops before the last game's result, so the match is unfinished"
            match.notes.append(Note("cut_off", message, len(match.games)))
        _find_money_play(match, self.opening)
        check_match(match)
        for game in match.games:
            check_start(game)
        is_claimed = rows.claims_match or match.games[-1].winner is None
        if is_claimed and match.ending == "unfinished" and not match.cut_off:
            message = "the written result does not decide the match, so it is kept as unfinished"
            match.notes.append(Note("result", message, len(match.games)))
        self.matches.append(match)

    def finish(self, *, is_in_heading: bool) -> list[Match]:
        match = self.match
        if match is None:
            raise ParseError("the file is cut off before its first game")
        self._close_game()
        last = match.games[-1]
        if len(match.games) > 1 and not last.turns and last.claim is None:
            match.games.pop()  # Only its heading was written, and perhaps not all of that.
            match.notes[:] = [note for note in match.notes if (note.game or 0) <= len(match.games)]
            match.cut_off = not 0 < match.header.length <= max(last.score)
        if self.preamble != Preamble():
            message = "the file ends with the heading of another match, and no game of it"
            match.notes.append(Note("text", message))
        elif (self.heading or is_in_heading) and not match.header.length:
            match.cut_off = True
        self._close_match()
        return self.matches


def _find_money_play(match: Match, preamble: Preamble) -> None:
    """Some sessions are headed as matches, and GNU Backgammon leaves out the Jacoby rule."""
    first = match.games[0]
    length = match.header.length
    if length and any(max(game.score) >= length for game in match.games):
        match.header = match.header.model_copy(update={"length": 0})
        message = f"play goes on past the stated length of {length}, so it was read as money play"
        match.notes.append(Note("money_play", message))
    if (
        match.header.length == _GALAXY_MONEY_LENGTH
        and "galaxy" in preamble.tags.get("site", "").lower()
        and (len(match.games), first.score) == (1, (0, 0))
        and (first.claim is None or first.claim.points < _GALAXY_MONEY_LENGTH)
    ):
        match.header = match.header.model_copy(update={"length": 0})
        message = "a single Galaxy game of a 16 point match was read as money play"
        match.notes.append(Note("money_play", message))
    if match.header.length or preamble.switch("jacoby") is not None:
        return
    for game in match.games:
        if game.claim and game.claim.points == 1 and all(t.kind == "roll" for t in game.turns):
            trial = Game((0, 0), [copy(turn) for turn in game.turns])
            if check_match(Match(match.header, [trial], "mat")).games[0].points > 1:
                match.header = match.header.model_copy(update={"jacoby": True})
                return
