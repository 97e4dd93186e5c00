"""The files inside .zip, .gz, .tar and .tar.gz files, read without unpacking to disk."""

import gzip
import io
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast

from parsers import limits, refusals
from parsers.errors import LimitError, NotAMatchError, ParseError, UnsupportedError
from pipeline.ingest.own_reports import Member, without_report_tables

_HEAD = 512
_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_DOCUMENT_PARTS = (
    {"[Content_Types].xml", "_rels/.rels"},
    {"mimetype", "META-INF/manifest.xml"},
    {"mimetype", "META-INF/container.xml"},
    {"Index/Document.iwa"},
)
"""What Microsoft's documents, OpenDocument's, e-books and Apple's have, which are all zip files."""
_NOT_A_FILE = "a link, pipe or device within a packed file"
_MAX_TAR_HEADER_BYTES = 2**14
_MAX_ZIP_INDEX_BYTES = 2**27
_LEAST_ZIP_BYTES = 22
_AGAIN = "copy or download it again"
# All that the standard library raises on damaged files.
_DAMAGE = (
    EOFError,
    IndexError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
    struct.error,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def is_packed(head: bytes) -> bool:
    """Whether a file that begins with these 512 bytes is packed in a way that `members` reads."""
    return head.startswith((_GZIP, *_ZIP)) or _is_tar(head)


def members(path: Path) -> Iterator[Member]:
    """Each file's name within the packed file, with its bytes or the reason that it has none.

    The name is empty for the content of a plain .gz, and for an error of the whole.
    """
    try:
        with path.open("rb") as file:
            yield from without_report_tables(_unpack(file, _Budget(path.stat().st_size), 1))
    except _Spent as spent:
        yield "", LimitError(f"{spent}; pack its matches into smaller files")
    except OSError as error:
        yield "", ParseError(f"the packed file cannot be read: {error.strerror}")


class _Spent(Exception):
    """A limit on the whole packed file was passed, so no level of it goes on."""


class _Budget:
    """What a packed file and those inside it may still unpack to."""

    def __init__(self, packed_bytes: int) -> None:
        by_ratio = max(limits.ANY_RATIO_BYTES, limits.MAX_RATIO * packed_bytes)
        self.limit = min(by_ratio, limits.MAX_UNPACKED_BYTES)
        self.bytes = 0
        self.files = 0

    def spend(self, size: int = 0, files: int = 0) -> None:
        self.bytes += size
        self.files += files
        if self.bytes > self.limit:
            raise _Spent(
                f"the file unpacks to over {self.limit // 2**20:,} MiB, the limit for its size"
            )
        if self.files > limits.MAX_MEMBERS:
            raise _Spent(f"the packed file is over the limit of {limits.MAX_MEMBERS:,} files")


class _Guarded:
    """A file that refuses one large read, since tarfile and zipfile trust the sizes they find."""

    def __init__(self, file: IO[bytes], limit: int) -> None:
        self.file = file
        self.limit = limit
        self.is_index = True
        self.last_block = b""

    def read(self, size: int = -1) -> bytes:
        if size > self.limit:
            raise LimitError("the packed file's list of files is too large; pack it again in parts")
        data = self.file.read(size if size >= 0 else self.limit)
        if self.is_index and data.count(b"PK\x01\x02") > limits.MAX_MEMBERS:
            raise _Spent(f"the packed file is over the limit of {limits.MAX_MEMBERS:,} files")
        self.last_block = data[: tarfile.BLOCKSIZE]
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar" and b"\0" in head[:265]


def _unpack(file: IO[bytes], budget: _Budget, depth: int) -> Iterator[Member]:
    """Always something, so that no packed file goes unmentioned."""
    found = _members_or_fault(file, budget, depth)
    yield next(found, ("", NotAMatchError("a packed file with no file in it")))
    yield from found


def _members_or_fault(file: IO[bytes], budget: _Budget, depth: int) -> Iterator[Member]:
    try:
        if depth > limits.MAX_NESTING:
            raise LimitError(
                f"packed files are nested more than {limits.MAX_NESTING} deep; unpack the outer one"
            )
        head = file.read(_HEAD)
        file.seek(0)
        if head.startswith(_GZIP):
            yield from _gzip_members(file, budget, depth)
        elif head.startswith(_ZIP):
            yield from _zip_members(file, budget, depth)
        else:
            yield from _tar_members(file, budget, depth)
    except ParseError as error:
        yield "", error
    except _DAMAGE:
        yield "", ParseError(f"the packed file is damaged or cut off; {_AGAIN}")


def _read(stream: IO[bytes], size: int | None, budget: _Budget | None) -> bytes:
    """One member, of which `size` is the stated length. An unpaid one is charged to `budget`."""
    head = stream.read(_HEAD if size is None else min(size, _HEAD))
    is_nested = is_packed(head)
    limit = limits.MAX_NESTED_BYTES if is_nested else limits.MAX_FILE_BYTES
    if size is None or size <= limit:
        data = head + stream.read((limit + 1 if size is None else size) - len(head))
        if budget is not None:
            budget.spend(len(data))
        if size is not None and len(data) < size:
            raise EOFError
        if len(data) <= limit:
            return data
    if is_nested:
        raise LimitError(
            f"a packed file inside another is over the limit of {limit // 2**20} MiB; "
            "unpack the outer one"
        )
    raise refusals.too_large(head)


def _expand(name: str, data: bytes, budget: _Budget, depth: int) -> Iterator[Member]:
    if not is_packed(data[:_HEAD]):
        yield name, data
        return
    for inner, content in _unpack(io.BytesIO(data), budget, depth + 1):
        yield "/".join(filter(None, (name, inner))), content


def _gzip_members(file: IO[bytes], budget: _Budget, depth: int) -> Iterator[Member]:
    with gzip.GzipFile(fileobj=file) as unpacked:
        stream = cast(IO[bytes], unpacked)
        is_tar = _is_tar(stream.read(_HEAD))
        stream.seek(0)
        if not is_tar:
            yield from _expand("", _read(stream, None, budget), budget, depth)
            return
        # The only checksum is at the end, and without it damage could pass for other dice.
        is_cut = False
        try:
            while chunk := stream.read(2**20):
                budget.spend(len(chunk))
                if stream.tell() > max(limits.ANY_RATIO_BYTES, limits.MAX_RATIO * file.tell()):
                    raise _Spent(
                        f"the file unpacks to over {limits.MAX_RATIO} times its size, the limit"
                    )
        except EOFError:
            is_cut = True  # What came before the cut is sound.
        stream.seek(0)
        yield from _tar_members(stream, budget, depth)
        if is_cut:
            raise EOFError


def _tar_members(file: IO[bytes], budget: _Budget, depth: int) -> Iterator[Member]:
    """`cat` may have joined several tar files, each with its own end of zeros."""
    while True:
        yield from _one_tar(file, budget, depth)
        while (block := file.read(tarfile.BLOCKSIZE)) and not block.strip(b"\0"):
            pass
        if not block:
            return
        if not _is_tar(block):
            raise ParseError(
                "something that is no tar file follows the packed file's end; pack it again"
            )
        file.seek(-len(block), io.SEEK_CUR)


def _one_tar(file: IO[bytes], budget: _Budget, depth: int) -> Iterator[Member]:
    guarded = _Guarded(file, _MAX_TAR_HEADER_BYTES)
    with tarfile.open(fileobj=cast(IO[bytes], guarded), mode="r:", encoding="utf-8") as tar:
        while (entry := tar.next()) is not None:
            tar.members.clear()  # type: ignore[attr-defined]
            budget.spend(files=1)
            if entry.size < 0 or tar.offset <= entry.offset:
                raise tarfile.ReadError
            if entry.isdir():
                continue
            name = _clean(entry.name)
            try:
                if not entry.isreg():
                    raise NotAMatchError(_NOT_A_FILE)
                if entry.issparse():
                    raise UnsupportedError("a sparse file is not read; pack it without --sparse")
                data = _read(file, entry.size, None)
            except ParseError as error:
                yield name, error
            except EOFError:
                yield name, ParseError(f"the packed file is cut off within this file; {_AGAIN}")
                raise
            else:
                yield from _expand(name, data, budget, depth)
    # tarfile takes a damaged or missing header for the end, which only a block of zeros is.
    if guarded.last_block != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError


def _zip_members(file: IO[bytes], budget: _Budget, depth: int) -> Iterator[Member]:
    guarded = _Guarded(file, _MAX_ZIP_INDEX_BYTES)
    with zipfile.ZipFile(cast(IO[bytes], guarded)) as zipped:
        guarded.is_index = False
        entries = [entry for entry in zipped.infolist() if not entry.filename.endswith("/")]
        if _is_document({entry.filename for entry in entries}):
            raise NotAMatchError(refusals.OFFICE_DOCUMENT)
        sizes = (entry.file_size for entry in entries)
        budget.spend(sum(size for size in sizes if size <= limits.MAX_FILE_BYTES), len(entries))
        for entry in entries:
            name = _clean(_zip_name(entry))
            try:
                data = _read_zipped(zipped, entry, budget)
            except ParseError as error:
                yield name, error
            except _DAMAGE:
                yield name, ParseError(f"the packed file is damaged within this file; {_AGAIN}")
            else:
                yield from _expand(name, data, budget, depth)
        # zipfile reads only the last list of files, and takes what precedes those for a program.
        start = min((entry.header_offset for entry in zipped.infolist()), default=zipped.start_dir)
        if start > _LEAST_ZIP_BYTES:
            raise ParseError(
                "the file is several zip files joined, or was added to after a cut, and only the "
                "last part was read; give them as separate files"
            )
        if _has_a_tail(file, zipped):
            raise ParseError(
                "another file was joined to the zip file's end, and was not read; "
                "give them as separate files"
            )


def _has_a_tail(file: IO[bytes], zipped: zipfile.ZipFile) -> bool:
    """zipfile looks for the list of files near the end, and ignores what follows it."""
    file.seek(zipped.start_dir)
    rest = file.read()
    end = rest.rfind(_ZIP[1]) + _LEAST_ZIP_BYTES + len(zipped.comment)
    return bool(rest[end:].strip(b"\0\r\n"))


def _is_document(names: set[str]) -> bool:
    has_parts = any(parts <= names for parts in _DOCUMENT_PARTS)
    return has_parts and not any(map(refusals.names_a_match, names))


def _read_zipped(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo, budget: _Budget) -> bytes:
    if entry.external_attr >> 28 == 0o12:
        raise NotAMatchError(_NOT_A_FILE)
    if entry.flag_bits & 1:
        raise UnsupportedError("the file is encrypted; pack it again without a password")
    # zipfile unpacks the other methods without a bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnsupportedError(
            "the file's compression method is not read; pack it again with Deflate, the usual one"
        )
    with zipped.open(entry) as stream:
        is_paid = entry.file_size <= limits.MAX_FILE_BYTES
        data = _read(stream, entry.file_size, None if is_paid else budget)
        stream.read(1)  # Reaching the end compares the checksum.
        return data


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Many programs write UTF-8 names without saying so, and some write backslashes."""
    name = entry.filename.replace("\\", "/")
    try:
        return name if entry.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name


def _clean(name: str) -> str:
    printable = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return "/".join(part for part in printable.split("/") if part not in ("", ".")) or "unnamed"
