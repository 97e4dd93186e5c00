"""Read a .bgf file: one line of JSON, then the match as Smile or JSON, usually in gzip."""

import json
import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from parsers.bgf import smile
from parsers.bgf.fields import FirstLine, GameFields, MatchFields, Move
from parsers.bgf.start import start_board
from parsers.dates import read_date
from parsers.errors import LimitError, UnsupportedError, quote
from parsers.export import Contents, Export
from parsers.inflate import cut_off, damaged, inflate
from parsers.limits import MAX_MATCH_LENGTH, MAX_NAME_CHARS
from parsers.names import clean_name
from parsers.rules.board import BAR, OFF
from parsers.rules.cube_limit import limit_cube
from parsers.rules.dice import Roll
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Claim, Game, Header, Kind, Match, Note, Setup, Turn
from parsers.rules.playthrough import check_match
from parsers.rules.variants import check_start

MAX_UNPACKED_BYTES = 32 * 2**20

_FIRST_LINE = re.compile(rb'\s{0,9}\{[^\n]{0,200}"format"\s*:\s*"BGF"')
_SEATS = {-1: 0, 1: 1}
_MOVE_TYPES = ("amove", "move")  # With an analysis, and without.
_NO_ROLL = 7
_CUBE_ACTIONS: dict[int, Kind] = {1: "double", 2: "take", 3: "drop"}
_GAME_OVER, _NO_MOVE, _RESIGNS = 4, 5, 9
_PASSED_OVER = {6: "an offer to resign", 8: "a filler"}
_START = [2, 0, 0, 0, 0, -5, 0, -3, 0, 0, 0, 5, -5, 0, 0, 0, 3, 0, 5, 0, 0, 0, 0, -2, 0, 0, 0, 0]
_Model = TypeVar("_Model", bound=BaseModel)


def recognises(export: Export) -> bool:
    return _FIRST_LINE.match(export.data) is not None


def read(export: Export, met: MatchEquityTable) -> Contents:
    line, _, body = export.data.lstrip().partition(b"\n")
    if not body:
        raise cut_off("nothing follows its first line")
    first_line = _validate(FirstLine, _from_json(line))
    if first_line.compress:
        body, rest = inflate(body, MAX_UNPACKED_BYTES)
        if rest.strip():
            raise damaged("something follows its packed data")
    fields = _validate(MatchFields, (smile.decode if first_line.use_smile else _from_json)(body))

    notes: list[Note] = []
    if first_line.version != "1.0":
        notes.append(_unseen(f"the format has version {quote(first_line.version)}"))
    games = [_game(game, number, notes) for number, game in enumerate(fields.games, 1)]
    for game in games if fields.matchlen <= 1 else ():
        game.crawford = False
    match = Match(_header(fields, notes), games, "bgf", notes)
    if games:
        _fill_in_points(match, (fields.final_green, fields.final_red))
    check_match(match)
    limit_cube(match, _cube_limit(fields))
    for number, game in enumerate(games, 1):
        check_start(game)
        if game.turns and game.turns[-1].play == "unplayed":
            match.notes.append(_unseen("the last roll has no play, and counts as a roll", number))
    if match.ending == "unfinished":
        match.notes.append(_unseen("the match is unfinished", len(games)))
    return Contents([match])


def _from_json(data: bytes) -> object:
    if sum(map(data.count, b",[{")) > smile.MAX_VALUES:
        raise smile.too_many_values()
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise damaged("its JSON is cut off or cannot be read") from None


def _validate(model: type[_Model], value: object) -> _Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in first["loc"])
        raise damaged(f"{place or 'the match'}: {first['msg'].lower()}") from None


def _not_read(what: str) -> UnsupportedError:
    return UnsupportedError(
        f"{what} is not read from a .bgf file; open the file in BGBlitz, export the match in "
        "Jellyfish format, and ingest that"
    )


def _unseen(what: str, game: int | None = None) -> Note:
    return Note("unseen", f"{what}; no such .bgf file was tested, so compare it with BGBlitz", game)


def _check_mode(*modes: int) -> None:
    if any(modes):
        raise UnsupportedError("the match is of a variant; only standard backgammon is read")


def _header(fields: MatchFields, notes: list[Note]) -> Header:
    _check_mode(fields.game_mode)
    if fields.matchlen > MAX_MATCH_LENGTH:
        raise LimitError(f"the match is over the limit of {MAX_MATCH_LENGTH} points")
    started_at, has_time = read_date(fields.date or "", "", notes)
    green, red = (
        rating if rating and 0 < rating < 10_000 else None
        for rating in (fields.rating_green, fields.rating_red)
    )
    number = "".join(filter(str.isprintable, (fields.site_match_id or "")[:MAX_NAME_CHARS]))
    return Header(
        players=(clean_name(fields.name_green), clean_name(fields.name_red)),
        length=fields.matchlen,
        started_at=started_at,
        has_time=has_time,
        ratings=(green, red),
        crawford_rule=fields.use_crawford,
        jacoby=fields.use_jacoby and not fields.matchlen,
        site_match_id=number.strip() or None,
    )


def _cube_limit(fields: MatchFields) -> int | None:
    if not fields.use_cube:
        return 1
    return fields.cube_limit if fields.cube_limit > 0 else None


def _game(fields: GameFields, number: int, notes: list[Note]) -> Game:
    _check_mode(fields.game_mode)
    if start := fields.initial:
        _check_mode(start.game_mode, start.egyptian)
        if start.cube != 1:
            raise _not_read(f"game {number}: a set-up cube")
    game = Game((fields.score_green, fields.score_red), crawford=fields.is_crawford)
    for move in fields.moves:
        place = f"game {number}, turn {len(game.turns) + 1}"
        seat, code = _SEATS[move.player], move.red if move.green == _NO_ROLL else None
        if move.type not in _MOVE_TYPES:
            raise _not_read(f"{place}: a move of the type {quote(move.type)}")
        if code in _PASSED_OVER:
            note = _unseen(f"{_PASSED_OVER[code]} was passed over", number)
            notes += [note] if note not in notes[-2:] else []
        elif code == _RESIGNS:
            continue
        elif game.claim:
            raise damaged(f"{place} comes after the game's end")
        elif code == _GAME_OVER:
            game.claim = Claim(seat, fields.won_points)
        elif code is None or code == _NO_MOVE:
            game.turns.append(_roll(move, seat, place))
        elif code not in _CUBE_ACTIONS:
            raise _not_read(f"{place}: action {code}")
        elif code == 1 and game.turns and game.turns[-1].kind != "roll":
            raise _not_read(f"{place}: a beaver")
        else:
            game.turns.append(Turn(_CUBE_ACTIONS[code], seat))
    if start and start.points != _START:
        if (board := start_board(start.points, game)) is None:
            raise _not_read(f"game {number}: this set-up position")
        game.turns[0].setup = Setup(board)
        notes.append(_unseen("the game starts from a set-up position", number))
    return game


def _roll(move: Move, seat: int, place: str) -> Turn:
    pairs = list(zip(move.sources, move.targets, strict=False))
    has_play = move.green != _NO_ROLL
    dice = (move.red, move.green) if has_play else next(iter(pairs), (0, 0))
    if not 1 <= min(dice) <= max(dice) <= 6:
        raise damaged(f"{place} has the dice {dice[0]} and {dice[1]}")
    steps = tuple(pair for pair in pairs if has_play and pair[0] != -1)
    turn = Turn("roll", seat, *Roll.of(*dice), steps or None)
    if not all(OFF <= point <= BAR for step in steps for point in step):
        turn.steps, turn.play = None, "illegal"
    return turn


def _fill_in_points(match: Match, final_score: tuple[int, int]) -> None:
    """A resigned game can have 0 points, and then the score after it tells."""
    for game, following in zip(match.games, [*match.games[1:], None], strict=True):
        if game.claim and not game.claim.points:
            winner = game.claim.winner
            gain = (following.score if following else final_score)[winner] - game.score[winner]
            game.claim = Claim(winner, max(gain, 0))
    match.cut_off = match.games[-1].claim is None
