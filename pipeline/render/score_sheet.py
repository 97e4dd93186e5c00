"""A game's turns as the rows of a table, seat 0 on the left. Jinja takes five times as long.

`templates/pages/turns.js` plays the match from these cells, so the page needs no second copy of
it. A cell says only what does not follow from the plays before: `data-board` has seat 0's 26 counts
and then seat 1's in hexadecimal, or nothing for a lost board, and `data-cube` the value and owner.
"""

from collections.abc import Container, Iterator
from functools import lru_cache

from markupsafe import Markup

from parsers.rules.board import START, Board, flip
from parsers.rules.model import Turn
from pipeline.formats import signed, typeset
from pipeline.stats.answers.match_story import GameStory, Step
from pipeline.stats.answers.words.plays import GAP, play_made

_NO_TURN = "<td><td><td>"


def sheet_rows(story: GameStory, length: int, gaps: Container[object]) -> Markup:
    """They hold no text from any file. `gaps` has each game and turn after a missing roll."""
    rows: list[str] = []
    waiting: tuple[int, str] | None = None
    for step, cells in _cells(story, length):
        number, has_gap = step.number, (step.game, step.number) in gaps
        if waiting and (has_gap or not step.turn.seat):
            rows.append(f"<tr><th>{waiting[0]}{waiting[1]}{_NO_TURN}")
            waiting = None
        if has_gap:
            rows.append(f'<tr class="unusual"><td colspan="7">{GAP}')
        if not step.turn.seat:
            waiting = number, cells
        elif waiting:
            rows.append(f"<tr><th>{waiting[0]}–{number}{waiting[1]}{cells}")
            waiting = None
        else:
            rows.append(f"<tr><th>{number}{_NO_TURN}{cells}")
    if waiting:
        rows.append(f"<tr><th>{waiting[0]}{waiting[1]}{_NO_TURN}")
    return Markup("\n".join(rows))


def end_state(story: GameStory) -> Markup:
    """The attributes of the cell that ends the game."""
    end, turns = story.game.next_turn, story.game.turns
    assert end is not None
    return Markup(f' data-seat="{end.seat}"{_state(turns[-1] if turns else None, end)}')


def hexadecimal(board: Board) -> str:
    return "".join(f"{count:x}" for count in board)


def _cells(story: GameStory, length: int) -> Iterator[tuple[Step, str]]:
    """The play, its luck and its error. A roll's missed double stands under the play's error."""
    unit, places = (1000, 1) if length else (100, 2)
    last = None
    for step in story.steps:
        game, number, turn, dice, checker, cube = step
        luck = "" if dice is None else _luck(round(dice * unit), places)
        error = _error(round((checker or 0) * unit), places)
        if cube and (cost := _error(round(cube * unit), places)):
            error += f"<small>cube {cost}</small>" if turn.high else cost
        play = f"{turn.high}-{turn.low}: {play_made(turn)}" if turn.high else play_made(turn)
        yield (
            step,
            f"<td id=game-{game}-turn-{number}{_state(last, turn)}>{play}<td>{luck}<td>{error}",
        )
        last = turn


@lru_cache(maxsize=4096)
def _luck(digits: int, places: int) -> str:
    return typeset(signed(digits / 10**places, places))


def _error(digits: int, places: int) -> str:
    return f"{digits / 10**places:.{places}f}" if digits > 0 else ""


def _state(last: Turn | None, turn: Turn) -> str:
    board, state = turn.board, ""
    if last is None:
        follows, cube = board == START, (1, -1)
    else:
        follows = last.board is not None and last.play in ("legal", None) and not turn.setup
        cube = last.cube, last.owner
    if board is None:
        state = ' data-board=""'
    elif not follows:
        state = f' data-board="{hexadecimal(flip(board) if turn.seat else board)}"'
    if cube != (turn.cube, turn.owner):
        state += f' data-cube="{turn.cube} {turn.owner}"'
    return state
