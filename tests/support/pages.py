"""A small club's report with its pages, and ways to read a folder of pages."""

import re
import shutil
from datetime import datetime
from functools import cache
from pathlib import Path

from pipeline.report import write_report
from tests.support import generator as g
from tests.support.dice_archive import give_luck, sql
from tests.support.reports import archive

JAPANESE = "山" * 200
NAMES = ["../x", "CON", "Ann", "ann", JAPANESE, "<b>zebedee"]


@cache
def _club(base):
    """Each name plays the next, on a day of its own. Seat 1 errs by 0.03 a roll."""
    pairs = zip(NAMES, [*NAMES[1:], NAMES[0]], strict=True)
    matches = [
        match
        for day, pair in enumerate(pairs, 1)
        for match in g.generate(1, day, players=pair, lengths=(3,), start=datetime(2026, 3, day))
    ]
    settings = archive(base / "club", matches)
    give_luck(settings.db)
    sql(
        settings.db,
        "update turns set move_error = 0.03 * seat where kind = 'roll';"
        "update stored_games set plies = 0",
    )
    write_report(settings)
    return base / "club"


def copy_club(tmp_path_factory):
    """Put the club's database and its report into the working folder."""
    shutil.copytree(_club(tmp_path_factory.getbasetemp()), ".", dirs_exist_ok=True)
    return Path("reports")


def pages(folder):
    """Each page's inode and time of writing, which change when it is replaced."""
    found = {str(path.relative_to(folder)): path.stat() for path in folder.glob("*/*.html")}
    return {address: (stat.st_ino, stat.st_mtime_ns) for address, stat in found.items()}


def dead_links(folder):
    return [
        (path.name, target)
        for path in folder.rglob("[!.]*.html")
        for target in re.findall(r'<a [^>]*href="([^"#:]*(?:index|/\w+)\.html)', path.read_text())
        if not (path.parent / target).exists()
    ]
