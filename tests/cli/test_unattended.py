"""Real processes, really killed, locked out and starved of space."""

import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from pipeline.ingest import ingest
from pipeline.progress import parse_budget
from pipeline.readers import processes
from pipeline.settings import Settings
from pipeline.store.lock import run_lock
from tests.support import oracle
from tests.support.archive import contents
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

MATCHES = oracle.samples(1)[:6] + oracle.samples(3)[:4]
MANY = oracle.samples(3)[:60]  # Enough for two tasks of the readers.
PIPELINE = [sys.executable, "-m", "pipeline"]


@contextmanager
def running(*command, **options):
    process = psutil.Popen(
        [*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.communicate()


def until(condition, pause=0.01):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(pause)
    return found


def children(process, word):
    found = []
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            if word in " ".join(child.cmdline()):
                found.append(child)
    return found


def heed_ctrl_c():
    """A test run in a shell's background would pass on its deafness to it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def undisturbed(gnubg, tmp_path_factory):
    db = tmp_path_factory.mktemp("undisturbed") / "archive.duckdb"
    subprocess.run([*PIPELINE, "ingest", *MATCHES, "--db", db], check=True)
    subprocess.run([*PIPELINE, "analyse", "--db", db], check=True)
    return contents(db)


@pytest.fixture(scope="module")
def many_undisturbed(tmp_path_factory):
    db = tmp_path_factory.mktemp("many") / "archive.duckdb"
    ingest(Settings(db=db), MANY)
    return contents(db)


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
        until(lambda: process.cpu_times().user > 3)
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


# Readers that start early, and small batches, so that a kill falls among the transactions.
SMALL_BATCHES = (
    "from pipeline.ingest import flow, tasks; flow._BATCH_TURNS, tasks._TASK_ITEMS = 1, 12; "
    "from pipeline.readers import processes; processes._MANY_FILES = 10; "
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


def test_readers_that_started_early_end_with_a_refused_ingest(cli, tmp_path, monkeypatch):
    started, start = [], processes._start
    monkeypatch.setattr(processes, "_start", lambda: started.append(start()) or started[-1])
    monkeypatch.setattr(processes, "_MANY_FILES", 10)
    (tmp_path / "archive.duckdb").touch()
    assert "damaged" in cli("ingest", *MANY, "--jobs", 1).err
    assert [worker.returncode for worker in started] == [-signal.SIGKILL]


def test_a_run_needs_no_standard_streams(cli):
    command = ["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *PIPELINE, "ingest", *MATCHES]
    assert subprocess.run(command).returncode == 0
    assert cli("status", "--json").json["matches"] == len(MATCHES)


def test_a_quiet_run_under_cron_without_a_home_prints_nothing(tmp_path):
    command = [*PIPELINE, "run", MATCHES[0], "--quiet"]
    environment = {"PATH": os.defpath, "HOME": os.devnull}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    said = [line for line in done.stderr.splitlines() if "GNU Backgammon" not in line]
    assert (done.returncode, done.stdout, said) == (0, "", [])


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


def test_a_disk_that_is_really_full(cli, no_engine, many_undisturbed, tmp_path):
    (tmp_path / "disk").mkdir()
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    mount = "mount -t tmpfs -o size=24m none disk"
    if not shutil.which("unshare") or subprocess.run([*private, mount]).returncode:
        pytest.skip("cannot mount a small file system here")
    (tmp_path / "pipeline.toml").write_text("[report]\npages = false")
    run = f"{sys.executable} -m pipeline run --db disk/a.duckdb --out disk/reports"
    script = f"""{mount}
        {run} "$1" && cp disk/reports/index.html first.html
        cat /dev/zero > disk/ballast || truncate -s -20K disk/ballast
        {run} "$@" 2> errors && exit 9
        cmp first.html disk/reports/index.html
        rm disk/ballast
        {run} "$@" && cp disk/a.duckdb after.duckdb"""
    subprocess.run([*private, script, "sh", *MANY], check=True)
    assert "No space left" in (tmp_path / "errors").read_text()
    assert "Traceback" not in (tmp_path / "errors").read_text()
    assert contents("after.duckdb") == many_undisturbed


def test_a_temporary_folder_without_room_fails_no_match(cli, query, gnubg, tmp_path):
    (tmp_path / "small").mkdir()
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    mount = "mount -t tmpfs -o size=96k none small"  # Room for the simplest match, and no other.
    if not shutil.which("unshare") or subprocess.run([*private, mount]).returncode:
        pytest.skip("cannot mount a small file system here")
    script = f"""{mount}
        export TMPDIR={tmp_path}/small
        {sys.executable} -m pipeline analyse --jobs 1 2> nearly && exit 9
        cat /dev/zero > small/ballast || truncate -s -4K small/ballast
        {sys.executable} -m pipeline run "$1" --quiet 2> full"""
    cli("ingest", MANY[0])
    subprocess.run([*private, script, "sh", MANY[0]], check=True)
    for said in ("nearly", "full"):
        assert f"{tmp_path}/small: No space left" in (tmp_path / said).read_text()
    assert (tmp_path / "reports/index.html").exists()
    assert cli("analyse", "--json").json["analysed"] == 1


def test_the_budget_stops_a_deep_analysis_after_the_first_pass(cli, query, gnubg):
    cli("ingest", *oracle.samples(3)[:2])
    result = cli("analyse", "--plies", 4, "--budget", "6s", "--json").json
    assert (result["out_of_time"], result["analysed"], result["shallow"]) == (True, 2, 2)
    assert result["failures"] == []
    assert children(psutil.Process(), "gnubg") == []


def test_the_newest_is_deepened_first(cli, query, gnubg, monkeypatch):
    from pipeline.engine import analysis

    def stop_after_one(order, match, plies, seen=[]):  # noqa: B006
        seen += [plies] if plies else []
        return "stopped" if len(seen) > 1 else real(order, match, plies)

    real = analysis.analyse_match
    monkeypatch.setattr(analysis, "analyse_match", stop_after_one)
    cli("ingest", MATCHES[1], MATCHES[2], MATCHES[0])
    cli("analyse", "--plies", 1, "--jobs", 1)
    assert [row["plies"] for row in query("from matches order by started_at")] == [0, 0, 1]


@pytest.mark.parametrize(("text", "seconds"), [("2h", 7200), ("1h30m", 5400), ("1.5 min", 90)])
def test_budgets(text, seconds):
    assert parse_budget(text) == seconds


def test_a_budget_needs_a_unit(cli):
    assert cli("analyse", "--budget", "2").code == 2


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cli, undisturbed, tmp_path):
    manual = (ROOT / "docs/operations.md").read_text().replace("\\\n", "")
    on_loopback = re.sub(r"10\.0\.0\.\d+", "127.0.0.1", manual).replace(":8787", ":0")
    lines = re.findall(r"^dask .*", on_loopback.replace('"$(nproc)"', "1"), re.MULTILINE)
    assert ["--dashboard-address 127.0.0.1:0" in line for line in lines] == [True, True]
    scheduler, worker = ([sys.executable, "-m", *shlex.split(x, comments=True)] for x in lines)
    worker.remove("tcp://127.0.0.1:8786")
    worker += ["--scheduler-file", "cluster.json"]
    cli("ingest", *MATCHES)
    with (
        running(*scheduler, "--scheduler-file", "cluster.json", "--port", 0) as head,
        running(*worker, "--no-nanny") as doomed,
        running(*worker) as survivor,
    ):
        for process in (doomed, survivor):
            next(line for line in process.stderr if "Registered to" in line)
        listening = {
            port.laddr.ip
            for process in (head, doomed, survivor, *survivor.children())
            for port in process.net_connections()
            if port.status == psutil.CONN_LISTEN
        }
        assert listening == {"127.0.0.1"}
        address = (tmp_path / "cluster.json").read_text().split('"address": "')[1].split('"')[0]
        no_engine = {**os.environ, "PIPELINE_GNUBG": "/nonexistent"}
        with running(*PIPELINE, "analyse", "--scheduler", address, env=no_engine) as client:
            engine = until(lambda: children(doomed, "gnubg"))[0]
            until(lambda: engine.cpu_times().user > 0.3)
            doomed.kill()
            assert client.communicate(timeout=200) == (
                "Analysis: 10 matches analysed at 0-ply.\n",
                "",
            )
        until(lambda: is_gone(engine) and not children(survivor, "gnubg"))
    assert contents("archive.duckdb") == undisturbed
