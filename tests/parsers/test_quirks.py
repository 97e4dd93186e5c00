"""Files as particular sites and programs write them."""

import itertools
import re
from datetime import datetime
from pathlib import Path

import pytest

from parsers.formats import read_contents
from parsers.rules.board import make_board
from parsers.rules.met import load_met
from tests.support.legal_matches import essence, rolls
from tests.support.mat_writer import write_mat

QUIRKS = Path(__file__).with_name("quirks")
SAMPLES = Path(__file__).parents[2] / "sample_matches"


def text_of(name):
    return (QUIRKS / name).read_text()


def read_all(text):
    return read_contents(text.encode(), "match", load_met()).matches


def read(text):
    (match,) = read_all(text)
    return match


PLAIN = text_of("plain.sgf")
GAMES = re.findall(r"(?s)\(;.*?\)\n", PLAIN)


@pytest.mark.parametrize(
    ("name", "score", "count", "opener", "codes"),
    [
        ("roll-and-wins-in-left-cell.mat", (1, 0), 5, 0, []),
        ("empty-first-move.sgf", (0, 1), 4, 1, []),
        ("games-newest-first.sgf", (3, 0), 9, 0, []),
        ("resign-nodes.sgf", (1, 0), 5, 0, []),
        ("point-range.sgf", (1, 0), 1, 0, []),
        ("jacoby.mat", (0, 2), 104, 0, []),
        ("cell-without-dice.mat", (1, 0), 5, 0, ["unknown_roll"]),
        ("score-in-first-cell.mat", (1, 0), 3, 1, []),
    ],
)
def test_score_rolls_and_warnings(name, score, count, opener, codes):
    match = read(text_of(name))
    assert (match.score, len(rolls(match)), rolls(match)[0][1]) == (score, count, opener)
    assert (match.ending != "unfinished", [note.code for note in match.notes]) == (True, codes)
    assert match.header.jacoby == (name == "jacoby.mat")


@pytest.mark.parametrize(
    ("row", "winner"),
    [
        ("52:       Wins", 0),
        ("52:                         Wins", 1),
        ("52: 13/8 13/11 Wins", 1),
        ("52: 13/8 13/11              43:  Wins", 1),
    ],
)
def test_the_column_of_a_result_beside_a_roll_names_the_winner(row, winner):
    match = read(text_of("roll-and-wins-in-left-cell.mat").replace("52: Wins", row))
    assert match.winner == winner


@pytest.mark.parametrize("name", ["heron 12", "12", "a: 1 b", "Bo B. 2"])
def test_a_name_in_the_first_cell_is_never_a_roll(name):
    match = read(text_of("score-in-first-cell.mat").replace("ana b", name))
    assert (rolls(match), match.notes) == ([(1, 1, 4, 2), (1, 0, 6, 1), (1, 1, 5, 3)], [])


def test_a_gammon_that_the_next_score_pays_in_full_shows_no_jacoby_rule():
    match = read(text_of("jacoby.mat").replace("bob : 1", "bob : 2"))
    assert (match.header.jacoby, match.score, match.notes) == (False, (0, 4), [])


@pytest.mark.parametrize(
    ("written", "start"),
    [
        ("2025.03.14", datetime(2025, 3, 14)),
        ("2025/03/14", datetime(2025, 3, 14)),
        ("2025-03-14,15", datetime(2025, 3, 14)),
        ("2025-03-14T18:30:05Z", datetime(2025, 3, 14, 18, 30, 5)),
        ("03/04/2025", None),
        ("2099-05-01", None),
        ("1970-01-01", None),
    ],
)
def test_dates_in_sgf(written, start):
    match = read(text_of("dotted-date.sgf").replace("2025.03.14", written))
    assert (match.header.started_at, len(match.notes)) == (start, start is None)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_games_in_any_order_are_one_match_and_two_matches_stay_two(order):
    found = read_all("".join(GAMES[at] for at in order) * 2)
    assert [(essence(match), match.notes) for match in found] == [(essence(read(PLAIN)), [])] * 2


def test_a_text_match_with_the_newest_game_first():
    text = write_mat(read(PLAIN))
    top, *games = re.split("(?= Game )", text)
    found = read_all((top + "".join(games[::-1])) * 2)
    assert [(essence(match), match.notes) for match in found] == [(essence(read(text)), [])] * 2


def test_a_late_start_is_not_joined_to_the_next_match():
    other = GAMES[1].replace("[bs:0][ws:1]", "[bs:2][ws:0]")
    assert [len(match.games) for match in read_all(other + PLAIN)] == [1, 3]


@pytest.mark.parametrize(
    "refused",
    [
        ";B[resign:1];W[reject];B[42qusu]",
        ";B[42];B[resign:2];W[reject];B[42qusu]",
        ";PL[B]DI[42];B[resign:1];W[drop];B[42qusu]",
    ],
)
def test_a_refused_resignation_leaves_no_trace(refused):
    text = text_of("resign-nodes.sgf")
    match = read(text.replace(";B[42qusu]", refused))
    assert (essence(match), match.notes) == (essence(read(text)), [])


def test_an_accepted_resignation_gives_the_result_and_keeps_the_roll_before_it():
    text = text_of("resign-nodes.sgf").replace("RE[W+1R]", "").replace(";B[res", ";B[21];B[res")
    match = read(text)
    assert (match.winner, match.games[0].turns[-1].play, match.notes) == (0, "unplayed", [])


@pytest.mark.parametrize(
    "setup", ["AE[a:y]AW[a:b]AB[v:x]", "AE[a:x][y];AW[b:a];AB[v][w:x]", "AW[a][b]AB[v:x]"]
)
def test_lists_of_points(setup):
    match = read(text_of("point-range.sgf").replace("AE[a:y]AW[a:b]AB[v:x]", setup))
    assert match.games[0].turns[0].board == make_board({1: 1, 2: 1}, {1: 1, 2: 1, 3: 1})


@pytest.mark.parametrize("text", ["RO[11th]", "EV[23mike]", ";N[11th]", "XX[66aa]"])
def test_free_text_is_never_a_move(text):
    match = read(PLAIN.replace("\n", text + "\n", 1).replace("bot-rowan", "23mike"))
    assert (rolls(match), match.notes) == (rolls(read(PLAIN)), [])


@pytest.mark.parametrize("tag", ['; [Cube "Off"]', '; [CubeLimit "1"]'])
def test_a_text_match_without_a_cube_unless_it_has_doubles(tag):
    assert not read(f"{tag}\n{text_of('jacoby.mat')}").header.has_cube
    assert read(f"{tag}\n{write_mat(read(PLAIN))}").header.has_cube


def test_each_form_of_the_sample_is_simulated_and_other_files_are_not():
    by_size = sorted(SAMPLES.glob("*.sgf"), key=lambda path: path.stat().st_size)
    for path in (by_size[0], by_size[-1], *SAMPLES.glob("*.mat")):
        assert read(path.read_text()).header.is_simulated
    assert not read(text_of("jacoby.mat")).header.is_simulated
    assert not read(text_of("no-cube.sgf")).header.is_simulated


def test_a_gammon_that_is_resigned_is_paid_under_the_jacoby_rule():
    """GNU Backgammon 1.07 shows 3-0 after this game."""
    root = "(;FF[4]GM[6]MI[length:0][game:0][ws:0][bs:0]RU[Jacoby]RE[W+3R]"
    assert read(root + ";W[31hefe])").score == (3, 0)


def test_a_name_that_opens_with_digits_touches_the_score_of_a_long_one():
    long = "a" * 31
    text = re.sub(r"ana : 0 +bob", f"{long} : 023mike", text_of("roll-and-wins-in-left-cell.mat"))
    match = read(text)
    assert (match.header.players, match.score, match.notes) == ((long, "23mike"), (1, 0), [])


def test_a_winner_that_only_a_lost_column_could_tell_is_doubted():
    resigned, borne_off = text_of("roll-and-wins-in-left-cell.mat"), text_of("jacoby.mat")
    assert [note.code for note in read(re.sub(" +", " ", resigned)).notes] == ["result"]
    assert not any("columns" in note.message for note in read(re.sub(" +", " ", borne_off)).notes)
