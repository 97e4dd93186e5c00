"""An archive in an older encoding, before and after the admin has set it."""

from pathlib import Path

import pytest

from parsers.sgf.writer import write_sgf
from tests.support.mat_writer import write_mat
from tests.support.transcripts import played

pytestmark = pytest.mark.slow


def test_setting_the_encoding_corrects_the_stored_names_but_no_erased_one(cli, query):
    def export(name, text):
        Path("exports", name).write_text(text, "cp1251")

    def names():
        return sorted(row["name"] for row in query("select name from seats"))

    Path("exports").mkdir()
    twice = played(1, players=("Дмитрий", "Ян"))
    export("a.mat", write_mat(twice))
    export("a.sgf", write_sgf(twice).replace("CA[UTF-8]", ""))
    export("b.mat", write_mat(played(2, players=("Ольга", "bob"))))
    assert "b.mat: a player's name looks garbled" in (told := cli("ingest", "exports").err)
    assert "ingest.encoding" in told
    assert cli("forget", "Îëüãà").code == 0
    ids = query("select match_id from matches order by all")

    Path("pipeline.toml").write_text('ingest.encoding = "windows-1251"')
    assert cli("ingest", "exports").err == ""
    assert names() == ["Erased player 1", "bob", "Дмитрий", "Ян"]
    assert query("select match_id from matches order by all") == ids
    assert query("from warnings") == []

    export("c.mat", write_mat(played(3, players=("Ольга", "bob"))))
    assert cli("ingest", "exports", "--json").json["unchanged"] == 3
    assert "Ольга" not in names()
