"""Small archives, one for each thing that an answer may have to say. Each is built once."""

import shutil
from functools import cache
from pathlib import Path

from tests.support import generator as g
from tests.support.dice_archive import fortnight, give_luck, sql
from tests.support.paths import DATA
from tests.support.reports import archive

SITE = """
site.name = "Example Gammon"
site.report_url = "https://x.test/dice/"
site.verify_url = "https://x.test/verify"
"""


def _analysed(folder):
    """Four players, with luck, and with errors that are larger in seat 1."""
    db = archive(folder, g.generate(8, 5, players=("ann", "bob", "cyd", "dee"), lengths=(1, 3))).db
    give_luck(db)
    sql(
        db,
        "update turns set move_error = 0.005 + 0.02 * seat where kind = 'roll';"
        "update stored_games set plies = 0, engine = 'GNU Backgammon'",
    )


def _favoured(folder):
    dice = g.only_when(lambda s: s.player == "cyd" and s.started_at.month > 1, g.extra_doubles(0.6))
    archive(folder, g.generate(20, 4, dice, players=("ann", "bob", "cyd")))


_BUILDERS = {
    "empty": archive,
    "analysed": _analysed,
    "favoured": _favoured,
    "fortnight": lambda folder: archive(folder, fortnight(2025, ("ann", "bob", "cyd"))),
    "replayed": lambda folder: archive(
        folder, g.generate(2, 1, g.reused_seed(1), lengths=[1], players=["ann", "bob"])
    ),
    "results": lambda folder: archive(folder, files=[DATA / "study_synthetic.csv"]),
}


@cache
def _built(base, name):
    _BUILDERS[name](base / f"story-{name}")
    return base / f"story-{name}" / "archive.duckdb"


def open_story(tmp_path_factory, name, settings=""):
    """Put that archive, with the site's settings and these, into the working folder."""
    shutil.copy(_built(tmp_path_factory.getbasetemp(), name), "archive.duckdb")
    Path("pipeline.toml").write_text(SITE + settings)
