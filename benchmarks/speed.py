"""Speed and memory of whole processes, side by side, against the targets.

    python benchmarks/speed.py [startup] [engine] [scale] [--matches 100000]

It makes its own data in a temporary folder, of which 8 GB are in use at most. Run it on an idle
machine; `taskset -c 0,1` holds a larger one to two cores. It exits with 1 if a target is missed.
"""

import argparse
import compileall
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from corpus import write_corpus

from pipeline.engine.process import require_engine

PIPELINE = [str(Path(sys.executable).with_name("pipeline"))]
missed: list[str] = []


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The most that the process and its children had resident at once."""


def measure(*command: object, folder: Path, script: str = "", watch: bool = False) -> Cost:
    """Run a command to its end. `watch` samples its memory."""
    (folder / "stdin").write_text(script)
    peak = 0
    start = time.perf_counter()
    with (folder / "stdin").open() as stdin:
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdin=stdin, stdout=subprocess.DEVNULL
        )
    while watch and process.poll() is None:
        with suppress(psutil.Error):
            root = psutil.Process(process.pid)
            peak = max(peak, sum(p.memory_info().rss for p in (root, *root.children(True))))
        time.sleep(0.1)
    if process.wait():
        sys.exit(f"failed: {command}")
    return Cost(time.perf_counter() - start, peak / 1e6)


def bare_engine(folder: Path, commands: list[str]) -> float:
    script = "\n".join(["set display off", *commands, ""])
    engine = ("env", f"HOME={folder}", require_engine(), "-t", "-q", "-r")
    return measure(*engine, folder=folder, script=script).seconds


def judge(work: str, ours: float, other: float, most: float, unit: str = "s") -> None:
    met = ours / other <= most
    if not met:
        missed.append(work)
    print(
        f"{work}: {ours:.2f} {unit} against {other:.2f} {unit}, ratio {ours / other:.3f} "
        f"(at most {most:.3f}: {'met' if met else 'MISSED'})",
        flush=True,
    )


def startup(folder: Path, matches: int) -> None:
    def median(*command: object) -> float:
        return statistics.median(measure(*command, folder=folder).seconds for _ in range(7))

    heavy = median(sys.executable, "-c", "import pandas, scipy.stats")
    judge("--help, against importing pandas and SciPy", median(*PIPELINE, "--help"), heavy, 0.5)
    settle = median(*PIPELINE, "settle", "--rolls", 5, "--cube", 64)
    judge("settle, against importing pandas and SciPy", settle, heavy, 0.5)


def engine(folder: Path, matches: int) -> None:
    measure(*PIPELINE, "simulate", "played", "--matches", 200, "--seed", 7, folder=folder)
    commands = [f"set analysis {d} evaluation plies 0" for d in ("chequerplay", "cubedecision")]
    for number, file in enumerate(sorted((folder / "played").iterdir())):
        commands += [f"load match played/{file.name}", "analyse match", f"save match {number}.sgf"]
    bare = bare_engine(folder, commands)
    measure(*PIPELINE, "ingest", "played", folder=folder)
    ours = measure(*PIPELINE, "analyse", "--jobs", 2, folder=folder).seconds
    judge("analyse --jobs 2, 200 matches, against one bare engine", ours, bare, 1 / 1.7)

    # The engine's own 200 files five times over, as distinct matches between other players.
    (folder / "analysed").mkdir()
    for number in range(1000):
        text = (folder / f"{number % 200}.sgf").read_text().replace("[bot-", f"[{number // 200}-")
        (folder / "analysed" / f"{number}.sgf").write_text(text)
    size = sum(file.stat().st_size for file in (folder / "analysed").iterdir())
    loads = [f"load match analysed/{number}.sgf" for number in range(1000)]
    pairs = [
        (
            measure(*PIPELINE, "ingest", "analysed", "--db", f"{n}.duckdb", folder=folder).seconds,
            bare_engine(folder, loads),
        )
        for n in range(3)
    ]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    judge(f"ingest 1,000 analysed files ({size / 1e6:.0f} MB), against loading them", ours, bare, 1)


def scale(folder: Path, matches: int) -> None:
    """Ingest a tenth at a time. The first two tenths are also the test of ingesting again."""
    tenth = matches // 10
    peaks = []

    def timed(*arguments: object) -> float:
        cost = measure(*PIPELINE, *arguments, "--quiet", folder=folder, watch=True)
        peaks.append(cost.megabytes)
        print(f"  {arguments[0]}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB", flush=True)
        return cost.seconds

    def report() -> float:
        cost = measure(*PIPELINE, "report", folder=folder, watch=True)
        peaks.append(cost.megabytes)
        size = (folder / "reports" / "index.html").stat().st_size / 1e6
        print(f"  report: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB; page {size:.2f} MB")
        return cost.seconds

    ingests = []
    for step in range(10):
        write_corpus(folder / "exports" / str(step), range(step * tenth, (step + 1) * tenth))
        ingests.append(timed("ingest", f"exports/{step}"))
        if step == 0:
            first_report = report()
            continue
        if step == 1:
            again = timed("ingest", "exports")
            judge(f"ingest {2 * tenth:,} files again, against the first", again, sum(ingests), 0.05)
        shutil.rmtree(folder / "exports")
    judge(f"ingest {matches:,} matches, against a tenth", sum(ingests), ingests[0], 12)

    write_corpus(folder / "exports" / "night", range(matches, matches + matches // 100))
    night = timed("ingest", "exports/night")
    last_report = report()
    judge(f"report on {matches:,} matches, against a tenth", last_report, first_report, 12)
    judge("a night's ingest and report, against the first", night + last_report, sum(ingests), 0.15)
    judge("memory of all processes, against 2 GB", max(peaks), 2000, 1, "MB")
    status = subprocess.run([*PIPELINE, "status", "--json"], cwd=folder, capture_output=True)
    stored = json.loads(status.stdout)
    size = (folder / "archive.duckdb").stat().st_size / 1e6
    print(f"  {stored['matches']:,} matches and {stored['rolls']:,} rolls in {size:.0f} MB")
    if stored["matches"] != 10 * tenth + matches // 100:
        missed.append("every match is stored")


def main() -> None:
    parts = {"startup": startup, "engine": engine, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--matches", type=int, default=100_000, help="for the scale part")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    for package in ("parsers", "pipeline"):  # As pip does when it installs them.
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    for name in options.parts or parts:
        with tempfile.TemporaryDirectory(prefix="pipeline-benchmark-") as scratch:
            folder = options.keep.absolute() / name if options.keep else Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            parts[name](folder, options.matches)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
