from datetime import datetime

import pytest

from parsers.errors import LimitError, ParseError, UnsupportedError
from parsers.limits import MAX_FILE_TURNS, MAX_GAMES, MAX_LINE_CHARS, MAX_TURNS
from parsers.mat.reader import read_mat
from parsers.rules.board import BAR, SIDE, START, make_board
from tests.support.legal_matches import essence, rolls

OPENING = [("31: 8/5 6/5", "42: 8/4 6/4"), ("61: 13/7 8/7", "53: 8/3 6/3")]


def game(rows, number=1, score=(0, 0), names=("ana", "bob"), result="      Wins 1 point"):
    lines = [f" Game {number}", f" {f'{names[0]} : {score[0]}':<31} {names[1]} : {score[1]}"]
    lines += [f"{at:3}) {left:<27} {right}" for at, (left, right) in enumerate(rows, 1)]
    return "\n".join([*lines, result, "", ""])


def read(*games, top=" 5 point match\n\n"):
    (match,) = read_mat(top + "".join(games))
    return match


def notes(match):
    return [(note.code, note.game, note.turn) for note in match.notes]


def plays(match):
    return [turn.play for turn in match.games[0].turns]


def dump(first_name, points, bars=(0, 0)):
    counts = [-bars[1], *(points.get(point, 0) for point in range(1, 25)), bars[0]]
    return f"Illegal play (5;0;1;0;1;{first_name};x;0;0;0;1;0;{';'.join(map(str, counts))};0;0;)"


@pytest.mark.parametrize(
    "rows",
    [
        [("64: 24/14", "55: 6/1*(2) 8/3(2)"), ("43: Bar/18", "")],
        [("46: 24/18/14", "55: 8/3(2) 6/1(2)*"), ("34: bar/21/18", "")],
        [("64: 18/14, 24/18", "55: 8/3 8/3 6/1 6/1"), ("43: 25/21 21/18 0/0", "")],
    ],
)
def test_every_notation_gives_the_same_board(rows):
    played = read(game(rows)).games[0]
    assert [turn.play for turn in played.turns] == ["legal"] * 3
    assert played.next_turn.board == make_board(
        {24: 2, 13: 5, 8: 1, 6: 3, 3: 2, 1: 2}, {18: 1, 14: 1, 13: 5, 8: 3, 6: 5}
    )


@pytest.mark.parametrize(
    "text",
    [
        " Game 1\n ana : 0\tbob : 0\n1)\t\t31: 8/5 6/5\n2)\t42: 8/4 6/4\t61: 13/7 8/7\n",
        "Game 1\nana: 0 bob: 0\n1) 31: 8/5 6/5\n2) 42: 8/4 6/4 61: 13/7 8/7\n",
        " Game 1\n ana : 0      bob : 0\n  1)"
        + " " * 42
        + "31: 8/5 6/5  2) 42: 8/4 6/4 61: 13/7 8/7\n",
        game([("00:", "31: 8/5 6/5"), ("42: 8/4 6/4", "61: 13/7 8/7"), ("", "")], result=""),
        game([("", "31: 8/5 6/5\n; 66: a comment"), ("42: 8/4 6/4\n", "61: 13/7 8/7")], result=""),
        game([("", "31: 8/5 6/5"), ("42: 8/4 6/4", "61: 13/7 8/7 ; the best")]).replace(
            " ", "\xa0"
        ),
    ],
    ids=["tabs", "single-spaces", "rows-share-a-line", "empty-cells", "wrapped", "no-break-spaces"],
)
def test_layout_does_not_move_a_roll_to_the_other_player(text):
    match = read(text)
    assert rolls(match) == [(1, 1, 3, 1), (1, 0, 4, 2), (1, 1, 6, 1)]
    assert plays(match) == ["legal"] * 3


@pytest.mark.parametrize(
    ("line", "players", "ratings"),
    [
        (" heron12: 0     ibis34: 0", ("heron12", "ibis34"), (None, None)),
        (" ana,1830 : 0     Bo B. 2, 1712.5 : 0", ("ana", "Bo B. 2"), (1830, 1712.5)),
        ("  : 0        bob : 0", ("", "bob"), (None, None)),
        (" : 0            bbob : 0 bob : 0", ("", "bob"), (None, None)),
        (" ana : 0         : 0", ("ana", ""), (None, None)),
        (" a: 1 b : 0        12) c : 0", ("a: 1 b", "12) c"), (None, None)),
        (
            " A name of thirty-one letters : 0bob : 0",
            ("A name of thirty-one letters", "bob"),
            (None,) * 2,
        ),
    ],
)
def test_names_and_glued_ratings(line, players, ratings):
    header = read(f" Game 1\n{line}\n  1) 31: 8/5 6/5\n").header
    assert (header.players, header.ratings) == (players, ratings)


def test_tags_follow_the_name_and_not_the_column():
    top = (
        '; [PLAYER 1 "bob"]\n; [Player 2 "ana"]\n; [Player 1 Elo "1712.50/300"]\n'
        '; [Player 2 Elo "2,00/0"]\n;[matchid 77]\n; [EventDate "2023.08.28"]\n'
        '; [EventTime "18.37"]\n; [Crawford "Off"]\n\n5 Point Match\n'
    )
    header = read(game(OPENING), top=top).header
    assert (header.players, header.ratings) == (("ana", "bob"), (None, 1712.5))
    assert header.started_at == datetime(2023, 8, 28, 18, 37)
    assert (header.site_match_id, header.crawford_rule) == ("77", False)


@pytest.mark.parametrize(
    ("written", "day", "is_noted"),
    [
        ("2024-02-03", datetime(2024, 2, 3), False),
        ("16/09/2023", datetime(2023, 9, 16), False),
        ("12/25/23", datetime(2023, 12, 25), False),
        ("03.02.2024", datetime(2024, 2, 3), False),
        ("3 February 2024", datetime(2024, 2, 3), False),
        ("02/02/2024", datetime(2024, 2, 2), False),
        ("03/02/2024", None, True),
        ("2023.02.30", None, True),
        ("2099.05.01", None, True),
        ("1970.01.01", None, True),
        ("31/12/1969", None, True),
        ("1899.12.30", None, True),
        ("0000.00.00", None, True),
        ("????.??.??", None, False),
        ("", None, False),
    ],
)
def test_a_date_is_kept_only_if_it_has_one_reading(written, day, is_noted):
    match = read(game(OPENING), top=f'; [EventDate "{written}"]\n5 point match\n')
    assert (match.header.started_at, match.header.has_time) == (day, False)
    assert notes(match) == [("date", None, None)] * is_noted


def test_prose_may_mention_another_length():
    top = "+-------+\n(round 1) 14:30\n+-------+\n11 point match was the plan\n 5 point match\n"
    assert (
        read(game(OPENING), "Thanks for playing\n", top=top + "7 point match next\n").header.length
        == 5
    )


def test_a_match_without_a_length_is_rejected_with_the_line_to_add():
    with pytest.raises(ParseError, match='add a line such as "7 point match"'):
        read(game(OPENING), top="")


@pytest.mark.parametrize("again", [" 5 point match\n", ""])
def test_several_matches_in_a_file(again):
    text = " 5 point match\n" + game(OPENING) + game(OPENING, 2, (1, 0))
    first, second = read_mat(text + again + game(OPENING, names=("cy", "di")))
    assert (len(first.games), len(second.games), second.header.players) == (2, 1, ("cy", "di"))


def test_a_header_repeated_for_each_game_and_swapped_columns_keep_one_match():
    match = read(game(OPENING), " 5 point match\n", game(OPENING, 2, (0, 1), ("bob", "ana")))
    assert [roll[1] for roll in rolls(match)] == [0, 1, 0, 1, 1, 0, 1, 0]
    assert (match.score, notes(match)) == ((1, 1), [])


@pytest.mark.parametrize("double", ["Doubles => 2", "Doubles ==> 2", "Double =>"])
@pytest.mark.parametrize(("answer", "ending"), [("Take", "resigned"), ("Passes", "passed")])
def test_cube_words(double, answer, ending):
    points = 2 if ending == "resigned" else 1
    match = read(game([*OPENING, (double, answer)], result=f"   Wins {points} Points"))
    assert (match.games[0].ending, match.score, notes(match)) == (ending, (points, 0), [])


def test_a_beaver_needs_no_written_take():
    rows = [("31: 8/5 6/5", "Doubles => 2"), ("Beavers => 4", "42: 8/4 6/4")]
    turns = read(game(rows, result="  Wins 4 points"), top="0 point match\n").games[0].turns
    assert [(t.kind, t.seat) for t in turns[1:4]] == [("double", 1), ("double", 0), ("take", 1)]
    assert (turns[-1].cube, turns[-1].owner) == (4, 0)


@pytest.mark.parametrize("last", ["54: ????", "54: ???", "54:"])
def test_an_unplayed_last_roll_is_kept(last):
    match = read(game([*OPENING, (last, "Wins 1 point")], result=""))
    assert (plays(match)[-1], match.score, notes(match)) == ("unplayed", (0, 1), [])
    assert not match.games[0].hides_a_roll


@pytest.mark.parametrize(
    "ending",
    [
        " Losses 5 point\n\n" + " " * 34 + "Wins 5 point and the match",
        "  3)  Losses 5 point" + " " * 40 + "Wins 5 point and the match",
        "  3) Resigned Game" + " " * 20 + "Wins 5 points and wins the match",
    ],
)
def test_losses_and_resigns_are_no_turns(ending):
    match = read(game(OPENING, result=ending))
    assert (len(match.games[0].turns), match.ending, match.winner) == (4, "finished", 1)


def test_an_illegal_play_keeps_its_dice_and_the_game_goes_on():
    match = read(game([("31: 8/5 6/8", "42: 8/4 6/4"), ("32: 5/2 13/11", "")]))
    assert plays(match) == ["illegal", "legal", "legal"]
    assert notes(match) == [("illegal_play", 1, 1)]


@pytest.mark.parametrize(
    ("cell", "play"),
    [
        ("31:", "missing"),
        ("31: Illegal play", "illegal"),
        ("31: 9/6 7/6", "illegal"),
        ("31: 28/25", "illegal"),
    ],
)
def test_an_unknown_position_costs_the_board_of_that_game_only(cell, play):
    match = read(game([(cell, "42: 8/4 6/4"), OPENING[1]]), game(OPENING, 2, (1, 0)))
    assert plays(match) == [play, "unchecked", "unchecked", "unchecked"]
    assert [turn.board is None for turn in match.games[0].turns] == [False, True, True, True]
    assert notes(match) == [(f"{play}_play", 1, 1)]
    assert (match.games[0].ending, match.games[1].turns[0].board) == ("unknown", START)


def test_the_position_after_an_illegal_play_is_taken_up():
    points = {24: 1, 13: 5, 8: 3, 6: 5, 1: -2, 12: -5, 17: -3, 19: -4, 23: -1}
    match = read(game([(f"31: {dump('bob', points, (1, 0))}", "43: bar/21 13/10")]))
    assert plays(match) == ["illegal", "legal"]
    assert match.games[0].turns[1].board == make_board(
        {25: 1, 24: 1, 13: 5, 8: 3, 6: 5}, {24: 2, 13: 5, 8: 3, 6: 4, 2: 1}
    )


def test_a_game_can_start_from_a_set_position():
    position = "\n; Set Pos=-AB---------------------b-/0\n  1)"
    match = read(
        game([("21: 2/0 1/0", "66: 1/0(2)")], result=" " * 34 + "Wins 1 point").replace(
            "\n  1)", position
        )
    )
    first = match.games[0].turns[0]
    assert (first.board, first.is_opening) == (make_board({1: 1, 2: 2}, {1: 2}), False)
    assert (match.games[0].ending, match.score, notes(match)) == ("borne off", (0, 1), [])


@pytest.mark.parametrize(("cell", "noted"), [("00: ????", 0), ("50:", 1), ("5: ???", 1)])
def test_half_a_roll_may_end_a_game_and_is_unknown_within_it(cell, noted):
    match = read(game([*OPENING, (cell, "Wins 1 point")], result=""))
    assert (len(rolls(match)), match.score, notes(match)) == (4, (0, 1), [("text", 1, 5)] * noted)
    if noted:
        assert read(game([OPENING[0], (cell, OPENING[1][1])])).gaps() == {(1, 3)}


def test_cells_without_a_row_number():
    ending = "      Drops                      Wins 1 point and the      Match"
    match = read(
        game([OPENING[0], (OPENING[1][0], "Doubles => 2")], score=(0, 0), result=ending),
        top="0 point match\n",
    )
    assert (match.games[0].ending, match.score, notes(match)) == ("passed", (0, 1), [])


@pytest.mark.parametrize(
    ("tag", "points"), [("", 1), ('; [Jacoby "On"]\n', 1), ('; [Jacoby "Off"]\n', 2)]
)
def test_a_gammon_paid_once_shows_the_jacoby_rule(tag, points):
    position = "\n; Set Pos=-A----------------------o-/0\n  1)"
    match = read(game([("21: 1/0", "")]).replace("\n  1)", position), top=f"{tag}0 point match\n")
    assert (match.header.jacoby, match.score) == (points == 1, (points, 0))


def test_a_blank_play_is_filled_in_only_if_it_was_forced():
    position = "\n; Set Pos=-D----------------------d-/0\n  1)"
    match = read(game([("21:", "21: 1/0(2)")]).replace("\n  1)", position))
    assert (plays(match), notes(match)) == (["legal", "legal"], [("missing_play", 1, 1)])
    assert match.games[0].turns[0].steps == ((1, 0), (1, 0))


def test_turns_left_out_against_a_closed_board_keep_the_position():
    position = "\n; Set Pos=aBBBBBB------C----------b-/0\n  1)"
    rows = [("21: 13/10", ""), ("21: 13/10", "")]
    match = read(game(rows).replace("\n  1)", position))
    assert (plays(match), notes(match)) == (["legal", "legal"], [])


@pytest.mark.parametrize(
    ("dances", "noted"),
    [
        ("66 66 66 66 66 66 66", [("stock_roll", 1, 12)]),
        ("66 66 66 66 66 65 66", []),
    ],
)
def test_one_roll_written_for_every_dance_is_kept_and_noted(dances, noted):
    position = "\n; Set Pos=aBBBBBB-----------------C-/0\n  1)"
    plays = ["24/21", "24/21", "24/21", "21/18", "21/18", "21/18", "18/15"]
    rows = [(f"21: {play}", f"{roll}:") for play, roll in zip(plays, dances.split(), strict=True)]
    match = read(game(rows).replace("\n  1)", position))
    assert (len(rolls(match)), notes(match)) == (14, noted)


def test_the_crawford_game_is_the_first_at_match_point():
    scores = [(3, 0), (4, 0), (4, 1)]
    match = read(*(game(OPENING, n, score) for n, score in enumerate(scores, 1)))
    assert [played.crawford for played in match.games] == [False, True, False]


def test_a_missing_turn_or_row_is_noted():
    assert notes(read(game([OPENING[0], ("", OPENING[1][1])]))) == [("missing_turn", 1, 3)]
    assert notes(read(game(OPENING).replace("  2)", "  3)"))) == [("missing_row", 1, 3)]


@pytest.mark.parametrize(("reply", "on_bar"), [("31: bar/22 6/5", 1), ("31: 8/5 6/5", 0)])
def test_the_next_play_tells_whether_a_long_step_hit_on_its_way(reply, on_bar):
    match = read(game([("21: 6/5 13/11", "42: 24/18"), (reply, "")]))
    assert plays(match) == ["legal"] * 3
    assert match.games[0].turns[2].board[BAR] == on_bar
    assert match.games[0].turns[2].board[SIDE + 18] == 1


def test_the_next_score_line_outranks_the_written_result():
    match = read(game(OPENING, result="  Wins 4016 point"), game(OPENING, 2, (0, 2)))
    assert (match.games[0].winner, match.games[0].points) == (1, 2)
    assert notes(match) == [("result", 1, None)]


def test_a_pass_outranks_a_win_in_the_losers_column():
    match = read(game([*OPENING, ("Doubles => 2", "Drops")], result=" " * 34 + "Wins 1 point"))
    assert (match.score, notes(match)) == ((1, 0), [("result", 1, None)])


def test_a_match_said_to_be_won_short_of_its_length_is_unfinished():
    match = read(game(OPENING, result="  Wins 1 point and the match"))
    assert (match.ending, notes(match)) == ("unfinished", [("result", 1, None)])


def test_a_late_start_and_a_missing_game_are_noted():
    match = read(game(OPENING, 2, (1, 0)), game(OPENING, 4, (2, 2)))
    assert sorted(notes(match)) == [("late_start", 1, None), ("missing_games", 2, None)]
    assert [(g.winner, g.points) for g in match.games] == [(0, 1), (0, 1)]


def test_money_play_headed_as_a_match():
    galaxy = read(game(OPENING), top='; [Site "BackgammonGalaxy"]\n16 point match\n')
    played_on = read(
        game(OPENING, score=(0, 4), result=" " * 34 + "Wins 1 point"), game(OPENING, 2, (0, 5))
    )
    for match in (galaxy, played_on):
        assert (match.header.length, match.ending) == (0, "session")
        assert ("money_play", None, None) in notes(match)
    assert read(game(OPENING), top="16 point match\n").header.length == 16


NACK = {24: 2, 23: 2, 13: 4, 8: 3, 6: 4, 1: -2, 2: -2, 12: -4, 17: -3, 19: -4}


@pytest.mark.parametrize(
    ("tag", "rows"),
    [
        ('; [Variation "NackGammon"]\n', OPENING),
        ("", [(f"12: {dump('bob', NACK)}", "31: 8/5 6/5")]),
        (
            "",
            [
                (play, play)
                for play in ("31: 23/20 23/22", "21: 13/10", "21: 10/7", "53: 20/15 13/10")
            ],
        ),
    ],
    ids=["named", "set-up", "unnamed"],
)
def test_nackgammon_is_refused_by_name(tag, rows):
    with pytest.raises(UnsupportedError, match=r"(?i)nackgammon"):
        read(game(rows), top=f"{tag}5 point match\n")


def test_a_heading_without_a_game_changes_nothing():
    whole = read(game(OPENING))
    assert essence(read(game(OPENING), " Game 2\n ana : 1     bob : 0\n")) == essence(whole)


@pytest.mark.parametrize(
    "text",
    [
        "65 point match\n" + game(OPENING),
        "0 point match\n" + "".join(game([], n + 1, (n, 0)) for n in range(MAX_GAMES + 1)),
        "0 point match\n" + game([("21:", "21:")] * (MAX_TURNS // 2 + 1)),
        "0 point match\n" + game([("21: ", "21: ")] * 1000) * (MAX_FILE_TURNS // 2000 + 1),
        "0 point match\n" + game(OPENING) + ";" * (MAX_LINE_CHARS + 1),
        "0 point match\n" + game(OPENING, names=("a" * 201, "b")),
    ],
    ids=["length", "games", "turns", "turns-in-file", "line", "name"],
)
def test_limits(text):
    with pytest.raises(LimitError, match="over the limit of"):
        read_mat(text)
