import subprocess
import sys
import unicodedata
from datetime import datetime
from pathlib import Path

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


def read(data, name="match", encoding="windows-1252"):
    return read_contents(data, name, load_met(), encoding)


@pytest.mark.parametrize(("text", "kind"), [(MAT, "mat"), (SGF, "sgf")])
@pytest.mark.parametrize("name", ["m.sgf", "m.mat", "m.xg", "m.csv", "m"])
def test_content_decides_the_format(text, kind, name):
    assert read(text.format("ana").encode(), name).format == kind


@pytest.mark.parametrize("text", [MAT, SGF])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends_change_nothing(text, line_end, encoding):
    name = "Zoë O’Ré" if encoding == "cp1252" else "♠Zoë♠ Жук 日本"
    written = name if encoding == "cp1252" else unicodedata.normalize("NFD", name)
    (match,) = read(text.format(written).replace("\n", line_end).encode(encoding)).matches
    assert (match.header.players, match.ending, match.notes) == ((name, "bob"), "finished", [])


@pytest.mark.parametrize("name", ["utf-8-symbol-first.mat", "windows-1252-rule-first.mat"])
def test_the_first_characters_do_not_decide_the_encoding(name):
    data = (Path(__file__).with_name("cases") / name).read_bytes()
    assert read(data, "m.txt").matches[0].header.players == ("bot-larch", "Jörg")


@pytest.mark.parametrize("text", [MAT, SGF])
@pytest.mark.parametrize("other", ["Дмитрий", "Пётр Р", "Åsa", "Šimon", "Voilà", "田中"])
@pytest.mark.parametrize("name", ["Ж" * 16, "с" * 16, "a" * 30 + "é", "ab" + "あ" * 10])
def test_a_name_cut_within_a_character_garbles_neither_name(text, other, name):
    cut = name.encode()[:31]
    data = text.replace("bob", other).encode().replace(b"{}", cut)
    for encoding in ("windows-1252", "cp1251", "cp932"):
        (match,) = read(data, encoding=encoding).matches
        assert match.header.players == (cut.decode(errors="ignore"), other)
        assert [(turn.high, turn.low) for turn in match.games[0].turns] == [(3, 1)]


@pytest.mark.parametrize("text", [MAT, SGF])
def test_a_western_name_of_31_letters_keeps_its_last(text):
    name = "a" * 30 + "é"
    assert read(text.format(name).encode("cp1252")).matches[0].header.players == (name, "bob")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Дмитрий", "windows-1251"), ("表ゾ田中", "Shift_JIS"), ("Jörg", "latin1")],
)
def test_an_older_encoding_is_the_given_one_unless_an_sgf_names_its_own(name, encoding):
    """In Shift JIS, the second bytes of 表 and ゾ are those of a backslash and a bracket."""
    named = SGF.replace("GM[6]", f"GM[6]CA[{encoding}]").format(name)
    mislabelled = SGF.replace("GM[6]", "GM[6]CA[UTF-8]").format(name)
    for data, given in [
        (MAT.format(name).encode(encoding), encoding),
        (MAT.format(name).encode(), encoding),
        (mislabelled.encode(encoding), encoding),
        (named.encode(encoding), "koi8-r"),
        (named.encode(), "koi8-r"),
    ]:
        assert read(data, encoding=given).matches[0].header.players == (name, "bob")


@pytest.mark.parametrize("charset", ["UTF-16", "zlib", "unicode_escape", "punycode", "nonsense"])
def test_a_charset_that_no_sgf_can_be_in_is_passed_over(charset):
    data = SGF.replace("GM[6]", f"GM[6]CA[{charset}]").format("Jörg").encode("cp1252")
    assert read(data).matches[0].header.players == ("Jörg", "bob")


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
        ("m.txt", MAT.encode("utf-16-le"), "byte-order mark"),
        ("m.csv", MAT.encode("utf-16-be"), "byte-order mark"),
        ("m.sgf", SGF.encode("utf-16")[:-1], "cut off"),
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
