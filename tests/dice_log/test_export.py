"""`pipeline export`: the same evidence, and no name in any byte."""

from pathlib import Path

import duckdb
import pytest

from pipeline.settings import load_settings
from pipeline.store.anonymous_copy import TABLES
from tests.support import generator as g
from tests.support.dice_archive import give_luck, sql, store
from tests.support.transcripts import changed

pytestmark = pytest.mark.slow

NAMES = [*(f"Zebedee {letter}" for letter in "abcdef"), "Zebedee alias", "Zebedee guest"]
SETTINGS = """
players.aliases = { "Zebedee one" = ["Zebedee a", "Zebedee alias"] }
players.shared = ["Zebedee guest", "Zebedee f"]
[audit]
start = 2025-01-15
ratings = "before"
notice = "Ask Zebedee."
group = [
    "Zebedee alias", "Zebedee guest", "Zebedee absent", { name = "Zebedee c", from = 2025-02-01 }
]
acknowledged = [
    { review = "player:Zebedee b", reason = "Zebedee tests dice.", until = 2026-01-01 },
    { review = "replays", reason = "Zebedee played twice.", until = 2026-01-01 },
    { review = "Zebedee nobody", reason = "Stale." },
]
"""


def figures(value, place=""):
    """Every value by its place, but for names, ids and sentences."""
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        found = (figures(item, f"{place}.{key}") for key, item in items)
        return {key: item for each in found for key, item in each.items()}
    is_text = isinstance(value, str) and (" " in value or place.endswith("match_id"))
    return {} if is_text else {place: value}


def test_the_audit_of_an_export_has_the_same_evidence(cli, tmp_path):
    dice = g.only_when(lambda roll: roll.player == "Zebedee b", g.extra_doubles(0.8))
    ratings = {name: 1500 + 10 * at for at, name in enumerate(NAMES)}
    matches = g.generate(40, 1, dice, players=NAMES, lengths=(1, 3), ratings=ratings, resigns=0.3)
    # The same start and dice, so that only the ids decide who is numbered first.
    twins = [changed(matches[-1], players=(f"Zebedee {n}", f"Zebedee {n}{n}")) for n in range(4)]
    db = store(tmp_path, [*matches, *twins])
    give_luck(db)
    sql(
        db,
        """update stored_matches set site_match_id = 'Zebedee', met = '/Zebedee.xml';
           update stored_games set engine = 'Zebedee';
           insert into stored_warnings values (30, 1, 3, 'missing_turn', 'Zebedee');
           insert into analysis_failures values (31, 0, 'Zebedee', now());
           create table added_later as select 'Zebedee' as name""",
    )
    Path("pipeline.toml").write_text(SETTINGS)
    ours = cli("audit", "--json").json
    assert {each["status"] for each in ours["findings"]} >= {"acknowledged", "problem"}
    assert cli("export", "copy.duckdb", "--json").json["matches"] == 44
    theirs = cli("audit", "--config", "copy.toml", "--json").json
    assert figures(theirs | {"notice": None}) == pytest.approx(figures(ours | {"notice": None}))
    assert all(each["name"] == f"Player {each['number']}" for each in theirs["players"])
    (number,) = (each["number"] for each in ours["players"] if each["name"] == "Zebedee b")
    reviews = [each.review for each in load_settings(Path("copy.toml")).audit.acknowledged]
    assert reviews == [f"player:Player {number}", "replays"]

    old_ids = {each for (each,) in sql(db, "select match_id from stored_matches")}
    assert not old_ids & {each for (each,) in sql("copy.duckdb", "select match_id from matches")}
    assert not any(b"ebedee" in path.read_bytes() for path in Path().glob("copy*"))
    with duckdb.connect("copy.duckdb") as copy:  # Text may be stored compressed.
        for (table,) in copy.sql("select table_name from duckdb_tables()").fetchall():
            assert "ebedee" not in str(copy.sql(f"from {table}").fetchall()), table
    assert "pipeline.toml exists" in cli("export", "pipeline.duckdb").err


def test_a_column_of_text_that_is_not_listed_stops_the_export(cli, tmp_path, monkeypatch):
    cli("ingest", tmp_path)
    monkeypatch.setitem(TABLES, "seats", {})
    with pytest.raises(KeyError, match="name"):
        cli("export", "copy.duckdb")
    assert not list(Path().glob("copy*"))
