"""The wrapping of an .xg file: a header, a thumbnail, packed members, their index and a trailer."""

import struct
from zlib import crc32

from parsers.inflate import cut_off, damaged, inflate

SIGNATURE = b"RGMH"
MAX_UNPACKED_BYTES = 128 * 2**20
"""About 26,000 rolls."""

_HEADER_BYTES = 8232
_TRAILER = struct.Struct("<Iiiiii12x")
_MEMBER = struct.Struct("<256p256xiiiIB3x")
_MAX_INDEX_BYTES = 2**20


def match_records(data: bytes) -> bytes:
    """The member that holds the match, unpacked and checked. Raises ParseError."""
    if len(data) <= _HEADER_BYTES:
        raise cut_off("it ends within its header")
    (thumbnail,) = struct.unpack_from("<I", data, 20)
    archive = data[_HEADER_BYTES + thumbnail :]
    if not archive:
        raise cut_off("it ends within its picture of the board")
    if len(archive) > _TRAILER.size:
        checksum, _, _, index_bytes, members_bytes, is_packed = _TRAILER.unpack(
            archive[-_TRAILER.size :]
        )
        body = archive[: -_TRAILER.size]
        if index_bytes > 0 and members_bytes > 0 and index_bytes + members_bytes == len(body):
            if crc32(body) != checksum:
                raise damaged("its checksum is wrong")
            index = body[members_bytes:]
            return _find(body, inflate(index, _MAX_INDEX_BYTES)[0] if is_packed else index)
    # Some tools write the match's stream alone, which has a checksum of its own.
    records, rest = inflate(archive, MAX_UNPACKED_BYTES)
    if rest:
        raise cut_off("the index at its end is missing or damaged")
    return records


def _find(body: bytes, index: bytes) -> bytes:
    if len(index) % _MEMBER.size:
        raise damaged("its index cannot be read")
    for name, size, packed_size, start, checksum, is_plain in _MEMBER.iter_unpack(index):
        if name == b"temp.xg":
            stored = body[start : start + packed_size]
            records = stored if is_plain else inflate(stored, MAX_UNPACKED_BYTES)[0]
            if (len(records), crc32(records)) != (size, checksum):
                raise damaged("the match in it has the wrong checksum")
            return records
    raise damaged("its index lists no match")
