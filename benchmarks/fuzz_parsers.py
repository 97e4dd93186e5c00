"""Alter match files at random, and report every outcome but a match or a ParseError.

    python benchmarks/fuzz_parsers.py sample_matches --seconds 300 --out findings

Each format among the files gets an equal share of the time, and so do archives made of them. A
checksum stops most changes to an .xg or a .bgf, so those are also altered while unpacked.
"""

import argparse
import gzip
import io
import json
import random
import re
import struct
import tarfile
import tempfile
import time
import traceback
import zipfile
import zlib
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

from parsers.bgf import smile
from parsers.bgf.fields import MatchFields
from parsers.errors import ParseError
from parsers.formats import read_contents
from parsers.gnubg_text.match import join as join_parts
from parsers.rules.met import load_met
from parsers.rules.model import Match
from parsers.xg.container import match_records
from parsers.xg.reader import RECORD_BYTES
from pipeline.ingest.unpack import members

SLOW_SECONDS = 2.0
MAX_SEED_BYTES = 400_000
XG_FIELDS = (8, 12, 16, 20, 24, 28, 32, 64, 92, 96, 100, 104, 108, 132, 552, 880, 2308, 2472, 2528)
PIECES = [
    *b'0 00: 66: 73: 25 99999999999 -1 1e999 nan inf ( ) [ ] ; : , / * % ? \\ " ????'.split(),
    *b"Takes Drops Beavers Resigns bar/off 6/25 0/6 (4) ;W[double] ;B[take] ;W[drop]".split(),
    *b"AE[a:y] AW[a] AB[y] PL[W] DI[66] CV[4096] CP[w] A[9] DA[X] LU[] RE[B+0R] GS[M:]".split(),
    *(b"\n", b"\t", b"\0", b"\xff", b"\xef\xbb\xbf", "²٣İſ".encode(), b" Doubles => 2 "),
    *(b" Wins 1 point", b"\n Game 1\n", b"\n1 point match\n", b" Illegal play ", b" " * 5000),
]


def alter(data: bytes, rng: random.Random) -> bytes:
    """Make one to four edits: to bytes, numbers or whole lines."""
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(min(len(data), rng.choice((400, len(data)))) + 1)
        lines = data.split(b"\n")
        one, other = rng.randrange(len(lines)), rng.randrange(len(lines))
        match rng.randrange(9):
            case 0:
                data = data[:at]
            case 1:
                data = data[:at] + rng.randbytes(1) + data[at + 1 :]
            case 2:
                data = data[:at] + data[at + rng.choice((1, 3, 30, 1000)) :]
            case 3:
                data = data[:at] + rng.choice(PIECES) + data[at:]
            case 4:
                data = data[:at] + data[at : at + rng.randint(1, 60)] * 500 + data[at:]
            case 5:
                data = b"\n".join(lines[:one] + lines[one + 1 :])
            case 6:
                data = b"\n".join([*lines[:one], lines[other], *lines[one:]])
            case 7:
                data = data[:at] + re.sub(rb"[\w.]+", b"", data[at:], count=1)
            case _:
                number = str(rng.choice((0, 1, 2, 6, 7, 25, 26, 64, 65, 4096, 10**7))).encode()
                data = data[:at] + re.sub(rb"\d+", number, data[at:], count=1)
    return data


def alter_xg(data: bytes, rng: random.Random) -> bytes:
    """Change fields, positions and steps, or drop and repeat whole records."""
    whole = match_records(data)
    records = [
        bytearray(whole[at : at + RECORD_BYTES]) for at in range(0, len(whole), RECORD_BYTES)
    ]
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(rng.choice((4, len(records))))
        number = rng.choice((-2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 24, 25, 1000, 2**31 - 1, -(2**31)))
        match rng.randrange(5):
            case 0:
                struct.pack_into("<i", records[at], rng.choice(XG_FIELDS), number)
            case 1:
                struct.pack_into("<i", records[at], rng.randrange(68, 100, 4), number)
            case 2:
                records[at][rng.randrange(9, 61)] = number % 256
            case 3:
                del records[at]
            case _:
                records.insert(at, rng.choice(records))
    return data[:20] + bytes(8212) + zlib.compress(b"".join(records), 1)


def alter_bgf(data: bytes, rng: random.Random) -> bytes:
    """Change the Smile itself, or one to four values of its games."""
    line, _, packed = data.partition(b"\n")
    if rng.random() < 0.3:
        return line + b"\n" + gzip.compress(alter(gzip.decompress(packed), rng), 1)
    match = json.loads(_bgf_as_json(packed))
    for _ in range(rng.randint(1, 4)):
        holder = match
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            key = rng.choice([key] + [name for name in ("games", "moves") if name in holder] * 5)
            if not (holder[key] and isinstance(holder[key], dict | list)) or rng.random() < 0.02:
                break
            holder = holder[key]
        holder[key] = rng.choice(
            (*range(-1, 10), 25, 26, 10**30, None, True, "", "é\ud800", [], {})
        )
    return b'{"format":"BGF","version":"1.0","compress":false}\n' + json.dumps(match).encode()


@cache
def _bgf_as_json(packed: bytes) -> str:
    fields = MatchFields.model_validate(smile.decode(gzip.decompress(packed)))
    return fields.model_dump_json(by_alias=True)


def archives(files: list[bytes]) -> list[bytes]:
    """The files as .zip, .tar, .tar.gz and .gz, and the first of those inside another."""
    zipped, nested, tarred = io.BytesIO(), io.BytesIO(), io.BytesIO()
    with (
        zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as zip_file,
        tarfile.open(fileobj=tarred, mode="w") as tar_file,
    ):
        for number, data in enumerate(files):
            zip_file.writestr(f"é{number}.mat", data)
            entry = tarfile.TarInfo(f"é{number}.mat")
            entry.size = len(data)
            tar_file.addfile(entry, io.BytesIO(data))
    with zipfile.ZipFile(nested, "w") as zip_file:
        zip_file.writestr("inner.zip", zipped.getvalue())
    packed = [gzip.compress(data) for data in (tarred.getvalue(), files[0])]
    return [zipped.getvalue(), nested.getvalue(), tarred.getvalue(), *packed]


def read(kind: str, data: bytes, scratch: Path) -> None:
    """Read as the ingest would. Raises ParseError if the file is refused."""
    if kind == "archive":
        scratch.write_bytes(data)
        for _, content in list(members(scratch)):
            if isinstance(content, ParseError):
                raise content
        return
    contents = read_contents(data, "fuzz.mat", load_met())
    joined = join_parts([("fuzz", contents.part)], load_met()) if contents.part else []
    for match in [*contents.matches, *(outcome for _, outcome in joined)]:
        if not isinstance(match, Match):
            raise match
        for turn in (turn for game in match.games for turn in game.turns):
            assert turn.kind != "roll" or (1 <= turn.low <= turn.high <= 6 and turn.play)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True, help="where to keep what it finds")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    seeds = defaultdict(list)
    for path in sorted(path for folder in options.folders for path in folder.rglob("*")):
        if path.is_file() and path.stat().st_size < MAX_SEED_BYTES:
            with suppress(ParseError):
                data = path.read_bytes()
                seeds[read_contents(data, path.name, load_met()).format].append(data)
    seeds["archive"] = archives([min(files, key=len)[:3000] for files in seeds.values()])

    rng, findings = random.Random(options.seed), set()
    with tempfile.TemporaryDirectory() as folder:
        for kind, files in seeds.items():
            counts = Counter()
            deadline = time.monotonic() + options.seconds / len(seeds)
            while time.monotonic() < deadline:
                change = rng.choice(
                    (alter, *[{"xg": alter_xg, "bgf": alter_bgf}.get(kind, alter)] * 3)
                )
                data, finding = change(rng.choice(files), rng), None
                start = time.process_time()
                try:
                    read(kind, data, Path(folder, "archive"))
                    counts["read"] += 1
                except ParseError:
                    counts["refused"] += 1
                except Exception as error:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    finding = f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
                if time.process_time() - start > SLOW_SECONDS:
                    finding = f"slow-{len(data)}"
                if finding and finding not in findings:
                    findings.add(finding)
                    (options.out / f"{kind}-{finding}").write_bytes(data)
                    print(f"{kind}: {finding}", flush=True)
            print(f"{kind}: {counts['read']} read, {counts['refused']} refused", flush=True)
    return int(bool(findings))


if __name__ == "__main__":
    raise SystemExit(main())
