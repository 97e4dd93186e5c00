"""Erasing a player's name."""

import shutil

import pytest

from pipeline.errors import PipelineError
from pipeline.store.erased import ErasedNames
from tests.support import oracle
from tests.support.archive import contents

NAME = "Zoë Quixote"


@pytest.fixture
def exports(cli, tmp_path):
    folder = tmp_path / "exports"
    folder.mkdir()
    for file in [f for f in oracle.samples(3, 5) if "bot-oak" in f.name][:4] + oracle.samples(1)[
        :1
    ]:
        name = file.name.replace("bot-oak", "zoë_quixote")
        (folder / name).write_text(file.read_text().replace("bot-oak", NAME))
    (folder / f"{NAME}.sgf").write_text(f"(;FF[4]GM[6]MI[length:{NAME}];W[31hefe])")
    cli("ingest", folder)
    return folder


def has_name(tmp_path):
    return any(b"uixote" in path.read_bytes() for path in tmp_path.glob("archive.duckdb*"))


@pytest.mark.slow
def test_the_name_goes_and_the_rolls_stay(cli, query, exports, tmp_path):
    dice = "select match_id, game, turn, high_die, low_die from rolls order by all"
    before, audit = query(dice), cli("audit", "--json").json
    assert has_name(tmp_path)

    assert cli("forget", NAME, "--json").json["alias"] == "Erased player 1"
    assert not has_name(tmp_path)
    for table in query("select table_name from duckdb_tables()"):
        assert "uixote" not in str(query(f"from {table['table_name']}"))
    assert query(dice) == before
    after = cli("audit", "--json").json
    assert (after["verdict"], after["tests"]) == (audit["verdict"], audit["tests"])


@pytest.mark.slow
def test_old_files_do_not_bring_it_back(cli, query, exports, tmp_path):
    cli("forget", NAME)
    before = contents("archive.duckdb")
    again = shutil.copytree(exports, tmp_path / "again")
    for file in again.iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    outcome = cli("ingest", exports, again)
    assert "5 duplicate" in outcome.out
    assert contents("archive.duckdb") == before
    assert "uixote" not in outcome.err + str(query("from files"))
    assert not has_name(tmp_path)


def test_every_spelling_goes(cli, query, exports, tmp_path):
    (tmp_path / "pipeline.toml").write_text(f'players.aliases.Zoe = ["{NAME}"]')
    assert "The settings name this player too" in cli("forget", "Zoe").err
    assert "uixote" not in str(query("from seats"))


def test_unknown_and_shared_names_are_refused(cli, exports):
    assert f'Did you mean "{NAME}"?' in cli("forget", "Zoe Quixote").err
    assert "shared name" in cli("forget", "Deleted player").err


@pytest.mark.parametrize(
    "written",
    ["Zoë.Müller-3.txt", "Zo%C3%AB%20M%C3%BCller.mat", "ZOËMÜLLER", "Zoe_Muller", "ZoÃ« MÃ¼ller"],
)
def test_a_path_loses_the_name_however_it_is_written(written):
    erased = ErasedNames.standing_for("X", ["Zoë Müller"])
    assert erased.scrub(f"/a/{written}") in ("/a/X", "/a/X-3.txt", "/a/X.mat")
    assert erased.scrub("/a/Zo%C3%AB.mat") == "/a/Zo%C3%AB.mat"


def test_a_player_is_known_under_every_spelling_that_copies_have():
    erased = ErasedNames.standing_for("X", ["Zoë Müller"])
    spellings = ["zoë_müller", "ZOË-MÜLLER", "ZoÃ« MÃ¼ller", "Zo? M?ller", "Zoë"]
    assert list(map(erased.player, spellings)) == ["X"] * 4 + ["Zoë"]


@pytest.mark.slow
def test_the_next_ingest_finishes_a_stopped_forget(cli, query, exports, tmp_path, monkeypatch):
    def stopped(settings):
        raise PipelineError("stopped")

    cli("remove", next(exports.glob("*zoë*")), "--reason", f"{NAME} asked")
    with monkeypatch.context() as patch:
        patch.setattr("pipeline.store.forget.rewrite", stopped)
        assert cli("forget", NAME.upper()).code == 1
    assert "`forget` was stopped" in cli("status").out
    cli("ingest", exports)
    assert not has_name(tmp_path)
    assert cli("status", "--json").json["is_forgetting"] is False
    assert cli("remove", "--undo", exports).code == 0
    assert "uixote" not in str(query("from seats"))
