"""Real processes, starved of space."""

import resource
import shutil
import subprocess
import sys

import pytest

from tests.support.archive import contents
from tests.support.processes import MANY, PIPELINE, running

pytestmark = pytest.mark.slow


PRIVATE_SHELL = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]


def small_disk(folder, size):
    """The line that mounts one there, in a private shell."""
    folder.mkdir()
    mount = f"mount -t tmpfs -o size={size} none {folder.name}"
    if not shutil.which("unshare") or subprocess.run([*PRIVATE_SHELL, mount]).returncode:
        pytest.skip("cannot mount a small file system here")
    return mount


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_no_room_for_the_database_to_grow(cli, many_undisturbed, tmp_path):
    cli("ingest", MANY[0])
    before = contents("archive.duckdb")
    with running(*PIPELINE, "ingest", *MANY, preexec_fn=limit_files(100_000)) as process:
        error = process.communicate()[1]
    assert (process.returncode, "Traceback" in error, "archive.duckdb" in error) == (1, False, True)
    assert contents("archive.duckdb") == before
    cli("ingest", *MANY)
    assert contents("archive.duckdb") == many_undisturbed


def test_a_disk_that_is_really_full(cli, many_undisturbed, tmp_path):
    mount = small_disk(tmp_path / "disk", "24m")
    (tmp_path / "pipeline.toml").write_text("[report]\npages = false")
    run = f"{sys.executable} -m pipeline run --db disk/a.duckdb --out disk/reports"
    script = f"""{mount}
        {run} "$1" && cp disk/reports/index.html first.html
        cat /dev/zero > disk/ballast || truncate -s -20K disk/ballast
        {run} "$@" 2> errors && exit 9
        cmp first.html disk/reports/index.html
        rm disk/ballast
        {run} "$@" && cp disk/a.duckdb after.duckdb"""
    subprocess.run([*PRIVATE_SHELL, script, "sh", *MANY], check=True)
    assert "No space left" in (tmp_path / "errors").read_text()
    assert "Traceback" not in (tmp_path / "errors").read_text()
    assert contents("after.duckdb") == many_undisturbed


def test_a_temporary_folder_without_room_fails_no_match(cli, query, gnubg, tmp_path):
    mount = small_disk(tmp_path / "small", "96k")  # Room for the simplest match, and no other.
    script = f"""{mount}
        export TMPDIR={tmp_path}/small
        {sys.executable} -m pipeline analyse --jobs 1 2> nearly && exit 9
        cat /dev/zero > small/ballast || truncate -s -4K small/ballast
        {sys.executable} -m pipeline run "$1" --quiet 2> full"""
    cli("ingest", MANY[0])
    subprocess.run([*PRIVATE_SHELL, script, "sh", MANY[0]], check=True)
    for said in ("nearly", "full"):
        assert f"{tmp_path}/small: No space left" in (tmp_path / said).read_text()
    assert (tmp_path / "reports/index.html").exists()
    assert cli("analyse", "--json").json["analysed"] == 1
