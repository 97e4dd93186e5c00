"""`pipeline check`, on a report's folder as it was written and as a cheat would leave it."""

import hashlib
import json
import shutil
from collections import Counter
from datetime import date
from pathlib import Path

import pytest

from pipeline.dice_log.append import append_to_log
from pipeline.dice_log.chain import published_code
from pipeline.report import write_report
from tests.support.logged import CASES, EARLY, LONG, ONE, STORED, entry, logged_report, rolls
from tests.support.transcripts import roll_count

OUT = Path("reports")
LOG = OUT / "log"


@pytest.fixture
def settings(cli, tmp_path_factory):
    """Those of the report, whose folder is copied into the working one."""
    made = logged_report(tmp_path_factory.getbasetemp())
    shutil.copytree(made.report.out, OUT)
    return made.override("report", out=OUT)


@pytest.fixture
def check(cli, settings):
    def run(*arguments):
        outcome = cli("check", OUT, *arguments, "--json")
        found = json.loads(outcome.out)
        assert outcome.code == (0 if found["agrees"] else 4)
        return found

    return run


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def change_results(change):
    results = json.loads((OUT / "results.json").read_text())
    change(results)
    (OUT / "results.json").write_text(json.dumps(results))


def test_the_log_holds_every_match_and_the_counts_follow_from_it(check):
    lines = (LOG / "000002.txt").read_text().splitlines()
    assert Counter(line[2:] for line in lines if line[0] == "+") == Counter(map(entry, STORED))
    found = check()
    assert found["agrees"]
    assert (found["matches"], found["rolls"]) == (len(STORED), roll_count(*STORED))
    results = json.loads((OUT / "results.json").read_text())
    assert results["rolls"] == found["rolls"] - roll_count(EARLY) - len(rolls(LONG.games[0]))
    assert (results["log"]["withdrawn"], len(results["log"]["scope"]["unopened_games"])) == (1, 1)
    code = hashlib.sha256((LOG / "000002.txt").read_bytes()).hexdigest()[:20]
    for name in ("index.html", "check.html", "reply.md", "reply.bbcode", "reply.txt"):
        assert code in (OUT / name).read_text(), name


def test_what_is_said_of_each_file(check, settings, cli, golden):
    mine = settings.db.with_name("mine")
    found = check(mine)
    assert (found["agrees"], len(found["files"])) == (False, 2 * len(CASES))
    for each in found["files"]:
        expected = CASES[Path(each["file"]).stem][1]
        assert {key: each[key] for key in expected} == expected, each["file"]
    assert check(mine / "as it is.mat", mine / "before the audit.sgf")["agrees"]
    shutil.copytree(mine, "mine", ignore=shutil.ignore_patterns("*.mat"))
    Path("notes.txt").write_text("no match")
    said = cli("check", OUT, "mine", "notes.txt", "--code", published_code(OUT)).out
    golden("check/files", {"pipeline check reports mine notes.txt --code ID": said})


def test_the_reply_on_trust_promises_only_a_log_that_is_there(settings, cli, golden):
    Path("pipeline.toml").write_text('site.report_url = "https://example.org/dice"')
    asked = "audit", "--about", "trust", "--reply", "--db", settings.db
    texts = {"with a log": cli(*asked).out}
    shutil.rmtree(LOG)
    golden("check/trust", texts | {"without": "".join(cli(*asked)[1:])})


def test_a_report_among_the_exports_is_passed_over_with_its_log(cli, settings):
    found = cli("ingest", OUT.rename("last year"), "--json").json
    assert (found["skipped"], found["rejected"]) == (0, 0)


def swap_parts():
    first, second = ((LOG / name).read_bytes() for name in ("000001.txt", "000002.txt"))
    (LOG / "000001.txt").write_bytes(second)
    (LOG / "000002.txt").write_bytes(first)


def with_index_mended(name, change):
    path = LOG / name
    before = hashlib.sha256(path.read_bytes()).hexdigest()
    change(path)
    replace(LOG / "index.txt", before, hashlib.sha256(path.read_bytes()).hexdigest())


def drop_last_part():
    (LOG / "000002.txt").unlink()
    (LOG / "index.txt").write_text((LOG / "index.txt").read_text().splitlines(True)[0])


def edit(path):
    replace(path, " 66 ", " 65 ")


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: edit(LOG / "000002.txt"),
        lambda: with_index_mended("000001.txt", lambda path: replace(path, "03-11", "03-12")),
        lambda: with_index_mended("000002.txt", edit),
        lambda: (LOG / "000001.txt").unlink(),
        lambda: (LOG / "index.txt").unlink(),
        lambda: replace(LOG / "index.txt", " undated", ""),
        lambda: (OUT / "results.json").unlink(),
        lambda: (OUT / "results.json").write_text("[]"),
        swap_parts,
        drop_last_part,
    ],
)
def test_a_log_that_was_tampered_with_fails(check, tamper):
    tamper()
    assert not check()["agrees"]


def test_a_log_rewritten_from_the_start_fails_only_against_an_old_code(check, cli, settings):
    code, first = published_code(OUT), (LOG / "index.txt").read_text()[11:31]
    assert check("--code", first.upper())["old_code"]["withdrawn_since"] == 1
    edit(LOG / "000002.txt")
    stopped = cli("report", "--db", settings.db)
    assert (stopped.code, "000002.txt" in stopped.err) == (1, True)
    shutil.rmtree(LOG)
    # This one also covers a period, and waits for its last days to settle.
    later = settings.override("audit", settle_days=(date.today() - date(2025, 3, 7)).days)
    assert code in "".join(write_report(later, until=date(2025, 3, 31)).warnings)
    assert check()["agrees"]
    assert not check("--code", code)["agrees"]


def test_what_the_log_gained_after_the_results_is_not_in_the_audit(check, settings):
    append_to_log(LOG, map(entry, [*STORED, CASES["never stored"][0]]), date.today())
    found = check(settings.db.with_name("mine") / "never stored.sgf")
    assert (found["agrees"], found["later_parts"], found["files"][0]["in_audit"]) == (
        True,
        1,
        False,
    )


def hide_a_match_as_a_repeat(results):
    """With every count lowered to fit."""
    results["log"]["scope"]["repeated_games"].append(entry(ONE))
    audit, (_, *others) = results["audit"], rolls(ONE.games[0])
    results["rolls"] = audit["rolls"] = audit["rolls"] - 1 - len(others)
    audit["opening_rolls"] -= 1
    doubles = next(test for test in audit["tests"] if test["name"] == "doubles")
    doubles["chances"] -= len(others)
    doubles["observed"] -= sum(turn.high == turn.low for turn in others)
    doubles["rate"] = doubles["observed"] / doubles["chances"]
    for row in audit["roll_counts"]:
        row["observed"] -= sum(row["label"] == f"{turn.high}-{turn.low}" for turn in others)


def hide_a_double(results):
    next(test for test in results["audit"]["tests"] if test["name"] == "doubles")["observed"] -= 1


@pytest.mark.parametrize(
    ("change", "figure"),
    [
        (hide_a_double, "doubles"),
        (hide_a_match_as_a_repeat, "games that count once"),
        (lambda results: results.update(rolls=results["rolls"] + 1), "rolls"),
        (lambda results: results["log"].update(withdrawn=0), "withdrawn entries"),
        (lambda results: results.update(audit_start=None), "the audit's first day"),
        (lambda r: r["log"]["scope"].update(until="2025-03-31"), "recent matches left out"),
    ],
)
def test_results_that_do_not_follow_from_the_log_fail(check, change, figure):
    change_results(change)
    assert figure in [each["figure"] for each in check()["mismatches"]]


def test_a_log_that_is_turned_off_stays_but_is_not_offered(settings):
    code, before = published_code(OUT), (LOG / "index.txt").stat()
    write_report(settings.override("report", log=False))
    assert (LOG / "index.txt").stat().st_ino == before.st_ino
    for name in ("index.html", "check.html", "reply.md", "results.json"):
        assert code not in (OUT / name).read_text(), name
    assert "check.html" not in (OUT / "index.html").read_text()
