"""A process as cron starts it."""

import os
import subprocess

import pytest

from tests.support.processes import (
    MATCHES,
    PIPELINE,
)

pytestmark = pytest.mark.slow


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
