"""Play a match through on our own board, so that each turn carries what was known before it."""

from parsers.errors import LimitError, ParseError
from parsers.limits import MAX_CUBE, MAX_GAMES, MAX_TURNS
from parsers.rules.board import (
    CHECKERS,
    OFF,
    SIDE,
    START,
    Board,
    find_play,
    flip,
    force_play,
    is_shut_out,
    legal_plays,
    win_multiplier,
)
from parsers.rules.model import Game, Match, Note, Setup, Turn
from parsers.rules.notation import format_steps
from parsers.rules.outcome import mark_crawford, settle_results
from parsers.rules.routes import choose_route

_LOST = "the position is unknown from here, so later rolls count only in tests without a board"
_STOCK_RUN = 6  # Fair dice repeat a roll five times with a chance of under one in a million.


def check_match(match: Match) -> Match:
    """Play every game through and settle the results, in place. No roll is ever added or dropped.

    What is wrong but readable becomes a note. Raises ParseError for what no game could hold.
    """
    if not match.games:
        raise ParseError("the match has no games")
    if len(match.games) > MAX_GAMES:
        raise LimitError(f"the match has over {MAX_GAMES} games", match.games[MAX_GAMES].line)
    mark_crawford(match)
    unknown = {(note.game, note.turn) for note in match.notes if note.code == "unknown_roll"}
    for number, game in enumerate(match.games, 1):
        if len(game.turns) > MAX_TURNS:
            raise LimitError(f"game {number} has over {MAX_TURNS} turns", game.line)
        _Playthrough(match, game, number).run(unknown)
    settle_results(match)
    return match


def is_same_roll(first: Turn, second: Turn) -> bool:
    """Whether two turns are one player's, with the same dice."""
    same = (first.seat, first.high, first.low) == (second.seat, second.high, second.low)
    return same and first.high > 0


def drop_doubled_roll(game: Game, number: int, notes: list[Note]) -> None:
    """GNU Backgammon's import of Galaxy's "Losses" row repeats the last roll, with no play."""
    turns = game.turns
    if len(turns) > 1 and is_same_roll(*turns[-2:]) and not turns[-1].steps:
        notes[:] = [note for note in notes if (note.game, note.turn) != (number, len(turns))]
        turns.pop()
        message = "the last roll is written twice for one player, and was counted once"
        notes.append(Note("doubled_roll", message, number, len(turns)))


class _Playthrough:
    """The state of one game as its turns go by."""

    def __init__(self, match: Match, game: Game, number: int) -> None:
        self.match = match
        self.game = game
        self.number = number
        self.index = 0
        self.board: Board | None = START  # Seen by self.roller.
        self.roller = game.turns[0].seat if game.turns else 0
        self.cube = 1
        self.owner = -1
        self.doubler: int | None = None  # Whose double awaits an answer.
        self.has_rolled = False
        self.dances = [(0, 0), (0, 0)]  # By seat: the roll that last failed to move, and how often.

    def run(self, unknown: set[tuple[int | None, int | None]]) -> None:
        """`unknown` holds each game and turn that follows an unknown roll."""
        game = self.game
        game.ending, game.winner, game.points = "unfinished", None, 0
        for self.index, turn in enumerate(game.turns, 1):
            if game.winner is not None:
                self._reopen(turn)
            if unknown and (self.number, self.index) in unknown:
                self._cross_unknown_roll(turn)
            if turn.setup is not None:
                self._set_up(turn.setup, turn.seat)
            if turn.kind == "roll":
                self._roll(turn)
            else:
                self._cube_action(turn)
        game.next_turn = Turn(
            "roll",
            self.roller,
            board=self.board,
            cube=self.cube,
            owner=self.owner,
            is_opening=not self.has_rolled and self.board == START,
        )

    def _note(self, code: str, message: str) -> None:
        self.match.notes.append(Note(code, message, self.number, self.index))

    def _error(self, turn: Turn, cause: str) -> ParseError:
        return ParseError(f"game {self.number}, turn {self.index}: {cause}", turn.line)

    def _reopen(self, turn: Turn) -> None:
        if self.game.ending == "passed":
            raise self._error(turn, "play goes on after a double was passed")
        self._note("lost_board", f"play goes on after the last checker is off; {_LOST}")
        self.game.ending, self.game.winner, self.game.points = "unfinished", None, 0
        self.board = None

    def _set_up(self, setup: Setup, seat: int) -> None:
        if setup.board is not None:
            self.board = flip(setup.board) if seat else setup.board
            self.roller = seat
        if setup.cube is not None:
            self.cube = setup.cube
        if setup.owner is not None:
            self.owner = setup.owner

    def _cross_unknown_roll(self, turn: Turn) -> None:
        """Go on from the play of the unknown roll, if the board allows it."""
        board, steps, turn.play_before = self.board, turn.play_before, None
        is_in_turn = self.roller != turn.seat or self.index == 1
        if self.doubler is not None and turn.kind != "roll":
            return
        if self.doubler is not None:
            self._take_unanswered()
        self.board, self.roller, self.has_rolled = None, turn.seat, True
        if board is None or (turn.setup is not None and turn.setup.board is not None):
            return
        if steps is not None and is_in_turn and all(source > target for source, target in steps):
            after = force_play(board, steps)
            if after is not None and after[OFF] < CHECKERS:
                seen = after if turn.seat else flip(after)
                turn.setup = (turn.setup or Setup())._replace(board=seen)
                return
        self._note("lost_board", _LOST)

    def _take_unanswered(self) -> None:
        self._note("cube", "a double has no answer, but play goes on: read as a take")
        self._take()

    def _skip_to(self, seat: int) -> None:
        """The other player's turn is not in the file."""
        self.roller = seat
        if self.board is None:
            self._note("missing_turn", "the other player's turn is missing")
        elif is_shut_out(self.board):
            self.board = flip(self.board)
        else:
            self._note("missing_turn", f"the other player's turn is missing; {_LOST}")
            self.board = None

    def _roll(self, turn: Turn) -> None:
        if self.doubler is not None:
            self._take_unanswered()
        if turn.seat != self.roller:
            self._skip_to(turn.seat)
        board = turn.board = self.board
        turn.cube = self.cube
        turn.owner = self.owner
        if not self.has_rolled:
            self.has_rolled = True
            turn.is_opening = board == START
            if turn.is_opening and turn.high == turn.low:
                self._note("opening_double", "the game opens with a double")

        steps = turn.steps
        after: Board | None
        if (
            board is not None
            and steps is not None
            and (found := find_play(board, turn.high, turn.low, steps))
        ):
            if len(found[1]) > len(steps):
                found = choose_route(board, turn, found, self.game.turns, self.index)
            after = found[0]
            if turn.play != "legal":  # One that was checked before stays as it was stored.
                turn.steps, turn.play = found[1], "legal"
        else:
            after = self._odd_play(turn, board)
        if turn.steps == ():
            self._dance(turn)
        else:
            self.dances[turn.seat] = 0, 0

        self.roller = 1 - turn.seat
        if after is None:
            self.board = None
            return
        self.board = after[SIDE:] + after[:SIDE]
        if after[OFF] == CHECKERS:
            header = self.match.header
            gammons = header.length or not header.jacoby or self.owner >= 0
            points = self.cube * (win_multiplier(after) if gammons else 1)
            self.game.ending, self.game.winner, self.game.points = "borne off", turn.seat, points

    def _dance(self, turn: Turn) -> None:
        """Notice a transcriber's habit: one stock roll for every turn that made no move."""
        roll = 10 * turn.high + turn.low
        previous, times = self.dances[turn.seat]
        times = times + 1 if roll == previous else 1
        self.dances[turn.seat] = roll, times
        if times == _STOCK_RUN:
            self._note(
                "stock_roll",
                f"{roll} makes no move {times} turns running, as when a transcript writes it for "
                "dice that nobody noted; the rolls count as written",
            )

    def _odd_play(self, turn: Turn, board: Board | None) -> Board | None:
        """Classify a roll without a legal written play, and return the board after it if known."""
        turns = self.game.turns
        is_last = self.index == len(turns)
        if is_last and self.match.cut_off and self.game is self.match.games[-1] and turn.steps:
            turn.steps = turn.steps if board is None else None  # The cut fell within the play.
        if is_last and turn.play == "unplayed":
            return board
        if turn.steps is None and turn.play != "illegal":
            plays = legal_plays(board, turn.high, turn.low) if board is not None else {}
            if board in plays:
                turn.play, turn.steps = "legal", ()
                return board
            if is_last:
                turn.play = "unplayed"
                return board
            if len(plays) == 1:
                ((forced, turn.steps),) = plays.items()
                turn.play = "legal"
                self._note("missing_play", "the play is missing, but only one was legal")
                return forced
        if board is None:
            turn.play = "unchecked"
            return None

        roll = f"{turn.high}{turn.low}"
        after = None if turn.steps is None else force_play(board, turn.steps)
        if turn.steps is not None:
            turn.play = "illegal"
            cause = f"{format_steps(turn.steps) or 'not moving'} is not a legal play of {roll}"
        elif turn.play == "illegal":
            cause = f"the file marks the play of {roll} as illegal"
        else:
            turn.play = "missing"
            cause = f"the play of {roll} is missing"
        setup = None if is_last else turns[self.index].setup
        known = after is not None or (setup is not None and setup.board is not None)
        outcome = "the game goes on from the position that followed" if known else _LOST
        self._note(f"{turn.play}_play", f"{cause}; {outcome}")
        return after

    def _cube_action(self, turn: Turn) -> None:
        is_offer = turn.kind == "double" and self.doubler is None
        if is_offer and turn.seat != self.roller:
            self._skip_to(turn.seat)
        board = self.board
        turn.board = board if board is None or turn.seat == self.roller else flip(board)
        turn.cube = self.cube
        turn.owner = self.owner
        if is_offer:
            if self.game.crawford or self.owner == 1 - turn.seat or self.match.header.length == 1:
                self._note("cube", "a double by a player who had no right to the cube")
            self.doubler = turn.seat
        elif self.doubler is None or self.doubler == turn.seat:
            raise self._error(turn, f"a {turn.kind} that answers no double by the other player")
        elif turn.kind == "drop":
            game = self.game
            game.ending, game.winner, game.points = "passed", self.doubler, self.cube
        else:
            self._take()
            if turn.kind == "double":
                self.doubler = turn.seat

    def _take(self) -> None:
        """Turn the cube. After a beaver or a raccoon too, it ends with the player not on roll."""
        self.cube *= 2
        self.owner = 1 - self.roller
        self.doubler = None
        if self.cube > MAX_CUBE:
            raise self._error(self.game.turns[self.index - 1], f"the cube is over {MAX_CUBE}")
