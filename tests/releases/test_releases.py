"""The two promises: a release's programs keep working, and its databases open whole."""

import gzip
import json
import pkgutil
import zipfile
from functools import reduce
from pathlib import Path

import pytest

from pipeline.report import write_report
from pipeline.settings import Settings
from pipeline.store.connection import reading
from pipeline.store.matches import load_outlines
from tests.releases import surface
from tests.support.paths import SAMPLES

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


def test_the_first_release_is_recorded():
    assert "b43ecec" in [path.name for path in RELEASES]


def test_the_database_opens_whole(release, promised):
    rows = json.loads(gzip.decompress((release / "rows.json.gz").read_bytes()))
    assert all(rows.values())
    assert surface.view_rows(Path("archive.duckdb"), promised["views"]) == rows


def test_copies_and_erased_names_are_still_known(cli, query, release):
    before = query("select match_id, player from match_players order by all")
    starts = query("select started_at from matches where format = 'sgf'")
    for number, row in enumerate(starts):
        (sample,) = SAMPLES.glob(f"{row['started_at'].replace(':', '-')}-*")
        Path(f"{number}.sgf").write_text(sample.read_text() + "\n")
    result = cli("ingest", *Path().glob("*.sgf"), "--json").json
    assert (result["duplicate"], result["matches_added"]) == (len(starts), 0)
    assert query("select match_id, player from match_players order by all") == before
    assert "Erased player 1" in [row["player"] for row in before]


def test_the_clues_to_copies_are_those_of_a_new_ingest(release):
    with reading(Settings()) as connection:
        stored = connection.sql("select match_key, clue from match_clues where kind = 'rolls'")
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
        in_order = [each for each in released if each[1] != "KEYWORD_ONLY"]
        assert arguments[: len(in_order)] == in_order, name
        assert {each[0] for each in released} <= {each[0] for each in arguments}, name


@pytest.mark.slow
@pytest.mark.usefixtures("no_drawing")
def test_json_keys_and_the_fields_of_results_remain(promised, gnubg):
    assert set(promised["json"]) - set(surface.json_keys(SAMPLES)) == set()
    results = surface.python_results()
    for path in promised["fields"]:
        name, *steps = path.split(".")
        reduce(lambda at, step: at[0] if step == "0" else getattr(at, step), steps, results[name])


@pytest.mark.slow
def test_an_admins_copy_of_any_released_template_still_works(cli, query, release, monkeypatch):
    """Each alone among today's, and then all together."""
    settings = Settings().override("report", disputes=SAMPLES / "disputes.toml")
    for slow in ("pipeline.report.read_content", "pipeline.report.writer.draw_charts"):
        monkeypatch.setattr(slow, _once(slow))
    seat = query("from match_players where pr > 0 order by all")[0]
    commands = {"player": seat["player"], "match": seat["match_id"]}
    with zipfile.ZipFile(release / "templates.zip") as packed:
        released = {name: packed.read(name).decode() for name in packed.namelist()}
    for number, names in enumerate([*([name] for name in released), list(released)]):
        folder = Path(f"templates-{number}")
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(released[name] + "ADMIN-WAS-HERE" * ("macros" not in name))
        Path("pipeline.toml").write_text(f'[report]\ntemplates = "{folder}"')
        result = write_report(settings.override("report", templates=folder))
        written = result.index.read_text() + result.index.with_name("reply.txt").read_text()
        for command, target in commands.items():
            if f"replies/{command}.jinja" in names:
                outcome = cli(command, target, "--format", "plain")
                assert (outcome.code, outcome.err) == (0, "")
                written += outcome.out
        assert "ADMIN-WAS-HERE" in written or names == ["report/macros.html"], names


def _once(name):
    """The function of that name, which from now on repeats its first result."""
    function, kept = pkgutil.resolve_name(name), []

    def remembered(*arguments, **options):
        if not kept:
            kept.append(function(*arguments, **options))
        return kept[0]

    return remembered
