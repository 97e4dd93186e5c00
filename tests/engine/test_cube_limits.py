"""Doubles that a player could not make, by the real engine."""

from pathlib import Path

from parsers.rules.board import flip, make_board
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
