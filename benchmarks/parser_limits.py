"""Time and peak memory for files just under the limits, and for archives far over them.

    python benchmarks/parser_limits.py

Each case is read in a process of its own, at a quarter of its size and then in full.
"""

import gzip
import io
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path

from parsers import limits
from parsers.errors import ParseError
from parsers.formats import read_contents
from parsers.gnubg_text.match import join as join_parts
from parsers.rules.met import load_met
from parsers.rules.model import ResultRow
from pipeline.ingest.unpack import is_packed, members

BYTES = limits.MAX_FILE_BYTES - 1000
HEAD = " 0 point match\n Game 1\n a : 0          b : 0\n"
SHUFFLE = ("21: 6/4 6/5", "21: 4/6 5/6")
EXPORT = "The score (after 0 games) is: a 0, b 0\n"


def mat_of_faults(share: float) -> bytes:
    """Every second play is illegal, so there are as many warnings as a file can hold."""
    rows = "".join(f"{n + 1}) {SHUFFLE[n % 2]}   {SHUFFLE[n % 2]}\n" for n in range(490))
    return (HEAD + rows).encode() * int(share * limits.MAX_FILE_TURNS / 1000)


def export_of_turns(share: float) -> bytes:
    turns = "".join(
        f"Move number {n + 1}: {'ab'[n % 2]} to play 21\n* {'ab'[n % 2]} moves 6/5\n"
        for n in range(1000)
    )
    return (EXPORT + turns).encode() * int(share * limits.MAX_FILE_TURNS / 1001)


def table(share: float) -> bytes:
    rows = "5,1.5,2.5,0.1,0.2,1,0\n" * int(share * limits.MAX_RESULT_ROWS)
    return (",".join(ResultRow.model_fields) + "\n" + rows).encode()


def zip_of(count: int, content: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=6) as archive:
        for number in range(count):
            archive.writestr(f"{number}.mat", content)
    return buffer.getvalue()


def tar_bomb(share: float) -> bytes:
    entry = tarfile.TarInfo("m.mat")
    entry.size = 2**24
    return gzip.compress(entry.tobuf() + bytes(entry.size)) * int(share * 640)


CASES = {
    "text match, most turns": mat_of_faults,
    "text match, most lines": lambda s: (HEAD + "a\n" * int(s * limits.MAX_LINES - 9)).encode(),
    "text export, most turns": export_of_turns,
    "text export, one long turn": lambda s: (
        EXPORT + "Move number 1: a to play 21\n" + "* a\n 1. Rollout\n" * int(s * BYTES / 16)
    ).encode(),
    "SGF, most turns": lambda s: (
        (b"(;GM[6]MI[length:0]" + b";W[21];B[21]" * 499 + b")\n") * int(s * 300)
    ),
    "results, most rows": table,
    "mixed encodings": lambda s: HEAD.encode() + b"; \xd0\x96\xd0 \xe9" * int(s * BYTES / 7),
    "zip, most files": lambda s: zip_of(int(s * limits.MAX_MEMBERS), b""),
    "zip bomb, 1 GiB": lambda s: zip_of(int(s * 64), bytes(2**24)),
    "gz bomb, 10 GiB": lambda s: gzip.compress(bytes(2**24)) * int(s * 640),
    "tar.gz bomb, 10 GiB": tar_bomb,
}


def measure(path: Path) -> None:
    data, start, outcome = path.read_bytes(), time.process_time(), "read"
    try:
        if is_packed(data[:512]):
            del data
            for _, content in members(path):
                if isinstance(content, ParseError):
                    raise content
        elif part := read_contents(data, "m.mat", load_met()).part:
            join_parts([("m", part)], load_met())
    except ParseError:
        outcome = "refused"
    status = Path("/proc/self/status").read_text()
    peak = int(status.split("VmHWM:")[1].split()[0]) // 1024
    print(f"{outcome:>9} {time.process_time() - start:5.1f} s {peak:4} MB", end="")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case")
        for name, make in CASES.items():
            print(f"{name:28}", end="", flush=True)
            for share in (0.25, 1):
                path.write_bytes(make(share))
                subprocess.run([sys.executable, __file__, path], check=True)
            print()


if __name__ == "__main__":
    measure(Path(sys.argv[1])) if sys.argv[1:] else main()
