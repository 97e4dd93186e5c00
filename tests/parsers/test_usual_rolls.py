"""The quick way through a usual line of SGF gives what the general way gives."""

import random
import re

import pytest

from parsers.errors import ParseError
from parsers.rules.met import load_met
from parsers.sgf import syntax
from parsers.sgf.reader import read_sgf_matches
from tests.support import oracle

DAMAGE = ["", "]", "[", ";", "\n", "\n;", " ", "(", ")", "\\", "W[31]", "B[65agfl]", "DI[21]", "9"]


def read(text):
    left_out = []
    try:
        matches = read_sgf_matches(text, load_met(), left_out)
    except ParseError as error:
        matches, left_out = [], [error]
    return matches, [(error.line, error.cause) for error in left_out]


@pytest.fixture
def both_ways(monkeypatch):
    def compare(text):
        quick = read(text)
        with monkeypatch.context() as patch:
            patch.setattr(syntax.UsualRolls, "starting", lambda *_: [])
            return quick, read(text)

    return compare


def usual_share(text):
    nodes = [node for tree in syntax.read_trees(text) for _, node in tree.nodes]
    return sum(len(node) for node in nodes if isinstance(node, list)) / text.count("\n;")


def damaged(text, chance):
    """With a stretch replaced, at a bracket or a line's end."""
    start = chance.choice([found.start() for found in re.finditer(r"[A-Z]\[|\]\n|\][A-Z]", text)])
    start += chance.randrange(-1, 4)
    return text[:start] + chance.choice(DAMAGE) + text[start + chance.choice((0, 1, 2, 9, 300)) :]


def test_a_plain_match_whole_and_damaged(both_ways):
    text, chance = oracle.samples(3)[0].read_text(), random.Random(1)
    assert usual_share(text) > 0.85
    for version in [text, *(damaged(text, chance) for _ in range(150))]:
        quick, general = both_ways(version)
        assert quick == general


def test_an_analysed_match_whole_and_damaged(both_ways, gnubg, tmp_path):
    (file,) = oracle.analyse(gnubg, tmp_path / "analysed", oracle.samples(3)[:1])
    text, chance = file.read_text(), random.Random(2)
    assert usual_share(text) > 0.85
    assert {"0", "1", "2"} <= set(re.findall(r"\]A\[(\d+)\]", text))
    for version in [text, *(damaged(text, chance) for _ in range(150))]:
        quick, general = both_ways(version)
        assert quick == general


def candidates(count):
    return [
        f"[hefe E ver 3 0.500000 0.100000 0.010000 0.100000 0.010000 -0.{n}00000 0C 0 1 0.000000 1]"
        for n in range(count)
    ]


def one_play(index, listed):
    return f"(;FF[4]GM[6]MI[length:1]\n;W[31hefe]A[{index}]{''.join(listed)}MR[]\n;PL[B]DI[21])"


@pytest.mark.parametrize(
    ("index", "count", "error"),
    [("0", 1, None), ("00", 1, None), ("01", 3, 0.1), ("2", 3, 0.2)],
)
def test_the_error_is_that_of_the_play_made_and_a_forced_one_has_none(
    both_ways, index, count, error
):
    for (match,), _ in both_ways(one_play(index, candidates(count))):
        assert match.games[0].turns[0].move_error == error


@pytest.mark.parametrize("candidate", [0, 1, 2])
def test_a_stray_bracket_among_the_candidates_gives_no_other_plays_error(both_ways, candidate):
    listed = candidates(5)
    for (match,), _ in both_ways(one_play(3, listed)):
        assert match.games[0].turns[0].move_error == 0.3
    listed[candidate] = listed[candidate].replace("0.010000", "0[010000", 1)
    for (match,), _ in both_ways(one_play(3, listed)):
        assert match.games[0].turns[0].move_error is None
        assert "partial_analysis" in [note.code for note in match.notes]
