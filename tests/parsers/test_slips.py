"""One bad cell or one bad match costs only itself, with a warning."""

import pytest

from parsers.formats import read_contents
from parsers.rules.met import load_met
from tests.support.legal_matches import essence, rolls

MAT = """\
 3 point match

 Game 1
 ana : 0                         bob : 0
  1) 31: 8/5 6/5                 42: 8/4 6/4
  2) 61: 13/7 8/7                53: 8/3 6/3
  3)  Doubles => 2                Takes
  4) 52: 13/8 13/11              43: 13/9 13/10
      Wins 2 points

 Game 2
 ana : 2                         bob : 0
  1)                             21: 13/11 6/5
      Wins 1 point

"""
ROOT = "(;FF[4]GM[6]MI[length:3][game:{}][ws:{}][bs:0]PW[ana]PB[bob]RU[Crawford]RE[W+{}R]\n"
SGF = (
    ROOT.format(0, 0, 2)
    + ";W[31hefe];B[42qusu];W[61mghg];B[53qvsv];W[double];B[take];W[52mhmk];B[43lplo])\n"
    + ROOT.format(1, 2, 1)
    + ";B[21lnst])\n"
)


def read(text):
    return read_contents(text.encode(), "match", load_met())


def altered(text, old, new):
    assert old in text
    (match,) = read(text.replace(old, new, 1)).matches
    assert (match.score, match.ending) == ((3, 0), "finished")
    return match


def boards(match):
    return [turn.board for turn in match.games[0].turns]


def codes(match):
    return [note.code for note in match.notes]


WHOLE = read(MAT).matches[0]


@pytest.mark.parametrize(
    ("text", "old", "new", "at"),
    [
        *((MAT, "61:", new, 2) for new in ("   ", "73:", "6l:", "??:", "6:", "611:", "6 1:", "61")),
        *((MAT, "53:", new, 3) for new in ("   ", "50:", "5x:", "533:", "5 3:", "53")),
        (MAT, "31:", "   ", 0),
        (SGF, "61mghg", "mghg", 2),
        (SGF, "53qvsv", "73qvsv", 3),
        (SGF, "53qvsv", "533qvsv", 3),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_play_without_readable_dice_is_followed_but_its_roll_is_never_inferred(
    text, old, new, at
):
    match = altered(text, old, new)
    assert rolls(match) == rolls(WHOLE)[:at] + rolls(WHOLE)[at + 1 :]
    assert boards(match) == boards(WHOLE)[:at] + boards(WHOLE)[at + 1 :]
    assert (codes(match), match.gaps()) == (["unknown_roll"], {(1, at + 1)})
    assert match.games[0].turns[0].is_opening == (at > 0)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (MAT, "61: 13/7 8/7                53: 8/3 6/3", "13/7 8/7                    8/3 6/3"),
        (MAT, "61: 13/7 8/7                53: 8/3 6/3", "smudge                      torn"),
        (MAT, "61: 13/7 8/7  ", "61: 13/7 8/7 21: 6/4 6/5"),
        (SGF, "W[61mghg];B[53qvsv]", "W[];B[]"),
        (SGF, "W[61mghg];B[53qvsv]", "X[61mghg];B53qvsv]"),
    ],
    ids=lambda value: value[:20],
)
def test_a_lost_turn_of_each_player_leaves_a_gap(text, old, new):
    match = altered(text, old, new)
    assert rolls(match) == rolls(WHOLE)[:2] + rolls(WHOLE)[4:]
    assert (match.gaps(), boards(match)[2:]) == ({(1, 3)}, [None] * 4)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [(MAT, "8/7 ", "eight/7"), (SGF, "61mghg", "61mg?g")],
    ids=["mat", "sgf"],
)
def test_a_roll_is_kept_when_its_play_cannot_be_read(text, old, new):
    match = altered(text, old, new)
    assert (rolls(match), codes(match)) == (rolls(WHOLE), ["text", "missing_play"])


def test_a_cell_without_dice_may_touch_the_four_steps_before_it():
    match = altered(MAT, "61: 13/7 8/7                53:", "66: 24/18 24/18 13/7 13/7")
    assert (codes(match)[0], match.gaps(), len(rolls(match))) == ("unknown_roll", {(1, 4)}, 6)
    assert match.games[0].turns[2].play == "legal"


ROW = "  2) 61: 13/7 8/7                53: 8/3 6/3\n"


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        (MAT, ROW, ROW * 2, ["doubled_roll"]),
        (MAT, "Doubles", "Dobles", ["text", "cube"]),
        (MAT, "Takes", "Takes (easily)", ["text"]),
        (MAT, "Takes", "Drops", ["cube"]),
        (MAT, " Game 2", " Gane 2", ["text"]),
        (SGF, ";W[double]", "", ["cube"]),
        (SGF, "B[take]", "B[take];B[take]", ["cube"]),
        (SGF, ";B[42", "B[42", []),
        (SGF, "qusu]", "qusu]LU[much]", ["partial_analysis"]),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_slip_that_hides_nothing_gives_the_same_games(text, old, new, expected):
    match = altered(text, old, new)
    assert (essence(match)[1:], codes(match)) == (essence(WHOLE)[1:], expected)


def test_a_game_without_a_score_line_costs_only_that_game():
    third = " Game 3\n ana : 2       bob : 0\n  1) 65: 24/13\n      Wins 1 point\n"
    match = altered(MAT + third, "ana : 2                         bob : 0", "?")
    assert (rolls(match)[6:], set(codes(match))) == ([(2, 0, 6, 5)], {"missing_games"})


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (MAT, " 3 point", '; [Variation "Nackgammon"]\n 3 point', "is a variant"),
        (MAT, "3 point", "99 point", "over the limit of 64"),
        (MAT, "ana : 0                         bob : 0", "?", "a score line"),
        (MAT, "Doubles => 2                Takes", "\n; Set Pos=?", "cannot be read"),
        (SGF, "Crawford", "Nackgammon", "is a variant"),
        (SGF, "lnst])", "lnst]", "is not closed"),
        (SGF, ";W[double]", "(;W[double])", "has variations"),
        (SGF, ";W[double]", ";AE[a:y]AW[a]AB[a];W[21az]", "the position is impossible"),
    ],
    ids=lambda value: value[:14],
)
@pytest.mark.parametrize("at", [0, 1, 2])
def test_a_bad_match_does_not_cost_the_others_of_its_file(text, old, new, cause, at):
    texts = [text, text]
    texts.insert(at, text.replace(old, new, 1))
    contents = read("".join(texts))
    (error,) = contents.left_out
    assert [essence(match)[1:] for match in contents.matches] == [essence(WHOLE)[1:]] * 2
    assert cause in error.cause or (at == 2 and "ends in the middle" in error.cause)
    assert error.line > at * text.count("\n")


def test_rolls_on_either_side_of_an_unknown_one_are_stored_apart(cli, query, tmp_path):
    (tmp_path / "m.mat").write_text(MAT.replace("61:", "   "))
    cli("ingest", "m.mat")
    stored = query("select previous_roll from turns where game = 1 and kind = 'roll' order by turn")
    assert [row["previous_roll"] for row in stored] == [None, None, None, 53, 52]


def test_an_empty_row_is_a_gap_but_a_row_below_its_number_is_not():
    row = "61: 13/7 8/7                53: 8/3 6/3"
    assert altered(MAT, row, "").gaps() == {(1, 3)}
    assert altered(MAT, row, f"\n     {row}").notes == []


def test_an_sgf_match_that_is_cut_anywhere_is_reported_and_spares_the_next():
    game = SGF.splitlines(keepends=True)[0] + ";W[31hefe]C[a note];B[42qusu])"
    whole = SGF.replace("ana", "cid")
    for end in range(game.index("PW"), len(game)):
        contents = read(f"{game[:end]}\n{whole}")
        assert [match.score for match in contents.matches] == [(3, 0)], game[:end]
        assert contents.left_out, game[:end]
