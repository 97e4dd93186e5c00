"""The two plays of a dispute, checked against the board and the dice."""

from parsers.errors import ParseError, quote
from parsers.rules.board import BAR, SIDE, Board, Steps, find_play, force_play, legal_plays
from parsers.rules.dice import Roll
from parsers.rules.notation import marked_hits, read_steps
from pipeline.props.position import PropError


def read_play(text: str, board: Board, dice: tuple[int, int]) -> Board:
    """The board after a written play, still seen by the mover. Raises PropError."""
    steps = _read_steps(text)
    found = find_play(board, *dice, steps)
    # The way a checker goes matters when it may hit, so the written hits must all happen.
    written = force_play(board, steps)
    if found is None or written is None or not _hits(board, written) <= _hits(board, found[0]):
        raise PropError(f"illegal play: {quote(text)} is not a legal play of {Roll(*dice)}")
    if missed := marked_hits(text) - _hits(board, found[0]):
        raise PropError(f"illegal play: {quote(text)} finds no blot to hit on {max(missed)}")
    return found[0]


def check_choice(board: Board, dice: tuple[int, int] | None) -> tuple[int, int]:
    """The dice, if there are some and they leave a choice. Raises PropError."""
    if dice is None:
        raise PropError("a dispute over a play needs the dice, and the position has none")
    if len(legal_plays(board, *dice)) < 2:
        raise PropError(f"there is no play to dispute: {Roll(*dice)} leaves no choice here")
    return dice


def read_two_plays(
    texts: tuple[str, ...], board: Board, dice: tuple[int, int] | None
) -> tuple[Board, Board]:
    """The boards after the two plays of a dispute. Raises PropError."""
    dice = check_choice(board, dice)
    if len(texts) != 2:
        raise PropError(f"a dispute over a play needs two plays, not {len(texts)}")
    first, second = (read_play(text, board, dice) for text in texts)
    if first == second:
        raise PropError(f"{quote(texts[0])} and {quote(texts[1])} are the same play")
    return first, second


def _read_steps(text: str) -> Steps:
    try:
        steps = read_steps(text)
    except ParseError:
        steps = None
    if steps is None:
        raise PropError(f"{quote(text)} is not a play: write it like bar/22 13/7* 6/off(2)")
    if any(source < target for source, target in steps):
        raise PropError(f"illegal play: {quote(text)} does not count down from the mover's 24")
    if len(steps) > 4:
        raise PropError(f"illegal play: {quote(text)} has more than four moves")
    return steps


def _hits(before: Board, after: Board) -> set[int]:
    """The mover's points on which a blot was hit."""
    return {BAR - point for point in range(1, BAR) if after[SIDE + point] < before[SIDE + point]}
