"""Whether what a file holds now corrects what it held before, and the match that results."""

from parsers.names import GARBLED_NAME, looks_garbled
from parsers.rules.model import Game, Header, Match, Turn
from pipeline.ingest.duplicates.merge import (
    COPIES_DIFFER,
    disagreements,
    is_same_game,
    merge,
    take_errors,
    take_luck,
)
from pipeline.ingest.duplicates.sameness import Overlap
from pipeline.ingest.duplicates.slips import TurnCounts, compare, is_one_occasion, pair_games
from pipeline.names import Players, is_erased, name_key
from pipeline.store.outline import TELLING_ROLLS, Outline, swap_seats, trail

_FEWEST_TURNS = 3
"""A shorter match cannot be recognised once it has changed."""


def find_correction(stored: Match, read: Match, players: Players, is_edit: bool) -> Overlap | None:
    """Line up a match with an earlier one of its file, or return None if it is a different match.

    Without `is_edit`, the file is as it was and only the parsers have changed.
    """
    outlines = Outline.of(stored), Outline.of(read)
    overlaps = [pair_games(*outlines, swapped) for swapped in (False, True)]
    comparison, overlap = max(
        ((compare(stored, read, overlap), overlap) for overlap in overlaps),
        key=lambda each: each[0].equal,
    )
    if not overlap.pairs:
        return None
    names = read.header.players[::-1] if overlap.swapped else read.header.players
    renamed = sum(
        not players.likeness(old, new) and (is_edit or not _may_be_misread(old, new))
        for old, new in zip(stored.header.players, names, strict=True)
    )
    is_apart = not is_one_occasion(*outlines)
    if not is_edit and not renamed and not is_apart:
        return overlap if comparison.equal >= comparison.different else None
    changes = (renamed > 0) + is_apart + (stored.header.length != read.header.length)
    return overlap if _is_correction(comparison, changes, renamed) else None


def _may_be_misread(old: str, new: str) -> bool:
    """Whether the two names could be the same bytes, in different encodings."""
    return not (new if is_erased(old) else old).isascii()


def _is_correction(comparison: TurnCounts, changes: int, renamed: int) -> bool:
    """`changes` counts those to the names, to the date and to the length."""
    equal, different = comparison.equal, comparison.different
    if equal < TELLING_ROLLS:
        return equal >= _FEWEST_TURNS and changes + different <= 1
    if not different:
        return True
    if renamed == 2 or (changes and comparison.other_plays):
        return False
    # More may differ than between two copies, since being the same file is evidence in itself.
    return (
        different <= max(2, equal // 8)
        and comparison.other_plays <= 1 + equal // 40
        and (different == 1 or comparison.comes_back)
    )


def correct(
    stored: Match, read: Match, overlap: Overlap, players: Players, *, is_edit: bool, copies: int
) -> Match:
    """The match as its file now has it, with the analysis that holds. Both are used up.

    `copies` counts the other records behind the stored match. With none, the file has the last
    word, except that one which is cut off loses nothing. Raises ParseError if they make no match.
    """
    if overlap.swapped:
        swap_seats(stored)
    overlap = overlap._replace(swapped=False)
    _settle_names(stored, read, players, is_edit)
    pairs = [(stored.games[i], read.games[j], j + 1) for i, j in overlap.pairs]
    if _rules(stored.header) == _rules(read.header):
        for (i, _), (old, new, number) in zip(overlap.pairs, pairs, strict=True):
            is_refused = _is_partial(read, number) and not _is_partial(stored, i + 1)
            if _keep_analysis(old, new, with_errors=bool(copies) or not is_refused):
                read.notes = [
                    note
                    for note in read.notes
                    if (note.code, note.game) != ("partial_analysis", number)
                    or _is_partial(stored, i + 1)
                ]
                read.notes += [n for n in stored.notes if n.code == "met" and n not in read.notes]
    elif not copies:
        for game in stored.games:
            _drop_analysis(game)

    is_whole = read.ending == "finished" and read.games[0].score == (0, 0)
    covers = len(pairs) == len(stored.games) and not any(_is_cut(new, old) for old, new, _ in pairs)
    if not copies and (is_whole or covers):
        return read

    def overrules(new: Game, old: Game) -> bool:
        if _is_cut(new, old):
            return False
        return not copies or (_faults(new) <= _faults(old) if is_edit else trail(new) == trail(old))

    differences = disagreements(compare(stored, read, overlap)) if copies and is_edit else []
    if is_edit and copies == 1 and not differences and _is_headed_alike(stored.header, read.header):
        # This was the copy that differed, and it no longer does.
        stored.notes = [note for note in stored.notes if note.code != COPIES_DIFFER]
    before = stored.header
    merged = merge(stored, read, overlap, players, differences, overrules)
    if not copies:
        merged.header = read.header
    else:
        merged.header = _header(merged.header, read.header if is_edit else before, players)
    return merged


def _settle_names(stored: Match, read: Match, players: Players, is_edit: bool) -> None:
    """An erased name stays erased, and a garbled one gives way, whatever other copies had."""
    olds, news = list(stored.header.players), list(read.header.players)
    for seat, (old, new) in enumerate(zip(olds, news, strict=True)):
        is_reread = not is_edit and _may_be_misread(old, new)
        if is_erased(old) and not is_erased(new) and (is_reread or players.likeness(old, new)):
            news[seat] = old
        elif is_reread and looks_garbled(old) and not looks_garbled(new):
            olds[seat] = new
    if tuple(olds) != stored.header.players:
        stored.notes = [note for note in stored.notes if note.code != GARBLED_NAME]
    stored.header = stored.header.model_copy(update={"players": tuple(olds)})
    read.header = read.header.model_copy(update={"players": tuple(news)})


def _header(merged: Header, trusted: Header, players: Players) -> Header:
    """The merged header, but for the names and the date in which the trusted one contradicts it."""
    names = tuple(
        ours if players.likeness(ours, theirs) else theirs
        for ours, theirs in zip(merged.players, trusted.players, strict=True)
    )
    changes: dict[str, object] = {"players": names}
    days = {header.started_at and header.started_at.date() for header in (merged, trusted)}
    if trusted.started_at and (trusted.has_time or len(days) > 1):
        changes |= {"started_at": trusted.started_at, "has_time": trusted.has_time}
    return merged.model_copy(update=changes)


def _is_headed_alike(first: Header, second: Header) -> bool:
    names = [list(map(name_key, header.players)) for header in (first, second)]
    days = {header.started_at.date() for header in (first, second) if header.started_at}
    return names[0] == names[1] and len(days) < 2


def _rules(header: Header) -> object:
    return header.length, header.jacoby, header.has_cube


def _is_partial(match: Match, number: int) -> bool:
    return any(n.code == "partial_analysis" and n.game in (number, None) for n in match.notes)


def _is_cut(new: Game, old: Game) -> bool:
    return new.winner is None and (old.winner is not None or len(new.turns) < len(old.turns))


def _faults(game: Game) -> int:
    return sum(turn.play in ("illegal", "missing", "unchecked") for turn in game.turns)


def _drop_analysis(game: Game) -> None:
    game.plies, game.engine, game.luck_range, game.lucky_rolls = None, None, None, {}
    for turn in game.turns:
        turn.luck = None
        turn.drop_errors()


def _errors(game: Game) -> object:
    return [(turn.move_error, turn.cube_error) for turn in game.turns]


def _situation(turn: Turn) -> object:
    return turn.kind, turn.seat, turn.board, turn.cube, turn.owner, turn.high, turn.low


def _keep_analysis(old: Game, new: Game, *, with_errors: bool) -> bool:
    """Give the new game what still holds of the old one's. Says whether that includes errors."""
    if (old.score, old.crawford) != (new.score, new.crawford):
        return False
    if not is_same_game(old, new):
        luck = {_situation(turn): turn.luck for turn in old.turns if turn.board}
        for turn in new.turns:
            turn.luck = luck.get(_situation(turn)) if turn.luck is None else turn.luck
        return False
    take_luck(new, [old, new])
    has_all = all(turn.play == "unplayed" for turn in new.turns[len(old.turns) :])
    if old.plies is None or not (with_errors and has_all):
        return False
    # Equal errors came from this file, and the parsers now know their depth better.
    if new.plies is not None and (
        _errors(old) == _errors(new)
        or new.plies > old.plies
        or (new.plies, new.engine) == (old.plies, old.engine)
    ):
        return False
    take_errors(new, old)
    return True
