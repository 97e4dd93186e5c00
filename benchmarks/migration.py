"""The upgrade of a released archive, on a terminal, killed once on its way."""

import json
import os
import pty
import re
import select
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from archives import Archives
from measure import PIPELINE, Cost, check, judge_memory, output, resident

_SIZE = 100_000
_PROGRESS = re.compile(rb"Upgrading[^\r]*?(\d+)/(\d+)")
_TOTALS = "select count(*) as seats, sum(pr) as pr, sum(abs(luck)) as luck from match_players"
_IN_ONE_STEP = 2000


def migration(archives: Archives) -> None:
    """The migration's memory and progress, and that a kill loses nothing."""
    undisturbed = _results(archives.current(_SIZE))
    with archives.scratch(archives.released(_SIZE)) as folder:
        first, status, shown = _on_a_terminal(folder, kill=True)
        second, last_status, resumed = _on_a_terminal(folder, kill=False)
        both = Cost(first.seconds + second.seconds, max(first.megabytes, second.megabytes))
        judge_memory(f"migration of {archives.label(_SIZE)} matches", both)
        check("the migration shows its progress", shown > 0 and resumed > 0)
        survived = (status, last_status) == (-signal.SIGKILL, 0) and _results(folder) == undisturbed
        check(f"killed with {resumed:,} of {shown:,} to go, it ends as if undisturbed", survived)


def _on_a_terminal(folder: Path, *, kill: bool) -> tuple[Cost, int, int]:
    """The cost and exit status of `status`, and the total of its progress bar."""
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100", "NO_COLOR": "1"}
    start, peak, total = time.perf_counter(), 0.0, 0
    process = subprocess.Popen(
        [PIPELINE, "status"], cwd=folder, env=environment, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    while process.poll() is None:
        peak = max(peak, resident(process.pid))
        with suppress(OSError):  # The terminal closes with the process.
            text = os.read(screen, 1 << 16) if select.select([screen], [], [], 0.1)[0] else b""
            if shown := _PROGRESS.search(text):
                done, total = map(int, shown.groups())
                if kill and done >= total // 3 - _IN_ONE_STEP:
                    process.kill()
    os.close(screen)
    return Cost(time.perf_counter() - start, peak), process.returncode, total


def _results(folder: Path) -> list[object]:
    commands = (("audit",), ("stats",), ("query", _TOTALS))
    texts = (output(PIPELINE, *command, "--json", folder=folder) for command in commands)
    return [json.loads(text, parse_float=lambda x: f"{float(x):z.5g}") for text in texts]
