"""Where a log itself shows that it lacks rolls. An honest stream is out of step from there."""

from collections.abc import Iterator

from parsers.rules.model import Game, Match


def rolls_before_gaps(match: Match) -> Iterator[int]:
    """For each such place, how many written rolls come before it."""
    gaps = match.gaps()
    after_lost_games = {note.game for note in match.notes if note.code == "missing_games"}
    written, previous = 0, None
    for number, game in enumerate(match.games, 1):
        if number in after_lost_games or not _follows(previous, game):
            yield written
        roller = None
        for at, turn in enumerate(game.turns, 1):
            if (number, at) in gaps:
                yield written
            if turn.kind == "roll":
                # Some logs omit the turns of a player who is shut out, with no warning from us.
                if turn.seat == roller or (roller is None and not turn.is_opening):
                    yield written
                written, roller = written + 1, turn.seat
        if (number, len(game.turns) + 1) in gaps:
            yield written
        previous = game


def _follows(previous: Game | None, game: Game) -> bool:
    if previous is None:
        return game.score == (0, 0)
    return previous.winner is not None and sum(game.score) <= sum(previous.score) + previous.points
