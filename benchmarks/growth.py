"""Ingest's hard cases, against ordinary matches in the same run. Exits with 1 if one is missed.

python benchmarks/growth.py [--matches 2000]
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from measure import PIPELINE, Cost, check, judge, measure, missed, output

from parsers.rules.model import Match
from parsers.sgf.writer import write_sgf
from tests.support.transcripts import DAY, played, played_on

_TURNS = 24
_SHARED_TURNS = 12
_APPENDS = 6


def _ingest(folder: Path, expected: int, watch: bool = False) -> Cost:
    cost = measure(PIPELINE, "ingest", "exports", folder=folder, watch=watch)
    stored = json.loads(output(PIPELINE, "status", "--json", folder=folder))["matches"]
    check(f"{folder.name}: {stored:,} matches stored, of {expected:,}", stored == expected)
    return cost


def _files(folder: Path, matches: Iterable[Match]) -> float:
    """Seconds to ingest the matches, a file each."""
    (folder / "exports").mkdir(parents=True)
    for number, match in enumerate(matches, 1):
        (folder / "exports" / f"{number}.sgf").write_text(write_sgf(match))
    return _ingest(folder, number).seconds


def look_alikes(root: Path, count: int) -> None:
    model = played(0)
    ordinary = _files(
        root / "ordinary",
        (played_on(model, 1, n, same_dice=False, turns=_TURNS) for n in range(count)),
    )
    alike = (
        played_on(model, _SHARED_TURNS, n, same_dice=False, turns=_TURNS) for n in range(count)
    )
    judge("the same first turns, against ordinary", _files(root / "alike", alike), ordinary, 2)
    replays = (played_on(model, 0, n, same_dice=True, turns=_TURNS) for n in range(count))
    judge("the same dice, against ordinary", _files(root / "replays", replays), ordinary, 2)

    # Backgammon Hub gives the time in the file's name.
    exports = root / "abandoned" / "exports"
    exports.mkdir(parents=True)
    text = write_sgf(played_on(model, 1, 0, same_dice=True, turns=1))
    for number in range(count):
        time = DAY + timedelta(days=1) * number / count
        (exports / f"{time:%Y-%m-%dT%H-%M-%S}-ana-bob.sgf").write_text(text)
    abandoned = _ingest(exports.parent, count).seconds
    judge("abandoned after one roll, against ordinary", abandoned, ordinary, 2)


def appended(folder: Path, count: int) -> None:
    (folder / "exports").mkdir(parents=True)
    file = folder / "exports" / "all.sgf"
    texts = [write_sgf(played(number)) for number in range(count + _APPENDS)]
    costs, sizes = [], []
    for total in range(count, len(texts) + 1):
        file.write_text("".join(texts[:total]))
        costs.append(_ingest(folder, total, watch=True))
        sizes.append((folder / "archive.duckdb").stat().st_size / 1e6)
    first, second = costs[:2]
    judge("one match appended, against the first ingest", second.seconds, first.seconds, 1)
    memory = f"{second.megabytes:.0f} MB against {first.megabytes:.0f} MB"
    check(f"its memory: {memory}, no more", second.megabytes <= first.megabytes)

    half = _APPENDS // 2
    for what, after, before, most in (
        # Any small write adds a few MB: DuckDB writes each table's last blocks anew beside the
        # old ones. Later writes reuse that room.
        ("the database after it", sizes[1], sizes[0], 1.5),
        (f"after {_APPENDS} of them, against {half}", max(sizes), max(sizes[: half + 1]), 1.05),
    ):
        figures = f"{after:.1f} MB against {before:.1f} MB"
        check(f"{what}: {figures}, at most {most} times", after <= most * before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2000)
    count = parser.parse_args().matches
    with tempfile.TemporaryDirectory() as root:
        look_alikes(Path(root), count)
        appended(Path(root) / "appended", count * 13 // 10)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
