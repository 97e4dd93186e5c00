"""Distinct matches with fair dice, as analysed SGF of the real size, far faster than the engine.

The plays are legal and the analysis is invented: luck is centred on zero and follows the pips.
Resigners hide their last non-double, so the written rolls are slightly rich in doubles.
"""

import random
import sys
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from parsers.rules.model import Header
from parsers.sgf.writer import write_sgf
from tests.support.generator import play_match

PLAYERS = [f"player-{number}" for number in range(5000)]
LENGTHS = (3, 5, 7)
MATCHES_A_DAY = 1000
_FIRST_DAY = datetime(2025, 6, 15)
_CHANCES = "0.480271 0.114377 0.002924 0.119116 0.003845"
_MEAN_PIPS = 49 / 6


@cache
def _analyses() -> list[str]:
    """Lists of candidates, 1.5 kB long on average as GNU Backgammon's are."""
    chance = random.Random(0)
    analyses = []
    for _ in range(2000):
        equities = sorted(
            (chance.gauss(0, 0.1) for _ in range(chance.randint(1, 31))), reverse=True
        )
        played = chance.choice((0, 0, 0, 1, 2)) % len(equities)
        candidates = (f"[mhxt E ver 3 {_CHANCES} {e:.6f} 0C 0 1 0.000000 1]" for e in equities)
        analyses.append(f"A[{played}]{''.join(candidates)}MR[]")
    return analyses


def analysed_match(number: int) -> str:
    """The same text for the same number."""
    chance = random.Random(number)
    first, second = chance.sample(PLAYERS, 2)
    header = Header(
        players=(first, second),
        length=chance.choice(LENGTHS),
        started_at=_FIRST_DAY + timedelta(days=number // MATCHES_A_DAY),
    )
    lines = write_sgf(play_match(header, chance, resigns=0.05)).splitlines()
    for index, line in enumerate(lines):
        if line[0] == ";" and line[3].isdigit():
            high, low = int(line[3]), int(line[4])
            luck = 0.01 * ((high + low) * (1 + (high == low)) - _MEAN_PIPS) + chance.gauss(0, 0.12)
            values = f"{_CHANCES} 0.030273 0.503493 {_CHANCES} 0.030273 0.479575"
            cube = f"DA[E ver 3 0C 1 0.000000 1 {values}]" if lines[index - 1][0] == ";" else ""
            plays = chance.choice(_analyses()) if line[5] != "]" else ""
            node, end = line.rsplit("]", 1)
            lines[index] = f"{node}]{cube}{plays}LU[{luck:.5f}]{end}"
    return "\n".join(lines) + "\n"


def _write(job: tuple[Path, int]) -> None:
    folder, number = job
    (folder / f"{number:07}.sgf").write_text(analysed_match(number))


def write_corpus(folder: Path, numbers: range) -> None:
    """Write the matches with these numbers, on all cores."""
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        list(pool.map(_write, [(folder, number) for number in numbers], chunksize=50))
