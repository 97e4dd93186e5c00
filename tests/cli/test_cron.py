"""A process as cron starts it."""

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
