"""The time and size of matches' pages, side by side with release 49a9f16: at most half of each.

    python benchmarks/match_pages.py --baseline COMMAND [--matches 1000] [--work DIR]

COMMAND is that release's `pipeline`. It simulates and analyses the matches once, into the work
folder; `--archive` names one of its databases instead. The pages' cost is that of a first report
with them less that of one without. Run it on an idle machine. A missed target exits with 1.
"""

import argparse
import resource
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from measure import PIPELINE, check, judge, measure, missed

_MOST = 0.5


def _archive(baseline: Path, work: Path, matches: int) -> Path:
    folder = work / f"match-pages-{matches}"
    if not (folder / "done").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for command in (
            ("simulate", "bots", "--matches", matches),
            ("ingest", "bots"),
            ("analyse",),
        ):
            measure(baseline, *command, folder=folder)
        (folder / "done").touch()
    return folder / "archive.duckdb"


def _report(program: Path, folder: Path, pages: int) -> tuple[float, float, float, int]:
    """Seconds, processor seconds with the engine's, megabytes, and the pages written."""
    out = folder / "reports"
    shutil.rmtree(out, ignore_errors=True)
    (folder / "pipeline.toml").write_text(f"report.match_pages = {pages}")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds = measure(program, "report", folder=folder).seconds
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    written = list(out.glob("matches/*"))
    size = sum(path.stat().st_size for path in (*written, *out.glob("match.*")))
    return seconds, used, size / 1e6, len(written)


def _cost(program: Path, folder: Path, pages: int) -> list[float]:
    without, with_pages = _report(program, folder, 0), _report(program, folder, pages)
    return [more - less for more, less in zip(with_pages, without, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, required=True)
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--archive", type=Path)
    parser.add_argument("--times", type=int, default=3)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "pipeline-speed"))
    options = parser.parse_args()
    programs = PIPELINE, options.baseline.absolute()
    archive = options.archive or _archive(programs[1], options.work, options.matches)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        sides = list(zip(programs, (Path(first), Path(second)), strict=True))
        for program, folder in sides:
            shutil.copy(archive, folder / "archive.duckdb")
            _report(program, folder, 0)  # It upgrades the archive and fills the caches.
        runs = [[_cost(*side, options.matches) for side in sides] for _ in range(options.times)]
    seconds, processor, megabytes, pages = (
        [statistics.median(run[side][figure] for run in runs) for side in (0, 1)]
        for figure in range(4)
    )
    check(f"both wrote {options.matches:,} pages", pages == [options.matches] * 2)
    judge("their time", seconds[0], seconds[1], _MOST)
    print("       on the processor: {:.2f} s against {:.2f} s".format(*processor))
    ratio = megabytes[0] / megabytes[1]
    sizes = "{:.2f} MB against {:.2f} MB".format(*megabytes)
    check(f"their size: {sizes}, ratio {ratio:.3f}, at most {_MOST:.3f}", ratio <= _MOST)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
