"""A folder and a backup belong to one archive, and neither is lost to a new or an older one."""

import re
import shutil
from pathlib import Path

import duckdb
import pytest

from tests.support.generator import generate, write_matches
from tests.support.pages import copy_club, dead_links

pytestmark = pytest.mark.slow

DB, NOTES = Path("archive.duckdb"), Path("archive.duckdb.notes")


@pytest.fixture
def out(cli, tmp_path_factory):
    return copy_club(tmp_path_factory)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refusal(outcome):
    assert outcome.code == 1
    assert "--start-afresh" in outcome.err
    return outcome.err


def as_of_the_last_release(out):
    """A database that knows only that an earlier release began it, and stamps without an origin."""
    with duckdb.connect(DB) as connection:
        connection.execute("update archive_history set step = step - 1")
    for page in out.glob("*.html"):
        page.write_text(re.sub(r',"origin":\{.*?\}', "", page.read_text()))
    NOTES.unlink()


@pytest.mark.parametrize("is_inherited", [False, True])
def test_a_new_database_replaces_neither_the_report_nor_the_backup(cli, out, is_inherited):
    if is_inherited:
        as_of_the_last_release(out)
    cli("backup", "copy")
    before, copy = files(out), Path("copy").read_bytes()
    DB.rename("moved.duckdb")
    assert "last backup" in refusal(cli("run", "exports"))
    assert not DB.exists()
    cli("ingest", "exports/match-00000.sgf")
    assert "last backup" in refusal(cli("report"))
    assert "another archive" in refusal(cli("backup", "copy"))
    assert (files(out), Path("copy").read_bytes()) == (before, copy)

    options = ["--db", "moved.duckdb"] if is_inherited else ["--start-afresh"]
    assert cli("report", *options).code == cli("backup", "copy", *options).code == 0
    assert dead_links(out) == []


def test_a_restore_without_the_notes_publishes_nothing_until_the_erasure_is_repeated(cli, out):
    oldest = cli("matches", "--json").json[-1]["match_id"]
    Path("pipeline.toml").write_text("report.match_pages = 1")
    (out / ".pipeline-linked").write_text(f"reply {oldest}\nerased 0123456789abcdef\n")
    cli("backup", "early")
    cli("forget", "Ann")
    cli("backup", "late")
    cli("report", "--period", "2025", "--keep-index")
    assert not (out / ".pipeline-linked").exists()
    shutil.copy("early", DB)
    NOTES.unlink()
    assert "later state" in refusal(cli("backup", "late"))
    assert cli("forget", "<b>zebedee").code == 0
    assert "1 erased name" in refusal(cli("report"))
    assert "1 erased name" in refusal(cli("backup", "late"))
    cli("forget", "Ann")
    assert cli("report").code == cli("backup", "late").code == 0
    assert (out / f"matches/{oldest}.html").exists()


def test_a_periods_report_into_a_new_folder_has_all_that_it_links_to(cli):
    cli("ingest", *write_matches(Path("exports"), generate(1, lengths=[1])))
    page = Path(cli("report", "--period", "2025", "--keep-index", "--json").json["report"])
    targets = set(re.findall(r'<a [^>]*href="([^"#:]+)["#]', page.read_text()))
    assert {"index.html", "study.csv"} <= targets
    assert [each for each in targets if not (page.parent / each).exists()] == []
