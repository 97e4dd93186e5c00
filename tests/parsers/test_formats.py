import subprocess
import sys
import unicodedata
from datetime import datetime

import pytest

from parsers.errors import LimitError, NotAMatchError, ParseError, UnsupportedError
from parsers.formats import family, read_contents
from parsers.limits import MAX_FILE_BYTES
from parsers.rules.met import load_met

MAT = " 1 point match\n\n Game 1\n {} : 0       bob : 0\n  1) 31: 8/5 6/5\n      Wins 1 point\n"
SGF = (
    "(;FF[4]GM[6]MI[length:1][game:0][ws:0][bs:0]PW[{}]PB[bob]DT[2026-01-22]RE[W+1R]\n;W[31hefe])\n"
)
PNG = b"\x89PNG\r\n\x1a\n" + bytes(99)
PAGE = b"<!DOCTYPE html><html><title>502 Bad Gateway</title></html>"


def read(data, name="match"):
    return read_contents(data, name, load_met())


@pytest.mark.parametrize(("text", "kind"), [(MAT, "mat"), (SGF, "sgf")])
@pytest.mark.parametrize("name", ["m.sgf", "m.mat", "m.xg", "m.csv", "m"])
def test_content_decides_the_format(text, kind, name):
    assert read(text.format("ana").encode(), name).format == kind


@pytest.mark.parametrize("text", [MAT, SGF])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_encodings_and_line_ends_change_nothing(text, line_end, encoding):
    name = "Zoë O’Ré" if encoding == "cp1252" else "♠Zoë♠ Жук 日本"
    written = name if encoding == "cp1252" else unicodedata.normalize("NFD", name)
    (match,) = read(text.format(written).replace("\n", line_end).encode(encoding)).matches
    assert (match.header.players, match.ending, match.notes) == ((name, "bob"), "finished", [])


@pytest.mark.parametrize("text", [MAT, SGF])
@pytest.mark.parametrize("padding", ["", "\n"])
@pytest.mark.parametrize("name", ["Ж" * 16, "с" * 16, "a" * 30 + "é", "ab" + "あ" * 10])
def test_a_name_cut_within_a_character_costs_no_roll(text, padding, name):
    data = (text + padding).encode().replace(b"{}", name.encode()[:31])
    (match,) = read(data).matches
    assert match.header.players[1] == "bob"
    assert [(turn.high, turn.low) for turn in match.games[0].turns] == [(3, 1)]


@pytest.mark.parametrize("text", [MAT, SGF])
def test_a_glued_rating_is_no_part_of_the_name(text):
    assert read(text.format("ana,1830").encode()).matches[0].header.players == ("ana", "bob")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("board.png", PNG),
        ("board.mat", PNG),
        ("README", b"Our matches, by year.\n"),
        ("README.md", ("An example:\n" + MAT).encode()),
        ("people.txt", b"Ana plays on Mondays.\n"),
        (".DS_Store", b"\0\0\0\x01Bud1" + bytes(50)),
        ("__MACOSX/._m.sgf", b"\0\x05\x16\x07" + bytes(50)),
        (".gitkeep", b""),
        ("disputes.toml", b'[[dispute]]\nposition = "4HPwATDgc/ABMA"\n'),
        ("expected.tsv", b"file\tgames\trolls\nm.mat\t1\t2\n"),
        ("members.csv", b"name,pr\nana,4.5\n"),
        ("index.html", PAGE),
        ("go.sgf", b"(;FF[4]GM[1]SZ[19];B[pd])"),
    ],
)
def test_other_files_are_passed_over(name, data):
    with pytest.raises(NotAMatchError):
        read(data, name)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("m.sgf", b"", "empty"),
        ("m.txt", b"\xef\xbb\xbf \r\n", "empty"),
        ("m.mat.gz", b"", "empty"),
        ("m.sgf", PAGE, "web page"),
        ("m.txt", PAGE, "web page"),
        ("m.zip", PAGE, "web page"),
        ("m.txt", b'{"error": "not found"}', "error message"),
        ("m.mat", b"hello", "no match was found"),
        ("m.xg", bytes(range(99)), "damaged"),
        ("m.dat", b"RGMH" + bytes(99), "cut off"),
        ("m.bgf", b'{"format":"B', "cut off"),
        ("m.txt", bytes(range(256)), "no match was found"),
        ("m.txt", b'; [Site "Back', "cut off"),
    ],
)
def test_a_failed_export_is_rejected(name, data, cause):
    with pytest.raises(ParseError, match=cause) as caught:
        read(data, name)
    assert not isinstance(caught.value, NotAMatchError)


@pytest.mark.parametrize(
    ("name", "data", "way_out"),
    [
        ("m.xgp", b"RGMH" + bytes(99), "one position, not a match"),
        ("m.7z", b"7z\xbc\xaf\x27\x1c", "pack it again as .zip"),
    ],
)
def test_known_formats_are_rejected_with_the_way_out(name, data, way_out):
    with pytest.raises(UnsupportedError, match=way_out):
        read(data, name)


def test_a_file_over_the_size_limit_is_rejected_unless_it_is_something_else():
    with pytest.raises(LimitError, match="32 MiB"):
        read(b" " * (MAX_FILE_BYTES + 1))
    with pytest.raises(NotAMatchError):
        read(PNG + bytes(MAX_FILE_BYTES))


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("in/2026-01-22T18-31-58-bob-ana.sgf", datetime(2026, 1, 22, 18, 31, 58)),
        ("2026-01-23T18-31-58-bob-ana.sgf", datetime(2026, 1, 22)),
        ("2026-01-22T28-31-58-bob-ana.sgf", datetime(2026, 1, 22)),
        ("2026-01-22T18-31-58-backup/m.sgf", datetime(2026, 1, 22)),
    ],
)
def test_the_time_comes_from_a_hub_name_of_the_same_day(name, start):
    header = read(SGF.format("ana").encode(), name).matches[0].header
    assert (header.started_at, header.has_time) == (start, start.hour > 0)


def test_the_files_of_one_export_are_a_family():
    assert {family(name) for name in ("a/m.txt", "a/m_002.txt", "a/m_017.txt.gz")} == {"a/m.txt"}
    assert family("m_001.txt") == family("m_001_002.txt")
    assert family("a_002/m.txt") != family("a/m.txt") != family("a/m_2024.txt")


def test_the_rules_and_the_errors_load_without_pydantic():
    code = "import sys, parsers.rules.board, parsers.errors; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
