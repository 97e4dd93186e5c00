"""One match, one row."""

import itertools
import random
import shutil
from copy import deepcopy

import pytest

from parsers.rules.board import START, flip, legal_plays
from parsers.rules.met import load_met
from parsers.rules.model import Game, Turn
from parsers.rules.playthrough import check_match
from parsers.sgf.reader import read_sgf
from parsers.sgf.writer import write_sgf
from pipeline.store.outline import swap_seats
from tests.support import oracle
from tests.support.archive import contents
from tests.support.mat_writer import write_mat

SOURCE = oracle.long_sample()


@pytest.fixture
def match():
    return read_sgf(SOURCE.read_text(), load_met())


def changed(match, games=None, **header):
    copy = deepcopy(match)
    copy.games = deepcopy(games) if games else copy.games
    copy.header = copy.header.model_copy(update=header)
    return check_match(copy)


def first_rolls(match, count, **header):
    """The match as it stood after some turns of its first game."""
    return changed(match, [Game((0, 0), match.games[0].turns[:count])], **header)


def save(folder, **matches):
    for name, match in matches.items():
        (folder / f"{name}.sgf").write_text(write_sgf(match))
    return [folder / f"{name}.sgf" for name in matches]


def total(query, view):
    return query(f"select count(*) as n from {view}")[0]["n"]


def rolls_of(match):
    return sum(turn.kind == "roll" for game in match.games for turn in game.turns)


def test_formats_seats_names_and_analyses_in_any_order(cli, query, gnubg, match, tmp_path):
    swapped = changed(match, started_at=None)
    swap_seats(swapped)
    (tmp_path / "swapped.mat").write_bytes(write_mat(swapped).encode("utf-16"))
    (analysed,) = oracle.analyse(gnubg, tmp_path / "a", save(tmp_path, undated=swapped))
    files = (SOURCE, tmp_path / "swapped.mat", analysed)

    cli("ingest", *files)
    assert (total(query, "matches"), total(query, "rolls")) == (1, rolls_of(match))
    (row,) = query("from matches")
    assert (row["started_at"].replace(":", "-"), row["analysis"]) == (SOURCE.name[:19], "analysed")
    assert sorted(r["status"] for r in query("from files")) == ["duplicate"] * 2 + ["ingested"]
    expected = contents("archive.duckdb")
    for number, order in enumerate(itertools.permutations(files)):
        for file in order:
            cli("ingest", file, "--db", f"{number}.duckdb")
        assert contents(f"{number}.duckdb") == expected


def test_a_real_match_as_its_source_and_two_text_exports(cli, query, real_matches):
    folder = real_matches / "same-match"
    kinds = [sorted(folder.glob(pattern)) for pattern in ("source*", "0-ply*", "2-ply*")]
    seen = []
    for number, order in enumerate(itertools.permutations(kinds)):
        for files in order:
            cli("ingest", *files, "--db", f"{number}.duckdb")
        seen.append(contents(f"{number}.duckdb"))
    assert all(state == seen[0] for state in seen)
    # The 2-ply export's own totals: 0.481 in 49 decisions, and 0.649 in 55.
    rows = query("select pr, plies from match_players order by player", "--db", "0.duckdb")
    assert [row["pr"] for row in rows] == pytest.approx([4.91, 5.90], abs=0.06)
    assert [row["plies"] for row in rows] == [2, 2]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.slow
def test_a_longer_export_replaces_an_unfinished_one(cli, query, match, tmp_path, step):
    files = save(
        tmp_path, short=first_rolls(match, 9), half=changed(match, match.games[:2]), whole=match
    )
    ids = set()
    for file in files[::step]:
        cli("ingest", file)
        ids |= {row["match_id"] for row in query("from matches")}
    assert len(ids) == 1
    assert query("select ending, rolls from matches") == [
        {"ending": "finished", "rolls": rolls_of(match)}
    ]


def test_a_longer_export_waits_for_its_analysis_again(cli, query, gnubg, match, tmp_path):
    half, whole = save(tmp_path, half=changed(match, match.games[:1]), whole=match)
    cli("ingest", half)
    cli("analyse")
    cli("ingest", whole)
    assert query("select pr, luck from match_players") == [{"pr": None, "luck": None}] * 2
    assert cli("analyse", "--json").json["analysed"] == 1


def test_a_few_shared_moves_do_not_make_one_match(cli, query, match, tmp_path):
    cli("ingest", *save(tmp_path, abandoned=first_rolls(match, 4), whole=match))
    assert total(query, "matches") == 2


def test_unless_the_same_file_grew(cli, query, match, tmp_path):
    cli("ingest", *save(tmp_path, live=first_rolls(match, 2)))
    before = query("select match_id from matches")
    cli("ingest", *save(tmp_path, live=match))
    assert query("select match_id from matches") == before
    assert total(query, "rolls") == rolls_of(match)


def test_short_matches_on_different_days_stay_apart(cli, query, match, tmp_path):
    earlier = match.header.started_at.replace(year=2024)
    files = save(
        tmp_path,
        one=first_rolls(match, 2),
        undated_copy=first_rolls(match, 2, started_at=None),
        other=first_rolls(match, 2, started_at=earlier),
    )
    cli("ingest", *files)
    assert len(contents("archive.duckdb")["matches"]) == 2


def test_the_same_dice_with_other_play_stay_apart(cli, query, match, tmp_path):
    rolls = [turn for turn in match.games[0].turns if turn.kind == "roll"][:24]
    versions = {}
    for name in ("one", "other"):
        chance, board, turns = random.Random(name), START, []
        for number, roll in enumerate(rolls):
            plays = list(legal_plays(board, roll.high, roll.low).items())
            after, steps = plays[0] if number < 14 else chance.choice(plays)
            turns.append(Turn("roll", roll.seat, roll.high, roll.low, steps))
            board = flip(after)
        versions[name] = changed(match, [Game((0, 0), turns)])
    cli("ingest", *save(tmp_path, **versions))
    assert len(contents("archive.duckdb")["matches"]) == 2
    assert total(query, "games where is_repeat") == 0


def test_other_players_make_another_match(cli, query, match, tmp_path):
    cli("ingest", *save(tmp_path, one=match, other=changed(match, players=("ann", "bob"))))
    assert (total(query, "matches"), total(query, "games where is_repeat")) == (2, 0)


def test_a_name_that_the_engine_cut_is_the_same_name(cli, query, match, tmp_path):
    name = "Ångström " * 4 + "Jr"
    cut = name.encode()[:31].decode(errors="ignore")
    one, other = changed(match, players=(cut, "b c")), changed(match, players=(name, "b_c"))
    cli("ingest", *save(tmp_path, one=one, other=other))
    assert {row["player"] for row in query("from match_players")} == {name, "b c"}


def test_the_pieces_of_a_resumed_match_are_joined(cli, query, match, tmp_path):
    games = match.games
    assert len(games) >= 3
    pieces = {"start": games[:1], "end": games[2:], "middle": games[:3]}
    for file in save(tmp_path, **{name: changed(match, part) for name, part in pieces.items()}):
        cli("ingest", file)
    assert query("select ending, rolls from matches") == [
        {"ending": "finished", "rolls": rolls_of(match)}
    ]
    assert query("from warnings") == []


def test_a_game_that_stands_in_two_different_matches_counts_once(cli, query, match, tmp_path):
    saved_alone = changed(match, match.games[:1], length=0)
    cli("ingest", *save(tmp_path, whole=match, alone=saved_alone))
    assert (total(query, "matches"), total(query, "games where is_repeat")) == (2, 1)


def test_the_engines_faulty_imports_are_copies_that_change_no_roll(
    cli, gnubg, real_matches, tmp_path
):
    names = ["galaxy/05.txt", "galaxy/19.txt", "club/04.txt", "other-sites/02.mat"]
    sources = [real_matches / name for name in (*names, "extreme-gammon/06.mat")]
    for number, source in enumerate(sources):
        oracle.drive(gnubg, tmp_path, [f'import mat "{source}"', f"save match {number}.sgf"])
    cli("ingest", *sources)
    before = contents("archive.duckdb")["rolls"]
    assert cli("ingest", *tmp_path.glob("*.sgf"), "--json").json["duplicate"] == 5
    assert [row[:7] for row in contents("archive.duckdb")["rolls"]] == [row[:7] for row in before]


def test_a_copy_under_another_name_changes_nothing(cli, query, tmp_path):
    cli("ingest", SOURCE)
    before = contents("archive.duckdb")
    shutil.copy(SOURCE, tmp_path / "copy.txt")
    assert cli("ingest", SOURCE, "copy.txt", "--json").json["duplicate"] == 1
    assert contents("archive.duckdb") == before
