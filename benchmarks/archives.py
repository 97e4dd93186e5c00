"""The benchmarks' data, made when first needed and kept in a work folder."""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from string import Template

import duckdb
from corpus import write_corpus
from measure import PIPELINE, bare_engine, measure

BASELINE = "49a9f16"
DB = "archive.duckdb"
ROOT = Path(__file__).resolve().parent.parent
_MATCH_TABLES = (
    "stored_matches",
    "match_clues",
    "seats",
    "stored_games",
    "turns",
    "stored_warnings",
    "file_matches",
)
_COPIES_AT_ONCE = 20  # In one statement, which keeps all cores busy.
_SQL = ROOT / "benchmarks" / "copies"


@contextmanager
def _making(folder: Path) -> Iterator[Path]:
    """An empty folder that gets this name once it is complete."""
    draft = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    start = time.perf_counter()
    yield draft
    draft.rename(folder)
    print(f"       made {folder.name} in {time.perf_counter() - start:.0f} s", flush=True)


class Archives:
    """Sizes are in matches at full scale, and multiples of a night's 1,000."""

    def __init__(self, work: Path, scale: float, baseline: Path | None) -> None:
        self.night = max(round(1000 * scale), 5)
        self.folder = work / f"nights-of-{self.night}"
        self._work = work
        self._baseline = baseline
        self._warm: set[Path] = set()

    def label(self, size: int) -> str:
        return f"{size // 1000 * self.night:,}"

    @cached_property
    def baseline(self) -> Path:
        """The `pipeline` command of the release that we compare with."""
        if self._baseline:
            return self._baseline
        environment = self._work / BASELINE
        if not (environment / "bin/pipeline").exists():
            subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
            source = environment / "source.tar.gz"
            pack = ["git", "archive", "--prefix=source/", "--output", str(source), BASELINE]
            subprocess.run(pack, cwd=ROOT, check=True)
            subprocess.run([environment / "bin/pip", "install", "--quiet", source], check=True)
        return environment / "bin/pipeline"

    def exports(self, night: int) -> Path:
        """A night's files. Night 0 is in every archive, and night 1 in none."""
        folder = self.folder / f"exports-{night}"
        if not folder.exists():
            with _making(folder) as draft:
                write_corpus(draft, range(night * self.night, (night + 1) * self.night))
        return folder

    def _multiplied(self, size: int) -> Path:
        """A database of the baseline's, whose sums are filled by the first release to open it."""
        folder = self.folder / f"multiplied-{size}"
        if not folder.exists():
            seed = self._multiplied(1000) if size > 1000 else None
            with _making(folder) as draft:
                if seed:
                    _multiply(seed, draft / DB, size // 1000)
                else:
                    measure(self.baseline, "ingest", self.exports(0), folder=draft)
                    _give_luck_ranges(draft / DB)
        return folder / DB

    def _opened(self, name: str, size: int, program: Path) -> Path:
        folder = self.folder / f"{name}-{size}"
        if not folder.exists():
            source = self._multiplied(size)
            with _making(folder) as draft:
                shutil.copy(source, draft)
                measure(program, "status", folder=draft)
        if folder not in self._warm:
            seconds = measure(program, "report", folder=folder).seconds
            print(f"       reported on {folder.name} in {seconds:.0f} s", flush=True)
            self._warm.add(folder)
        return folder

    def released(self, size: int) -> Path:
        """A folder with an archive as the baseline stores it, and its report of last night."""
        return self._opened("released", size, self.baseline)

    def current(self, size: int) -> Path:
        """A folder with that archive upgraded, and last night's report by today's code."""
        return self._opened("current", size, PIPELINE)

    def both(self, size: int) -> tuple[Path, Path]:
        """`current` and `released`. Each leaves a core idle for long, so they are made at once."""
        self._multiplied(size)
        with ThreadPoolExecutor() as pool:
            ours, theirs = pool.submit(self.current, size), pool.submit(self.released, size)
        return ours.result(), theirs.result()

    @contextmanager
    def scratch(self, source: Path | None = None) -> Iterator[Path]:
        """A folder to change: empty, or a copy."""
        folder = self.folder / "scratch"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        if source:
            subprocess.run(["cp", "-a", "--reflink=auto", f"{source}/.", folder], check=True)
            subprocess.run(["sync", "--file-system", folder], check=True)
        yield folder
        shutil.rmtree(folder)

    def played(self) -> Path:
        """A fifth of a night's matches, played by the engine."""
        folder = self.folder / "played"
        if not folder.exists():
            with _making(folder) as draft:
                options = ("--matches", self.night // 5, "--seed", 7)
                measure(PIPELINE, "simulate", draft, *options, folder=self.folder)
        return folder

    def analyse_played(self, into: Path) -> float:
        """Have one bare engine analyse those at 0-ply, and return its seconds."""
        commands = [f"set analysis {d} evaluation plies 0" for d in ("chequerplay", "cubedecision")]
        for file in sorted(self.played().iterdir()):
            commands += [f'load match "{file}"', "analyse match", f"save match {file.name}"]
        return bare_engine(into, commands).seconds

    def analysed(self) -> Path:
        """The engine's own files five times over, as distinct matches between other players."""
        folder = self.folder / "analysed"
        if not folder.exists():
            with _making(folder) as draft, self.scratch() as once:
                self.analyse_played(once)
                for file in once.glob("*.sgf"):
                    for copy in range(5):
                        text = file.read_text().replace("[bot-", f"[{copy}-")
                        (draft / f"{copy}-{file.name}").write_text(text)
        return folder


def _give_luck_ranges(db: Path) -> None:
    """What `analyse` would add to the hidden rolls."""
    with duckdb.connect(db) as connection:
        connection.execute(
            """update turns set luck_min = -0.25, luck_max = 0.35 where kind = 'hidden';
               update stored_games set has_luck_range = true;
               insert into stale_sums select match_key from stored_matches"""
        )


def _multiply(seed: Path, db: Path, copies: int) -> None:
    """The copies come first, in keys and in dates, and the seed itself last."""
    shutil.copy(seed, db)
    preparation, each_copy = (_SQL / "prepare.sql").read_text(), (_SQL / "copy.sql").read_text()
    with duckdb.connect(db, config={"memory_limit": "2GB"}) as archive:
        archive.execute("set enable_progress_bar = false")
        quoted = str(seed).replace("'", "''")
        archive.execute(f"attach '{quoted}' as seed (read_only)")
        archive.execute(preparation)
        ((keys,),) = archive.sql("select max(match_key) + 1 from stored_matches").fetchall()
        for table in _MATCH_TABLES:
            archive.execute(f"delete from {table}")
        archive.execute("checkpoint")
        for first in range(0, copies - 1, _COPIES_AT_ONCE):
            some = range(first, min(first + _COPIES_AT_ONCE, copies - 1))
            for table, select in re.findall(r"(?ms)^insert into (\w+)(.*?);$", each_copy):
                fill = Template(select).substitute
                parts = (f"({fill(shift=n * keys, days=copies - 1 - n)})" for n in some)
                archive.execute(f"insert into {table} {' union all '.join(parts)}")
        for table in _MATCH_TABLES:
            shifted = f"match_key + {(copies - 1) * keys} as match_key"
            archive.execute(f"insert into {table} select * replace ({shifted}) from seed.{table}")
        archive.execute("insert into stale_sums select match_key from stored_matches")
