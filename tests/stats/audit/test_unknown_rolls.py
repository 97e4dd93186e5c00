"""A log that loses its rolls selectively must not convict fair dice."""

import re

import pytest

from tests.support import generator as g
from tests.support.dice_archive import store
from tests.support.mat_writer import write_mat

DANCE = re.compile(r"(?<= )[1-6]{2}:( {10}| *$)", re.M)


def audit_of(cli, folder, matches, dance, count=0):
    for number, match in enumerate(matches):
        (folder / f"{number}.mat").write_text(DANCE.sub(dance, write_mat(match), count=count))
    cli("ingest", *folder.glob("*.mat"))
    return cli("audit", "--json").json


@pytest.mark.slow
def test_dances_without_their_dice_ask_for_a_review(cli, tmp_path):
    audit = audit_of(cli, tmp_path, g.generate(25, 3, lengths=(1,)), "Cannot Move  ")
    (entry,) = (test for test in audit["tests"] if test["name"] == "entry")
    assert (audit["verdict"], entry["rate"]) == ("review", 1)
    assert "they lack" in entry["reason"]


@pytest.mark.slow
def test_a_few_unknown_rolls_do_not_excuse_loaded_dice(cli, tmp_path):
    loaded = g.generate(15, 9, g.extra_doubles(0.3), lengths=(1,))
    store(tmp_path, loaded[8:])  # These keep their boards, and so have games of a known length.
    audit = audit_of(cli, tmp_path, loaded[:8], " " * 13, count=1)
    assert cli("query", "from warnings where code = 'missing_turn'", "--json").json
    assert audit["verdict"] == "problem"
