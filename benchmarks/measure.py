"""Time whole processes, and hold the results to their targets."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from pipeline.engine.process import require_engine

PIPELINE = Path(sys.executable).with_name("pipeline")
missed: list[str] = []
os.environ.pop("PIPELINE_DB", None)  # The commands must never reach a real archive.


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The most that the process and its children had resident at once, if it was watched."""


def resident(pid: int) -> float:
    """Megabytes, of a process and its children."""
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        return float(sum(each.memory_info().rss for each in (root, *root.children(True))) / 1e6)
    return 0.0


def measure(*command: object, folder: Path, script: str = "", watch: bool = False) -> Cost:
    """Run a command to its end. `watch` samples its memory."""
    (folder / "stdin").write_text(script)
    peak = 0.0
    start = time.perf_counter()
    with (folder / "stdin").open() as stdin:
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdin=stdin, stdout=subprocess.DEVNULL
        )
    while watch and process.poll() is None:
        peak = max(peak, resident(process.pid))
        time.sleep(0.1)
    if process.wait():
        sys.exit(f"failed in {folder}: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, peak)


def output(*command: object, folder: Path) -> str:
    arguments = list(map(str, command))
    return subprocess.run(
        arguments, cwd=folder, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def in_turn(ours: Callable[[], Cost], other: Callable[[], Cost], times: int) -> tuple[float, float]:
    """The median seconds of each. They alternate, so that a noisy minute costs both alike."""
    os.sync()
    pairs = [(ours().seconds, other().seconds) for _ in range(times)]
    first, second = map(statistics.median, zip(*pairs, strict=True))
    return first, second


def bare_engine(folder: Path, commands: list[str]) -> Cost:
    script = "\n".join(["set display off", *commands, ""])
    engine = ("env", f"HOME={folder}", require_engine(), "-t", "-q", "-r")
    return measure(*engine, folder=folder, script=script)


def check(claim: str, holds: bool) -> None:
    if not holds:
        missed.append(claim)
    print(f"{'met   ' if holds else 'MISSED'} {claim}", flush=True)


def judge(work: str, ours: float, other: float, most: float) -> None:
    ratio = f"ratio {ours / other:.3f}, at most {most:.3f}"
    check(f"{work}: {ours:.2f} s against {other:.2f} s, {ratio}", ours / other <= most)


def judge_memory(work: str, cost: Cost) -> None:
    used = f"{cost.megabytes:.0f} MB in {cost.seconds:.1f} s"
    check(f"{work}: {used}, under 2,000 MB", 0 < cost.megabytes < 2000)
