import csv
import random
import struct
import zlib
from datetime import datetime

import pytest

from parsers.bgf import smile
from parsers.errors import LimitError, NotAMatchError, ParseError, UnsupportedError
from parsers.formats import read_contents
from parsers.rules.board import flip, make_board
from parsers.rules.met import load_met
from parsers.rules.model import Claim, Game, Header, Match, Setup, Turn
from parsers.rules.playthrough import check_match
from parsers.sgf.writer import write_sgf
from pipeline.store.outline import seat_first_actor_first
from tests.support.binary_writers import (
    CUBE,
    GAME,
    MATCH,
    RESULT,
    ROLL,
    bgf_fields,
    bgf_file,
    bgf_move,
    xg_file,
    xg_records,
)
from tests.support.generator import play_match
from tests.support.legal_matches import essence
from tests.support.mat_writer import write_mat

HEADER = Header(
    players=("Zoë Müller", "Ж" * 40),
    length=3,
    started_at=datetime(2025, 3, 4),
    ratings=(1830, None),
)
WRITERS = {
    "xg": lambda match: xg_file(xg_records(match)),
    "xg without an index": lambda match: xg_file(xg_records(match), has_index=False),
    "bgf": lambda match: bgf_file(bgf_fields(match)),
    "bgf as JSON": lambda match: bgf_file(bgf_fields(match), use_smile=False),
    "bgf unpacked": lambda match: bgf_file(bgf_fields(match), compress=False),
}


def read(data, name="match"):
    (match,) = read_contents(data, name, load_met()).matches
    return match


def short(*turns):
    turns = turns or (
        Turn("roll", 0, 3, 1, ((8, 5), (6, 5))),
        Turn("roll", 1, 6, 5, ((24, 18), (18, 13))),
        Turn("double", 0),
        Turn("take", 1),
        Turn("roll", 0, 4, 2, ((8, 4), (6, 4))),
    )
    return check_match(Match(HEADER, [Game((0, 0), list(turns), Claim(0, 4))], "sgf"))


def xg_with(kind, at, layout, *values, which=0, match=None):
    records = xg_records(match or short())
    struct.pack_into(f"<{layout}", [r for r in records if r[8] == kind][which], at, *values)
    return xg_file(records)


def bgf_with(change):
    fields = bgf_fields(short())
    change(fields, fields["games"][0])
    return bgf_file(fields)


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize(("seed", "length"), [(1, 5), (2, 3), (3, 0)])
def test_a_match_is_read_as_it_was_played(write, seed, length):
    header = HEADER.model_copy(update={"length": length})
    match = play_match(header, random.Random(seed), resigns=0.2, shows_last_roll=seed == 2)
    found = read(write(match))
    assert essence(found) == essence(match)
    assert all("no play" in note.message for note in found.notes)


def test_public_files_equal_their_text_twins(binary_matches):
    with open(binary_matches / "expected.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        match, twin = (read((binary_matches / row[key]).read_bytes()) for key in ("file", "twin"))
        for each in (match, twin):
            seat_first_actor_first(each)
        assert essence(match)[1:] == essence(twin)[1:], row["file"]
        assert match.header.started_at.date() == twin.header.started_at.date()
        assert [note.code for note in match.notes] == [note.code for note in twin.notes]
        rolls = [turn for game in match.games for turn in game.turns if turn.kind == "roll"]
        assert (len(match.games), len(rolls)) == (int(row["games"]), int(row["rolls"]))


def test_public_files_merge_with_their_twins(binary_matches, cli, query):
    cli("ingest", *binary_matches.glob("*.xg"), *binary_matches.glob("*.bgf"))
    alone = query("select match_id from matches order by all")
    cli("ingest", binary_matches)
    assert query("select match_id from matches order by all") == alone
    assert len(alone) == len(list(binary_matches.glob("*.mat")))


def test_all_formats_of_a_match_are_one_match(cli, query, tmp_path):
    match = play_match(HEADER.model_copy(update={"players": ("a b", "c")}), random.Random(1))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/m.sgf").write_text(write_sgf(match))
    (tmp_path / "in/m.xg").write_bytes(WRITERS["xg"](match))
    (tmp_path / "in/m.bgf").write_bytes(bgf_file(bgf_fields(match) | {"nameGreen": "a_b"}))
    cli("ingest", "in")
    assert query("select name from seats order by name") == [{"name": "a b"}, {"name": "c"}]


def test_the_position_after_a_play_outranks_its_steps():
    blot = Turn("roll", 1, 2, 1, ((6, 4), (24, 23)))
    hit = Turn("roll", 0, 3, 1, ((24, 21), (21, 20)))
    match = short(blot, hit)
    found = read(xg_with(ROLL, 68, "3i", 23, 19, -1, which=1, match=match))
    assert found.games[0].turns[1].steps == hit.steps


def test_an_illegal_play_is_read_from_the_position_after_it():
    match = short(Turn("roll", 0, 3, 1, ((13, 5),)), Turn("roll", 1, 6, 5, ((24, 18), (18, 13))))
    found = read(xg_with(ROLL, 68, "5i", 7, 4, 5, 4, -1, match=match))
    assert essence(found) == essence(match)
    assert "13/5 is not a legal play of 31" in found.notes[0].message


def test_a_game_may_start_from_a_position_with_its_cube_or_with_a_double():
    later = short().games[0].turns
    board = later[2].board
    for first in ([Turn("roll", 0, 4, 2, later[4].steps)], later[2:]):
        first[0].setup = Setup(board, 2, 0)
        match = check_match(Match(HEADER, [Game((0, 0), first, Claim(0, 4))], "sgf"))
        assert essence(read(xg_file(xg_records(match)))) == essence(match)


@pytest.mark.parametrize("is_green_positive", [True, False])
def test_the_plays_tell_whose_checkers_are_whose_in_a_bgf_position(is_green_positive):
    board = make_board({20: 2, 6: 3}, {9: 2, 4: 2})
    turns = [Turn("roll", 1, 2, 1, ((9, 7), (9, 8)), setup=Setup(board)), Turn("double", 0)]
    match = check_match(Match(HEADER, [Game((0, 0), turns)], "sgf"))
    seen = board if is_green_positive else flip(board)
    fields = bgf_fields(match)
    points = [seen[25 - point] - seen[26 + point] for point in range(1, 25)]
    fields["games"][0]["initial"]["points"] = [*points, 0, 0, 0, 0]
    assert essence(read(bgf_file(fields))) == essence(match)


@pytest.mark.parametrize(
    "write",
    [
        lambda match, power: xg_with(MATCH, 612, "i", power, match=match),
        lambda match, power: bgf_file(bgf_fields(match) | {"cubeLimit": 2**power}),
        lambda match, power: f'; [CubeLimit "{2**power}"]\n{write_mat(match)}'.encode(),
    ],
    ids=["xg", "bgf", "mat"],
)
def test_the_limit_of_the_cube(write):
    def found(turns, power):
        money = HEADER.model_copy(update={"length": 0})
        match = read(
            write(check_match(Match(money, [Game((0, 0), turns, Claim(0, 2))], "")), power)
        )
        return match.header.has_cube, [(note.code, note.turn) for note in match.notes]

    turns = [*short().games[0].turns, Turn("roll", 1, 2, 1, ((13, 11), (6, 5)))]
    assert found(turns[:2], 0) == (False, [])
    assert found(turns, 0) == (True, [("cube", None)])
    assert found(turns, 1) == (True, [("cube_limit", 3)])
    assert found(turns, 2) == (True, [])


def test_only_a_match_that_was_not_imported_keeps_its_time():
    match = short()
    match.header = HEADER.model_copy(update={"started_at": datetime(2025, 3, 4, 18, 37, 5)})
    assert read(xg_file(xg_records(match))).header == HEADER
    played = read(xg_with(MATCH, 416, "?", False, match=match)).header
    assert (played.started_at, played.has_time) == (match.header.started_at, True)


@pytest.mark.parametrize("days", [0, 25569, 80000, float("nan"), 1e300])
def test_a_date_that_cannot_be_true_is_not_kept(days):
    match = read(xg_with(MATCH, 128, "d", days))
    assert (match.header.started_at, [note.code for note in match.notes]) == (None, ["date"])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (xg_with(MATCH, 552, "i", 35), "version 35"),
        (xg_with(MATCH, 416, "?", False), "not imported"),
        (xg_with(GAME, 52, "?", True), "in progress"),
        (xg_with(RESULT, 32, "i", 1001), "settled"),
        (xg_with(RESULT, 24, "i", 0), "result cannot be read"),
        (xg_with(ROLL, 9 + 5, "2b", 3, 3, which=2), "changed by hand"),
        (xg_with(ROLL, 35, "26s", b""), "after the play is missing"),
        (xg_with(ROLL, 108, "i", 3), "another cube value"),
        (xg_file(xg_records(short())[:-2]), "unfinished"),
        (bgf_with(lambda _, game: game["moves"].pop()), "unfinished"),
        (bgf_with(lambda _, game: game["moves"].insert(1, bgf_move(0, 6))), "offer to resign"),
        (bgf_with(lambda match, _: match.update(date="2099.01.01")), "future"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_no_tested_file_had_gets_a_warning_and_costs_no_roll(data, words):
    match = read(data)
    assert any(words in note.message for note in match.notes)
    assert [turn.high for turn in match.games[0].turns] == [3, 6, 0, 0, 4]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xg_with(MATCH, 96, "i", 1), "variant"),
        (xg_with(MATCH, 552, "i", 41), "version 41"),
        (xg_with(MATCH, 92, "i", 65), "limit of 64"),
        (xg_with(MATCH, 556, "4s", b"XXXX"), "records of a match"),
        (xg_with(GAME, 64, "i", 1), "automatic double"),
        (xg_with(CUBE, 20, "i", 2, which=2), "turn 3: a beaver"),
        (xg_with(ROLL, 100, "i", 7, which=1), "turn 2 has the dice 7 and 5"),
        (xg_with(ROLL, 64, "i", 0), "neither player"),
        (xg_with(ROLL, 8, "B", 9), "type 9"),
        (bgf_with(lambda match, _: match.update(gameMode=1)), "variant"),
        (bgf_with(lambda match, _: match.pop("matchlen")), "matchlen: field required"),
        (bgf_with(lambda _, game: game["initial"]["points"].reverse()), "set-up position"),
        (bgf_with(lambda _, game: game["moves"].insert(3, bgf_move(1, 1))), "turn 4: a beaver"),
        (bgf_with(lambda _, game: game["moves"].insert(1, bgf_move(1, 11))), "action 11"),
        (bgf_with(lambda _, game: game["moves"][1].update(type="other")), "turn 2: a move of"),
        (bgf_with(lambda _, game: game["moves"][1].update(red=0)), "the dice 0 and 6"),
        (bgf_with(lambda _, game: game["moves"][1].update(player=0)), "games 1 moves 2 player"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_for_sure_is_rejected(data, cause):
    with pytest.raises(ParseError, match=cause):
        read(data)


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_file_cut_anywhere_is_rejected(write):
    data, bare = write(short()), WRITERS["xg without an index"](short())
    for size in {*range(70, len(data), 97), *range(len(data) - 130, len(data))}:
        if data[:size] != bare:
            with pytest.raises(ParseError, match=r"cut off|damaged"):
                read(data[:size])


@pytest.mark.parametrize("kind", ["xg", "xg without an index", "bgf"])
def test_a_changed_byte_never_changes_the_match(kind):
    data = WRITERS[kind](short())
    for at in range(len(data) - 250, len(data)):
        try:
            match = read(data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :])
        except ParseError as error:
            cause = error.cause
        else:
            cause = "damaged" if essence(match) == essence(short()) else "misread"
        assert "damaged" in cause or "cut off" in cause


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "limit"), [("xg", 128), ("bgf", 32)])
def test_unpacking_has_a_limit(kind, limit):
    data = WRITERS[kind](short())
    head = data[:8236] if kind == "xg" else data[: data.index(b"\n") + 1]
    with pytest.raises(LimitError, match=f"{limit} MiB"):
        read(head + zlib.compress(bytes(limit * 2**20 + 1), 1))


@pytest.mark.parametrize(
    ("body", "value"),
    [
        (b"\x01\x24\x01\x88", 36),
        (b"\x01\xdf", -16),
        (b"\x01\x29\x00\x3f\x7c\0\0\0\0\0\0\0", 1.5),
        (b"\x03\xf8\x41hi\x01\xf9", ["hi", "hi"]),
        (b"\x01\xf8\xfa\xc0\xc3\xa9\x21\xfb\xfa\x30\x00\x22\xfb\xf9", [{"é": None}, {"é": False}]),
    ],
)
def test_smile_by_its_specification(body, value):
    assert smile.decode(b":)\n" + body) == value


def test_smile_cannot_nest_without_end():
    with pytest.raises(ParseError, match="nested"):
        smile.decode(b":)\n\x01" + b"\xf8" * 10_000)


PLAYS = "".join(f'{{"dice": "3-1 8/5 6/5", "turn": {turn}}}\n' for turn in range(12))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("1.match", "bgammon-replay 00000024\ni 1702738000 ana bob 1\n1 r 3-1 8/5 6/5", "bgammon"),
        ("1.txt", "\ufeffbgammon-replay 00000024\r\n", "bgammon"),
        ("1.match", "i 1702738000 ana bob 1 0 0 1 1 0\n", "bgammon"),
        ("1", "GMD-1 # Created by Gibbon version 0.2.0\nLength: 5\n", "Gibbon"),
        ("1.GMD.gz", "Length: 5\n", "Gibbon"),
        ("1.log", "Score is 0-0 in a 3 point match.\nana is X - bob is O\n", "FIBS"),
        ("1.sgg", "ana vs. bob\n", "GamesGrid"),
        ("1.bgf", '<?xml version="1.0"?><java/>', "open the file in BGBlitz"),
        ("1.json", PLAYS, "lists rolls and plays"),
    ],
)
def test_other_backgammon_formats_are_rejected_by_name(name, text, cause):
    with pytest.raises(UnsupportedError, match=cause):
        read(text.encode(), name)


@pytest.mark.parametrize(
    ("name", "text"), [("notes.txt", PLAYS), ("days.csv", "a,b\n" + "12, 3/4/2025\n" * 20)]
)
def test_notes_and_dates_are_no_other_format(name, text):
    with pytest.raises(NotAMatchError):
        read(text.encode(), name)
