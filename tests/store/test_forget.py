"""Erasing a player's name."""

import shutil

import pytest

from pipeline.errors import PipelineError
from pipeline.store.erased import ErasedNames
from tests.support import oracle
from tests.support.archive import contents
from tests.support.generator import generate
from tests.support.mat_writer import write_mat
from tests.support.transcripts import changed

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
    [
        "Mueller, Zoe.mat",
        "Zoë.Müller-3.txt",
        "Zo%C3%AB%20M%C3%BCller.mat",
        "ZOËMÜLLER",
        "Zoe_Muller",
        "ZoÃ« MÃ¼ller",
    ],
)
def test_a_path_loses_the_name_however_it_is_written(written):
    erased = ErasedNames.standing_for("X", ["Zoë Müller"])
    assert erased.scrub(f"/a/{written}") in ("/a/X", "/a/X-3.txt", "/a/X.mat")
    assert erased.scrub("/a/Zo%C3%AB.mat") == "/a/Zo%C3%AB.mat"


def test_an_account_is_its_name_even_garbled_and_other_spellings_only_resemble_it():
    erased = ErasedNames.standing_for("X", ["Zoë Müller", "राम"])
    assert set(map(erased.player, ["ZoÃ« MÃ¼ller", "Zo? M?ller", "राम"])) == {"X"}
    similar, others = ["zoë_müller", "ZOË-MÜLLER", "Mueller, Zoe"], ["Zoë", "रमा", "रामा"]
    assert not any(map(erased.covers, similar + others))
    assert list(filter(erased.resembles, similar + others)) == similar


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("राम", "राम-रमा-रामा.mat", "X-रमा-रामा.mat"),
        ("alice", "alice2-v-Alice.mat", "alice2-v-X.mat"),
        ("12345", "/12345/912345-v-12345.mat", "/X/912345-v-X.mat"),
        ("12345", "/a/12345.mat", "/a/12345.mat"),
        ("Jose Muller", "Thanks, José Müller.", "Thanks, X."),
        ("Søren Kjær", "Soren Kjaer, or Soeren Kjaer", "X, or X"),
        ("Andre", "Andre checked and replaced it", "X checked and replaced it"),
        ("Ann Lee", "Ann Lees/Lee, Ann2.mat", "Xs/X2.mat"),
        ("山田", "山田さんへ", "Xさんへ"),
    ],
)
def test_a_text_loses_the_name_and_no_other(name, text, left):
    assert ErasedNames.standing_for("X", [name], spared=["alice2"]).scrub(text) == left


def test_only_the_named_account_goes_and_stays_gone_in_copies(cli, query, tmp_path):
    pairs = [("bob_1", "Bob1"), ("राम", "रमा"), ("12345", "ann"), ("Old Name", "ann")]
    matches = [
        changed(generate(1, seed, players=pair, lengths=[1])[0], site_match_id=number)
        for seed, (pair, number) in enumerate(
            zip(pairs, ["12345", "T-12345", "3", "4"], strict=True)
        )
    ]
    files = [tmp_path / "exports" / f"{number}.mat" for number in range(4)]
    files[0].parent.mkdir()
    for file, match in zip(files, matches, strict=True):
        file.write_text(f'; [Match ID "{match.header.site_match_id}"]\n{write_mat(match)}')
    cli("ingest", "exports")
    plan = cli("forget", "bob_1", "--dry-run", "--json").json
    assert (plan["names"], plan["similar"], plan["matches"]) == (["bob_1"], ["Bob1"], 1)
    assert query("from seats where name = 'bob_1'")
    assert cli("forget", "BOB1").code == 1
    files[3].write_text(files[3].read_text().replace("Old Name", "Renamed"))
    cli("ingest", "exports")
    for name in ("bob_1", "राम", "12345", "Old Name"):
        assert cli("forget", name).code == 0
    text = files[0].read_text()
    files[0].with_name("copy.mat").write_text(text.replace("bob_1", "BOB 1"))
    files[1].write_text(files[1].read_text().replace("राम", "_राम_"))
    cli("ingest", "exports")
    seats = query(
        "select list(name order by name) as names from seats group by match_key order by 1"
    )
    assert [each["names"] for each in seats] == [
        ["Bob1", "Erased player 1"],
        ["Erased player 2", "रमा"],
        ["Erased player 3", "ann"],
        ["Renamed", "ann"],
    ]
    assert {each["site_match_id"] for each in query("from matches")} == {
        "12345",
        "T-12345",
        "3",
        "4",
    }
    assert len(query("from erased_ids")) == 1


@pytest.mark.slow
def test_the_next_ingest_finishes_a_stopped_forget(cli, query, exports, tmp_path, monkeypatch):
    def stopped(settings):
        raise PipelineError("stopped")

    cli("remove", next(exports.glob("*zoë*")), "--reason", f"{NAME} asked")
    with monkeypatch.context() as patch:
        patch.setattr("pipeline.store.forget.rewrite", stopped)
        assert cli("forget", NAME).code == 1
    assert "`forget` was stopped" in cli("status").out
    cli("ingest", exports)
    assert not has_name(tmp_path)
    assert cli("status", "--json").json["is_forgetting"] is False
    assert cli("remove", "--undo", exports).code == 0
    assert "uixote" not in str(query("from seats"))


def test_a_deleted_file_leaves_the_status_though_its_folder_bore_the_name(cli, tmp_path):
    broken = tmp_path / "exports/Quillon/broken.sgf"
    broken.parent.mkdir(parents=True)
    broken.write_text("(;FF[4]GM[6];W[73")
    cli("ingest", "exports")
    assert cli("forget", "Quillon").code == 0
    broken.unlink()
    cli("ingest", "exports")
    assert cli("status", "--json").json["rejections"] == []
