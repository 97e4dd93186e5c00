"""Finding files, and the record of them."""

import os
import shutil
import tarfile
import zipfile

import pytest

from tests.support import oracle
from tests.support.archive import contents

MATCHES = oracle.samples(3)
HEADER = (
    "match_length,low_pr,high_pr,low_pr_luck,high_pr_luck,"
    "winner_had_lower_pr,winner_had_better_luck\n"
)
ROW = "5,3.1,8.2,0.5,-0.4,TRUE,TRUE\n"


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "exports"
    path.mkdir()
    return path


def statuses(query):
    return {os.path.basename(row["path"]): row["status"] for row in query("from files")}


def test_a_bad_file_is_recorded_and_the_rest_go_on(cli, query, folder):
    shutil.copy(MATCHES[0], folder / "good.sgf")
    (folder / "bad.sgf").write_text("\n\n(;FF[4]GM[6]MI[length:x];W[31hefe])")
    (folder / "logo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(50))
    outcome = cli("ingest", folder)
    assert outcome.code == 0
    assert 'bad.sgf:3: "length:x" in the match information is no number' in outcome.err
    assert statuses(query) == {"good.sgf": "ingested", "bad.sgf": "rejected", "logo.png": "skipped"}
    assert "bad.sgf:3: " in cli("status").out
    assert all("logo.png: a picture" in out for out in (outcome.out, cli("status", "--all").out))

    again = cli("ingest", folder, "--strict", "--quiet")
    assert (again.code, again.out, again.err) == (3, "", "")
    shutil.copy(MATCHES[1], folder / "bad.sgf")
    assert cli("ingest", folder, "--strict").code == 0
    assert statuses(query)["bad.sgf"] == "ingested"


def test_a_path_that_is_not_there(cli, tmp_path):
    outcome = cli("ingest", "nowhere")
    assert (outcome.code, outcome.err) == (1, "pipeline: nowhere: no such file or folder\n")
    assert not (tmp_path / "archive.duckdb").exists()


def test_an_unchanged_file_is_not_opened(cli, query, folder):
    file = folder / "m.sgf"
    shutil.copy(MATCHES[0], file)
    cli("ingest", folder)
    facts = file.stat()
    file.write_bytes(b"x" * facts.st_size)
    os.utime(file, ns=(facts.st_atime_ns, facts.st_mtime_ns))
    assert cli("ingest", folder, "--json").json["unchanged"] == 1
    assert statuses(query) == {"m.sgf": "ingested"}


def test_new_parsers_try_the_rejected_files_again(cli, folder, monkeypatch):
    shutil.copy(MATCHES[0], folder)
    (folder / "empty.sgf").touch()
    cli("ingest", folder)
    monkeypatch.setattr("pipeline.ingest.changes.PARSER_VERSION", 1)
    result = cli("ingest", folder, "--json").json
    assert (result["rejected"], result["unchanged"]) == (1, 1)


def test_moving_and_deleting_exports_loses_nothing(cli, folder, tmp_path):
    shutil.copy(MATCHES[0], folder)
    cli("ingest", folder)
    before = contents("archive.duckdb")
    cli("ingest", folder.rename(tmp_path / "moved"))
    shutil.rmtree(tmp_path / "moved")
    cli("ingest", tmp_path)
    assert contents("archive.duckdb") == before


def test_a_file_that_goes_bad_loses_nothing(cli, query, folder):
    shutil.copy(MATCHES[0], folder / "m.sgf")
    cli("ingest", folder)
    (folder / "m.sgf").write_text("")
    cli("ingest", folder)
    assert (statuses(query), len(query("from matches"))) == ({"m.sgf": "rejected"}, 1)


def test_loops_pipes_dead_links_and_odd_names_do_not_stop_the_run(cli, query, folder):
    deep = folder / "a" / "b"
    deep.mkdir(parents=True)
    (deep / "up").symlink_to(folder)
    (deep / "self").symlink_to("self")
    os.mkfifo(deep / "pipe.sgf")
    shutil.copy(MATCHES[0], os.fsdecode(bytes(deep) + b"/caf\xe9 '\x1b[2J.sgf"))
    assert cli("ingest", folder).code == 0
    assert sorted(statuses(query).values()) == ["ingested", "rejected", "skipped"]
    assert "\x1b" not in cli("query", "from files").out
    again = cli("ingest", folder, "--quiet", "--strict")
    assert (again.code, again.err.count("\n")) == (3, 1)
    assert "self: a link that leads nowhere" in again.err
    (deep / "self").unlink()
    assert cli("ingest", folder, "--quiet", "--strict") == (0, "", "")
    assert "rejected" not in statuses(query).values()


def test_a_folder_that_can_be_read_again_is_no_longer_rejected(cli, query, folder, tmp_path):
    (folder / "mounted").symlink_to(tmp_path / "disk")
    cli("ingest", folder)
    assert statuses(query) == {"mounted": "rejected"}
    (tmp_path / "disk").mkdir()
    shutil.copy(MATCHES[0], tmp_path / "disk" / "a.sgf")
    cli("ingest", folder)
    assert statuses(query) == {"a.sgf": "ingested"}


@pytest.mark.slow
def test_archives_give_what_their_folder_gives(cli, folder, tmp_path):
    with zipfile.ZipFile(folder / "a.zip", "w") as packed:
        for file in MATCHES[:30]:
            packed.write(file, f"june/{file.name}")
    with tarfile.open(folder / "b.tar.gz", "w:gz") as packed:
        for file in MATCHES[30:]:
            packed.add(file, file.name)
    cli("ingest", folder)
    cli("ingest", *MATCHES[::-1], "--db", "plain.duckdb")
    assert len(MATCHES) > 48  # Enough for the workers to do the reading.
    assert contents("archive.duckdb") == contents("plain.duckdb")


def test_an_archive_still_being_written_is_picked_up_whole(cli, query, folder):
    with zipfile.ZipFile(folder / "a.zip", "w") as packed:
        packed.write(MATCHES[0], "m.sgf")
    whole = (folder / "a.zip").read_bytes()
    (folder / "a.zip").write_bytes(whole[:300])
    cli("ingest", folder)
    assert statuses(query) == {"a.zip": "rejected"}
    (folder / "a.zip").write_bytes(whole)
    cli("ingest", folder)
    assert statuses(query) == {"m.sgf": "ingested"}


@pytest.mark.parametrize("late", [0, 1, 3])
def test_a_text_export_with_one_file_a_night_late(cli, query, gnubg, folder, tmp_path, late):
    oracle.drive(
        gnubg, tmp_path, [f'load match "{oracle.long_sample()}"', "export match text m.txt"]
    )
    early = sorted(tmp_path.glob("m*.txt"))
    last = early.pop(late)
    for file in early:
        shutil.copy(file, folder)
    cli("ingest", folder)
    assert query("select games from matches") == [{"games": 3}]
    shutil.copy(last, folder)
    cli("ingest", folder)
    assert query("select ending, games from matches") == [{"ending": "finished", "games": 4}]
    assert query("from warnings") == []


def test_equal_result_rows_are_two_matches_and_a_copy_is_none(cli, query, folder):
    (folder / "a.csv").write_text(HEADER + ROW * 2)
    (folder / "b.csv").write_bytes((HEADER + ROW * 2).replace("\n", "\r\n").encode("utf-16"))
    cli("ingest", folder)
    assert statuses(query) == {"a.csv": "ingested", "b.csv": "duplicate"}
    assert (len(query("from match_luck")), query("from matches")) == (2, [])


def test_a_changed_table_replaces_its_rows_even_after_a_move(cli, query, folder):
    (folder / "a.csv").write_text(HEADER + ROW * 2)
    cli("ingest", folder)
    (folder / "a.csv").rename(folder / "b.csv")
    cli("ingest", folder)
    (folder / "b.csv").write_text(HEADER + ROW * 3)
    cli("ingest", folder)
    assert len(query("from match_luck")) == 3


def test_every_real_file_is_stored_with_its_rolls(cli, query, real_matches):
    lines = (real_matches / "expected.tsv").read_text().splitlines()[1:]
    expected = {
        name: tuple(map(int, counts)) for name, *counts, _ in (x.split("\t") for x in lines)
    }
    assert cli("ingest", real_matches, "--strict").code == 0
    rows = query(
        """select path, games, m.rolls,
                  (select count(*) from rolls where match_id = m.match_id and high_die = low_die)
           from stored_files join file_matches using (path_key)
           join stored_matches using (match_key) join matches m using (match_id)"""
    )
    stored = {os.path.relpath(r["path"], real_matches): tuple(r.values())[1:] for r in rows}
    assert {name: stored[name] for name in expected} == expected
