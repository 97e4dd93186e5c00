"""Archives and reports that several test files read. Each is made once."""

import html
import json
import re
from functools import cache
from typing import NamedTuple

from pipeline.ingest import ingest
from pipeline.report import write_report
from pipeline.settings import Settings
from tests.support.drawing import study_figures
from tests.support.generator import extra_doubles, generate, only_when, write_matches
from tests.support.paths import DATA

SYNTHETIC = DATA / "study_synthetic.csv"
FAVOURED = "<script>alert(1)</script>"
ODD_NAMES = [FAVOURED, "=1+1", "[url]x.test[/url]", "$x$", "山田太郎", "Zoë", "W" * 60]
REJECTED = "zebedee-v-quentin.sgf"


class Written(NamedTuple):
    settings: Settings
    page: str
    results: dict

    @property
    def text(self):
        """What a reader sees."""
        page = self.page.replace("</p>", "\n")
        shown = re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", "", page, flags=re.DOTALL)
        return " ".join(html.unescape(shown).split())


def archive(folder, matches=(), files=()):
    """Settings for a new database of these matches and files."""
    exports = folder / "exports"
    exports.mkdir(parents=True, exist_ok=True)
    write_matches(exports, list(matches))
    settings = Settings(db=folder / "archive.duckdb").override("report", out=folder / "reports")
    ingest(settings, [exports, *files])
    return settings


def written(settings, **period):
    index = write_report(settings, **period).index
    results = json.loads(index.with_name("results.json").read_text(encoding="utf-8"))
    return Written(settings, index.read_text(encoding="utf-8"), results)


@cache
def loaded_report(base):
    """Odd names, one of them favoured from March on; a rejected file; and a table of results."""
    folder = base / "loaded-report"
    folder.mkdir()
    dice = only_when(lambda s: s.player == FAVOURED and s.started_at.month == 3, extra_doubles(0.6))
    matches = generate(45, 1, dice, players=ODD_NAMES)
    matches += generate(40, 2, players=[f"regular {number}" for number in range(40)], lengths=[1])
    (folder / REJECTED).write_text("(;FF[4]GM[6]PW[Zebedee]PB[Quentin];W[Zebedee")
    with study_figures(drawn=True):
        return written(archive(folder, matches, [folder / REJECTED, SYNTHETIC]))
