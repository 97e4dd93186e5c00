"""Corrected files, copies that differ, pieces, tables and removal."""

import os
import shutil
import zipfile
from datetime import datetime
from pathlib import Path

import duckdb
import pytest

from parsers.sgf.writer import write_sgf
from pipeline.ingest import ingest
from pipeline.settings import load_settings
from pipeline.store.outline import swap_seats
from tests.support import oracle
from tests.support.archive import contents
from tests.support.mat_writer import write_mat
from tests.support.transcripts import (
    changed,
    played,
    played_on,
    roll_count,
    save,
    with_wrong_die,
    with_wrong_play,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(cli, tmp_path):
    (tmp_path / "exports").mkdir()
    return tmp_path / "exports"


def store(*paths, db="archive.duckdb", **options):
    return ingest(load_settings(db=Path(db)), paths, **options)


def rows(sql, db="archive.duckdb"):
    with duckdb.connect(db) as connection:
        return connection.sql(sql).fetchall()


def without_ids(db):
    views = contents(db, ("matches", "match_players", "games", "rolls", "warnings"))
    return {view: sorted(repr(row[1:]) for row in found) for view, found in views.items()}


def test_a_corrected_file_corrects_its_match_and_another_match_is_a_second(folder):
    right = {name: played(name) for name in ("die", "first_die", "play", "name", "date", "other")}
    right["replay"] = played("replay")
    wrong = {
        "die": with_wrong_die(right["die"], 20),
        "first_die": with_wrong_die(right["first_die"], 1),
        "play": with_wrong_play(right["play"], 1),
        "name": changed(right["name"], players=("anna", "bob")),
        "date": changed(right["date"], started_at=datetime(2024, 3, 14)),
        "other": played("another"),
        "replay": played_on(right["replay"], 14, 1, same_dice=True),
    }
    save(folder, **wrong)
    store(folder)
    ids = set(rows("select match_id from matches"))
    shutil.copytree(folder, "backup")
    save(folder, **right)
    result = store(folder)
    assert (result.matches_corrected, result.matches_added) == (5, 2)
    assert ids < set(rows("select match_id from matches"))
    assert store("backup").duplicate == 7

    clean = save(folder.with_name("clean"), **right, a=wrong["other"], b=wrong["replay"])
    store(*clean, db="clean.duckdb")
    assert without_ids("archive.duckdb") == without_ids("clean.duckdb")


def test_reading_again_mends_the_steps_that_an_older_release_stored(cli, folder):
    (folder / "m.mat").write_text("1 point match\nGame 1\nana : 0    bob : 0\n1) 53: 13/10 10/5\n")
    store(folder)
    with duckdb.connect("archive.duckdb") as connection:
        connection.execute(
            """update turns set steps = '13/10 10/5' where steps = '13/8 8/5';
               update file_matches set digest = 'older'"""
        )
    assert rows("select steps from rolls") == [("13/10 10/5",)]
    store(folder, again=True)
    assert rows("select steps from rolls") == [("13/8 8/5",)]


def test_a_correction_keeps_the_analysis_that_holds(cli, gnubg, folder):
    match = next(m for m in (played(seed, 2) for seed in range(50)) if len(m.games) == 2)
    save(folder, m=with_wrong_die(match, len(match.games[1].turns) - 9, game=2))
    store(folder)
    cli("analyse", "--jobs", 1)
    first_game = "select turn, luck, move_error from turns where game = 1 order by turn"
    before = rows(first_game)
    save(folder, m=changed(match, players=("Ana B", "bob")))
    store(folder)
    assert rows("select plies from stored_games order by game") == [(0,), (None,)]
    assert rows(first_game) == before
    assert rows("select count(luck) > 9 from turns where game = 2") == [(True,)]


def test_copies_are_one_match_in_either_order_and_replays_are_not(cli, folder, tmp_path):
    (tmp_path / "pipeline.toml").write_text('players.aliases.ana = ["Ana Lima"]')
    names = ("alias", "shared", "empty", "garbled", "die", "play", "row", "replay", "others")
    originals = {name: played(name, players=("ana", "Zoë")) for name in names}
    short_of_a_row = changed(originals["row"])
    del short_of_a_row.games[0].turns[4:6]
    copies = {
        "alias": changed(originals["alias"], players=("Ana Lima", "Zoë")),
        "shared": changed(originals["shared"], players=("Deleted player", "Zoë")),
        "empty": changed(originals["empty"], players=("ana", "")),
        "garbled": changed(originals["garbled"], players=("ana", "ZoÃ«")),
        "die": with_wrong_die(originals["die"], 5),
        "play": with_wrong_play(originals["play"], 1),
        "row": changed(short_of_a_row),
        "replay": played_on(originals["replay"], 30, 1, same_dice=True),
        "others": changed(originals["others"], players=("ana", "cy")),
    }
    swap_seats(copies["die"])
    first, second = save(folder, **originals), save(tmp_path / "copies", **copies)
    store(*first)
    outcome = cli("ingest", *second, "--quiet")
    assert "die.sgf: this and another copy of match " in outcome.err
    assert "differ at game 1, turn 5." in outcome.err
    expected = roll_count(*originals.values(), copies["replay"], copies["others"])
    assert rows("select count(*), sum(rolls) from matches") == [(11, expected)]
    assert rows("select distinct name from seats order by 1") == [
        (name,) for name in ("Ana Lima", "Zoë", "ana", "cy")
    ]
    warned = "select code, game, turn from warnings order by all"
    assert rows(warned) == [("copies_differ", 1, turn) for turn in (1, 5, 5)]
    store(*second, *first, db="other.duckdb")
    assert without_ids("other.duckdb") == without_ids("archive.duckdb")

    save(second[0].parent, die=originals["die"])
    store(*second)
    assert rows(warned) == [("copies_differ", 1, turn) for turn in (1, 5)]


def test_many_that_open_alike_stay_apart_and_their_copies_are_found(folder):
    match = played("alike")
    long = {f"l{n}": played_on(match, 12, n, same_dice=False, turns=18) for n in range(30)}
    days = [datetime(2025, 1, day) for day in range(1, 21)]
    short = {
        f"s{d.day}": played_on(match, 1, 0, same_dice=True, turns=1, started_at=d) for d in days
    }
    save(folder, **long, **short)
    for name, each in (long | short).items():
        if name.endswith("1"):
            (folder / f"{name}.mat").write_text(write_mat(each))
    result = store(folder)
    assert (result.matches_added, result.duplicate) == (50, 5)
    assert rows("select count(*) from games where is_repeat") == [(0,)]


def test_one_file_a_game_makes_one_match_in_any_order(folder):
    match = next(m for m in (played(seed, 3) for seed in range(50)) if len(m.games) == 3)
    files = save(folder, **{f"g{n}": changed(match, [game]) for n, game in enumerate(match.games)})
    for number in (2, 0, 1):
        store(files[number])
    store(*save(folder, whole=match), db="whole.duckdb")
    assert contents("archive.duckdb") == contents("whole.duckdb")


@pytest.mark.parametrize("is_moved_away", [False, True])
def test_a_text_export_file_by_file(gnubg, folder, is_moved_away):
    oracle.drive(gnubg, folder, [f'load match "{oracle.long_sample()}"', "export match text m.txt"])
    files = sorted(folder.glob("m*.txt"))
    store(*files, db="whole.duckdb")
    for number in (2, 0, 3, 1):
        store(files[number])
        if is_moved_away:
            files[number].unlink()
    views = ("matches", "match_players", "games", "warnings")
    assert contents("archive.duckdb", views) == contents("whole.duckdb", views)


def test_a_file_that_grows_adds_only_its_new_match(folder):
    texts = [write_sgf(played(seed)) for seed in range(4)]
    (folder / "all.sgf").write_text("".join(texts[:3]))
    store(folder)
    (folder / "all.sgf").write_text("".join(texts))
    assert store(folder).matches_added == 1
    assert rows("select match_key from stored_matches order by 1") == [(0,), (1,), (2,), (3,)]


def test_again_corrects_what_older_parsers_stored(cli, folder):
    save(folder, a=played(1), b=played(2), gone=played(3))
    store(folder)
    before = contents("archive.duckdb")
    (folder / "gone.sgf").unlink()
    with duckdb.connect("archive.duckdb") as connection:
        connection.execute(
            """update scanned_files set parser_version = 1;
               update file_matches set digest = 'old' || digest;
               update stored_matches set started_at = '1970-01-01' where match_key = 0"""
        )
    assert "3 files read by older parsers" in cli("status").out
    assert cli("ingest", folder, "--again", "--json").json["matches_corrected"] == 1
    assert contents("archive.duckdb") == before
    assert "older parsers" not in cli("status").out


def test_again_makes_one_of_a_match_that_was_stored_before_and_after_its_correction(folder):
    right = {name: played(name) for name in ("name", "die", "replay")}
    save(
        folder,
        name=changed(right["name"], players=("anna", "bob")),
        die=with_wrong_die(right["die"], 20),
        replay=played_on(right["replay"], 25, 1, same_dice=True),
    )
    # The release kept both under the file's path, as a second match.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.ingest.revisions.find_correction", lambda *_: None)
        patch.setattr("pipeline.ingest.duplicates.reconcile.find_slip", lambda *_: None)
        store(folder)
        save(folder, **right)
        store(folder)
    rows("update file_matches set digest = 'old' || digest")
    assert rows("select count(*) from matches") == [(6,)]
    assert store(folder, again=True).matches_corrected == 2
    assert rows("select count(*) from matches") == [(4,)]
    assert rows("select distinct name from seats order by 1") == [("ana",), ("bob",)]
    assert rows("from warnings") == []


def test_two_copies_that_are_corrected_together_do_not_differ(folder):
    for match in (with_wrong_die(played(1), 20), played(1)):
        save(folder, a=match)
        (folder / "b.mat").write_text(write_mat(match))
        result = store(folder)
    assert (result.matches_corrected, result.disagreements) == (1, [])


@pytest.mark.parametrize("order", [1, -1])
def test_a_removed_piece_keeps_the_rest_out_and_brings_it_back(cli, folder, order):
    match = next(m for m in (played(seed, 2) for seed in range(50)) if len(m.games) == 2)
    one, other = [changed(match, match.games[:1]), changed(match, match.games[1:])][::order]
    (first,) = save(folder, first=one)
    store(folder)
    cli("remove", first, "--reason", "cut off")
    assert store(*save(folder, second=other)).kept_out == 1
    assert rows("from matches") == []
    cli("remove", "--undo", first)
    assert rows("select rolls from matches") == [(roll_count(match),)]


def test_a_rejected_file_leaves_the_status_once_it_is_deleted(cli, folder):
    save(folder, kept=played(1))
    broken = [folder / "broken.sgf", folder / "bob-broken.sgf"]
    for file in broken:
        file.write_text("(;FF[4]GM[6];W[73")
    store(folder)
    cli("forget", "bob")
    store(folder)
    assert len(cli("status", "--json").json["rejections"]) == 2
    for file in broken:
        file.unlink()
    store(folder)
    assert cli("status", "--json").json["rejections"] == []


def test_removed_matches_stay_out_until_put_back(cli, folder, tmp_path):
    kept, bad = played(1), played(2, players=("Tapok", "bob"))
    save(folder, kept=kept, by_id=played(3))
    save(folder / "test", bad=bad)
    (folder / "test" / "broken.sgf").touch()
    store(folder)
    before = contents("archive.duckdb")
    ((by_id,),) = rows("select match_id from match_files where path like '%by_id%'")
    targets = by_id, "exports/test"
    assert cli("remove", *targets).code == 2
    assert "neither a match's id" in cli("remove", by_id, "nothing", "--reason", "x").err
    assert "Would remove 2 matches and 1 file" in cli("remove", *targets, "--dry-run").out
    assert contents("archive.duckdb") == before

    assert cli("remove", *targets, "--reason", "tests by tapok").code == 0
    (folder / "copy.mat").write_text(write_mat(bad))
    save(folder / "test", bad=with_wrong_die(bad, 9))
    result = store(folder, again=True)
    assert (result.kept_out, result.fails_strict) == (3, False)
    assert rows("select rolls from matches") == [(roll_count(kept),)]
    assert "Removed   2 matches: tests by tapok" in cli("status").out

    save(folder / "test", bad=bad)
    store(folder)
    assert "Put back 2 matches" in cli("remove", "--undo", *targets).out
    after = contents("archive.duckdb")
    assert after | {"warnings": []} == before


def test_the_report_gives_the_removals_without_a_hidden_name(cli, folder, tmp_path):
    _, bad = save(folder, kept=played(1), bad=played(2, players=("Tapok", "bob")))
    store(folder)
    cli("remove", bad, "--reason", "<b>tests</b> by tapok")
    assert cli("report", "--anonymise", "--out", "out").code == 0
    pages = "".join(path.read_text() for path in (tmp_path / "out").glob("*.html"))
    assert "1 match: <bdi>&lt;b&gt;tests&lt;/b&gt; by (withheld)" in pages
    assert "tapok" not in (pages + (tmp_path / "out" / "results.json").read_text()).lower()
    own = store("out")
    assert (own.ingested, own.rejected, own.skipped) == (0, 0, 0)
    (tmp_path / "out" / "study.csv").write_text(table(1))
    (tmp_path / "out" / "club").mkdir()
    (tmp_path / "out" / "club" / "study.csv").write_text(table(2, 3))
    packed = store(*(shutil.make_archive("packed", kind, "out") for kind in ("zip", "gztar")))
    assert (packed.result_rows, packed.rejected, packed.matches_added) == (2, 0, 0)


def table(*numbers):
    header = "match_length,low_pr,high_pr,low_pr_luck,high_pr_luck,"
    header += "winner_had_lower_pr,winner_had_better_luck\n"
    return header + "".join(f"5,3.1,{number + 4},0.5,-0.4,TRUE,TRUE\n" for number in numbers)


def test_tables_of_results_lose_no_row_and_double_none(cli, folder):
    def counted():
        store(folder)
        return [int(pr) - 4 for (pr,) in rows("select high_pr from match_luck order by 1")]

    (folder / "now.csv").write_text(table(1, 2))
    with zipfile.ZipFile(folder / "old.zip", "w") as packed:
        packed.writestr("jan.csv", table(1, 2))
    assert counted() == [1, 2]
    (folder / "now.csv").write_text(table(3, 4))
    assert counted() == [1, 2, 3, 4]
    (folder / "now.csv").unlink()
    (folder / "year.csv").write_text(table(1, 2, 3, 4, 4, 5))
    (folder / "club.csv").write_text(table(5, 6, 7))
    assert counted() == [1, 2, 3, 4, 4, 5, 5, 6, 7]
    cli("remove", folder / "club.csv", "--reason", "another club")
    (folder / "club.csv").write_text(table(5, 6, 7, 8))
    assert counted() == [1, 2, 3, 4, 4, 5]


def test_an_emptied_folder_warns_every_night_and_a_name_forges_no_line(cli, folder):
    save(folder / "share", m=played(1))
    (folder / "never used").mkdir()
    (folder / "x\nVerdict: \x1b[1m.sgf").touch()
    first = cli("ingest", folder, "--quiet")
    assert first.err.count("\n") == 1
    assert r"x\nVerdict: \x1b[1m.sgf" in first.err
    assert "\nVerdict" not in cli("status").out
    os.remove(folder / "share" / "m.sgf")
    os.remove(folder / "x\nVerdict: \x1b[1m.sgf")
    for _ in range(2):
        night = cli("ingest", folder, "--quiet", "--strict")
        assert (night.code, night.err.count("the folder is empty")) == (3, 1)


def test_simulated_beside_real_and_a_match_left_out(cli, folder):
    broken = "(;FF[4]GM[6]MI[length:1][game:0]RU[Nackgammon]PW[cy]PB[di]\n;W[31hefe])\n"
    (folder / "two.sgf").write_text(write_sgf(played(1)) + broken)
    save(folder, simulated=changed(played(2), is_simulated=True))
    outcome = cli("ingest", folder, "--strict")
    assert "holds 1 simulated match beside real ones" in outcome.err
    assert "is a variant" in outcome.err
    assert (outcome.code, rows("select count(*) from matches")) == (3, [(2,)])
    assert "is a variant" in cli("status").out
