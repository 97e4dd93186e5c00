"""Real processes, really stopped and killed."""

import signal
import subprocess
import sys

import pytest

from tests.support.archive import contents
from tests.support.processes import (
    MANY,
    MATCHES,
    PIPELINE,
    children,
    heed_ctrl_c,
    is_gone,
    running,
    until,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_stopped_keeps_its_work_and_leaves_no_engine(cli, undisturbed, how):
    cli("ingest", *MATCHES)
    with running(
        *PIPELINE, "analyse", "--jobs", 1, "--plies", 3, preexec_fn=heed_ctrl_c
    ) as process:
        # Reading goes on during the analysis, which is how we see that some is stored.
        done = until(lambda: cli("status", "--json").json["analysed"], pause=0.3)
        engines = until(lambda: children(process, "gnubg"))
        process.send_signal(how)
        assert "Traceback" not in process.communicate(timeout=120)[1]
    until(lambda: all(map(is_gone, engines)))
    assert cli("status", "--json").json["analysed"] >= done
    assert cli("analyse").code == 0
    assert contents("archive.duckdb") == undisturbed


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_in_the_middle_of_a_query_is_no_error(cli, how):
    cli("ingest", MATCHES[0])
    endless = "select sum(hash(range)) from range(1000000000000000)"
    with running(*PIPELINE, "query", endless, preexec_fn=heed_ctrl_c) as process:
        until(lambda: process.cpu_times().user > 2)
        process.send_signal(how)
        assert (*process.communicate(timeout=60), process.returncode) == ("", "", 130)


def test_a_stop_that_lands_in_a_finaliser_is_not_lost():
    script = """
import signal, time, weakref
from pipeline.cli.stopping import stoppable
with stoppable():
    watch = weakref.ref(doomed := set(), lambda _: signal.raise_signal(signal.SIGTERM))
    del doomed
    time.sleep(30)
"""
    stopped = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (stopped.stderr, stopped.returncode) == ("", 130)


def test_a_killed_engine_costs_nothing(cli, undisturbed):
    cli("ingest", *MATCHES)
    with running(*PIPELINE, "analyse") as process:
        engine = until(lambda: children(process, "gnubg"))[0]
        until(lambda: engine.cpu_times().user > 0.3)
        engine.kill()
        assert process.communicate()[1] == ""
    assert contents("archive.duckdb") == undisturbed


# Small batches, so that a kill falls among the transactions.
SMALL_BATCHES = (
    "from pipeline.ingest import flow, tasks; flow._BATCH_TURNS, tasks._TASK_ITEMS = 1, 12; "
    "from pipeline.cli import main; main()"
)


def test_ingest_killed_again_and_again_ends_as_an_undisturbed_one(cli, many_undisturbed, tmp_path):
    db = tmp_path / "archive.duckdb"
    for trigger in ("archive.duckdb.new", "archive.duckdb.wal", "archive.duckdb.wal"):
        with running(sys.executable, "-c", SMALL_BATCHES, "ingest", *MANY, "--jobs", 2) as process:
            until(lambda: (tmp_path / trigger).exists() or process.poll() is not None)  # noqa: B023
            workers = [] if process.poll() is not None else process.children()
        until(lambda: all(map(is_gone, workers)))  # noqa: B023
        if db.exists():
            contents(db)  # No half match.
            cli("ingest", MANY[0])
    assert cli("ingest", *MANY).code == 0
    assert contents(db) == many_undisturbed


def test_a_dying_reader_loses_no_file(cli):
    with running(*PIPELINE, "ingest", *MANY) as process:
        until(lambda: children(process, "readers.worker"))[0].kill()
        assert process.communicate()[1] == ""
    assert cli("status", "--json").json["matches"] == len(MANY)


def test_a_first_ingest_that_cannot_make_its_database_says_so(tmp_path):
    (tmp_path / "archive.duckdb.new").mkdir()
    with running(*PIPELINE, "ingest", *MANY, cwd=tmp_path) as process:
        (error,) = process.communicate(timeout=120)[1].splitlines()
    assert (process.returncode, "archive.duckdb.new" in error) == (1, True)
    assert not (tmp_path / "archive.duckdb").exists()
