"""What the search makes of rigged archives, and how many rolls it needs to alarm on each.

    python benchmarks/rigs.py FOLDER [--work DIR]

FOLDER has the archives as `NAME.tar.xz`; the project does not ship them. Two need the engine, for
a few minutes. Exits with 1 if a verdict or a largest cell is not the expected one.
"""

import argparse
import sys
import tarfile
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from measure import PIPELINE, check, measure, missed

from pipeline.period import ALL_TIME
from pipeline.settings import Settings
from pipeline.stats.audit import run_audit
from pipeline.stats.audit.run import audit_up_to
from pipeline.store.connection import reading


class Rig(NamedTuple):
    verdict: str
    cell: str
    """The largest, as the table that comes with the archives has it."""
    is_analysed: bool = False


RIGS = {
    "deck": Rig("problem", "lately/any/everyone"),
    "lag3": Rig("problem", "same-3/any/everyone"),
    "indirect": Rig("problem", "hits/indirect-shot/everyone"),
    "prime": Rig("problem", "escapes/primed/everyone"),
    "deciding": Rig("problem", "luck/deciding/behind", is_analysed=True),
    "designated": Rig("problem", "luck/any/leader-against-trailer", is_analysed=True),
    "turn-based": Rig("review", "no alarm"),
}


def stored(source: Path, folder: Path, rig: Rig) -> Settings:
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(source) as archive:
        archive.extractall(folder / "exports", filter="data")
    measure(PIPELINE, "ingest", "exports", "--jobs", 1, folder=folder)
    if rig.is_analysed:
        measure(PIPELINE, "analyse", "--jobs", 1, folder=folder)
    return Settings(db=folder / "archive.duckdb")


def rolls_needed(settings: Settings) -> int:
    """The rolls up to the first day whose audit has an alarm of the search."""
    with reading(settings) as connection:
        days = connection.sql("select distinct day from match_states order by day").fetchall()
        for (day,) in days:
            up_to = replace(ALL_TIME, until=date.fromordinal(day))
            audit = audit_up_to(connection, settings, up_to)
            if audit.test("search").alarm:
                break
    return audit.rolls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks/rigs"), metavar="DIR")
    options = parser.parse_args()
    for name, rig in RIGS.items():
        settings = stored(options.folder / f"{name}.tar.xz", options.work / name, rig)
        with reading(settings) as connection:
            audit = run_audit(connection, settings)
        search = audit.test("search")
        cell = search.measure if search.alarm else "no alarm"
        needs = f", after {rolls_needed(settings):,} rolls" if search.alarm else ""
        found = f"{name}: {audit.verdict} at {audit.rolls:,} rolls"
        check(f"{found} (expected: {rig.verdict})", audit.verdict == rig.verdict)
        check(f"{name}: the search has {cell}{needs} (expected: {rig.cell})", cell == rig.cell)
        print(f"       {search.effect or audit.lead}", flush=True)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
