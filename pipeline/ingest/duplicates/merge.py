"""Join two exports of one match, keeping the best of each, the same way in either order."""

from collections.abc import Callable, Iterable
from datetime import datetime
from zlib import crc32

from parsers.formats import FORMATS
from parsers.rules.model import Game, Header, Match, Note
from pipeline.ingest.duplicates.sameness import Overlap
from pipeline.ingest.duplicates.slips import TurnCounts, is_played_alike
from pipeline.names import Players
from pipeline.store.matches import check_again
from pipeline.store.outline import swap_seats, trail

COPIES_DIFFER = "copies_differ"
_ANALYSIS_NOTES = ("met", "partial_analysis")
_CUT_NOTES = ("cut_off", "missing_games")
_MOST_DISAGREEMENTS = 10


def disagreements(comparison: TurnCounts) -> list[Note]:
    """A warning for each place where two copies differ."""
    return [
        Note(
            COPIES_DIFFER,
            f"copies of this match differ in {'this turn' if turn else 'who won this game'}",
            game,
            turn or None,
        )
        for game, turn in comparison.places[:_MOST_DISAGREEMENTS]
    ]


def merge(
    first: Match,
    second: Match,
    overlap: Overlap,
    players: Players,
    differences: Iterable[Note] = (),
    overrules: Callable[[Game, Game], bool] = lambda game, other: False,
) -> Match:
    """One match from two, which are used up.

    `overrules` may say that a game of the second is to be kept, rather than the fuller one.
    """
    if overlap.swapped:
        swap_seats(second)
    games: list[Game] = []
    notes = set(differences)
    for index, places in enumerate(overlap.games):
        copies = [
            (match.games[place], match, place + 1)
            for match, place in zip((first, second), places, strict=True)
            if place is not None
        ]
        game, origin, _ = max(copies, key=lambda copy: _fullness(copy[0], copy[1]))
        if len(copies) == 2 and overrules(copies[1][0], copies[0][0]):
            game, origin, _ = copies[1]
        notes |= {
            note._replace(game=index + 1)
            for _, match, number in copies
            for note in match.notes
            if note.game == number
            and (match is origin or note.code == COPIES_DIFFER)
            and note.code not in ("late_start", *_ANALYSIS_NOTES)
        }
        alike = [copy for copy in copies if copy[0] is game or is_same_game(copy[0], game)]
        analysed = [c for c in alike if c[0].plies is not None and _played(c[0]) >= _played(game)]
        if analysed:
            donor, donor_match, _ = max(analysed, key=lambda copy: _depth(copy[0], copy[1]))
            take_errors(game, donor)
            notes |= {note for note in donor_match.notes if note.code == "met"}
        take_luck(game, [copy[0] for copy in alike])
        games.append(game)

    # What a file says of the match as a whole holds if that file supplied the match's end.
    notes |= {n for n in origin.notes if n.game is None and n.code not in _ANALYSIS_NOTES}
    format_name = max(first.format, second.format, key=_format_rank)
    notes = {n for n in notes if n.code != "missing_games" or _follows_a_gap(games, n.game)}
    header = _header(first.header, second.header, players)
    merged = Match(header, games, format_name, list(notes))
    was_in_pieces = any(note.code == "missing_games" for note in (*first.notes, *second.notes))
    is_healed = was_in_pieces and not any(note.code in _CUT_NOTES for note in notes)
    is_open = first.ending == second.ending == "unfinished" and not is_healed
    found = check_again(merged, unfinished=is_open)
    notes |= {note for note in found if note.code in ("late_start", "result")}
    if merged.header.started_at:
        notes = {note for note in notes if note.code != "date"}
    merged.notes = sorted(notes, key=lambda note: (note.game or 0, note.turn or 0, *note[:2]))
    return merged


def _follows_a_gap(games: list[Game], number: int | None) -> bool:
    if number is None:
        return True
    before = sum(games[number - 2].score) + games[number - 2].points if number > 1 else 0
    return sum(games[number - 1].score) != before


def _format_rank(name: str) -> int:
    return FORMATS[name].rank


def _played(game: Game) -> int:
    return sum(turn.play != "unplayed" for turn in game.turns)


def _fullness(game: Game, match: Match) -> tuple[object, ...]:
    return (
        len(game.turns),
        sum(turn.play == "legal" for turn in game.turns),
        game.winner is not None,
        game.claim is not None,
        match.ending != "unfinished",
        len(match.games),
        game.points,
        game.claim == (game.winner, game.points),
        game.winner == (game.turns[0].seat if game.turns else None),
        _format_rank(match.format),
        trail(game),
        game.winner or 0,
        [turn.steps or () for turn in game.turns],
    )


def is_same_game(game: Game, other: Game) -> bool:
    """Whether an analysis of the one holds for the other, as far as both go."""
    turns = zip(game.turns, other.turns, strict=False)
    is_level = game.score == other.score and all(a.board == b.board for a, b in turns)
    return is_level and is_played_alike(game, other)


def _depth(game: Game, match: Match) -> tuple[object, ...]:
    return (
        game.plies,
        sum(turn.rolled_out for turn in game.turns),
        all(note.code != "met" for note in match.notes),
        not game.coarse,
        game.engine or "",
        crc32(repr([(turn.move_error, turn.cube_error) for turn in game.turns]).encode()),
    )


def take_errors(game: Game, donor: Game) -> None:
    game.plies, game.engine, game.coarse = donor.plies, donor.engine, donor.coarse
    for turn, given in zip(game.turns, donor.turns, strict=False):
        turn.take_errors(given)


def take_luck(game: Game, copies: list[Game]) -> None:
    """Take one copy's values, and the other's only for gaps: picking roll by roll could lean."""

    def quality(values: list[float | None]) -> tuple[object, ...]:
        known = [value for value in values if value is not None]
        precise = any(round(value, 3) != value for value in known)
        return precise, len(known), crc32(repr(known).encode())

    for values in sorted(([turn.luck for turn in copy.turns] for copy in copies), key=quality):
        for turn, value in zip(game.turns, values, strict=False):
            turn.luck = turn.luck if value is None else value
    ranges = [c.luck_range for c in copies if c.luck_range and len(c.turns) == len(game.turns)]
    game.luck_range = max(ranges, default=None)
    game.lucky_rolls = {index: mask for copy in copies for index, mask in copy.lucky_rolls.items()}


def _header(first: Header, second: Header, players: Players) -> Header:
    # Of two dates the earlier: GNU Backgammon gives an undated file the day it was last changed.
    dated = min(first, second, key=lambda h: (not h.has_time, h.started_at or datetime.max))
    names = list(map(players.better, first.players, second.players))
    ratings = [
        min((rating for rating in pair if rating is not None), default=None)
        for pair in zip(first.ratings, second.ratings, strict=True)
    ]
    return Header(
        players=(names[0], names[1]),
        length=min(first.length, second.length),
        started_at=dated.started_at,
        has_time=dated.has_time,
        ratings=(ratings[0], ratings[1]),
        crawford_rule=first.crawford_rule or second.crawford_rule,
        jacoby=first.jacoby or second.jacoby,
        has_cube=first.has_cube and second.has_cube,
        is_simulated=first.is_simulated or second.is_simulated,
        site_match_id=max(first.site_match_id or "", second.site_match_id or "") or None,
    )
