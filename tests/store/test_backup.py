"""Backups, restoring, damaged databases, and who owns the files."""

import os
import shutil
import subprocess
import sys

import duckdb
import pytest

from pipeline.ingest import ingest
from pipeline.settings import Settings
from pipeline.store import backup, damage
from pipeline.store.lock import run_lock
from tests.support import oracle
from tests.support.archive import contents
from tests.support.paths import ROOT

MATCHES = oracle.samples(3)[:3]
HEADERS, BLOCK = 3 * 4096, 2**18
NOBODY = 65534


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    db = tmp_path_factory.mktemp("original") / "archive.duckdb"
    ingest(Settings(db=db), MATCHES[:2])
    return db


@pytest.fixture
def db(original, tmp_path):
    (tmp_path / "safe").mkdir()
    return shutil.copy(original, tmp_path / "archive.duckdb")


def leave_a_wal(db):
    """As a killed run does: a committed change that is only in the .wal file."""
    script = f"""import duckdb, os
connection = duckdb.connect({str(db)!r})
connection.execute("update seats set name = 'late' where seat = 0")
os._exit(0)"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert os.path.getsize(f"{db}.wal")


def spoil_the_rolls(db):
    """Change one block that opening the file does not touch."""
    with duckdb.connect(db, read_only=True) as opened:
        ((block,),) = opened.sql(
            """select max(block_id) from pragma_storage_info('turns')
               where column_name = 'high_die'"""
        ).fetchall()
    with db.open("r+b") as file:
        file.seek(HEADERS + block * BLOCK + 100)
        file.write(b"\xa5" * 64)


def test_a_backup_is_one_file_with_all_that_was_committed(cli, query, db, tmp_path):
    leave_a_wal(db)
    (tmp_path / "safe/copy.duckdb.wal").write_bytes(b"of an earlier copy")
    db.chmod(0o640)
    with run_lock(db, "run"):
        assert cli("backup", "safe/copy.duckdb", "--json").json["matches"] == 2
    assert os.listdir("safe") == ["copy.duckdb"]
    assert os.stat("safe/copy.duckdb").st_mode & 0o777 == 0o640
    late = query("from match_players where player = 'late'", "--db", "safe/copy.duckdb")
    assert len(late) == 2
    assert contents("safe/copy.duckdb") == contents(db)


@pytest.mark.parametrize("target", ["archive.duckdb", "archive.duckdb.wal", "link", "safe", "no/x"])
def test_a_backup_refuses_a_wrong_target(cli, db, original, tmp_path, target):
    (tmp_path / "link").symlink_to(db)
    outcome = cli("backup", target)
    assert (outcome.code, target in outcome.err) == (1, True)
    assert db.read_bytes() == original.read_bytes()


@pytest.mark.parametrize("fault", ["database", "disk"])
def test_a_copy_that_does_not_read_back_never_replaces_the_last(cli, db, monkeypatch, fault):
    assert cli("backup", "safe/copy", "--quiet") == (0, "", "")
    last = (db.parent / "safe/copy").read_bytes()
    if fault == "database":
        spoil_the_rolls(db)
    else:
        monkeypatch.setattr(backup, "flush", spoil_the_rolls)
    outcome = cli("backup", "safe/copy")
    said = "archive.duckdb is damaged" if fault == "database" else "Check that disk"
    assert (outcome.code, said in outcome.err) == (1, True)
    assert os.listdir("safe") == ["copy"]
    assert (db.parent / "safe/copy").read_bytes() == last


@pytest.mark.slow
def test_a_killed_backup_leaves_the_last_and_the_next_tidies_up(cli, db):
    cli("backup", "safe/copy")
    last = (db.parent / "safe/copy").read_bytes()
    leave_a_wal(db)
    killed = """import os
from pipeline.cli import main
from pipeline.store import backup
backup.flush = lambda draft: os.kill(os.getpid(), 9)
main()"""
    assert subprocess.run([sys.executable, "-c", killed, "backup", "safe/copy"]).returncode == -9
    assert (db.parent / "safe/copy").read_bytes() == last
    assert cli("backup", "safe/copy").code == 0
    assert os.listdir("safe") == ["copy"]


def test_the_manuals_lines_restore_a_backup(cli, db, original):
    cli("backup", "safe/archive.duckdb")
    leave_a_wal(db)
    os.truncate(db, 0)
    restoring = (ROOT / "docs/guide.md").read_text().partition("### Restoring")[2]
    lines = restoring.partition("```sh")[2].partition("pipeline status")[0]
    subprocess.run(["sh", "-ec", lines.replace("/backup/", "safe/")], check=True)
    assert contents(db) == contents(original)


DAMAGE = {
    "a block fails its checksum": spoil_the_rolls,
    "the file is cut short": lambda db: os.truncate(db, db.stat().st_size // 2),
    "the file is empty": lambda db: os.truncate(db, 0),
    "If it was your archive": lambda db: db.write_bytes(bytes(4096) + db.read_bytes()[4096:]),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_database_is_named_and_left_untouched(cli, db, cause):
    DAMAGE[cause](db)
    before = db.read_bytes()
    for command in (("run", MATCHES[2]), ("analyse",), ("query", "from rolls")):
        outcome = cli(*command)
        assert outcome.code == 1
        assert all(words in outcome.err for words in (cause, "damaged", "pipeline backup"))
        assert db.read_bytes() == before


def test_a_cut_is_noticed_without_reading_everything(cli, db):
    DAMAGE["the file is cut short"](db)
    assert "cut short" in cli("query", "select 1").err


def test_a_sound_database_passes_the_quick_check_and_any_changed_block_fails_it(db):
    assert not damage.is_suspect(db)
    sound = db.read_bytes()
    for place in (HEADERS, HEADERS + BLOCK + 9, len(sound) - 1):
        db.write_bytes(sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
        assert damage.is_suspect(db)


def test_the_wal_of_another_users_killed_command_is_taken_over(cli, query, db, monkeypatch):
    leave_a_wal(db)
    wal = db.with_name(f"{db.name}.wal")
    os.link(wal, "theirs")
    theirs, may = wal.read_bytes(), os.access

    def access(path, mode):  # Root may write anything, so it is told that it may not.
        return not (path == wal and wal.samefile("theirs")) and may(path, mode)

    monkeypatch.setattr(os, "access", access)
    assert cli("ingest", MATCHES[2]).code == 0
    assert len(query("from match_players where player = 'late'")) == 2
    assert db.with_name("theirs").read_bytes() == theirs


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_root_leaves_the_files_to_their_owner(cli, query, db):
    os.chown(db, NOBODY, NOBODY)
    player = query("select player from match_players")[0]["player"]
    assert cli("forget", player).code == cli("backup", "safe/copy").code == 0
    files = [*db.parent.glob("archive.duckdb*"), db.parent / "safe/copy"]
    assert len(files) == 5
    assert {(file.stat().st_uid, file.stat().st_gid) for file in files} == {(NOBODY, NOBODY)}
