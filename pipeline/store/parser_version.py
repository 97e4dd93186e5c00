"""Which parsers read a file."""

from functools import cache
from pathlib import Path
from zlib import crc32

import parsers

_UNPACKING = Path(__file__).parent.parent / "ingest" / "unpack.py"


@cache
def parser_version() -> int:
    """A checksum of the parsers' source, which changes without anyone having to remember."""
    parts = [*sorted(Path(parsers.__file__).parent.rglob("*.py")), _UNPACKING]
    return crc32(b"".join(path.read_bytes() for path in parts)) >> 1
