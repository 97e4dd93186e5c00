"""The database file, `query`, `status` and the settings."""

import json

import duckdb
import pytest

from pipeline.errors import SettingsError
from pipeline.settings import load_settings
from pipeline.store import schema
from tests.support import oracle
from tests.support.archive import contents

MATCH = oracle.samples(3)[0]


@pytest.fixture
def db(cli, tmp_path):
    cli("ingest", MATCH)
    return tmp_path / "archive.duckdb"


@pytest.mark.parametrize("command", [("status",), ("ingest", MATCH), ("analyse",), ("report",)])
def test_a_newer_database_is_refused_untouched(cli, db, command):
    with duckdb.connect(str(db)) as connection:
        connection.execute("update schema_version set version = 999")
    before = db.read_bytes()
    outcome = cli(*command)
    assert (outcome.code, "newer release" in outcome.err) == (1, True)
    assert db.read_bytes() == before


def with_migration(monkeypatch, script):
    monkeypatch.setitem(schema.scripts_in("migrations"), "999_next", script)


def test_an_older_database_is_migrated_whole(cli, query, db, monkeypatch):
    before, version = contents(db), schema.schema_version()
    with_migration(monkeypatch, "alter table turns add column later integer")
    assert cli("status", "--json").json["schema_version"] == version + 1
    assert query("select count(later) as n from turns") == [{"n": 0}]
    assert contents(db) == before


def test_a_failed_migration_changes_nothing(cli, db, monkeypatch):
    before = contents(db)
    with_migration(monkeypatch, "delete from turns; select error('stop')")
    with pytest.raises(duckdb.Error):
        cli("status")
    assert contents(db) == before


def test_other_files_are_not_taken_for_the_database(cli, tmp_path):
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    assert "not a DuckDB database" in cli("ingest", MATCH, "--db", "notes.csv").err
    with duckdb.connect("other.duckdb") as connection:
        connection.execute("create table sales (n integer)")
    assert "another program's database" in cli("ingest", MATCH, "--db", "other.duckdb").err


@pytest.mark.parametrize("command", [("status",), ("analyse",), ("forget", "ann")])
def test_only_ingest_makes_a_database(cli, tmp_path, command):
    assert "there is no database" in cli(*command).err
    assert list(tmp_path.iterdir()) == []


def test_flag_beats_environment_beats_file(cli, tmp_path, monkeypatch):
    (tmp_path / "pipeline.toml").write_text('db = "file.duckdb"')
    assert "file.duckdb" in cli("status").err
    monkeypatch.setenv("PIPELINE_DB", "environment.duckdb")
    assert "environment.duckdb" in cli("status").err
    assert "flag.duckdb" in cli("status", "--db", "flag.duckdb").err


def test_a_misspelt_setting_is_named(cli, tmp_path):
    (tmp_path / "pipeline.toml").write_text("[analysis]\nplys = 2")
    assert "pipeline.toml: analysis.plys: no such key" in cli("status").err


@pytest.mark.parametrize(
    "sql",
    [
        "delete from turns",
        "copy (from rolls) to 'out.csv'",
        "select 1; copy (from rolls) to 'out.csv'",
        "from read_text('own.txt')",
        "set enable_external_access = true",
        "explain analyze copy (from rolls) to 'out.csv'",
        "selec 1",
        "create temp table t as pivot rolls on high_die using count(*) group by low_die",
    ],
)
def test_query_reads_the_archive_and_does_nothing_else(cli, db, tmp_path, sql):
    (tmp_path / "own.txt").write_text("private")
    before = db.read_bytes()
    outcome = cli("query", sql)
    assert (outcome.code, outcome.out) == (1, "")
    assert db.read_bytes() == before
    assert not (tmp_path / "out.csv").exists()


def test_query_may_pivot(cli, db):
    sql = "/* é */ PIVOT (values ('a', 1), ('b', 2), ('b', 3)) t(k, v) on k using sum(v);"
    assert cli("query", sql, "--json").json == [{"a": 1, "b": 5}]


def test_settings_are_text_like_any_other(tmp_path):
    file = tmp_path / "pipeline.toml"
    file.write_text('#-*-*-*-*-*-*-*-*-*\nplayers.private = ["Jörg"]', "cp1252")
    assert load_settings(file).players.private == ["Jörg"]
    file.write_text('ingest.encoding = "Windows-1251"\nplayers.private = ["Ян"]', "cp1251")
    assert load_settings(file).players.private == ["Ян"]
    file.write_text('ingest.encoding = "klingon"')
    with pytest.raises(SettingsError, match=r"ingest\.encoding"):
        load_settings(file)


def test_query_formats(cli, db):
    sql = "select '=1+1' as a, -2.5 as b, null as c, date '2026-01-02' as d, 'nan'::double as b"
    assert cli("query", sql, "--format", "csv").out == "a,b,c,d,b\n'=1+1,-2.5,,2026-01-02,nan\n"
    assert json.loads(cli("query", sql, "--format", "json").out) == [
        {"a": "=1+1", "b": -2.5, "c": None, "d": "2026-01-02", "b_1": None}
    ]
    assert "[red]x" in cli("query", "select '[red]x'").out
    assert cli("query", "select now() as t", "--json").json[0]["t"].startswith("20")


def test_status_counts(cli, db):
    text = MATCH.read_text()
    status = cli("status", "--json").json
    rolls = sum(line[3].isdigit() for line in text.splitlines() if line[:2] in (";W", ";B"))
    assert (status["matches"], status["games"], status["rolls"]) == (1, text.count("(;"), rolls)
    assert (status["analysed"], status["waiting"]) == (0, 1)


@pytest.mark.parametrize("columns", ["'1.2' as version", "1 as version", "1 as revision"])
def test_another_programs_table_of_versions_is_not_taken_for_ours(cli, columns):
    with duckdb.connect("archive.duckdb") as connection:
        connection.execute(f"create table schema_version as select {columns}")
    outcome = cli("status")
    assert (outcome.code, "another program's database" in outcome.err) == (1, True)
