"""Matches as the columns of the tables. This needs no database, so workers do it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from parsers.memo import Memo
from parsers.rules.board import Steps, has_contact
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Game, Match, Setup, Turn
from parsers.rules.notation import format_steps
from pipeline.store.context import Column, board_context, dice_context
from pipeline.store.outline import Outline, dice_of, seat_first_actor_first
from pipeline.store.prospects import allows_large_luck, board_prospects, dice_prospects
from pipeline.store.standings import GameResult, standings

Row = dict[str, object]

ANALYSIS_COLUMNS = ("luck", "move_error", "cube_error", "no_double", "double_take", "win_chance")
KINDS = ("roll", "hidden", "double", "take", "drop")
PLAYS = (None, "legal", "illegal", "missing", "unchecked", "unplayed")
_KIND_CODES = {kind: code for code, kind in enumerate(KINDS)}
_PLAY_CODES = {play: code for code, play in enumerate(PLAYS)}


@dataclass
class Rows:
    """Some matches, whose `match_key` counts from 0. In `turns`, kind and play are codes."""

    count: int = 0
    small: dict[str, list[Row]] = field(default_factory=dict)
    turns: dict[str, Column] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """The number of turns."""
        return len(self.turns.get("turn", ()))


def to_rows(matches: Sequence[Match], met: MatchEquityTable) -> Rows:
    """The rows of checked matches, whose seats are put in the stored order on the way."""
    if not matches:
        return Rows()
    tables = ("stored_matches", "match_clues", "seats", "stored_games", "stored_warnings")
    small: dict[str, list[Row]] = {table: [] for table in tables}
    for key, match in enumerate(matches):
        seat_first_actor_first(match)
        outline = Outline.of(match)
        header = match.header
        small["stored_matches"].append(_match_row(key, match, outline, met))
        small["match_clues"] += ({"match_key": key, **clue._asdict()} for clue in outline.clues())
        small["seats"] += (
            {"match_key": key, "seat": seat, "name": name, "rating": rating, "score": score}
            for seat, (name, rating, score) in enumerate(
                zip(header.players, header.ratings, match.score, strict=True)
            )
        )
        small["stored_games"] += (
            {"match_key": key, "game": number}
            | _game_row(game, sketch.trail)
            | analysis_row(game, header.length, met)
            for number, (game, sketch) in enumerate(zip(match.games, outline.games, strict=True), 1)
        )
        small["stored_warnings"] += ({"match_key": key, **note._asdict()} for note in match.notes)
    return Rows(len(matches), small, turn_columns(matches, met))


def join_rows(parts: Sequence[Rows]) -> Rows:
    """One after another, with their keys counting on. The parts are used up."""
    whole = Rows()
    parts = [part for part in parts if part.count]
    for part in parts:
        for table, rows in part.small.items():
            for row in rows:
                row["match_key"] += whole.count  # type: ignore[operator]
            whole.small.setdefault(table, []).extend(rows)
        part.turns["match_key"] = np.add(part.turns["match_key"], whole.count)
        whole.count += part.count
    for name in list(parts[0].turns) if parts else ():
        whole.turns[name] = np.concatenate([part.turns.pop(name) for part in parts])
    return whole


def _match_row(key: int, match: Match, outline: Outline, met: MatchEquityTable) -> Row:
    header = match.header
    return {
        "match_key": key,
        "match_id": outline.match_id(),
        "fingerprint": outline.fingerprint,
        "match_length": header.length,
        "started_at": header.started_at,
        "has_time": header.has_time,
        "ending": match.ending,
        "winner": match.winner,
        "crawford_rule": header.crawford_rule,
        "jacoby": header.jacoby,
        "has_cube": header.has_cube,
        "is_simulated": header.is_simulated,
        "site_match_id": header.site_match_id,
        "format": match.format,
        "met": met.name,
    }


def _game_row(game: Game, trail: str) -> Row:
    end = game.next_turn
    assert end is not None
    dice = dice_of(trail)
    opens = next((turn.is_opening for turn in game.turns if turn.kind == "roll"), False)
    return {
        "score_0": game.score[0],
        "score_1": game.score[1],
        "is_crawford": bool(game.crawford),
        "ending": game.ending,
        "winner": game.winner,
        "points": game.points,
        "claimed_winner": game.claim and game.claim.winner,
        "claimed_points": game.claim and min(game.claim.points, 2**31 - 1),
        "final_cube": end.cube,
        "ends_in_contact": end.board and has_contact(end.board),
        "starter": game.turns[0].seat if game.turns else None,
        "rolls": len(dice),
        "dice": dice[opens:],
        "trail": trail,
        "is_repeat": False,
    }


def needs_luck_range(game: Game) -> bool:
    """Whether the game has a hidden roll that the engine could, and has yet to, put bounds on."""
    end = game.next_turn
    assert end is not None
    return game.hides_a_roll and not (end.board is None or end.is_opening or game.luck_range)


def rolls_after_takes(game: Game) -> dict[int, Turn]:
    """The first roll after each take on a known board, a hidden one included, by its index."""
    turns = game.turns
    found = {}
    for index in [index for index, turn in enumerate(turns, 1) if turn.kind == "take"]:
        turn = turns[index] if index < len(turns) else game.next_turn if game.hides_a_roll else None
        if turn and turn.kind == "roll" and turn.board is not None and not turn.is_opening:
            found[index] = turn
    return found


def has_luck(game: Game) -> bool:
    """Whether every roll that could have a luck value has one."""
    return all(t.luck is not None for t in game.turns if t.kind == "roll" and t.board is not None)


def analysis_row(game: Game, length: int, met: MatchEquityTable) -> Row:
    """The columns of `stored_games` that an analysis changes."""
    last = next((turn for turn in reversed(game.turns) if turn.win_chance is not None), None)
    loser_chance = None
    if last is not None and last.win_chance is not None and game.winner is not None:
        loser_chance = 1 - last.win_chance if last.seat == game.winner else last.win_chance
    assert game.next_turn is not None
    result = GameResult(
        length,
        *game.score,
        is_crawford=bool(game.crawford),
        ending=game.ending,
        winner=game.winner,
        points=game.points,
        final_cube=game.next_turn.cube,
        rolls=[turn.kind for turn in game.turns].count("roll"),
        loser_chance=loser_chance,
    )
    return {
        "plies": game.plies,
        "engine": game.engine,
        "is_coarse": game.coarse,
        "has_luck": has_luck(game),
        "has_luck_range": not needs_luck_range(game),
        "has_lucky_rolls": rolls_after_takes(game).keys() <= game.lucky_rolls.keys(),
        "loser_chance": loser_chance,
        **standings(result, met),
    }


_STEPS_TEXTS: Memo[Steps | None, str | None] = Memo(
    lambda steps: None if steps is None else format_steps(steps)
)


def _setup_text(setup: Setup) -> str:
    board = setup.board and list(setup.board)
    return json.dumps({"board": board, "cube": setup.cube, "owner": setup.owner})


def _small(values: Sequence[int]) -> NDArray[np.int8]:
    """For numbers from 0 to 127, in half the time of `np.array`."""
    return np.frombuffer(bytearray(values), np.int8)


def _floats(values: Sequence[float | None]) -> Column:
    """None becomes NaN."""
    return np.fromiter(values, float, len(values))


def turn_columns(matches: Sequence[Match], met: MatchEquityTable) -> dict[str, Column]:
    """The columns of `turns` and `prospects` for one match or more, with the seats as they are."""
    turns: list[Turn] = []
    games = []
    hidden = {}
    masks: dict[int, int] = {}
    after_gaps = []
    for key, match in enumerate(matches):
        gaps: dict[int | None, list[int]] = {}
        for in_game, turn in match.gaps():
            gaps.setdefault(in_game, []).extend([turn - 1] if turn else [])
        for number, game in enumerate(match.games, 1):
            start = len(turns)
            turns += game.turns
            if game.lucky_rolls:
                known = rolls_after_takes(game).keys() & game.lucky_rolls.keys()
                masks |= {start + index: game.lucky_rolls[index] for index in known}
            if game.hides_a_roll and game.next_turn is not None:
                hidden[len(turns)] = game.luck_range or (None, None)
                turns.append(game.next_turn)
            after_gaps += [start + at for at in gaps.get(number, ()) if start + at < len(turns)]
            games.append((key, number, start, len(turns), match.header.length, *game.score))

    keys, numbers, starts, ends, lengths, *scores = np.array(games, np.int32).T
    of_game = np.repeat(np.arange(len(games)), ends - starts)
    seat = _small([turn.seat for turn in turns])
    high, low = _small([turn.high for turn in turns]), _small([turn.low for turn in turns])
    is_opening = _small([turn.is_opening for turn in turns]) > 0
    cube = np.array([turn.cube for turn in turns], np.int16)
    owner = _small([turn.owner + 1 for turn in turns]) - 1
    kind = _small([_KIND_CODES[turn.kind] for turn in turns])
    kind[list(hidden)] = _KIND_CODES["hidden"]
    luck_range = np.full((2, len(turns)), np.nan)
    luck_range[:, list(hidden)] = np.array(list(hidden.values()), float).reshape(-1, 2).T
    lucky_rolls = np.full(len(turns), np.nan)
    lucky_rolls[list(masks)] = list(masks.values())
    own = np.where(seat == 0, scores[0][of_game], scores[1][of_game])
    other = np.where(seat == 0, scores[1][of_game], scores[0][of_game])

    # One look-up in the table for each game, seat and cube.
    stage = (of_game * 2 + seat) * 2**16 + cube
    _, firsts, of_stage = np.unique(stage, return_index=True, return_inverse=True)
    stages = np.array([lengths[of_game], own, other, cube])[:, firsts].T.tolist()
    halves = [met.scale(n - a, n - b, value)[1] if n else value for n, a, b, value in stages]

    # A missing roll parts its neighbours as a new game does.
    stretch = of_game + np.bincount(np.array(after_gaps, np.intp), minlength=len(turns)).cumsum()
    is_roll, boards = kind <= _KIND_CODES["hidden"], [turn.board for turn in turns]
    is_ordinary = is_roll & ~is_opening
    columns = {
        "match_key": keys[of_game],
        "game": numbers[of_game],
        "turn": np.arange(len(turns), dtype=np.int32) - starts[of_game] + 1,
        "seat": seat,
        "kind": kind,
        "high_die": np.where(high > 0, high, np.nan).astype(np.float32),
        "low_die": np.where(low > 0, low, np.nan).astype(np.float32),
        "is_opening": is_opening,
        "play": _small([_PLAY_CODES[turn.play] for turn in turns]),
        "steps": np.array([_STEPS_TEXTS[turn.steps] for turn in turns], object),
        "setup": np.array([turn.setup and _setup_text(turn.setup) for turn in turns], object),
        "cube": cube,
        "cube_side": np.where(owner < 0, 0, np.where(owner == seat, 1, -1)).astype(np.int8),
        "lead": own - other,
        "mwc_per_emg": np.array(halves, float)[of_stage],
        **dice_context(stretch, seat, high * 10 + low, is_roll, is_opening),
        **board_context(boards),
        "luck": _floats([turn.luck for turn in turns]),
        "move_error": _floats([turn.move_error for turn in turns]),
        "cube_error": _floats([turn.cube_error for turn in turns]),
        "no_double": _floats([turn.no_double for turn in turns]),
        "double_take": _floats([turn.double_take for turn in turns]),
        "win_chance": _floats([turn.win_chance for turn in turns]),
        "rolled_out": _small([turn.rolled_out for turn in turns]) > 0,
        "luck_min": luck_range[0],
        "luck_max": luck_range[1],
        "lucky_rolls": lucky_rolls,
        "is_ordinary": is_ordinary,
        "allows_large_luck": np.array([allows_large_luck(*each) for each in stages])[of_stage],
    }
    return columns | board_prospects(boards) | dice_prospects(columns, is_ordinary)
