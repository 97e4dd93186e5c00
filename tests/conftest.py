import gc
import json
import os
import shlex
import shutil
from collections import Counter
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import duckdb
import pytest
import typer.main
from hypothesis import HealthCheck, settings

from pipeline.cli import main
from pipeline.engine.process import find_engine
from pipeline.settings import Settings
from pipeline.stats.audit import short_games
from pipeline.stats.audit.short_games import USUAL_PIPS
from pipeline.store.connection import ensure_database
from tests.support import golden as golden_files
from tests.support.drawing import study_figures

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="Rewrite tests/golden.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whatever needs the engine or the real files is slow.

    The files with most such tests go first, so that no core waits at the end for a long one.
    """
    for item in items:
        if {"gnubg", "real_matches", "binary_matches", "seeded_matches"} & set(
            getattr(item, "fixturenames", ())
        ):
            item.add_marker(pytest.mark.slow)
    slow = Counter(item.path for item in items if item.get_closest_marker("slow"))
    items.sort(key=lambda item: -slow[item.path])


def pytest_collection_finish():
    """As the command line does: looking for cycles among the libraries is slow."""
    gc.freeze()
    gc.set_threshold(500_000)


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture(scope="session", autouse=True)
def quick_new_databases(tmp_path_factory):
    """A new database in this process is a copy of one empty database, saving half a second."""
    empty = tmp_path_factory.mktemp("empty") / "archive.duckdb"
    ensure_database(Settings(db=empty))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.store.connection._create", partial(shutil.copy, empty))
        yield


@pytest.fixture(scope="session", autouse=True)
def _quick_commands():
    """In this process the commands are built once, and DuckDB leaves other cores to other tests."""
    connect = duckdb.connect

    def on_one_thread(*arguments, **options):
        options.get("config", {}).update(threads=1)
        return connect(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        patch.setattr(duckdb, "connect", on_one_thread)
        yield


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in process, in an empty working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PIPELINE_DB", raising=False)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def said(cli):
    """What each command line prints, by that line."""

    def run(*lines):
        outcomes = {f"pipeline {line}": cli(*shlex.split(line)) for line in lines}
        assert {each.code for each in outcomes.values()} == {0}, outcomes
        return {line: outcome.out for line, outcome in outcomes.items()}

    return run


@pytest.fixture
def golden(request):
    """Compare texts, by their titles, with the golden file of that name."""
    return partial(golden_files.check, is_update=request.config.getoption("--update-golden"))


@pytest.fixture
def query(cli):
    """Rows from the working folder's database, as dictionaries."""
    return lambda sql, *options: cli("query", sql, "--format", "json", *options).json


@pytest.fixture(scope="session")
def gnubg():
    """The path of the real engine."""
    return find_engine() or pytest.skip("GNU Backgammon is not installed")


@pytest.fixture(autouse=True)
def _engine_on_request(request, monkeypatch):
    """A test finds the engine only if it asks for `gnubg`."""
    if "gnubg" not in request.fixturenames:
        monkeypatch.setenv("PIPELINE_GNUBG", "/nonexistent/gnubg")


@pytest.fixture(scope="session", autouse=True)
def _no_study_figures():
    with study_figures(drawn=False):
        yield


@pytest.fixture
def with_study_figures():
    with study_figures(drawn=True):
        yield


@pytest.fixture(scope="session", autouse=True)
def _short_generated_games():
    """The generator's players seldom hit, so their games take 412 pips where real ones take 460.

    The lengths that count as usual are lowered by as much.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(short_games, "USUAL_PIPS", tuple(pips - 48 for pips in USUAL_PIPS))
        yield


@pytest.fixture
def real_game_lengths(monkeypatch):
    monkeypatch.setattr(short_games, "USUAL_PIPS", USUAL_PIPS)


@pytest.fixture(scope="session")
def real_matches():
    """A folder of real exports with an expected.tsv, which the project does not ship."""
    return _outside_folder("PIPELINE_TEST_MATCHES")


@pytest.fixture(scope="session")
def binary_matches():
    """Public .xg and .bgf files with their text twins."""
    return _outside_folder("PIPELINE_TEST_BINARY")


@pytest.fixture(scope="session")
def seeded_matches():
    """Matches with the seeds of their dice."""
    return _outside_folder("PIPELINE_TEST_SEEDED")


@pytest.fixture(scope="session")
def rigs():
    """Archives of matches whose dice are rigged in known ways."""
    return _outside_folder("PIPELINE_TEST_RIGS")


def _outside_folder(variable):
    folder = os.environ.get(variable)
    return Path(folder).resolve() if folder else pytest.skip(f"{variable} is not set")
