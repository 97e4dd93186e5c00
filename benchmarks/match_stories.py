"""How much of a match's result its story leaves unexplained: under 15 points in nine of ten.

    python benchmarks/match_stories.py [EXPORTS | DATABASE ...]

Each folder of exports, by default the sample, is ingested and analysed by itself. The figures
cover the finished matches, and no money play. A missed target exits with 1.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from archives import DB, ROOT
from measure import PIPELINE, check, measure, missed, output

_RESTS = """
    select count(*) as matches, count(*) filter (abs(rest) < 0.15) as small,
           100 * median(abs(rest)) as median,
           count(*) filter (abs(rest_mwc) < 0.15) as small_by_totals
    from match_stories
    join stored_matches using (match_key)
    join luck_and_skill using (match_key, seat)
    where match_length > 0 and result = 0"""


def judge_rests(source: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if source.is_dir():
            measure(PIPELINE, "ingest", source.absolute(), folder=folder)
            measure(PIPELINE, "analyse", folder=folder)
        else:
            shutil.copy(source, folder / DB)
        (row,) = json.loads(output(PIPELINE, "query", _RESTS, "--json", folder=folder))
    matches, small = row["matches"], row["small"]
    if not matches:
        sys.exit(f"{source} holds no finished, analysed match")
    check(
        f"{source.name}: a rest under 15 points in {small} of {matches} ({small / matches:.1%}), "
        f"median {row['median']:.1f}; by GNU Backgammon's totals in {row['small_by_totals']}",
        small >= 0.9 * matches,
    )


if __name__ == "__main__":
    for each in sys.argv[1:] or [ROOT / "sample_matches"]:
        judge_rests(Path(each))
    sys.exit(bool(missed))
