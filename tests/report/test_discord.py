"""A post for Discord: at most 2,000 characters, no table and no mention."""

import re

import pytest

from pipeline.render.forum import forum_environment

POSITION = "4NvBADHMbuApAA"
NAMES = ("--sides", "@everyone " + "😀" * 20, "<@1> & " + "_" * 20)


@pytest.mark.parametrize("match", [(), ("--length", 25, "--score", "2-1")])
@pytest.mark.parametrize("dispute", ["double", "take", "too-good"])
def test_a_prop_fits_with_every_payment(cli, dispute, match):
    asked = ("prop", POSITION, "--dispute", dispute, "--stake", 12.5, *match, *NAMES)
    post = cli(*asked, "--format", "discord").out
    assert len(post.encode("utf-16-le")) <= 4000
    assert "@" not in post
    due = [
        row["after_fee"] for each in cli(*asked, "--json").json["tables"] for row in each["rows"]
    ]
    shown = re.findall(r"(?:wins|loses) \d+(?: or more)? → ([+−]?[\d.]*\d)", post)
    assert [float(each.replace("−", "-")) for each in shown] == pytest.approx(due, abs=0.006)


def test_a_settlement_is_no_table(cli):
    assert "```" not in cli("settle", "--rolls", 5, "--format", "discord").out
    assert cli("settle", "--table", "--format", "discord").code == 2


def test_text_stays_text():
    post = forum_environment("discord").finalize("a&b <:x:1> ||c|| @d")
    assert post == r"a&b \<\:x\:1\> \|\|c\|\| ＠d"
