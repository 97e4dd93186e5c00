import gzip
import io
import random
import tarfile
import zipfile

import pytest

from parsers import limits
from parsers.errors import LimitError, NotAMatchError, ParseError
from pipeline.ingest.unpack import is_packed, members

FILES = {name: random.Random(name).randbytes(400).hex().encode() for name in ("a", "d/é.sgf", "z")}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files, *others):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for entry in others:
            archive.addfile(entry)
        for name, data in files.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def tar_gz(files):
    return gzip.compress(tarred(files))


@pytest.fixture
def unpack(tmp_path):
    def run(data):
        (tmp_path / "archive").write_bytes(data)
        return list(members(tmp_path / "archive"))

    return run


@pytest.mark.parametrize("pack", [zipped, tarred, tar_gz])
def test_members_come_with_their_names(unpack, pack):
    assert is_packed(pack(FILES)[:512])
    assert unpack(pack(FILES)) == list(FILES.items())


@pytest.mark.parametrize("files", [{}, {"folder/": b""}])
def test_a_zip_without_files_is_still_accounted_for(unpack, files):
    assert [(name, type(why)) for name, why in unpack(zipped(files))] == [("", NotAMatchError)]


def test_a_plain_gz_has_one_member_without_a_name(unpack):
    assert not is_packed(b"(;FF[4]")
    assert unpack(gzip.compress(b"(;FF[4]")) == [("", b"(;FF[4]")]


def test_archives_nest_three_deep_and_no_deeper(unpack):
    three = zipped({"in.tgz": tar_gz({"m.sgf.gz": gzip.compress(b"x")})})
    assert unpack(three) == [("in.tgz/m.sgf.gz", b"x")]
    (name, error), other = unpack(zipped({"3.zip": three, "b": b"y"}))
    assert (name, type(error), other) == ("3.zip/in.tgz/m.sgf.gz", LimitError, ("b", b"y"))


def test_links_folders_and_pipes_are_left_out(unpack):
    others = [tarfile.TarInfo(name) for name in ("link", "folder", "pipe")]
    for entry, kind in zip(
        others, (tarfile.SYMTYPE, tarfile.DIRTYPE, tarfile.FIFOTYPE), strict=True
    ):
        entry.type = kind
    link, pipe, *files = unpack(tarred(FILES, *others))
    assert [(name, type(error)) for name, error in (link, pipe)] == [
        ("link", NotAMatchError),
        ("pipe", NotAMatchError),
    ]
    assert files == list(FILES.items())


def test_an_office_document_is_no_archive_of_matches(unpack):
    parts = dict.fromkeys(("[Content_Types].xml", "_rels/.rels", "xl/book.xml"), b"<a/>")
    ((name, error),) = unpack(zipped(parts))
    assert (name, type(error)) == ("", NotAMatchError)
    for files in (parts | FILES, {"mimetype": b"text/plain", "a": b"x"}):
        assert unpack(zipped(files)) == list(files.items())


@pytest.mark.parametrize("pack", [tarred, tar_gz])
def test_tar_files_joined_by_cat_are_all_read(unpack, pack):
    assert unpack(pack(FILES) + pack({"b": b"y"}) + pack({"c": b"z"})) == [
        *FILES.items(),
        ("b", b"y"),
        ("c", b"z"),
    ]


@pytest.mark.parametrize(
    "data",
    [
        zipped({"b": b"y"}) + zipped(FILES),
        zipped(FILES) + tar_gz({"b": b"y"}),
        tar_gz(FILES) + gzip.compress(b"1 point match"),
    ],
)
def test_a_part_that_cannot_be_reached_is_reported(unpack, data):
    *files, (name, error) = unpack(data)
    assert (files, name, type(error)) == (list(FILES.items()), "", ParseError)


@pytest.mark.parametrize(
    ("field", "value", "cause"), [(8, 1, "encrypted"), (10, 12, "compression"), (16, 0, "damaged")]
)
def test_one_bad_member_of_a_zip_does_not_stop_the_others(unpack, field, value, cause):
    data = bytearray(zipped(FILES))
    data[data.index(b"PK\x01\x02") + field] = value
    (name, error), *others = unpack(bytes(data))
    assert (name, others) == ("a", list(FILES.items())[1:])
    assert cause in str(error)


@pytest.mark.parametrize("pack", [zipped, tarred, tar_gz, lambda _: gzip.compress(FILES["a"])])
def test_a_cut_archive_is_reported_and_gives_only_whole_members(unpack, pack):
    data = pack(FILES)
    for size in range(16, len(data.rstrip(b"\0")), 16):
        found = unpack(data[:size])
        assert any(isinstance(content, ParseError) for _, content in found), size
        assert all(FILES[name] == content for name, content in found if isinstance(content, bytes))


def test_a_damaged_header_is_not_the_end_of_a_tar(unpack):
    first, (name, error) = unpack(tarred({"a": b"1", "b": b"2"}).replace(b"./b", b"./c"))
    assert (first, name, "damaged" in str(error)) == (("a", b"1"), "", True)


def test_members_before_the_cut_of_a_tar_gz_are_kept(unpack):
    files = {str(n): random.Random(n).randbytes(20_000) for n in range(10)}
    data = tar_gz(files)
    assert unpack(data[: len(data) // 2])[:4] == list(files.items())[:4]


@pytest.mark.parametrize("pack", [zipped, tar_gz])
def test_damage_never_passes_for_content(unpack, pack):
    data = pack(FILES)
    for at in range(0, len(data), 5):
        found = unpack(data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :])
        assert all(c in FILES.values() or isinstance(c, ParseError) for _, c in found), at


@pytest.mark.parametrize("pack", [zipped, tarred, tar_gz])
def test_a_member_over_the_size_limit_is_refused_alone(unpack, pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    found = unpack(pack({"big": b" " * 1001, "film": b"RIFF" + bytes(1000), "fits": b" " * 1000}))
    assert [type(content) for _, content in found] == [LimitError, NotAMatchError, bytes]


def test_a_bomb_is_refused_before_any_member_is_given(unpack):
    zeros = gzip.compress(bytes(2**24))
    entry = tarfile.TarInfo("m.mat")
    entry.size = 2**32
    for bomb in (zeros * 256, gzip.compress(entry.tobuf()) + zeros * 256):
        ((name, error),) = unpack(bomb)
        assert (name, type(error)) == ("", LimitError)


@pytest.mark.parametrize(("limit", "value"), [("ANY_RATIO_BYTES", 2**20), ("MAX_MEMBERS", 15)])
def test_limits_on_the_whole_cover_inner_archives(unpack, monkeypatch, limit, value):
    inner = zipped({str(n): bytes(10**5) for n in range(10)})
    monkeypatch.setattr(limits, limit, value)
    *given, (name, error) = unpack(zipped({f"{n}.zip": inner for n in range(3)}))
    assert (len(given), name, type(error)) == (10, "", LimitError)


def test_a_tar_header_of_any_stated_size_is_not_loaded(unpack):
    entry = tarfile.TarInfo("name")
    entry.type, entry.size = tarfile.GNUTYPE_LONGNAME, 2**32
    ((_, error),) = unpack(entry.tobuf() + bytes(1024))
    assert isinstance(error, LimitError)
