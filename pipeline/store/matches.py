"""Read stored matches back into the model."""

import json
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from duckdb import DuckDBPyConnection

from parsers.errors import quote
from parsers.rules.board import Steps
from parsers.rules.model import Claim, Game, Header, Match, Note, Setup, Turn
from parsers.rules.playthrough import check_match
from pipeline.errors import PipelineError
from pipeline.store import queries
from pipeline.store.outline import GameOutline, Outline
from pipeline.store.tables import key_list


def match_key(connection: DuckDBPyConnection, match_id: str) -> int:
    """The key of a stored match. Raises PipelineError if there is none."""
    found = queries.rows(connection, "matches/key", match_id=match_id)
    if not found:
        raise PipelineError(
            f"no stored match has the id or the site's number {quote(match_id)}. "
            "`pipeline matches` lists them."
        )
    if len(found) > 1:
        ids = ", ".join(each for _, each in found[:10])
        raise PipelineError(
            f"{len(found)} matches have the number {quote(match_id)}. Name one by its id: {ids}"
        )
    return int(found[0][0])


def load_match(connection: DuckDBPyConnection, match_id: str) -> Match:
    """A stored match, checked, with its analysis. Raises PipelineError if there is none."""
    (match,) = load_matches(connection, [match_key(connection, match_id)]).values()
    return match


def _select(
    connection: DuckDBPyConnection, table: str, columns: str, order: str, keys: Collection[int]
) -> dict[int, list[tuple[Any, ...]]]:
    grouped = defaultdict(list)
    sql = f"select match_key, {columns} from {table} where {key_list(keys)} order by {order}"
    for row in connection.sql(sql).fetchall():
        grouped[row[0]].append(row[1:])
    return grouped


def _headers(connection: DuckDBPyConnection, keys: Collection[int]) -> dict[int, Header]:
    seats = _select(connection, "seats", "name, rating", "seat", keys)
    names = (
        "started_at",
        "has_time",
        "crawford_rule",
        "jacoby",
        "has_cube",
        "site_match_id",
        "is_simulated",
    )
    facts = _select(connection, "stored_matches", f"match_length, {', '.join(names)}", "1", keys)
    headers = {}
    for key, ((length, *values),) in facts.items():
        players, ratings = zip(*seats[key], strict=True)
        headers[key] = Header(
            players=players, ratings=ratings, length=length, **dict(zip(names, values, strict=True))
        )
    return headers


def load_outlines(connection: DuckDBPyConnection, keys: Collection[int]) -> dict[int, Outline]:
    """The outlines of the matches with these keys."""
    columns = "score_0, score_1, starter, winner, trail"
    games = _select(connection, "stored_games", columns, "game", keys)
    return {
        key: Outline(
            header.players,
            header.length,
            header.started_at,
            header.has_time,
            header.site_match_id,
            tuple(GameOutline(row[:2], *row[2:]) for row in games[key]),
        )
        for key, header in _headers(connection, keys).items()
    }


def load_matches(connection: DuckDBPyConnection, keys: Collection[int]) -> dict[int, Match]:
    """The matches with these keys, checked, with their analysis."""
    facts = _select(connection, "stored_matches", "format, ending", "1", keys)
    games = _select(
        connection,
        "stored_games",
        "score_0, score_1, is_crawford, claimed_winner, claimed_points, plies, engine, is_coarse",
        "game",
        keys,
    )
    turns = _select(
        connection,
        "turns",
        """game, luck_min, luck_max, lucky_rolls, kind, seat, high_die, low_die, steps, play, setup,
           luck, move_error, cube_error, no_double, double_take, win_chance, rolled_out""",
        "game, turn",
        keys,
    )
    notes = _select(
        connection,
        "stored_warnings",
        "code, message, game, turn",
        "game, turn, code, message",
        keys,
    )
    matches = {}
    for key, header in _headers(connection, keys).items():
        ((format_name, ending),) = facts[key]
        match = Match(header, [_game(*row) for row in games[key]], format_name)
        for row in turns[key]:
            game = match.games[row[0] - 1]
            if row[3] is not None:
                game.lucky_rolls[len(game.turns)] = row[3]
            if row[4] != "hidden":
                game.turns.append(_turn(row[4:]))
            elif row[1] is not None:
                game.luck_range = row[1:3]
        match.notes = [Note(*row) for row in notes[key]]
        check_again(match, unfinished=ending == "unfinished")
        matches[key] = match
    return matches


def check_again(match: Match, *, unfinished: bool) -> list[Note]:
    """Check a match that was checked before, and return the new notes without adding them."""
    kept = list(match.notes)
    check_match(match)
    found, match.notes = match.notes[len(kept) :], kept
    if unfinished:
        match.cut_off, match.ending, match.winner = True, "unfinished", None
    return found


def _game(*row: Any) -> Game:
    score_0, score_1, crawford, winner, points, plies, engine, coarse = row
    claim = None if winner is None else Claim(winner, points)
    return Game((score_0, score_1), [], claim, crawford, plies=plies, engine=engine, coarse=coarse)


@lru_cache(maxsize=1 << 16)
def stored_steps(text: str) -> Steps:
    """From the column `turns.steps`."""
    pairs = (step.split("/") for step in text.split())
    return tuple((int(source), int(target)) for source, target in pairs)


def _turn(row: tuple[Any, ...]) -> Turn:
    kind, seat, high, low, steps, play, setup = row[:7]
    turn = Turn(kind, seat, high or 0, low or 0, None if steps is None else stored_steps(steps))
    if play in ("legal", "illegal", "unplayed"):
        turn.play = play
    if setup is not None:
        parts = json.loads(setup)
        turn.setup = Setup(parts["board"] and bytes(parts["board"]), parts["cube"], parts["owner"])
    turn.luck, turn.move_error, turn.cube_error = row[7:10]
    turn.no_double, turn.double_take, turn.win_chance, turn.rolled_out = row[10:]
    return turn
