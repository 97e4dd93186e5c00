"""The audit's stored sums equal a full scan of the turns, whatever was done to the archive."""

import gzip
import signal
import subprocess
import sys
from dataclasses import replace
from datetime import datetime

import duckdb
import pytest

from pipeline.settings import Settings
from pipeline.stats.audit.sums import SUM_TABLES
from pipeline.store.connection import reading
from pipeline.store.definitions import definitions
from tests.support import generator as g
from tests.support.dice_archive import store
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

KEYS = (
    "day|context|selection|event|ways|is_hidden|is_opening|previous_roll|roll|match_key|seat|sample"
)


def assert_equal_to_a_scan(db):
    scans = {each.name: each.sql for each in definitions()}
    with reading(Settings(db=db)) as connection:

        def rows(source):
            names = connection.sql(source).columns
            keys = [name for name in names if name in KEYS.split("|")]
            totals = [f'sum("{name}"::double)' for name in names if name not in (*keys, "block")]
            query = f"select {', '.join(keys + totals)} from ({source}) group by all order by all"
            return connection.sql(query).fetchall()

        for name in ("match_states", "dice_samples", "day_games", *SUM_TABLES):
            stored, scanned = rows(f"from {name}"), rows(scans[name].strip().rstrip(";"))
            assert stored or name == "day_games"  # Every game may have been resigned.
            assert stored == [pytest.approx(row, abs=1e-9) for row in scanned], name


def test_after_ingest_a_merge_and_forget(cli, tmp_path):
    matches = g.generate(8, 1, days=3, resigns=0.3) + g.generate(1, 2, start=None)
    (whole,) = g.generate(1, 3, lengths=(7,), start=datetime(2025, 1, 2))
    undated = whole.header.model_copy(update={"started_at": None})
    db = store(tmp_path, [*matches[::-2], replace(whole, header=undated)])
    store(tmp_path, [*matches[1::2], whole])  # The merge moves that match to another day.
    assert cli("status", "--json").json["matches"] == 10
    assert_equal_to_a_scan(db)
    assert cli("forget", whole.header.players[0]).code == 0
    assert_equal_to_a_scan(db)


def test_after_new_matches_are_added_to_their_days(tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.store.sums._FEWEST_TO_ADD", 2)
    matches = g.generate(9, 1, days=2, resigns=0.3)
    (whole,) = g.generate(1, 3, lengths=(7,), start=matches[0].header.started_at)
    undated = replace(whole, header=whole.header.model_copy(update={"started_at": None}))
    store(tmp_path, [*matches[::3], undated])
    db = store(tmp_path, matches[1::3])
    with duckdb.connect(db, read_only=True) as connection:
        added = """select day from day_rolls where context = 'all' and not is_hidden
                   group by day having count(*) > 1"""
        assert connection.sql(added).fetchall()
    assert_equal_to_a_scan(db)
    store(tmp_path, [*matches[2::3], whole])  # New matches, beside one that moves to their day.
    assert_equal_to_a_scan(db)


def test_after_an_analysis(cli, tmp_path, gnubg):
    db = store(tmp_path, g.generate(2, 4, lengths=(1,), days=0, resigns=1))
    assert cli("analyse", "--jobs", 1).code == 0
    assert_equal_to_a_scan(db)


def killed(*arguments):
    """Run a command that is killed in its second part of the sums, before that is committed."""
    script = """
import os, signal, sys
from pipeline.cli import main
from pipeline.store import sums

rewrite, parts = sums._rewrite, []

def dying(connection, keys):
    rewrite(connection, keys)
    parts.append(keys)
    if len(parts) == 2:
        os.kill(os.getpid(), signal.SIGKILL)

sums._rewrite, sums._MATCHES_AT_ONCE = dying, 3
main(sys.argv[1:])
"""
    done = subprocess.run([sys.executable, "-c", script, *map(str, arguments)], cwd=ROOT)
    assert done.returncode == -signal.SIGKILL


def test_after_a_kill_in_the_migration_and_one_in_an_ingest(tmp_path):
    db = tmp_path / "archive.duckdb"
    db.write_bytes(gzip.decompress((ROOT / "tests/releases/b43ecec/database.gz").read_bytes()))
    killed("status", "--db", db)
    with duckdb.connect(db, read_only=True) as connection:
        assert connection.sql("select count(*) from match_states").fetchall() == [(3,)]
    assert_equal_to_a_scan(db)

    g.write_matches(tmp_path / "exports", g.generate(5, 5, lengths=(1,)))
    killed("ingest", tmp_path / "exports", "--db", db)
    assert_equal_to_a_scan(db)
