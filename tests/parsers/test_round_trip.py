from hypothesis import given, settings

from parsers.formats import read_contents
from parsers.rules.met import load_met
from parsers.sgf.writer import write_sgf
from tests.support.legal_matches import essence, matches
from tests.support.mat_writer import write_mat


def read(text):
    return read_contents(text.encode(), "match", load_met()).matches


@given(matches())
def test_a_legal_match_comes_back_from_every_format(match):
    assert match.notes == []
    for text in (write_sgf(match), write_sgf(match, hub=True), write_mat(match)):
        (back,) = read(text)
        assert essence(back) == essence(match)
        assert {note.code for note in back.notes} <= {"cut_off"}


@settings(max_examples=15)
@given(matches(), matches())
def test_two_matches_in_one_file_stay_two(first, second):
    for write in (write_sgf, write_mat):
        back = read(write(first) + write(second))
        assert [essence(match) for match in back] == [essence(first), essence(second)]
