import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsers.errors import NotAMatchError, ParseError
from parsers.formats import read_contents
from parsers.rules.met import load_met
from parsers.rules.model import Header
from parsers.sgf.writer import write_sgf
from tests.support.legal_matches import play, rolls
from tests.support.mat_writer import write_mat


def short_match(length):
    """The first seed's match that has several games, cube actions and few turns."""
    for seed in range(1000):
        match = play(Header(players=("ana", "bo12"), length=length), random.Random(seed))
        turns = [turn for game in match.games for turn in game.turns]
        if len(match.games) > 1 and len(turns) < 70 and any(t.kind == "take" for t in turns):
            return match
    raise AssertionError


MATCH = short_match(3)
TABLE = (
    "match_length,low_pr,high_pr,low_pr_luck,high_pr_luck,winner_had_lower_pr,"
    "winner_had_better_luck\n5,4.5,9,0.1,-0.3,TRUE,FALSE\n7,1,2,3,4,no,yes\n"
)
FILES = {"m.mat": write_mat(MATCH).encode(), "m.sgf": write_sgf(MATCH).encode()}


@pytest.mark.parametrize("name", [*FILES, "m.txt"])
def test_a_file_cut_at_any_byte_is_unfinished_or_rejected(name):
    data = FILES.get(name, FILES["m.mat"])
    end = data.rindex(b")" if name == "m.sgf" else b"point") + (1 if name == "m.sgf" else 5)
    unfinished = 0
    for size in range(end):
        try:
            (match,) = read_contents(data[:size], name, load_met()).matches
        except NotAMatchError:
            assert size < len(" 3 point match")
        except ParseError:
            continue
        else:
            unfinished += 1
            assert match.ending == "unfinished"
            assert rolls(match) == rolls(MATCH)[: len(rolls(match))]
            assert {note.code for note in match.notes} <= {
                "cut_off",
                "text",
                "unknown_roll",
                "missing_games",
            }
    assert unfinished


def test_a_last_play_without_its_result_does_not_finish_a_match():
    match = next(
        match
        for seed in range(100)
        if (match := play(Header(players=("a", "b"), length=1), random.Random(seed)))
        .games[0]
        .ending
        == "borne off"
    )
    text = write_mat(match).partition("Wins")[0]
    (cut,) = read_contents(text.encode(), "m.mat", load_met()).matches
    assert (cut.games[0].ending, cut.ending, cut.winner) == ("borne off", "unfinished", None)


EDITS = st.tuples(
    st.floats(0, 1),
    st.sampled_from((0, 1, 2, 40)),
    st.binary(max_size=3) | st.text("0126:/*();[]\n ,²aW", max_size=6).map(str.encode),
)


@settings(max_examples=300)
@given(st.sampled_from([*FILES.values(), TABLE.encode()]), st.lists(EDITS, min_size=1, max_size=4))
def test_an_altered_file_gives_matches_or_our_own_error(data, edits):
    assert is_read(data)
    for share, removed, inserted in edits:
        at = int(share * len(data))
        data = data[:at] + inserted + data[at + removed :]
    is_read(data)


def is_read(data):
    """False for a rejection. Any other error, or an impossible roll, fails the test."""
    try:
        contents = read_contents(data, "m.mat", load_met())
    except ParseError:
        return False
    assert contents.matches or contents.results
    assert all(1 <= low <= high <= 6 for m in contents.matches for *_, high, low in rolls(m))
    return True


@pytest.mark.slow
@pytest.mark.parametrize(("name", "first_turn"), [("m.mat", b"  1)"), ("m.sgf", b"\n;")])
def test_one_damaged_byte_loses_no_roll_without_a_warning_and_invents_none(name, first_turn):
    data, whole = FILES[name], [roll[1:] for roll in rolls(MATCH)]
    rejected = 0
    places = range(data.index(first_turn), len(data))
    for at in places:
        for replacement in (b"", b"x", b";", b"\n"):
            altered = data[:at] + replacement + data[at + 1 :]
            try:
                contents = read_contents(altered, name, load_met())
            except ParseError:
                rejected += 1
                continue
            found = [roll[1:] for match in contents.matches for roll in rolls(match)]
            is_warned = contents.left_out or any(match.notes for match in contents.matches)
            assert found == whole or is_warned, altered.decode()
            remaining = (roll[1:] for roll in whole)
            assert all(roll[1:] in remaining for roll in found), altered.decode()
    assert rejected < len(places) / 5
