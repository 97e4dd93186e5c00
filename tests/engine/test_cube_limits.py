"""Doubles that a player could not make, by the real engine."""

from pathlib import Path

import pytest

from parsers.rules.board import flip, make_board
from parsers.rules.cube import judge_cube
from parsers.rules.cube_limit import drop_barred_doubles, limit_cube
from parsers.rules.model import Claim, Game, Header, Match, Setup, Turn
from parsers.rules.playthrough import check_match
from tests.support.binary_writers import xg_file, xg_records
from tests.support.mat_writer import write_mat
from tests.support.transcripts import DAY

FAR_AHEAD = make_board({6: 5, 5: 5, 4: 5}, {6: 11, 7: 2, 8: 2})


def race(first, cube):
    """Whoever is first leads by 21 pips, and lets three chances to cash go by."""
    turns = [
        Turn("roll", first ^ behind, 2, 1, ((8, 6), (7, 6)) if behind else ((6, 4), (5, 4)))
        for behind in (0, 1, 0, 1, 0)
    ]
    board = flip(FAR_AHEAD) if first else FAR_AHEAD
    turns[0].setup = Setup(board, cube, first if cube > 1 else None)
    return Game((first * cube, 0), turns, Claim(first, cube))


def session(players, cube):
    header = Header(players=players, length=0, started_at=DAY)
    return check_match(Match(header, [race(0, cube), race(1, cube)], "mat"))


def test_no_double_is_missed_at_the_limit_and_a_text_match_may_have_had_no_cube(cli, query, gnubg):
    def missed():
        found = query(
            """select name, count(*) as n from turns join seats using (match_key, seat)
               where cube_error > 0 group by all"""
        )
        return {row["name"]: row["n"] for row in found}

    records = xg_records(session(("cyd", "dee"), 2))
    records[0][612] = 1
    Path("limit.xg").write_bytes(xg_file(records))
    text = write_mat(session(("ana", "bob"), 1))
    Path("m.mat").write_text(text)
    cli("ingest", "limit.xg", "m.mat")
    assert cli("analyse").err.count("nobody doubled") == 1
    assert missed() == {"ana": 3, "bob": 3}

    Path("m.mat").write_text('; [CubeLimit "1"]\n' + text)
    cli("ingest", "m.mat")
    assert (cli("analyse").err, missed()) == ("", {})
    assert query("from warnings where code = 'maybe_cubeless'") == []


@pytest.mark.parametrize(
    ("limit", "answer", "double_take", "errors"),
    [
        (2, "drop", 0.5, [None, None]),
        (4, "drop", 0.5, [0.25, 0.5]),
        (2, "take", 1.5, [0.0, 0.5]),
    ],
)
def test_no_error_rests_on_a_redouble_beyond_the_limit(limit, answer, double_take, errors):
    judged = {"no_double": 0.75, "double_take": double_take}
    game = race(0, 1)
    game.turns[2:] = Turn("double", 0, **judged), Turn(answer, 1, **judged)
    match = check_match(Match(Header(players=("ana", "bob"), length=0), [game], "xg"))
    limit_cube(match, limit)
    judge_cube(game)
    drop_barred_doubles(match)
    assert [turn.cube_error for turn in game.turns[2:]] == errors
