"""Speed and memory of whole processes, side by side, against the targets.

    python benchmarks/speed.py [ROW ...] [--scale 0.1] [--work DIR] [--baseline COMMAND]

Without a row it runs all but `analyse` and `files`. It makes its own data, some 35 GB, and keeps
it in the work folder; delete `current-*` there to have the archives migrated anew. Run it on an
idle machine; `taskset -c 0,1` holds a larger one to two cores. A missed target exits with 1.
"""

import argparse
import compileall
import json
import shutil
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from archives import BASELINE, DB, ROOT, Archives
from corpus import write_corpus
from measure import (
    PIPELINE,
    Cost,
    bare_engine,
    check,
    in_turn,
    judge,
    judge_memory,
    measure,
    missed,
    output,
)
from migration import migration


def _timer(folder: Path, *command: object) -> Callable[[], Cost]:
    return partial(measure, *command, folder=folder)


def _stored(folder: Path, program: Path = PIPELINE) -> int:
    return int(json.loads(output(program, "status", "--json", folder=folder))["matches"])


@cache
def _subjects(archives: Archives) -> dict[str, str]:
    """A player and a match that every archive holds."""
    sql = 'select player, match_id as "match" from match_players order by match_id, seat limit 1'
    folder = archives.current(1000)
    return dict(json.loads(output(PIPELINE, "query", sql, "--json", folder=folder))[0])


def _night(archives: Archives, folder: Path, program: Path) -> Cost:
    """Ingest a night's files and report."""
    before, exports = _stored(folder, program), archives.exports(1)
    costs = [
        measure(program, *command, folder=folder, watch=True)
        for command in (("ingest", exports), ("report",))
    ]
    if _stored(folder, program) != before + archives.night:
        check("every match of the night is stored", False)
    print(f"       ingest {costs[0].seconds:.1f} s, report {costs[1].seconds:.1f} s", flush=True)
    return Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


@cache
def _night_with_pages(archives: Archives, size: int) -> Cost:
    with archives.scratch(archives.current(size)) as folder:
        return _night(archives, folder, PIPELINE)


def startup(archives: Archives) -> None:
    """`--help` and `settle`, against importing pandas and SciPy."""
    with archives.scratch() as folder:
        heavy = _timer(folder, sys.executable, "-c", "import pandas, scipy.stats")
        for command in (("--help",), ("settle", "--rolls", 5, "--cube", 64)):
            times = in_turn(_timer(folder, PIPELINE, *command), heavy, 5)
            judge(f"{command[0]}, against importing pandas and SciPy", *times, 0.5)


def answers(archives: Archives) -> None:
    """`player` and `match` at 100,000 matches, against 1,000."""
    for command, subject in _subjects(archives).items():
        large, small = (
            _timer(archives.current(size), PIPELINE, command, subject) for size in (100_000, 1000)
        )
        work = f"{command} at {archives.label(100_000)}, against {archives.label(1000)}"
        judge(work, *in_turn(large, small, 5), 1.5)


def audit(archives: Archives) -> None:
    """`audit` at 100,000 against the baseline, and its memory."""
    current, released = archives.both(100_000)
    work = f"audit at {archives.label(100_000)}"
    ours, theirs = _timer(current, PIPELINE, "audit"), _timer(released, archives.baseline, "audit")
    judge(f"{work}, against {BASELINE}", *in_turn(ours, theirs, 3), 1.5)
    judge_memory(work, measure(PIPELINE, "audit", folder=current, watch=True))
    found = json.loads(output(PIPELINE, "audit", "--json", folder=current))
    search = next(test for test in found["tests"] if test["name"] == "search")
    searched = (
        f"the search has {search['chances']:,} indirect shots, and ln E = {search['log_e']:.1f}"
    )
    check(searched, search["chances"] > found["matches"] and not search["alarm"])


def night(archives: Archives) -> None:
    """A night with its pages at 100,000 against the baseline, and its memory."""
    _, released = archives.both(100_000)
    with archives.scratch(released) as folder:
        theirs = _night(archives, folder, archives.baseline)
    ours, work = _night_with_pages(archives, 100_000), f"a night at {archives.label(100_000)}"
    judge(f"{work}, against {BASELINE}", ours.seconds, theirs.seconds, 1.25)
    judge_memory(work, ours)


def pages(archives: Archives) -> None:
    """A night with its pages at 100,000, against 10,000."""
    large, small = (_night_with_pages(archives, size).seconds for size in (100_000, 10_000))
    work = f"a night with pages at {archives.label(100_000)}, against {archives.label(10_000)}"
    judge(work, large, small, 1.5)


def unchanged(archives: Archives) -> None:
    """A report with nothing new rewrites no player's or match's page."""
    folder = archives.current(10_000)

    def written() -> set[tuple[Path, int, int]]:
        found = (folder / "reports").glob("*/**/*.html")
        return {(page, page.stat().st_ino, page.stat().st_mtime_ns) for page in found}

    before = written()
    seconds = measure(PIPELINE, "report", folder=folder).seconds
    changed = {page for page, *_ in before ^ written()}
    work = f"a report with nothing new, in {seconds:.1f} s"
    check(f"{work}: {len(changed):,} of {len(before):,} pages change", bool(before) and not changed)


def ingest(archives: Archives) -> None:
    """Ingest of 1,000 analysed files, against one GNU Backgammon loading them."""
    analysed = archives.analysed()
    loads = [f'load match "{file}"' for file in sorted(analysed.iterdir())]
    with archives.scratch() as folder:

        def afresh() -> Cost:
            (folder / DB).unlink(missing_ok=True)
            return measure(PIPELINE, "ingest", analysed, folder=folder)

        times = in_turn(afresh, partial(bare_engine, folder, loads), 7)
        judge(f"ingest {len(loads):,} analysed files, against loading them", *times, 0.9)
        if _stored(folder) != len(loads):
            check("every analysed file is stored as a match", False)


def million(archives: Archives) -> None:
    """A million matches: the memory of `audit`, `player` and a night, and that night's time."""
    size, folder = archives.label(1_000_000), archives.current(1_000_000)
    for command in (("audit",), ("player", _subjects(archives)["player"])):
        cost = measure(PIPELINE, *command, folder=folder, watch=True)
        judge_memory(f"{command[0]} at {size}", cost)
    large, small = (_night_with_pages(archives, each) for each in (1_000_000, 100_000))
    judge_memory(f"a night at {size}", large)
    judge(f"a night at {size}, against {archives.label(100_000)}", large.seconds, small.seconds, 3)


def analyse(archives: Archives) -> None:
    """`analyse --jobs 2` on 200 matches, against one bare engine."""
    with archives.scratch() as folder:
        bare = archives.analyse_played(folder)
        measure(PIPELINE, "ingest", archives.played(), folder=folder)
        ours = measure(PIPELINE, "analyse", "--jobs", 2, folder=folder).seconds
    judge("analyse --jobs 2, against one bare engine", ours, bare, 1 / 1.7)


def files(archives: Archives) -> None:
    """A first ingest of 100,000 files, a tenth at a time, and the first 20,000 again."""
    tenth, costs = 10 * archives.night, []
    with archives.scratch() as folder:
        for step in range(10):
            write_corpus(folder / "exports" / str(step), range(step * tenth, (step + 1) * tenth))
            costs.append(measure(PIPELINE, "ingest", f"exports/{step}", folder=folder, watch=True))
            if step == 1:
                again = measure(PIPELINE, "ingest", "exports", folder=folder).seconds
                first = sum(cost.seconds for cost in costs)
                judge(f"ingest {2 * tenth:,} files again, against the first", again, first, 0.05)
            if step:
                shutil.rmtree(folder / "exports")
        check("every match is stored", _stored(folder) == 10 * tenth)
    whole = Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
    judge(f"ingest {10 * tenth:,} matches, against a tenth", whole.seconds, costs[0].seconds, 12)
    judge_memory(f"ingest {10 * tenth:,} matches", whole)


USUAL = (startup, ingest, answers, audit, night, pages, unchanged, migration, million)
ROWS = {row.__name__: row for row in (*USUAL, analyse, files)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:<10} {row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW")
    parser.add_argument("--scale", type=float, default=1.0, help="of every number of matches")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "benchmarks", metavar="DIR")
    parser.add_argument(
        "--baseline",
        type=Path,
        metavar="COMMAND",
        help=f"the `pipeline` of an install of {BASELINE} (default: install it from git)",
    )
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    for package in ("parsers", "pipeline"):  # As pip does when it installs them.
        compileall.compile_dir(ROOT / package, quiet=1)
    released = options.baseline and options.baseline.absolute()
    archives = Archives(options.work.absolute(), options.scale, released)
    for row in [ROWS[name] for name in options.rows] or USUAL:
        row(archives)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
