"""Matches in which the cube may not be turned, or not beyond some value."""

from collections import Counter

from parsers.rules.depth import cube_decisions
from parsers.rules.model import Game, Header, Match, Note, Turn

AT_LIMIT = "cube_limit"
MAYBE_CUBELESS = "maybe_cubeless"
_MANY_MISSED_DOUBLES = 3


def limit_cube(match: Match, limit: int | None) -> None:
    """Apply the highest cube value that a file allows to its checked match.

    With 1 there is no cube. Otherwise a note marks the turn from which the limit matters.
    """
    if limit is None:
        return
    turns = (turn for game in match.games for turn in game.turns)
    if any(turn.kind == "double" and turn.cube >= limit for turn in turns):
        said = "there was no cube" if limit == 1 else f"the cube stops at {limit}"
        match.notes.append(Note("cube", f"the file says that {said}, but its doubles belie that"))
    elif limit == 1:
        match.header = match.header.model_copy(update={"has_cube": False})
    else:
        message = f"the cube stops at {limit}, so no error is charged that rests on a redouble"
        for number, game in enumerate(match.games, 1):
            if at := _first_turn_limited(game, match.header, limit):
                match.notes.append(Note(AT_LIMIT, message, number, at))


def _first_turn_limited(game: Game, header: Header, limit: int) -> int | None:
    """The double after which only the limit bars a redouble, or the first turn at the limit."""
    for at, turn in enumerate(game.turns, 1):
        if turn.kind == "double" and 2 * turn.cube >= limit:
            taker_needs = header.length - game.score[1 - turn.seat]
            if not header.length or taker_needs > limit:
                return at
        elif turn.cube >= limit:
            return at if any(each.cube >= limit for each in cube_decisions(game, header)) else None
    return None


def drop_barred_doubles(match: Match) -> None:
    """Take out the analysis that rests on doubles that were not allowed.

    The engine knows of no limit, and an analysis may come from a copy that did not state it.
    """
    barred = [
        match.games[note.game - 1].turns[note.turn - 1 :]
        for note in match.notes
        if note.code == AT_LIMIT and note.game and note.turn
    ]
    if not match.header.has_cube:
        barred = [game.turns for game in match.games]
        match.notes = [note for note in match.notes if note.code != MAYBE_CUBELESS]
    for turn in (turn for turns in barred for turn in turns if _rests_on_a_double(turn)):
        turn.no_double = turn.double_take = turn.cube_error = None


def _rests_on_a_double(turn: Turn) -> bool:
    """The engine overrates a take that cannot redouble, so it may blame a sound double or pass.

    What it calls a wrong take, or too good to double, is so without the redouble too.
    """
    is_called_a_take = turn.double_take is not None and turn.double_take < 1
    is_blamed = turn.kind in ("double", "drop") and bool(turn.cube_error)
    return turn.kind == "roll" or (is_blamed and is_called_a_take)


def cubeless_warning(match: Match) -> Note | None:
    """For an analysed text match that may have been played without a cube, and does not say so."""
    turns = [turn for game in match.games for turn in game.turns]
    if match.format != "mat" or any(turn.kind != "roll" for turn in turns):
        return None
    missed = Counter(turn.seat for turn in turns if turn.cube_error)
    if min(missed[0], missed[1]) < _MANY_MISSED_DOUBLES:
        return None
    return Note(
        MAYBE_CUBELESS,
        f"nobody doubled, and both players are charged for missed doubles, {missed.total()} in "
        'all. If there was no cube, put the line ; [CubeLimit "1"] at the top of the file',
    )


def renew_cubeless_warning(match: Match) -> None:
    """For a match that was read again, and kept its analysis."""
    match.notes = [note for note in match.notes if note.code != MAYBE_CUBELESS]
    if note := cubeless_warning(match):
        match.notes.append(note)
