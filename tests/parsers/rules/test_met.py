from importlib.resources import files

import pytest

from parsers.errors import ParseError
from parsers.rules.met import built_in_tables, load_met, parse_met
from tests.support.gnubg_script import ask_gnubg


def table_xml(before="0.5 0.7|0.3 0.5", after="0.5 0.48", kind="explicit", length=2):
    def rows(text):
        cells = ("".join(f"<me>{me}</me>" for me in row.split()) for row in text.split("|"))
        return "".join(f"<row>{row}</row>" for row in cells)

    return (
        f"<met><info><name>t</name><length>{length}</length></info>"
        f'<pre-crawford-table type="{kind}">{rows(before)}</pre-crawford-table>'
        f'<post-crawford-table player="both" type="{kind}">{rows(after)}</post-crawford-table>'
        "</met>"
    ).encode()


@pytest.mark.parametrize(
    ("score", "post_crawford", "snowie", "default"),
    [
        ((2, 4), False, 0.664, 0.66870),
        ((1, 4), False, 0.819, 0.81436),
        ((3, 3), False, 0.5, 0.5),
        ((3, 2), False, 0.406, 0.40053),
        ((3, 1), False, 0.252, 0.24924),
        ((3, 1), True, 0.315, 0.32264),
        ((1, 3), True, 0.685, 0.67736),
        ((0, 3), False, 1, 1),
        ((3, -2), True, 0, 0),
    ],
)
def test_published_values(score, post_crawford, snowie, default):
    found = [
        met.mwc(*score, post_crawford=post_crawford) for met in (load_met("Snowie"), load_met())
    ]
    assert found == pytest.approx([snowie, default], abs=1e-5)


def test_the_game_after_the_crawford_game_is_post_crawford():
    met = load_met("snowie")
    assert met.mwc_after(3, 2, -1) == 0.252
    assert met.mwc_after(4, 1, 1) == 0.315


def test_every_table_equals_the_engines_to_64_away(gnubg):
    paths = {
        name: str(files("parsers.rules") / "tables" / f"{name}.xml") for name in built_in_tables()
    }
    script = """
        answer = {}
        for name, path in given.items():
            gnubg.command('set matchequitytable "%s"' % path)
            answer[name] = gnubg.met(64)
    """
    tables = ask_gnubg(gnubg, script, paths)
    assert len(tables) == 8
    scores = range(1, 65)
    for name, (before, after, _) in tables.items():
        met = load_met(name)
        for away in scores:
            ours = [met.mwc(away, other) for other in scores]
            assert ours == pytest.approx(before[away - 1], abs=1e-5), (name, away)
        ours = [met.mwc(away, 1, post_crawford=True) for away in scores]
        assert ours == pytest.approx(after, abs=1e-5), name


def test_a_file_is_named_after_itself(tmp_path):
    (tmp_path / "club.xml").write_bytes(table_xml())
    met = load_met(str(tmp_path / "club.xml"))
    assert (met.name, met.length, met.mwc(1, 2), met.mwc(2, 1)) == ("club", 2, 0.7, 0.3)


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (b"", "cannot be read"),
        (table_xml()[:-20], "cannot be read"),
        (b"<html/>", "no pre-crawford-table"),
        (table_xml(kind="zadeh"), "formulas are not read"),
        (table_xml(before="0.5 x|0.3 0.5"), "not a number"),
        (table_xml(before="50 70|30 50"), "between 0 and 1"),
        (table_xml(before="0.5 nan|0.3 0.5"), "between 0 and 1"),
        (table_xml(before="0.5 0.7|0.3"), "every score"),
        (table_xml(length=5), "every score up to 5-away"),
        (b'<!DOCTYPE met [<!ENTITY a "0.5">]>' + table_xml(), "entities"),
        (table_xml() + b" " * 2**20, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_xml_says_why(xml, cause):
    with pytest.raises(ParseError, match=cause):
        parse_met(xml, "bad")


def test_an_unknown_name_lists_the_built_in_tables():
    with pytest.raises(ParseError, match=r"nonesuch.*Kazaross-XG2.*snowie"):
        load_met("nonesuch")
