"""Real exports, which the project does not ship: see the `real_matches` fixture."""

import csv
import os
import re
import subprocess

import pytest

from parsers.formats import read_contents
from parsers.gnubg_text.match import join as join_parts
from parsers.rules.met import load_met
from parsers.text import decode
from tests.support.legal_matches import essence, rolls
from tests.support.mat_writer import write_mat


@pytest.fixture
def listed(real_matches):
    with (real_matches / "expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    return [(row, (real_matches / row["file"]).read_bytes()) for row in rows]


def read(data):
    (match,) = read_contents(data, "match", load_met()).matches
    return match


def test_every_file_gives_its_games_rolls_and_doubles(listed):
    for row, data in listed:
        match = read(data)
        doubles = sum(high == low for *_, high, low in rolls(match))
        counts = len(match.games), len(rolls(match)), doubles
        assert counts == tuple(int(row[key]) for key in ("games", "rolls", "doubles")), row["file"]


def test_each_roll_belongs_to_the_player_in_whose_column_it_stands(listed):
    for row, data in listed:
        if not row["file"].endswith(".sgf"):
            written = [
                (int(found.start() > 20), int(max(found[1])), int(min(found[1])))
                for line in decode(data).splitlines()
                if re.match(r" *\d+\)", line)
                for found in re.finditer(r"([1-6]{2}):", line)
            ]
            assert [roll[1:] for roll in rolls(read(data))] == written, row["file"]


def test_the_board_is_lost_only_where_no_replay_survives(listed):
    for row, data in listed:
        match = read(data)
        is_lost = any(game.next_turn.board is None for game in match.games)
        assert is_lost == ("replay-fails" in row["quirks"]), row["file"]
        assert match.ending != "unfinished", row["file"]


def test_every_file_survives_being_written_again(listed):
    for row, data in listed:
        match = read(data)
        assert essence(read(write_mat(match).encode())) == essence(match), row["file"]


@pytest.mark.parametrize(
    ("stem", "plies", "decisions", "rates"),
    [("0-ply", 0, [49, 52], [29.7, 14.5]), ("2-ply", 2, [49, 55], [9.8, 11.8])],
)
def test_text_exports_give_their_own_error_rates(real_matches, stem, plies, decisions, rates):
    folder = real_matches / "same-match"
    parts = [
        (path.name, read_contents(path.read_bytes(), path.name, load_met()).part)
        for path in folder.glob(f"{stem}*")
    ]
    ((_, match),) = join_parts(parts, load_met())
    turns = [turn for game in match.games for turn in game.turns]
    errors = [
        [e for t in turns if t.seat == seat for e in (t.move_error, t.cube_error) if e is not None]
        for seat in (0, 1)
    ]
    assert [len(own) for own in errors] == decisions
    assert [1000 * sum(own) / len(own) for own in errors] == pytest.approx(rates, abs=0.06)
    assert {game.plies for game in match.games} == {plies}
    assert all(turn.luck is None for turn in turns)
    source = read((folder / "source.txt").read_bytes())
    assert [(game, 1 - seat, *dice) for game, seat, *dice in rolls(match)] == rolls(source)


def test_the_roll_that_the_engines_import_repeats_counts_once(real_matches, gnubg, tmp_path):
    source = (real_matches / "galaxy" / "05.txt").read_bytes()
    (tmp_path / "in.mat").write_bytes(source)
    subprocess.run(
        [gnubg, "-t", "-q", "-r"],
        input=b"import mat in.mat\nexport match text m.txt\n",
        cwd=tmp_path,
        env={"PATH": os.defpath, "HOME": str(tmp_path), "LC_ALL": "C.UTF-8"},
        capture_output=True,
        check=True,
        timeout=120,
    )
    parts = [
        (path.name, read_contents(path.read_bytes(), path.name, load_met()).part)
        for path in tmp_path.glob("m*.txt")
    ]
    ((_, match),) = join_parts(parts, load_met())
    assert rolls(match) == rolls(read(source))
    assert "missing_turn" not in {note.code for note in match.notes}


def test_a_transcript_with_66_for_every_dance_is_noted_and_no_alarm(cli, real_matches):
    assert cli("ingest", real_matches / "club" / "06.mat").code == 0
    noted = cli("query", "select game from warnings where code = 'stock_roll'", "--format", "json")
    assert {"game": 11} in noted.json
    (runs,) = (q for q in cli("audit", "--json").json["questions"] if q["name"] == "runs")
    # Counted from the file's text: 51 of the 151 rolls after a player's own double are doubles.
    assert "33.8% of 151" in runs["answer"]
    assert runs["status"] == "ok"
