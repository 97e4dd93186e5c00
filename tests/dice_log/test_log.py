"""The log's files: what a night adds, what counts as withdrawn, and what a kill leaves."""

import hashlib
import random
from collections import Counter
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.dice_log import append
from pipeline.dice_log.append import append_to_log
from pipeline.dice_log.chain import BrokenLogError, read_log

TODAY = date(2026, 12, 29)


def files(folder):
    return {path.name: (path.read_bytes(), path.stat().st_ino) for path in folder.iterdir()}


def replayed(folder):
    """As a reader would with nothing but the format's description."""
    held, previous = Counter(), "-"
    for line in (folder / "index.txt").read_text().splitlines():
        name, digest, *_ = line.split()
        data = (folder / name).read_bytes()
        _, chained, _, *entries = data.decode("ascii").splitlines()
        assert (chained, hashlib.sha256(data).hexdigest()) == (f"previous {previous}", digest)
        assert entries == sorted(entries)
        for each in entries:
            held[each[2:]] += 1 if each[0] == "+" else -1
        previous = digest
    return Counter({entry: count for entry, count in held.items() if count})


def many(count, rolls=100):
    chance, dice = random.Random(0), ["31", "42", "55", "64", "21"]
    return [
        f"2026-{1 + n % 3:02}-{1 + n % 28:02} {' '.join(chance.choices(dice, k=rolls))}"
        for n in range(count)
    ]


def test_the_format(tmp_path):
    append_to_log(tmp_path, ["2026-11-02 43 55 61", "- 21"], TODAY)
    append_to_log(tmp_path, ["2026-12-28 31 / 64", "2026-11-02 43 55 61 32", "- 21"], TODAY)
    first = "dice log 1\nprevious -\nwritten 2026-12-29\n+ - 21\n+ 2026-11-02 43 55 61\n"
    second = (
        f"dice log 1\nprevious {hashlib.sha256(first.encode()).hexdigest()}\nwritten 2026-12-29\n"
        "+ 2026-11-02 43 55 61 32\n+ 2026-12-28 31 / 64\n- 2026-11-02 43 55 61\n"
    )
    one, two = (hashlib.sha256(text.encode()).hexdigest() for text in (first, second))
    assert {name: data.decode() for name, (data, _) in files(tmp_path).items()} == {
        "000001.txt": first,
        "000002.txt": second,
        "index.txt": (
            f"000001.txt {one} 2026-11-02 2026-11-02 undated\n"
            f"000002.txt {two} 2026-11-02 2026-12-28\n"
        ),
    }


ENTRIES = st.sampled_from(["- 31", "- 31 42", "2026-01-01", "2026-01-01 31", "2026-02-01 31 / 42"])


@given(st.lists(st.lists(ENTRIES, max_size=6), min_size=1, max_size=4))
def test_the_log_is_the_archive_and_nothing_is_written_twice(tmp_path_factory, nights):
    folder, before = tmp_path_factory.mktemp("log"), {}
    for entries in nights:
        append_to_log(folder, entries, TODAY)
        after = files(folder)
        assert replayed(folder) == Counter(entries)
        assert all(after[name] == before[name] for name in before.keys() - {"index.txt"})
        append_to_log(folder, entries[::-1], date.max)
        assert files(folder) == after
        before = after


@pytest.mark.parametrize(
    ("before", "after", "withdrawn"),
    [
        (["D 31 42"], ["D 31 42 55 / 64"], 0),
        (["D 31 42 / 64"], ["D 31 42 55 / 64"], 0),  # Its unplayed roll has come.
        (["D 31 42", "D 64 11"], ["D 31 42 / 53 / 64 11"], 0),  # Pieces were joined.
        (["- 31 42"], ["D 31 42"], 0),
        (["D"], ["D 31"], 0),
        (["D 31 42"], [], 1),
        (["D 31 42"], ["D 31 43 55"], 1),
        (["D 31 42 55"], ["D 31 42"], 1),
        (["D 31 42"], ["2020-01-01 31 42 55"], 1),
        (["D 31 / 42"], ["D 42 / 31"], 1),
        (["D 31 42", "D 31 42"], ["D 31 42"], 1),
        (["D 31 42", "D 31 42"], ["D 31 42 55"], 1),
        (["D 31", "D 31 42"], ["D 31 42"], 1),  # A match that was there already is no excuse.
    ],
)
def test_only_growth_is_no_withdrawal(tmp_path, before, after, withdrawn):
    for entries in (before, after):
        append_to_log(tmp_path, [each.replace("D", "2026-01-01") for each in entries], TODAY)
    assert read_log(tmp_path).withdrawals == withdrawn


def test_a_large_difference_is_split_by_month_and_size(tmp_path):
    entries = many(3000)
    append_to_log(tmp_path, entries, TODAY)
    grown = [f"{each} 66" for each in entries[1:]]
    log = append_to_log(tmp_path, grown, TODAY)
    assert replayed(tmp_path) == Counter(grown)
    assert all(part.days[0][:7] == part.days[-1][:7] for part in log.parts)
    assert max(path.stat().st_size for path in tmp_path.iterdir()) < 300_000
    assert log.withdrawals == 1


@pytest.mark.parametrize("written", [0, 1, 2, 3])
def test_a_kill_between_any_two_files_leaves_a_log_that_goes_on(tmp_path, monkeypatch, written):
    entries = many(300)
    append_to_log(tmp_path, entries, TODAY)
    grown, write, calls = (
        [f"{each} 66" for each in entries],
        append.write_whole,
        iter(range(written)),
    )

    def killed(*arguments, **options):
        next(calls)
        write(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(append, "write_whole", killed)
        with pytest.raises(StopIteration):
            append_to_log(tmp_path, grown, TODAY)
    left = files(tmp_path)
    assert replayed(tmp_path) == Counter(entries)
    (tmp_path / ".pipeline-draft-1-000009.txt").write_text("dice log 1\n")
    log = append_to_log(tmp_path, grown, date.max)
    assert replayed(tmp_path) == Counter(grown)
    assert (len(log.parts), log.withdrawals, len(files(tmp_path))) == (6, 0, 7)
    assert all(files(tmp_path)[name] == left[name] for name in left.keys() - {"index.txt"})


def test_a_changed_part_stops_the_log_before_anything_is_written(tmp_path):
    append_to_log(tmp_path, ["- 31 66"], TODAY)
    part = tmp_path / "000001.txt"
    part.write_text(part.read_text().replace(" 66", " 65"))
    before = files(tmp_path)
    with pytest.raises(BrokenLogError, match=r"000001\.txt"):
        append_to_log(tmp_path, ["- 31 65", "- 42"], TODAY)
    assert files(tmp_path) == before
