"""Reading SGF, and what is stored with each roll."""

import pytest

from parsers.errors import LimitError, NotAMatchError, ParseError, UnsupportedError
from parsers.rules.met import load_met
from parsers.sgf.reader import read_sgf, read_sgf_matches

ROOT = "(;FF[4]GM[6]MI[length:3][game:0][ws:0][bs:0]PW[ann]PB[bob]RU[Crawford]"


def read(body, root=ROOT):
    return read_sgf(f"{root}{body})", load_met())


def test_both_colours_letters_and_either_die_first():
    turns = read(";W[13hefe][];B[31qtst]").games[0].turns
    assert [(t.seat, t.high, t.low, t.steps) for t in turns] == [
        (0, 3, 1, ((8, 5), (6, 5))),
        (1, 3, 1, ((8, 5), (6, 5))),
    ]


@pytest.mark.parametrize(
    ("body", "ending", "winner", "points", "hidden"),
    [
        (";W[31hefe]", "unfinished", None, 0, True),
        ("RE[W+2R];W[31hefe]", "resigned", 0, 2, True),
        ("RE[W+1R];W[31hefe];PL[B]DI[21]", "resigned", 0, 1, False),
        ("RE[B+1];W[31hefe];B[double];W[drop]", "passed", 1, 1, False),
        ("RE[W+2];PL[W]AE[a:y]AW[a]AB" + "[s]" * 15 + ";W[21az]", "borne off", 0, 2, False),
    ],
)
def test_how_a_game_ends(body, ending, winner, points, hidden):
    match = read(body)
    game = match.games[0]
    assert (game.ending, game.winner, game.points, game.hides_a_roll) == (
        ending,
        winner,
        points,
        hidden,
    )
    assert match.notes == []


@pytest.mark.parametrize(
    ("body", "notes"),
    [
        (";PL[W]DI[31];W[31hefe]", []),
        (";PL[W]DI[31];PL[W]DI[31]", []),
        (";W[31hefe];W[31]", ["doubled_roll"]),
    ],
)
def test_a_roll_that_the_engine_wrote_twice_is_one_roll(body, notes):
    match = read(body)
    assert (len(match.games[0].turns), [note.code for note in match.notes]) == (1, notes)


def test_names_keep_brackets_and_semicolons():
    match = read(";W[31hefe]", ROOT.replace("ann", r"a\];W[66\]\\"))
    assert match.header.players[0] == "a];W[66]\\"
    assert len(match.games[0].turns) == 1


def test_a_newline_after_the_parenthesis_and_two_matches_in_a_file():
    text = ROOT.replace("(;", "(\n;") + ";W[31hefe])\n" + ROOT + ";B[42qusu])"
    assert [m.games[0].turns[0].high for m in read_sgf_matches(text, load_met())] == [3, 4]


def test_a_file_cut_inside_a_game_is_refused_although_its_result_is_written():
    with pytest.raises(ParseError, match="ends in the middle of a game"):
        read_sgf(ROOT + "RE[W+3R];W[31hefe];B[3", load_met())


def test_a_property_far_longer_than_any_real_one():
    with pytest.raises(LimitError, match="a property has over"):
        read(f"GS[M:{'0 ' * 2**20}]")


def test_variants_and_other_games():
    with pytest.raises(UnsupportedError, match="Nackgammon"):
        read("", ROOT.replace("Crawford", "Crawford:Nackgammon"))
    with pytest.raises(NotAMatchError):
        read(";B[pd]", "(;GM[1]SZ[19]")


def test_each_roll_is_stored_with_what_was_known_before_it(cli, query, tmp_path):
    # Ann splits to 18 and 23. Bob points on her blot with 66, and she dances on his 6-point.
    moves = ";W[61xrxw];B[66agaglrlr];W[66];B[double];W[take];B[21lnst]"
    (tmp_path / "m.sgf").write_text(ROOT.replace("ws:0", "ws:1") + moves + ")")
    cli("ingest", "m.sgf")
    columns = """kind, pips, opponent_pips, on_bar, closed_points, shot_dice, previous_roll,
                 opening_roll, after_opponent_double, after_own_double, lead, cube, cube_side"""
    rows = query(f"select {columns} from turns where kind in ('roll', 'hidden') order by turn")
    assert [tuple(row.values()) for row in rows] == [
        ("roll", 167, 167, False, 0b100000, 0, None, None, False, False, 1, 1, 0),
        ("roll", 167, 160, False, 0b100000, 0b101001, None, 61, False, False, -1, 1, 0),
        ("roll", 167, 143, True, 0b100000, 0, 66, None, True, False, 1, 1, 0),
        ("roll", 143, 167, False, 0b100000, 0b111000, 66, None, True, True, -1, 2, -1),
        ("hidden", 167, 140, True, 0b100000, 0, 21, None, False, True, 1, 2, 1),
    ]


def test_race_and_bear_off(cli, query, tmp_path):
    (tmp_path / "m.sgf").write_text(ROOT + ";PL[W]AE[a:y]AW[h][f]AB[s][s];W[21hffe];B[21sust])")
    cli("ingest", "m.sgf")
    assert query("select phase, is_opening from rolls order by turn") == [
        {"phase": "race", "is_opening": False},
        {"phase": "bear-off", "is_opening": False},
    ]
