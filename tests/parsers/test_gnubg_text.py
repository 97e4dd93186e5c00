"""Text exports made by the real engine, against the SGF and the totals that it writes with them."""

import os
import pickle
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsers.errors import ParseError, UnsupportedError
from parsers.formats import read_contents
from parsers.gnubg_text.match import join as join_parts
from parsers.rules.met import load_met
from tests.support.legal_matches import rolls

PARTIAL = {"partial_analysis"}
BEAVER = """\
(;FF[4]GM[6]MI[length:0][game:0][ws:0][bs:0]PW[ann]PB[bob]RE[W+4R]
;W[31hefe];B[double];W[double];B[take];B[31qtst];W[21mkxw])
(;FF[4]GM[6]MI[length:0][game:1][ws:4][bs:0]PW[ann]PB[bob]RE[B+1R]
;PL[W]AE[a:y]AW[a][b][c][f][f]AB[x][x][s];W[21fdfe];B[21suxz])
"""
COMMANDS = """\
set display off
set threads 1
set beavers 3
set defaultnames ann bob
set player 0 gnubg
set player 1 gnubg
set rng mersenne
set seed 3
set player 0 chequer evaluation plies 0
set player 1 chequer evaluation plies 0
set player 0 cube evaluation plies 0
set player 1 cube evaluation plies 0
set player 0 chequer evaluation noise 0.05
set player 0 cube evaluation noise 0.4
set player 1 cube evaluation noise 0.2
set analysis chequerplay evaluation plies 0
set analysis cubedecision evaluation plies 0
new match 7
analyse clear match
export match text bare.txt
analyse match
save match match.sgf
export match mat match.mat
export match text emg.txt
export match html page.html
set output mwc on
export match text mwc.txt
set output mwc off
set export moves number 1
export match text brief.txt
set export moves display unmarked off
export match text marked.txt
set export moves display unmarked on
set export moves number 5
load match beaver.sgf
analyse match
export match text money.txt
export match mat money.mat
load match short.sgf
analyse match
export match text short.txt
load match no-cube.sgf
analyse match
export match text no-cube.txt
"""


@pytest.fixture(scope="module")
def folder(gnubg, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    (folder / "html-images").mkdir()  # 1.08 crashes if it has to draw them.
    (folder / "beaver.sgf").write_text(BEAVER)
    (folder / "short.sgf").write_text(BEAVER[: BEAVER.index(";B[double]")] + ")")
    shutil.copy(Path(__file__).with_name("quirks") / "no-cube.sgf", folder)
    subprocess.run(
        [gnubg, "-t", "-q", "-r"],
        input=COMMANDS.encode(),
        cwd=folder,
        env={"PATH": os.defpath, "HOME": str(folder), "LC_ALL": "C.UTF-8"},
        capture_output=True,
        check=True,
        timeout=300,
    )
    return folder


def files(folder, stem):
    return {path.name: path.read_text() for path in sorted(folder.glob(f"{stem}*.txt"))}


def join(texts, met=None):
    met = met or load_met()
    parts = [(name, read_contents(text.encode(), name, met).part) for name, text in texts.items()]
    return join_parts(pickle.loads(pickle.dumps(parts))[::-1], met)


def one(texts, met=None):
    ((names, match),) = join(texts, met)
    assert names == sorted(texts)
    return match


def saved(folder, name="match.sgf"):
    return read_contents((folder / name).read_bytes(), name, load_met()).matches[0]


def turns(match):
    return [turn for game in match.games for turn in game.turns]


def course(match):
    return [(t.kind, t.seat, t.high, t.low, t.board, t.cube, t.owner) for t in turns(match)]


def codes(match):
    return {note.code for note in match.notes} - {"date"}


@pytest.mark.parametrize("stem", ["emg", "mwc", "money"])
@pytest.mark.parametrize("mark", [".", ","])
def test_decisions_and_errors_equal_the_exports_totals(folder, stem, mark):
    texts = files(folder, stem)
    match = one({name: re.sub(r"(?<=\d)\.(?=\d)", mark, text) for name, text in texts.items()})
    totals = re.split("(?:Match|Session) statistics", texts[max(texts)])[1]
    counts = re.findall(r"(?:Unforced moves|Close or actual cube decisions) +(\d+) +(\d+)", totals)
    sums = re.findall(r"Error total EMG \S+ +(\S+) +\(.*?\) +(\S+)", totals)[-1]
    for seat in (0, 1):
        own = [turn for turn in turns(match) if turn.seat == seat]
        errors = [e for turn in own for e in (turn.move_error, turn.cube_error) if e is not None]
        assert len(errors) == sum(int(pair[seat]) for pair in counts)
        assert sum(errors) == pytest.approx(-float(sums[seat]), abs=0.001 * len(match.games))
    assert {(game.plies, game.coarse) for game in match.games} == {(0, True)}
    assert match.games[0].engine.startswith("GNU Backgammon 1")
    assert codes(match) == set()


@pytest.mark.parametrize(("stem", "rounding"), [("emg", 0.002), ("mwc", 0.01)])
def test_each_turn_equals_the_saved_match_within_rounding(folder, stem, rounding):
    match, exact = one(files(folder, stem)), saved(folder)
    assert (course(match), match.score, match.ending) == (course(exact), exact.score, "finished")
    for name in ("luck", "move_error", "no_double", "double_take", "win_chance"):
        expected = pytest.approx([getattr(turn, name) for turn in turns(exact)], abs=rounding)
        assert [getattr(turn, name) for turn in turns(match)] == expected, name


def test_a_play_listed_without_a_rank_keeps_its_error(folder):
    texts = files(folder, "emg")
    unranked = {name: re.sub(r"\n\* +\d+\. ", "\n*   ??  ", text) for name, text in texts.items()}
    assert unranked != texts
    assert turns(one(unranked)) == turns(one(texts))


def test_the_game_goes_on_from_the_diagram_after_a_turn_that_the_export_omits(folder):
    opening, first, _, third, *_ = files(folder, "emg")["emg.txt"].split("Move number ")
    kept = [first, "2" + third[1:]]
    match = one({"m.txt": "Move number ".join([opening, *kept])})
    assert [turn.board for turn in turns(match)] == [t.board for t in turns(saved(folder))[:3:2]]
    assert "missing_turn" in codes(match)


def test_the_engines_mat_export_is_the_same_match(folder):
    assert course(saved(folder, "match.mat")) == course(saved(folder))
    beavered = course(saved(folder, "beaver.sgf"))
    assert course(saved(folder, "money.mat"))[:6] == beavered[:6]
    assert course(one(files(folder, "money"))) == beavered


@pytest.mark.parametrize(
    ("stem", "expected"), [("bare", set()), ("marked", PARTIAL), ("brief", PARTIAL)]
)
def test_an_export_without_every_decision_gives_no_errors(folder, stem, expected):
    match = one(files(folder, stem))
    assert (rolls(match), codes(match)) == (rolls(saved(folder)), expected)
    assert {game.plies for game in match.games} == {None}
    assert {turn.move_error for turn in turns(match)} == {None}


@pytest.mark.parametrize("stem", ["emg", "mwc"])
def test_another_match_equity_table_is_noted(folder, stem):
    assert "met" in codes(one(files(folder, stem), load_met("snowie")))


def test_a_missing_game_leaves_the_match_unfinished(folder):
    texts, exact = files(folder, "emg"), saved(folder)
    for at, name in enumerate(texts):
        match = one({other: text for other, text in texts.items() if other != name})
        assert (match.ending, match.winner) == ("unfinished", None)
        assert "missing_games" in codes(match)
        kept = exact.games[:at] + exact.games[at + 1 :]
        assert [(g.winner, g.points) for g in match.games] == [(g.winner, g.points) for g in kept]


def test_files_joined_by_hand_or_copied_are_one_match(folder):
    texts = files(folder, "emg")
    expected = course(saved(folder))
    assert course(one({"all.txt": "".join(texts.values())})) == expected
    assert course(one({"all.txt": "".join(reversed(texts.values()))})) == expected
    assert course(one(texts | {f"{name}.gz": text for name, text in texts.items()})) == expected


def test_a_short_export_saved_over_a_longer_one_stays_apart(folder):
    money = {name.replace("money", "emg"): text for name, text in files(folder, "money").items()}
    (_, new), (_, rest) = join(files(folder, "emg") | money)
    assert (len(new.games), new.ending, rest.ending) == (2, "session", "unfinished")


def test_a_cut_file_never_gives_a_whole_match_or_a_wrong_roll(folder):
    texts = files(folder, "money")
    whole = one(texts)
    for name, text in texts.items():
        for size in range(0, len(text.rstrip()), 37):
            try:
                joined = join(texts | {name: text[:size]})
            except ParseError:
                continue
            ((_, match),) = joined
            assert match.ending == "unfinished"
            for game, full in zip(match.games, whole.games, strict=True):
                dice = [(turn.seat, turn.high, turn.low) for turn in game.turns]
                assert dice == [(t.seat, t.high, t.low) for t in full.turns][: len(dice)]


@settings(max_examples=150)
@given(st.integers(0, 10_000), st.integers(0, 40), st.text("0169.,-%* \n", max_size=4))
def test_an_altered_file_gives_the_same_rolls_or_fewer_with_a_warning(
    folder, at, removed, inserted
):
    text = files(folder, "money")["money.txt"]
    with suppress(ParseError):
        ((_, match),) = join({"m.txt": text[:at] + inserted + text[at + removed :]})
        if not isinstance(match, ParseError):
            whole = [(1, 0, 3, 1), (1, 1, 3, 1), (1, 0, 2, 1)]
            assert rolls(match) == whole or (set(rolls(match)) < set(whole) and match.gaps())


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("Move number 3", "Mve number 3", 1),
        (r"(Move number 3:.*play )..", r"\g<1>73", 1),
        (r"(?s)(Move number 3:.*? moves )", r"\1eight ", 0),
        (r"(?s)(Move number 3:.*?)(?=Move number 4)", r"\1\1", 0),
    ],
)
def test_a_bad_turn_costs_only_itself(folder, old, new, lost):
    texts, exact = files(folder, "emg"), saved(folder)
    match = one(texts | {"emg.txt": re.sub(old, new, texts["emg.txt"], count=1)})
    assert course(match) == course(exact)[:2] + course(exact)[2 + lost :]
    assert (match.score, match.gaps()) == (exact.score, {(1, 3)} if lost else set())
    assert codes(match)


@pytest.mark.parametrize("end", ["\n\n\n", ""])
def test_the_footer_of_version_1_08_is_one_line(folder, end):
    footer = "Output generated 2026-12-25 by GNU Backgammon 1.08.003 20261225" + end
    texts = files(folder, "emg")
    match = one(
        {name: text.partition("Output generated")[0] + footer for name, text in texts.items()}
    )
    assert (match.ending, codes(match), turns(match)) == ("finished", set(), turns(one(texts)))
    assert {game.engine for game in match.games} == {"GNU Backgammon 1.08.003"}


def test_no_break_spaces_are_spaces(folder):
    texts = files(folder, "money")
    pasted = {name: text.replace(" to play ", "\xa0to\xa0play\xa0") for name, text in texts.items()}
    assert turns(one(pasted)) == turns(one(texts))


def test_an_empty_name_that_the_engine_garbled_is_empty(folder):
    texts = files(folder, "money")
    match = one({name: text.replace("ann", ": 0          bbob") for name, text in texts.items()})
    assert (match.header.players, course(match)) == (("", "bob"), course(one(texts)))


def test_html_and_translated_exports_are_rejected_with_the_way_out(folder):
    german = files(folder, "emg")["emg.txt"].replace("The score (after", "Der Spielstand (nach")
    half = files(folder, "emg")["emg.txt"].replace("Move number", "Zug Nr.")
    for name, text in (
        ("m.html", (folder / "page.html").read_text()),
        ("m.txt", german),
        ("m", half),
    ):
        with pytest.raises(UnsupportedError, match=r"save it .* \.sgf"):
            read_contents(text.encode(), name, load_met())


def test_an_export_shows_play_without_a_cube_only_if_a_player_could_have_doubled(folder):
    assert not one(files(folder, "no-cube")).header.has_cube
    assert one(files(folder, "short")).header.has_cube
