"""The answers about a player and a match, in the terminal, in replies and on their pages."""

from pathlib import Path

import pytest

from pipeline.addresses import match_address, player_address
from tests.support.golden import page_text


@pytest.mark.parametrize(("archive", "name"), [("analysed", "ann"), ("favoured", "cyd")])
def test_a_player(story, cli, said, golden, archive, name):
    story(archive, "report.match_pages = 1")
    cli("report")
    options = ("", " --reply", " --last 2 --reply", " --about entry --reply")
    options += tuple(f" --about {each} --reply" for each in ("losing", "leads", "jokers"))
    options += (" --vs bob --since 2020-01-01 --about entry",) * (archive == "analysed")
    texts = said(*(f"player {name}{each}" for each in options), f"matches --player {name}")
    golden(f"player/{archive}", texts | {"page": page_text(Path("reports", player_address(name)))})


@pytest.mark.parametrize("archive", ["analysed", "replayed"])
def test_a_match(story, query, said, golden, archive):
    story(archive)
    match_id = query("from matches order by match_length desc, started_at")[0]["match_id"]
    texts = said(f"match {match_id} --page", f"match {match_id} --reply")
    page = page_text(Path("reports", match_address(match_id)))
    before, rolls, after = page.partition("Every roll\nThis")
    golden(f"match/{archive}", texts | {"page": before + rolls + "\n".join(after.split("\n")[:5])})


def test_no_layout_says_what_the_answer_does_not(story, cli):
    """A reply once called a player lucky whose page said that the dice had cost them wins."""
    story("analysed", "report.match_pages = 0")
    cli("report")
    for name in ("ann", "bob", "cyd", "dee"):
        page = " ".join(page_text(Path("reports", player_address(name))).split())
        terminal = " ".join(cli("player", name).out.split())
        answer = cli("player", name, "--format", "plain").out.split("\n\n")[1]
        assert "the dice" in answer
        assert answer in terminal
        assert answer in page
