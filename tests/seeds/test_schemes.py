import doctest
import re
from itertools import islice

import pytest

from parsers.errors import NotAMatchError, ParseError
from parsers.formats import read_contents
from parsers.rules.met import load_met
from parsers.seeds.schemes import read_seed, rolls
from tests.support.paths import ROOT
from tests.support.seeded import COMMITMENT, SEED, dice_of


@pytest.mark.parametrize(
    ("seed", "first"),
    [
        (("mersenne", "0"), "44 56 46 46 34 43 32 61 62 33 55 43"),
        (("mersenne", "1"), "36 56 11 26 12 13 23 35 36 46 32 54"),
        (("mersenne", "4294967296"), "35 54 53 14 42 23 41 34 13 21 66 43"),
        (("mersenne", "1", "", (), "9"), "46 32 54"),
        (("hmac", SEED), "26 62 16 62 11 23 51 33 41 54 25 22"),
        (("hmac", SEED, "", ("alice", "bob")), "33 64 32 53 32 44 16 46 16 32 61 45"),
    ],
)
def test_the_published_vectors(seed, first):
    assert [f"{a}{b}" for a, b in dice_of(*seed, count=len(first.split()))] == first.split()


@pytest.mark.parametrize(
    ("seed", "first"),
    [
        ("1", "34 66 24 63 25 62 23 24 12 23 53 53"),
        ("123456789012345678901234567890", "45 51 31 25 43 46 24 45 35 22 41 23"),
    ],
)
def test_the_dice_of_gnubg_from_1_08(seed, first):
    drawn = rolls(read_seed("mersenne", seed), "SFMT")
    assert [f"{a}{b}" for a, b in islice(drawn, 12)] == first.split()


def test_the_manuals_code_gives_the_published_vectors_and_our_dice():
    page = (ROOT / "docs/reference/seeds.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    examples = doctest.DocTestParser().get_doctest(page, dict(names), "seeds", None, 0)
    assert tuple(doctest.DocTestRunner().run(examples)) == (0, 5)
    key = names["key"](bytes.fromhex(SEED), "Zoë", "")
    theirs = [tuple(names["roll"](key, n)) for n in range(200)]
    assert theirs == dice_of("hmac", SEED, "", ("Zoë", ""))


@pytest.mark.parametrize(
    "text",
    [
        "365611",
        "36 56 11\n",
        "die1,die2\n3,6\n5,6\n1,1\n",
        "Match 4711, 2025-03-04\n\n1. 3-6\n2) 5-6\nGame 2\n10: 1-1\n",
        "Roll 1: 3 6\nRoll 2: 5 6\nRoll 3: 1 1",
        '{"dice": [[3, 6], [5, 6], [1, 1]]}',
    ],
)
def test_a_list_in_any_layout(text):
    assert list(rolls(read_seed("list", text))) == [(3, 6), (5, 6), (1, 1)]


@pytest.mark.parametrize(
    ("seed", "cause"),
    [
        (("hub", "1"), "is no scheme"),
        (("mersenne", "1.2E+29"), "a spreadsheet has turned it"),
        (("mersenne", "1,23457E+11"), "a spreadsheet has turned it"),
        (("mersenne", "-1"), "not a whole number"),
        (("mersenne", "9" * 5000), "limit of 4,000 digits"),
        (("mersenne", "1", COMMITMENT), "has no commitment"),
        (("hmac", "7.07E+62"), "a spreadsheet has turned it"),
        (("hmac", SEED[1:]), "63 hexadecimal digits.*drops zeros"),
        (("hmac", SEED, "xyz"), "commitment is not hexadecimal"),
        (("hmac", SEED, "", ("alice",)), "two contributions"),
        (("hmac", SEED, "", ("é" * 33, "")), "limit of 64 bytes"),
        (("list", "36 57"), "not dice from 1 to 6"),
        (("list", "36\nana rolls 56"), "not dice from 1 to 6"),
        (("list", "36 5"), "lacks one of its two"),
        (("list", "dice.txt"), "no dice are listed"),
    ],
)
def test_a_seed_that_cannot_be_right_is_refused(seed, cause):
    with pytest.raises(ParseError, match=cause):
        read_seed(*seed)


def table(text):
    return read_contents(text.encode(), "seeds.csv", load_met())


@pytest.mark.parametrize(
    "text",
    [
        'match,scheme,seed,commitment,contributions\n12,hmac,{0},{1},"a,b"\n13,mersenne,4096,,',
        "match,scheme,seed,commitment,contributions\n12,hmac,{0},{1},a,b\n13,mersenne,4096",
        "\ufeffsep=;\r\nMarch\r\n\r\nMatch number;Scheme;Seed;Commitment;Contributions;Note\r\n"
        "12,0;HMAC;'{0};{2};a, b;x\r\n;;;;;\r\n#13;Mersenne;4.096;;;\r\n14;hmac;;{1};;",
        "seed\tMatch ID\tscheme\tcontribution_1\tcontribution_2\tcommitment\n"
        '0x{0}\t12\thmac\ta\tb\t{1}\n="4096"\t13\tgnubg\t\t\t',
    ],
)
def test_a_table_as_spreadsheets_save_it(text):
    contents = table(text.format(SEED, COMMITMENT, COMMITMENT.upper()))
    assert contents.left_out == []
    assert contents.seeds == [
        ("12", read_seed("hmac", SEED, COMMITMENT, ("a", "b"))),
        ("13", read_seed("mersenne", "4096")),
    ]


@pytest.mark.parametrize(
    ("row", "readings"),
    [
        ('1,hmac,{},"alice ",bob', [("alice ", "bob")]),
        ('1, hmac, {}, " alice", " "', [(" alice", " ")]),
        ("1 , hmac , {} , alice , bob", [("alice", "bob")]),
        ("1,hmac,{},alice ,bob", [("alice", "bob"), ("alice ", "bob")]),
        ("1,hmac,{},none,-", [("none", "-")]),
    ],
)
def test_a_space_may_be_part_of_a_contribution(row, readings):
    contents = table(f"match,scheme,seed,contribution 1,contribution 2\n{row.format(SEED)}\n")
    assert contents.seeds == [("1", read_seed("hmac", SEED, "", each)) for each in readings]


def test_a_cell_that_says_nothing_names_no_match_and_only_a_path_is_cut():
    cells = ["n/a", "#N/A", "-", "2026/17", "in/a.sgf", "C:\\in\\b", "https://site.example/m/7"]
    contents = table("match,scheme,seed,offset\n" + "".join(f"{c},mersenne,1,n/a\n" for c in cells))
    assert [row.match for row in contents.seeds] == ["2026/17", "a.sgf", "b", "7"]
    assert [error.line for error in contents.left_out] == [2, 3, 4]


def test_a_bad_row_costs_only_itself():
    contents = table("match,scheme,seed\n1,mersenne,1.2E+29\n2,mersenne,5\n1.2E+11,mersenne,6\n")
    assert [row.match for row in contents.seeds] == ["2"]
    assert [(error.line, "spreadsheet" in error.cause) for error in contents.left_out] == [
        (2, True),
        (4, True),
    ]


def test_a_table_of_commitments_alone_is_passed_over():
    with pytest.raises(NotAMatchError, match="not yet shown"):
        table(f"match,scheme,seed,commitment\n1,hmac,,{COMMITMENT}\n")


def test_a_table_without_schemes_is_rejected_but_a_tournaments_draw_is_not_ours():
    with pytest.raises(ParseError, match="no column scheme"):
        table("match,seed\n1,5\n")
    with pytest.raises(NotAMatchError):
        table("match,player,seed\n1,ana,5\n")
