"""The manual's Dask cluster, on loopback."""

import os
import re
import shlex
import sys

import psutil
import pytest

from tests.support.archive import contents
from tests.support.paths import ROOT
from tests.support.processes import (
    MATCHES,
    PIPELINE,
    children,
    is_gone,
    running,
    until,
)

pytestmark = pytest.mark.slow


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cli, undisturbed, tmp_path):
    manual = (ROOT / "docs/reference/operations.md").read_text().replace("\\\n", "")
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
