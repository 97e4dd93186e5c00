"""One job at a time, against real processes."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from pipeline.store.lock import run_lock
from tests.support.processes import (
    MATCHES,
    PIPELINE,
    running,
    until,
)

pytestmark = pytest.mark.slow


def test_a_second_run_says_who_holds_the_database(cli, tmp_path):
    cli("ingest", MATCHES[0])
    with run_lock(tmp_path / "archive.duckdb", "analyse"):
        second = subprocess.run([*PIPELINE, "ingest", MATCHES[1]], capture_output=True, text=True)
        assert second.returncode == 1
        assert f"`pipeline analyse` (process {os.getpid()} on " in second.stderr
        assert f"since {time.strftime('%Y')}" in second.stderr
        assert cli("status", "--json").json["running"].startswith("`pipeline analyse`")


def test_flock_keeps_a_run_out(cli, tmp_path):
    hold = ("flock", "archive.duckdb.lock", "sh", "-c", "echo; read line")
    with running(*hold, stdin=subprocess.PIPE) as holder:
        holder.stdout.readline()
        outcome = cli("ingest", MATCHES[0])
    assert (outcome.code, "held by another process" in outcome.err) == (1, True)
    with run_lock(tmp_path / "archive.duckdb", "run"):
        assert subprocess.run(["flock", "--nonblock", "archive.duckdb.lock", "true"]).returncode


def test_wait_queues(cli, tmp_path):
    with run_lock(tmp_path / "archive.duckdb", "run"):
        queued = psutil.Popen([*PIPELINE, "ingest", str(MATCHES[0]), "--wait"])
        until(lambda: any("duckdb" in mapped.path for mapped in queued.memory_maps()))
        with pytest.raises(psutil.TimeoutExpired):
            queued.wait(3)
        assert not (tmp_path / "archive.duckdb").exists()
    assert queued.wait(120) == 0
    assert cli("status", "--json").json["matches"] == 1


def test_a_reader_that_cannot_get_in_says_why(cli, monkeypatch):
    cli("ingest", MATCHES[0])
    monkeypatch.setattr("pipeline.store.connection._READER_PATIENCE_SECONDS", 0.1)
    hold = "import duckdb; c = duckdb.connect('archive.duckdb'); print(flush=True); input()"
    with running(sys.executable, "-c", hold, stdin=subprocess.PIPE) as holder:
        holder.stdout.readline()
        outcome = cli("status")
    assert (outcome.code, f"held by process {holder.pid}" in outcome.err) == (1, True)
