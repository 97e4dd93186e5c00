"""Files as other programs write them. Those in `cases` are modelled on the programs' source."""

import re
from pathlib import Path

import pytest

from parsers.errors import UnsupportedError
from parsers.formats import read_contents
from parsers.rules.met import load_met
from tests.support.legal_matches import essence

CASES = Path(__file__).with_name("cases")
OPENING = """ 3 point match

 Game 1
 ana b : 0                          bob : 0
  1) 31: 8/5 6/5                    42: 8/4 6/4
  2) 65: 24/18 18/13"""


def read(data, name="match"):
    (match,) = read_contents(data, name, load_met()).matches
    return match


def plays(match):
    return [turn.play for game in match.games for turn in game.turns if turn.kind == "roll"]


@pytest.mark.parametrize(
    ("name", "score", "games", "rolls", "warnings"),
    [
        ("result-in-last-node.sgf", (0, 1), 1, 9, []),
        ("black-own-letters.sgf", (0, 1), 1, 48, []),
        ("winner-named.mat", (0, 1), 1, 9, []),
        ("wants-to-resign.mat", (1, 0), 1, 9, []),
        ("bgf-plain-move.bgf", (3, 0), 2, 21, []),
        ("xg-game-from-position.xg", (2, 0), 2, 21, ["set-up"]),
        ("xg-no-played-flag.xg", (1, 0), 1, 83, []),
    ],
)
def test_every_roll_and_the_result_are_read(name, score, games, rolls, warnings):
    match = read((CASES / name).read_bytes(), name)
    assert (match.header.players, match.ending) == (("ana", "bob"), "finished")
    assert (match.score, len(match.games)) == (score, games)
    assert plays(match) == ["legal"] * rolls
    told = [n.message for n in match.notes if not re.search("not imported|never anal", n.message)]
    assert len(told) == len(warnings), told
    assert all(word in message for word, message in zip(warnings, told, strict=True))


def test_either_player_may_letter_the_points_from_the_other_end():
    text = (CASES / "black-own-letters.sgf").read_text()
    turned = str.maketrans("abcdefghijklmnopqrstuvwx", "xwvutsrqponmlkjihgfedcba")
    both = re.sub(r"(?<=W\[\d\d)[a-z]+", lambda play: play[0].translate(turned), text)
    assert essence(read(both.encode())) == essence(read(text.encode()))


@pytest.mark.parametrize(
    ("length", "result", "score"),
    [(1, "B+R", (0, 1)), (1, "B+Time", (0, 1)), (3, "B+2.0", (0, 2)), (3, "B+Resign", (0, 0))],
)
def test_a_result_needs_its_points_only_where_they_matter(length, result, score):
    text = f"(;FF[4]GM[6]MI[length:{length}]RE[?];W[31hefe];RE[{result}])"
    assert read(text.encode()).score == score


def test_the_players_and_the_date_may_stand_in_a_later_node():
    match = read(b"(;FF[4]GM[6]MI[length:1];PW[ana]PB[bob]DT[2025-03-04];W[31hefe];RE[W+1R])")
    assert (match.header.players, match.header.started_at.day) == (("ana", "bob"), 4)
    assert (match.winner, match.notes) == (0, [])


@pytest.mark.parametrize(
    ("ending", "winner", "points"),
    [
        ("\n  ana b wins 2 points (gammon)", 0, 2),
        ("\n                                    Ana B wins 1 point.", 0, 1),
        ("\n  bob wins 3 points and the match by resignation", 1, 3),
        ("                 bob resigns\n  3) ana b wins 1 point", 0, 1),
        ("                 ana b wins 1 point on time", 0, 1),
        ("                 offers to resign 1 point\n  3) Accepts\n      Wins 1 point", 0, 1),
        ("                 Resigns\n  3) accepts the resignation\n      Wins 1 point", 0, 1),
        ("\n  bob wins 1 point by drop", 1, 1),
        ("\n  bob,1500  won 1 point (ana b resigned)", 1, 1),
        ("\n  bob: wins a gammon and 2 points.", 1, 2),
        ("\n      Wins 1 point\n bob wins 7 points in all", 0, 1),
    ],
)
def test_a_result_or_a_resignation_in_words_costs_no_play(ending, winner, points):
    match = read(f"{OPENING}{ending}\n".encode())
    (game,) = match.games
    assert [turn.play for turn in game.turns] == ["legal"] * 3
    assert (game.winner, game.points, match.notes) == (winner, points, [])


def test_a_winners_name_may_have_its_accent_apart():
    text = f"{OPENING}\n bob wins 1 point\n".replace("bob", "Jo\u0308rg")
    assert read(text.encode()).games[0].winner == 1


def test_unknown_words_before_a_known_one_cost_no_play():
    match = read(f"{OPENING}{' ' * 17}has to resign\n      Wins 1 point\n".encode())
    assert plays(match) == ["legal"] * 3


@pytest.mark.parametrize(
    ("name", "data"), [("m.ogxm", b'{"games": []}'), ("m.gvab", b"\x01"), ("m", b"OGXM\2\0\0\0")]
)
def test_ogxm_is_refused_by_name(name, data):
    with pytest.raises(UnsupportedError, match="OGXM"):
        read(data, name)
