"""Tables of seeds among the exports, from ingest to the verdict, the pages and the replies."""

import json
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

import duckdb
import pytest

from parsers.seeds.schemes import read_seed, rolls
from parsers.sgf.writer import write_sgf
from pipeline.seeds import check, stored
from pipeline.settings import Settings
from pipeline.store.connection import reading
from tests.support.seeded import COMMITMENT, SEED, altered, dice_of, played

pytestmark = pytest.mark.slow


class Site:
    def __init__(self, cli, query, folder):
        self.cli, self.query, self.folder = cli, query, folder
        folder.mkdir()

    def match(self, name, dice, day=1, **options):
        match = played(dice, started_at=datetime(2025, 3, day), **options)
        (self.folder / f"{name}.sgf").write_text(write_sgf(match))

    def seeds(self, *rows, name="seeds.csv"):
        header = "match,scheme,seed,commitment,contributions,offset"
        (self.folder / name).write_text("\n".join((header, *rows)))

    def ingest(self):
        return self.cli("ingest", self.folder)

    def id_of(self, day):
        return self.query(f"from matches where day(started_at) = {day}")[0]["match_id"]

    def count(self):
        """The matches that reproduce, all that have a seed, and those that need review."""
        with reading(Settings()) as connection:
            found = stored.count_seeds(connection, None, None)
        return found and (found.reproduced, found.matches, len(found.faults))


@pytest.fixture
def site(cli, query, tmp_path):
    return Site(cli, query, tmp_path / "exports")


def mersenne(seed):
    return dice_of("mersenne", str(seed))


def test_seeds_come_before_or_after_their_matches_and_are_checked_once(site, monkeypatch):
    compared = []
    compare = check.compare
    monkeypatch.setattr(check, "compare", lambda *a: compared.append(a[1].text) or compare(*a))
    site.match("a", mersenne(1))
    site.ingest()
    match_id = site.id_of(1)
    assert "seed" not in site.cli("match", match_id, "--reply").out.lower()
    site.seeds(f"{match_id},mersenne,1", "b.sgf,mersenne,20260122", "c,mersenne,1.2E+29")
    assert "seeds.csv:4" in (told := site.ingest().err)
    assert "spreadsheet" in told
    site.match("b", mersenne(20260122), day=2)
    site.seeds(f"{match_id},mersenne,1", name="copy.csv")
    site.ingest()
    assert compared == ["1", "20260122"]
    assert site.count() == (2, 2, 0)
    assert site.cli("verify", match_id, "--json").json["agrees"]
    reply = site.cli("match", site.id_of(2), "--reply").out
    assert "All 28 rolls agree" in reply
    assert "20260122" in reply


def test_what_needs_review_and_what_does_not(site, tmp_path):
    site.match("changed", altered(mersenne(1), 11), day=1)
    site.match("broken", dice_of("hmac", SEED), day=2)
    site.match("first", mersenne(3), day=3, games=[(12, "passed")])
    site.match("again", mersenne(3), day=4, games=[(12, "passed")], players=("cyd", "dee"))
    site.match("runs-on", mersenne(3)[12:], day=5)
    site.match("wrong-seed", mersenne(4), day=6)
    site.seeds(
        "changed,mersenne,1",
        f"broken,hmac,{SEED},{'ab' * 32}",
        "first,mersenne,3",
        "again,mersenne,03",
        "runs-on,mersenne,3,,,12",
        "wrong-seed,mersenne,5",
    )
    assert "does not fit" in site.ingest().err
    assert site.cli("report").code == 0
    audit = json.loads((tmp_path / "reports/results.json").read_text())["audit"]
    assert audit["verdict"] == "review"
    ids = [site.id_of(day) for day in (1, 2, 4)]
    causes = ("turn 12 has 6-6 where 5-4 was due", "commitment is broken", "reused")
    for finding, match_id, cause in zip(audit["findings"], ids, causes, strict=True):
        assert match_id in finding["text"]
        assert cause in finding["text"]

    assert "3 of 6 seeded matches reproduce" in (tmp_path / "reports/index.html").read_text()
    (page,) = (tmp_path / "reports").rglob(f"*{ids[1]}*.html")
    shown = [day for day in range(1, 7) if "Seed (" in site.cli("match", site.id_of(day)).out]
    assert (SEED in page.read_text(), shown) == (True, [1, 2])

    entries = (f'[[audit.acknowledged]]\nreview = "seed-{i}"\nreason = "A test."\n' for i in ids)
    (tmp_path / "pipeline.toml").write_text("".join(entries))
    assert site.cli("audit", "--json").json["verdict"] == "insufficient"


def test_a_stream_that_runs_on_is_not_shown_when_its_first_match_ends(site):
    yesterday = datetime.now() - timedelta(days=1)
    for day, seed in enumerate([("mersenne", "20260122"), ("hmac", SEED)]):
        facts = {"length": 1, "started_at": yesterday - timedelta(days=day)}
        match = played(dice_of(*seed), [(14, "resigned")], **facts)
        (site.folder / f"{seed[0]}.sgf").write_text(write_sgf(match))
    site.seeds("mersenne,mersenne,20260122", f"hmac,hmac,{SEED}")
    site.ingest()
    with reading(Settings()) as connection:
        checks = stored.seed_checks(connection).values()
    assert {each.scheme: each.is_seed_live for each in checks} == {"mersenne": True, "hmac": False}


def test_checks_follow_a_fuller_export_a_correction_and_a_removal(site):
    games = [(14, "passed")] * 2
    site.match("a", mersenne(1), games=games[:1])
    site.seeds("a,mersenne,1")
    site.ingest()
    match_id = site.id_of(1)
    site.match("a", altered(mersenne(1), 27), games=games)
    site.ingest()
    assert site.count() == (0, 1, 1)
    site.match("a", mersenne(1), games=games)
    site.ingest()
    assert site.count() == (1, 1, 0)
    assert site.cli("remove", match_id, "--reason", "A test.").code == 0
    assert site.count() is None


def test_a_seed_follows_a_late_piece_into_the_whole_match(site):
    whole = played(mersenne(1), [(14, "passed")] * 3)
    (site.folder / "late.sgf").write_text(write_sgf(replace(whole, games=whole.games[1:])))
    site.ingest()
    piece_id = site.id_of(4)
    site.seeds(f"{piece_id},mersenne,1")
    site.ingest()
    assert site.count() == (0, 1, 0)
    (site.folder / "whole.sgf").write_text(write_sgf(whole))
    site.ingest()
    assert site.id_of(4) != piece_id
    assert site.count() == (1, 1, 0)


def test_a_list_cannot_hide_a_difference_from_the_seed(site):
    dice = altered(mersenne(1), 11)
    site.match("a", dice)
    listed = " ".join(f"{first}{second}" for first, second in dice)
    site.seeds("a,mersenne,1", f"a,list,{listed}", "a,list,dice/4711.txt")
    assert "names a file" in site.ingest().err
    assert site.count() == (0, 1, 1)


def test_a_rewritten_table_corrects_its_slips_and_keeps_its_proofs(site):
    for seed in (1, 2, 3):
        site.match(f"m{seed}", mersenne(seed), day=seed)
    site.seeds("m1,mersenne,1", "m3,mersenne,2")
    site.ingest()
    site.seeds("m2,mersenne,2")
    site.ingest()
    assert site.count() == (2, 2, 0)
    site.seeds("m3,mersenne,1")
    site.ingest()
    assert site.count() == (2, 3, 1)


def test_a_forgotten_player_leaves_the_proof_and_no_name(site, tmp_path):
    texts = "Quillon", "bob"
    site.match("Quillon-1", dice_of("hmac", SEED, "", texts), players=texts)
    site.seeds(f'Quillon-1.sgf,hmac,{SEED},{COMMITMENT},"Quillon,bob"')
    site.ingest()
    assert site.cli("forget", "Quillon").code == 0
    assert site.count() == (1, 1, 0)
    (site.folder / "seeds.csv").rename(site.folder / "again.csv")
    site.ingest()
    assert site.count() == (1, 1, 0)
    assert b"quillon" not in (tmp_path / "archive.duckdb").read_bytes().lower()


def test_a_seed_that_was_tried_with_one_generator_is_tried_again_once(site):
    site.match("a", list(islice(rolls(read_seed("mersenne", "1"), "SFMT"), 99)))
    site.match("b", mersenne(2), day=2)
    site.seeds("a,mersenne,1", "b,mersenne,3")
    site.ingest()
    with duckdb.connect("archive.duckdb") as connection:
        connection.execute(
            """update seed_checks set outcome = 'no fit', dice_fit = false,
               result = regexp_replace(result, '"generator":[^,]*,', '')"""
        )
    assert "2 checked, 1 reproduced" in site.ingest().out
    assert "checked" not in site.ingest().out
