"""Who won each game and the match. The board outranks the score lines, and they the claim."""

from parsers.errors import ParseError
from parsers.rules.model import Claim, Game, Match, Note


def mark_crawford(match: Match) -> None:
    """Find the Crawford game, where the file does not name it."""
    length = match.header.length
    seen = False
    for game in match.games:
        at_match_point = length > 1 and (length - 1) in game.score
        if game.crawford is None:
            game.crawford = (
                match.header.crawford_rule
                and at_match_point
                and not seen
                and game.score[0] != game.score[1]
                and all(turn.kind == "roll" for turn in game.turns)
            )
        seen = seen or at_match_point


def settle_results(match: Match) -> None:
    """Fill in the results that the board left open, and note every contradiction."""
    length = match.header.length
    after_gap = {note.game for note in match.notes if note.code == "missing_games"}
    for number, game in enumerate(match.games, 1):
        if length and max(game.score) >= length:
            raise ParseError(
                f"game {number} starts at {game.score[0]}-{game.score[1]}, "
                f"when the match to {length} is already over",
                game.line,
            )
        is_followed = number < len(match.games) and number + 1 not in after_gap
        following = match.games[number].score if is_followed else None
        if game.winner is None:
            _settle_open_game(game, following, length)
        if match.header.jacoby and not length and _is_unpaid_gammon(game, following):
            game.points = 1
            continue
        problem = _contradiction(game, following, length)
        if problem:
            match.notes.append(Note("result", problem, number))
    if match.games[0].score != (0, 0):
        first = match.games[0].score
        match.notes.append(Note("late_start", f"the log starts at {first[0]}-{first[1]}", 1))

    last = match.games[-1]
    match.score = _score_after(last)
    match.ending, match.winner = "unfinished", None
    if last.winner is not None and not match.cut_off:
        if not length:
            match.ending = "session"
        elif match.score[last.winner] >= length:
            match.ending, match.winner = "finished", last.winner


def _is_unpaid_gammon(game: Game, following: tuple[int, int] | None) -> bool:
    """GNU Backgammon's text gives a gammon its two points even where the Jacoby rule does not.

    It does pay one that is resigned.
    """
    assert game.next_turn is not None
    if following is None and game.ending == "resigned":
        return False
    return (
        game.claim in ((game.winner, 2), (game.winner, 3))
        and game.next_turn.cube == 1
        and game.ending != "passed"
        and (following is None or (game.points, following) == (1, _score_after(game)))
    )


def _score_after(game: Game) -> tuple[int, int]:
    first, second = game.score
    return (first + game.points, second) if game.winner == 0 else (first, second + game.points)


def _settle_open_game(game: Game, following: tuple[int, int] | None, length: int) -> None:
    """A game that neither a bear-off nor a pass ended was resigned, if anything gives a result."""
    result = game.claim
    if following is not None:
        gains = [after - before for before, after in zip(game.score, following, strict=True)]
        if min(gains) == 0 < max(gains):
            result = Claim(gains.index(max(gains)), max(gains))
    if result is None or result.points < 1:
        return
    assert game.next_turn is not None
    game.ending = "unknown" if game.next_turn.board is None else "resigned"
    game.winner, game.points = result
    if length and game.points > 3 * game.next_turn.cube:
        game.points = min(game.points, length - game.score[game.winner])
    elif following is None:
        game.points = min(game.points, 3 * game.next_turn.cube)


def _contradiction(game: Game, following: tuple[int, int] | None, length: int) -> str | None:
    if game.winner is None:
        return None if following is None else "the game has no result, but the match goes on"
    assert game.next_turn is not None
    needed = length - game.score[game.winner] if length else None
    source = "the next score line" if game.ending in ("resigned", "unknown") else "the play"
    after = _score_after(game)
    if following is not None and following != after:
        return (
            f"the game leads to {after[0]}-{after[1]}, "
            f"but the next one starts at {following[0]}-{following[1]}"
        )
    claim = game.claim
    if claim is not None and claim.winner != game.winner:
        return f"the file gives the game to the wrong player; {source} was followed"
    cube = game.next_turn.cube
    if claim is not None and claim.points != game.points:
        if needed is not None and claim.points == needed < game.points:
            return None  # Many sites write no more than the match needed.
        return f"the file gives {claim.points} points at a {cube}-cube; {game.points} were counted"
    if game.points not in (cube, 2 * cube, 3 * cube) and not needed == game.points < 3 * cube:
        return f"{game.points} points cannot be won at a {cube}-cube; read as a forfeit"
    return None
