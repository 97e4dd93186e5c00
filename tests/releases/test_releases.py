"""The two promises: a release's programs keep working, and its databases open whole."""

import gzip
import json
import re
from functools import reduce
from pathlib import Path

import duckdb
import pytest

from pipeline import __version__
from pipeline.settings import Settings
from pipeline.store.connection import reading
from pipeline.store.matches import load_outlines
from tests.releases import surface
from tests.support.paths import ROOT, SAMPLES

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, cli, tmp_path):
    """The release's folder. Its database is in the working folder."""
    packed = (request.param / "database.gz").read_bytes()
    (tmp_path / "archive.duckdb").write_bytes(gzip.decompress(packed))
    return request.param


@pytest.fixture
def promised(release):
    return json.loads((release / "surface.json").read_text())


def recorded(release, name):
    return json.loads(gzip.decompress((release / f"{name}.json.gz").read_bytes()))


def since_removals(test):
    """For the releases that could remove matches and check seeds."""
    later = [path for path in RELEASES if (path / "removed.json.gz").exists()]
    return pytest.mark.parametrize("release", later, indirect=True, ids=lambda p: p.name)(test)


def test_each_release_is_recorded():
    assert {"b43ecec", "49a9f16"} <= {path.name for path in RELEASES}


def test_this_release_has_a_version_of_its_own_and_a_place_in_the_changelog():
    versions = re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)
    assert versions[0] == __version__
    assert len(set(versions)) == len(versions) > len(RELEASES)


@since_removals
def test_removed_matches_can_be_put_back_whole(cli, release, promised):
    removed = recorded(release, "removed")
    assert len(cli("remove", "--undo", *removed["ids"], "--json").json["matches"]) == 3
    columns = {view: promised["views"][view] for view in surface.OF_MATCHES}
    assert surface.view_rows(Path("archive.duckdb"), columns) == removed["rows_once_put_back"]


@since_removals
def test_seed_checks_are_read_as_they_were_stored(release):
    stored = recorded(release, "seed_checks")
    assert {check["outcome"] for check in stored.values()} == {"agrees", "differs", "no fit"}
    for match_id, check in surface.seed_checks(stored).items():
        assert {key: check[key] for key in stored[match_id]} == stored[match_id]


def test_the_database_opens_whole(release, promised):
    rows = recorded(release, "rows")
    assert all(rows.values())
    assert surface.view_rows(Path("archive.duckdb"), promised["views"]) == rows


def test_copies_and_erased_names_are_still_known(cli, query, release):
    before = query("select match_id, player from match_players order by all")
    starts = query(
        "select started_at from matches where format = 'sgf' and year(started_at) = 2026"
    )
    for number, row in enumerate(starts):
        (sample,) = SAMPLES.glob(f"{row['started_at'].replace(':', '-')}-*")
        Path(f"{number}.sgf").write_text(sample.read_text() + "\n")
    result = cli("ingest", *Path().glob("*.sgf"), "--json").json
    assert (result["duplicate"], result["matches_added"]) == (len(starts), 0)
    assert query("select match_id, player from match_players order by all") == before
    assert "Erased player 1" in [row["player"] for row in before]


def test_the_clues_to_copies_are_those_of_a_new_ingest(release):
    with reading(Settings()) as connection:
        stored = connection.sql(
            "select match_key, clue from match_clues where kind = 'rolls' and match_key >= 0"
        )
        clues = set(stored.fetchall())
        outlines = load_outlines(connection, {key for key, _ in clues})
    assert any(len(outline.games) > 2 for outline in outlines.values())
    assert clues == {
        (key, clue)
        for key, outline in outlines.items()
        for clue, kind in outline.clues()
        if kind == "rolls"
    }


def test_commands_flags_and_settings_remain(promised):
    assert set(promised["flags"]) - set(surface.flags()) == set()
    assert set(promised["settings"]) - set(surface.settings_keys()) == set()


def test_python_names_keep_their_arguments(promised):
    for name, arguments in surface.python_names().items():
        released = promised["python"][name]
        assert arguments[: len(released)] == released, name


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES[:1], indirect=True)
def test_json_keys_and_the_fields_of_results_remain(release, gnubg):
    """Those of all releases, on one's database, whose bots must count beside its other matches."""
    with duckdb.connect("archive.duckdb") as connection:
        connection.execute("update stored_matches set is_simulated = false")
    every = [json.loads((each / "surface.json").read_text()) for each in RELEASES]
    assert {key for each in every for key in each["json"]} - set(
        surface.json_keys(SAMPLES)
    ) == set()
    results = surface.python_results()
    for path in {path for each in every for path in each["fields"]}:
        name, *steps = path.split(".")
        reduce(lambda at, step: at[0] if step == "0" else getattr(at, step), steps, results[name])
