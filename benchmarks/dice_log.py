"""What the public dice log costs a night, and a player who checks it. A miss exits with 1.

    python benchmarks/dice_log.py [night] [fetch] [--scale 0.1] [--work DIR] [--years 3]

`night` uses the archives of speed.py. `fetch` needs Chromium, and spreads its matches evenly over
`--years`. Try 0.27 too, which is 1,000 matches a day.
"""

import argparse
import gzip
import random
import shutil
import sys
import tempfile
import threading
from datetime import date, datetime, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from archives import ROOT, Archives
from corpus import LENGTHS
from measure import PIPELINE, Cost, check, in_turn, judge, measure, missed
from playwright.sync_api import sync_playwright

from pipeline.dice_log.entries import entry_of
from pipeline.dice_log.recount import Scope
from pipeline.report.folder import report_folder
from pipeline.report.log_update import AuditedDice, check_page, publish_log
from pipeline.settings import Settings
from tests.support.generator import generate, write_matches
from tests.support.logged import entry, rolls

_MATCHES, _OWN = 100_000, 50
_OUTCOMES = [16 * max(a, b) + min(a, b) for a in range(1, 7) for b in range(1, 7)]


def night(archives: Archives) -> None:
    """Ingest a night's files and report, with the log and without."""

    def afresh(has_log: bool) -> Cost:
        with archives.scratch(archives.current(_MATCHES)) as folder:
            (folder / "pipeline.toml").write_text(f"report.log = {str(has_log).lower()}")
            measure(PIPELINE, "report", folder=folder)  # So that the pages are as the setting says.
            commands = ("ingest", archives.exports(1)), ("report",)
            return Cost(
                sum(measure(PIPELINE, *each, folder=folder).seconds for each in commands), 0
            )

    times = in_turn(partial(afresh, True), partial(afresh, False), 3)
    judge(f"a night at {archives.label(_MATCHES)}, against one without the log", *times, 1.1)


def fetch(folder: Path, count: int, years: float) -> None:
    """The log was written night by night for its last 45 days, which hold the month."""
    chance, days = random.Random(0), round(365 * years)
    last = date.today() - timedelta(days=1)
    month = datetime.combine(last - timedelta(days=40), datetime.min.time())
    own = generate(_OWN, 1, lengths=LENGTHS, start=month, days=30)
    entries = sorted(
        [
            *map(entry, own),
            *(
                entry_of(
                    last - timedelta(days=number * days // count),
                    (bytes(chance.choices(_OUTCOMES, k=len(rolls(game)))) for game in like.games),
                )
                for number in range(count - _OWN)
                for like in [chance.choice(own)]
            ),
        ]
    )
    settings = Settings().override("report", out=folder / "reports")
    scope = Scope(start=None, until=None, repeated_games=[], unopened_games=[])
    with report_folder(settings.report.out) as report:
        for ago in range(min(45, days), -1, -1):
            end = str(last - timedelta(days=ago))
            log = publish_log(report, AuditedDice([e for e in entries if e[:10] <= end], scope))
        report.publish(check_page(settings, report, log, keep_index=False))
    answer, fetched = _in_chromium(settings.report.out, write_matches(folder / "own", own))
    check(answer, answer.startswith(f"{_OWN} of your {_OWN} matches"))
    size, packed = (sum(map(len, each)) / 1e6 for each in (fetched, map(gzip.compress, fetched)))
    work = f"{_OWN} matches of one month, among {count:,} of {years:g} years"
    check(f"{work}: {size:.2f} MB, or {packed:.2f} MB if the server packs it, under 5 MB", size < 5)


def _in_chromium(out: Path, files: list[Path]) -> tuple[str, list[bytes]]:
    """The page's answer, and all that it asked the server for."""
    fetched: list[bytes] = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            fetched.append((out / self.path.lstrip("/")).read_bytes())

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(out)))
    with server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/check.html")
        page.set_input_files("#files", files)
        answer = page.locator("#result .answer").inner_text(timeout=120_000)
        server.shutdown()
    return answer, fetched


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW")
    parser.add_argument("--scale", type=float, default=1.0, help="of every number of matches")
    parser.add_argument("--years", type=float, default=3.0)
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "benchmarks", metavar="DIR")
    parser.add_argument("--baseline", type=Path, metavar="COMMAND", help="as for speed.py")
    options = parser.parse_args()
    if unknown := set(options.rows) - {"night", "fetch"}:
        parser.error(f"no such row: {', '.join(unknown)}")
    if "fetch" in options.rows or not options.rows:
        with tempfile.TemporaryDirectory() as folder:
            fetch(Path(folder), round(_MATCHES * options.scale), options.years)
    if "night" in options.rows or not options.rows:
        released = options.baseline and options.baseline.absolute()
        night(Archives(options.work.absolute(), options.scale, released))
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
